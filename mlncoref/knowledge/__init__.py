"""Knowledge as triplets, selectional preferences, and the network of Zhang et al. (2019)."""
