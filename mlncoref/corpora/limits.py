"""How much a corpus file may hold. Each limit is far above any real corpus."""

FILE_BYTES = 2 * 1024**3  # unpacked; a larger XML file is streamed up to XML_BYTES
XML_BYTES = 8 * 1024**3
ARCHIVE_FILES = 200_000
ARCHIVE_DEPTH = 2  # an archive in an archive
SENTENCE_TOKENS = 50_000
COLUMNS = 100  # further columns of a document that are kept for formulas
NESTING = 250  # open mentions or phrases; the XML library has a like limit of its own
