"""What the writers share."""

import re

from mlncoref.document import Document

_UNFIT = re.compile(r"[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """The text with single spaces for all white space, and nothing that a file cannot hold."""
    return " ".join(_UNFIT.sub("\ufffd", text).split())


def one_word(text: str) -> str:
    return one_line(text).replace(" ", "_") or "_"


def is_spaced(document: Document, i: int) -> bool:
    """Whether a space stands before the token. The parts of "im" count as separate."""
    return i > 0 and document.tokens[i].start != document.tokens[i - 1].end


def name_ends(document: Document) -> dict[int, int]:
    """The first token of each name, and the token after its last."""
    ends, tokens = {}, document.tokens
    for sentence in document.sentences:
        start = -1
        for i in sentence:
            if not tokens[i].name_type:
                start = -1
                continue
            start = i if start < 0 or tokens[i].opens_name else start
            ends[start] = i + 1
    return ends
