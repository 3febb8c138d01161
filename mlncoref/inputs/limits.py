"""The stated limits on input. They lie well above real use, and are checked before any parsing."""

import re

from mlncoref.document import Document
from mlncoref.errors import InputError

MAX_BYTES = 200_000_000  # of one document's file or one jsonl line, unpacked
MAX_CHARACTERS = 50_000_000  # of one document
MAX_SENTENCE = 5_000  # words between two sentence marks or blank lines; tokens, where given
MAX_WORD = 2_000  # characters without a space
MAX_NESTING = 200  # levels of markup
MAX_NODES = 4_000_000  # XML elements and attributes of an office file, not counting a sheet's rows
MAX_STYLES = 2_000_000  # bytes of a page's style sheets
MAX_PAGES = 5_000  # of a PDF file
MAX_PAGE_SECONDS = 15  # to read one of them
MAX_PDF_MEMORY = 1_000_000_000  # bytes
MAX_MAIL = 50_000_000  # bytes of one message
MAX_PARTS = 10_000  # of one message
MAX_CUES = 100_000  # of subtitles
MAX_ROWS = 1_048_576  # of a workbook
MAX_TABLE = 2_000_000_000  # bytes of a workbook's sheets or a Parquet row group, unpacked

_EMBEDDED = re.compile(r";base64,([A-Za-z0-9+/=]{100,})")
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_WORD + 1}}}")
# A stretch of that many words has at least twice as many characters.
_LONG_STRETCH = re.compile(rf"(?<![^.!?…])[^.!?…]{{{2 * MAX_SENTENCE},}}")
_BLOCK = re.compile(r"\S(?:[^\r\n]++|(?:\r\n?+|\n)(?=[^\S\r\n]*+\S))*+")


def line_at(text: str, offset: int) -> int:
    """The number of the line that holds an offset, whichever line ends the text uses."""
    ends = text.count("\n", 0, offset) + text.count("\r", 0, offset)
    return 1 + ends - text.count("\r\n", 0, offset)


def without_images(text: str) -> str:
    """With spaces in place of embedded images, which Markdown can have."""
    return _EMBEDDED.sub(lambda found: ";base64," + " " * len(found[1]), text)


def check_text(text: str, name: str = "") -> None:
    """Refuse a text that is past a limit. `name` is the file or document, for the message."""

    def place(offset: int) -> str:
        return f"{name + ', line' if name else 'Line'} {line_at(text, offset)}"

    _check_size(text, name)
    if text.count("-->") > MAX_CUES:
        raise InputError(
            f"{name or 'The text'}: more than {MAX_CUES:,} cues of subtitles, which is the limit. "
            "Split it into several documents."
        )
    text = without_images(text)
    if word := _LONG_WORD.search(text):
        raise InputError(
            f"{place(word.start())}: more than {MAX_WORD:,} characters without a space, which is "
            "the limit for a word. Take out what is not running text."
        )
    for stretch in _LONG_STRETCH.finditer(text):
        for block in _BLOCK.finditer(text, *stretch.span()):
            if len(block[0].split(None, MAX_SENTENCE)) > MAX_SENTENCE:
                raise InputError(
                    f"{place(block.start())}: more than {MAX_SENTENCE:,} words without a full "
                    "stop, which is the limit for a sentence. Add punctuation or blank lines."
                )


def check_document(document: Document, name: str) -> None:
    """Refuse ready-made tokens that are past a limit."""
    _check_size(document.text, name)
    for number, sentence in enumerate(document.sentences, 1):
        if len(sentence) > MAX_SENTENCE:
            raise InputError(
                f"{name}, sentence {number}: {len(sentence):,} tokens, and the limit is "
                f"{MAX_SENTENCE:,}. Split it into sentences."
            )
        if any(len(document.tokens[i].text) > MAX_WORD for i in sentence):
            raise InputError(
                f"{name}, sentence {number}: a token of more than {MAX_WORD:,} characters, which "
                "is the limit. Take out what is not running text."
            )


def _check_size(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{name or 'The text'}: {len(text):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Split it into several documents."
        )
