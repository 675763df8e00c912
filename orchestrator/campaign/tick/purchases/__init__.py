"""Reserving purchases, and then making them."""
