"""Annotated corpora: one module per file format, and the named corpora with their splits."""
