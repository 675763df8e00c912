"""The Requester API's operations: a checked call in, the reply's content out."""
