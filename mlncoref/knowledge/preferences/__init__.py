"""Selectional preferences: mining them, and asking them."""
