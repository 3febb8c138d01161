"""The resolver, its stream and the spaCy component."""
