"""The buying rules: beliefs in, orders out."""
