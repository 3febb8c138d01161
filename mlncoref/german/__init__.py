"""The language as data and small functions."""
