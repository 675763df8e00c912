"""Recruiting's pages on the market's site, for guests and for the operator."""
