"""Looking after posted HITs: reading, paying, renewing and closing them."""
