"""Making sure that the store and the marketplace still belong together."""
