"""What can be told of a German word from its letters: small classifiers, not word lists."""
