"""From a user's file to documents (`reader`), and from a text to paragraphs (`cleaning`)."""
