"""The encoder's dimensions. Shipped weights depend on them, so they never change."""

LAYERS = 12  # the last gives only its attention
HEADS = 12
WIDTH = 768
STATE_LAYERS = (5, 8, 11)  # those after which hidden states are read
