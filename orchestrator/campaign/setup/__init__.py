"""The campaign file and the user's items, read and checked. Nothing here stores or spends."""
