"""Choosing settings by replaying them on gold items."""
