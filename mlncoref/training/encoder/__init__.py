"""Tuning the encoder. Only this needs PyTorch."""
