"""`predict`: asking a large language model the campaign's question about each item."""
