"""Clean characters, in pieces that remember where they stood."""

import re
import unicodedata
from typing import NamedTuple

# Whatever is not plainly fine as it stands: German text has few such characters.
# An escape takes the terminal's colour code with it.
_ODD = re.compile(r"[^ -~¡-¬®-ž‘-„…‹›€](?:(?<=\x1b)\[[0-9;]{0,20}m|(?<=\u2060)\u2060+)?|(?<= ) +")
# A dash between words, as in "sie–und". Between names, as in "Rhein–Main", it is a hyphen.
_DASH = re.compile(r"(?<=[^\W\d]|[.,!?])(?:—|–(?=[a-zäöüß„»\"]))|(?<=[.,!?])–(?=[^\W\d])")
_AFTER_SMALL_WORD = re.compile(r"\b[a-zäöüß]+\Z")
_REPLACED = {
    "\u2010": "-",
    "\u2011": "-",  # the no-break hyphen
    "\x1e": "-",  # Word's no-break hyphen
    "⸗": "-",  # Fraktur's
    "ſ": "s",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
SOFT_HYPHENS = ("\u00ad", "\x1f")  # the second is Word's
_LONGEST_CLUSTER = 32  # normalising is quadratic in the number of marks on one letter


class Piece(NamedTuple):
    """Clean text for [start, end) of the text as given. Of equal length, they map one to one."""

    text: str
    start: int
    end: int


def clean_pieces(text: str, start: int, end: int) -> list[Piece]:
    """A stretch of text in NFC, with single spaces, nothing invisible and no space at its ends."""
    pieces: list[Piece] = []
    position = start
    for odd in _ODD.finditer(text, start, end):
        _append(pieces, text[position : odd.start()], position)
        first, position = odd.span()
        character = text[first]
        category = unicodedata.category(character)
        if character in _REPLACED:
            pieces.append(Piece(_REPLACED[character], first, position))
        elif character in "–—":
            glued = _DASH.match(text, first) or _AFTER_SMALL_WORD.search(
                text, max(start, first - 30), first
            )
            if glued and pieces and position < end and not text[position].isspace():
                pieces += [Piece(" ", first, first), Piece(character, first, position)]
                pieces.append(Piece(" ", position, position))
            else:
                _append(pieces, character, first)
        elif character.isspace() and character not in SOFT_HYPHENS:
            _append(pieces, " ", first)
        elif category in ("Cc", "Cf"):
            continue
        elif pieces and (category[0] == "M" or "\u1160" <= character <= "\u11ff"):
            _combine(pieces, character, first)
        else:
            clean = "\ufffd" if category == "Cs" else unicodedata.normalize("NFC", character)
            pieces.append(Piece(clean, first, position))
    _append(pieces, text[position:end], position)
    if pieces and pieces[-1].text.endswith(" "):
        drop_last(pieces)
    return pieces


def clean_word(word: str) -> str:
    """The clean form of a ready-made token. It is never empty unless the token was."""
    if not _ODD.search(word.replace("–", "").replace("—", "")):
        return word.strip() or word
    return "".join(piece.text for piece in clean_pieces(word, 0, len(word))) or word


def drop_last(pieces: list[Piece]) -> None:
    """Take off the last character, a space or a hyphen."""
    last = pieces.pop()
    if len(last.text) > 1:
        pieces.append(Piece(last.text[:-1], last.start, last.end - 1))


def _append(pieces: list[Piece], plain: str, start: int) -> None:
    if plain.startswith(" ") and (not pieces or pieces[-1].text.endswith(" ")):
        plain, start = plain[1:], start + 1
    if plain:
        pieces.append(Piece(plain, start, start + len(plain)))


def _combine(pieces: list[Piece], mark: str, start: int) -> None:
    """Put a combining mark on the letter before it."""
    base = pieces[-1]
    plain = not _ODD.search(base.text[-1]) and len(base.text) == base.end - base.start
    if base.text.endswith(" ") or (not plain and len(base.text) >= _LONGEST_CLUSTER):
        pieces.append(Piece(unicodedata.normalize("NFC", mark), start, start + 1))
        return
    if plain:
        drop_last(pieces)
        base = Piece(base.text[-1], base.end - 1, base.end)
    else:
        pieces.pop()
    pieces.append(Piece(unicodedata.normalize("NFC", base.text + mark), base.start, start + 1))
