"""From raw text or a treebank to parsed documents."""
