"""One module for each file format of a corpus, and what their readers and writers share."""
