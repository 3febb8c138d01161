"""Which mention of a response is which mention of the key."""
