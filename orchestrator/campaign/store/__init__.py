"""A campaign's database: its schema, its ledger, and taking items and answers into it."""
