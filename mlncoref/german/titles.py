"""Titles and greetings before a name."""

SEXLESS_TITLES = ("dr.", "prof.", "doktor", "professor")  # beginnings, in lower case
GREETINGS = ("liebe", "geehrt", "verehrt")  # the same
