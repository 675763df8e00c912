"""One tick, the only code that spends. Start at `steps`."""
