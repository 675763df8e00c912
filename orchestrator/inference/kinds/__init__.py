"""The models of the kinds of answer other than a choice."""
