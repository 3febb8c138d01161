"""From the bytes of an ordinary file to clean paragraphs whose offsets stay true to the file."""
