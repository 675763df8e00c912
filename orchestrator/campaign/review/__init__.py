"""What the owner can do to a campaign, and the console in which they do it."""
