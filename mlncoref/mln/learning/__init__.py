"""Learning weights and their errors."""
