"""Work by models, done ahead of a campaign and written to a file: predictions and features."""
