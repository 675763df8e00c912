"""The background loop that keeps each study on Prolific in line with the market, and pays."""
