"""Judging workers: spammers, bots, rings, and those who stop trying."""
