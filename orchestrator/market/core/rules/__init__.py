"""MTurk's rules for HITs, assignments, funds and qualifications, applied within a transaction."""
