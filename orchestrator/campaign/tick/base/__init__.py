"""What the steps of a tick share."""
