"""What all of the market is built on: the schema, ids, settings, refusals and the transaction."""
