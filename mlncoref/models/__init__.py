"""Trained models: their folders, and the ones that ship with the package."""
