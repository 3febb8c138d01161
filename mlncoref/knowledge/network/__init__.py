"""The knowledge-aware network of Zhang et al. (2019). It alone needs PyTorch."""
