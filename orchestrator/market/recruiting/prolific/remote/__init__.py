"""Prolific's side: its API, the study as we describe it to them, and their prices."""
