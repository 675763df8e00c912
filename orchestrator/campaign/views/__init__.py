"""What a user sees of a campaign: status, pages and exports."""
