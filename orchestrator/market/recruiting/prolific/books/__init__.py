"""What the store knows of a study: submissions, open work, pay, money and alerts. No calls."""
