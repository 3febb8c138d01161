"""Resolving many files: finding and reading them, spreading the work, and writing safely."""
