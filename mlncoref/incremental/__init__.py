"""The incremental entity-mention engine. It asks a scorer, and knows nothing of how that scores."""
