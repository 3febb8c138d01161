"""A German BERT tuned to link words."""
