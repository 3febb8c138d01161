"""Evidence from a frozen German BERT: which words attend to which, and their hidden states."""
