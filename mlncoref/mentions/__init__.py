"""Mentions, heads, clauses and direct speech, as a parse shows them."""
