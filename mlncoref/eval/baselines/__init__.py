"""Scorers to compare the MLN with."""
