"""Predicates from a frozen language model."""
