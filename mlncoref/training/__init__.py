"""Learning a model from corpora, with the engine and the evidence that resolving uses."""
