"""The encoder's dimensions. Shipped weights depend on them, so they never change."""

LAYERS = 11  # of twelve; the last of them gives only its attention
HEADS = 12
WIDTH = 768
STATE_LAYERS = (5, 8)  # those after which hidden states are read
