"""Models and their rivals, run over the same documents."""
