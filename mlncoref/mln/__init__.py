"""Markov logic: templates, grounding, learning, inference and weight tables."""
