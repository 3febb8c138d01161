"""A word as hashed strings of letters. Learning and use share this code."""

import re
import unicodedata
from zlib import crc32

_LONGEST_HEAD = 16
_GENDER_MARK = re.compile(r"(?<=[a-zäöüß])(?:[*:_·]|/-?)in(nen)?$|(?<=[a-zäöüß])In(nen)?$")


def normal(word: str) -> str:
    """Lower case, with old and Swiss spellings levelled: Thür is tür, Straße is strasse."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", word)
    return word.casefold().replace("th", "t")


def last_part(noun: str) -> str:
    """The head of "SPD-Chef" or "Vereinte Nationen"; "Lehrer*innen" becomes "Lehrerinnen"."""
    if "n" in noun[-2:]:
        noun = _GENDER_MARK.sub(lambda mark: "innen" if mark[1] or mark[2] else "in", noun)
    return (noun.replace("-", " ").split() or [""])[-1]


def _hashed(strings: list[str]) -> list[int]:
    return [crc32(string.encode("utf-8", "replace")) for string in strings]


def noun_features(noun: str) -> list[int]:
    """The word, its beginning, and every ending: a German compound is what its last part is."""
    part = last_part(noun)
    word = normal(part)
    strings = [word[-n:] for n in range(1, min(len(word), _LONGEST_HEAD) + 1)]
    strings += ["", f"={word}", f"^{word[:2]}|{word[-2:]}", f"#{min(len(word) // 3, 5)}"]
    if len(part) > 1 and part[-1].isupper():
        strings.append("#acronym")
    return _hashed(strings)


def name_features(name: str) -> list[int]:
    """The word and its letter groups. Of "Hans-Peter" the first part counts."""
    word = normal((name.replace("-", " ").split() or [""])[0])[:24]
    marked = f"<{word}>"
    strings = [marked[-n:] for n in range(2, min(len(marked), 8))]
    strings += [marked[:n] for n in range(3, min(len(marked), 7))]
    strings += [word[i : i + 3] for i in range(len(word) - 2)]
    return _hashed([*strings, "", marked, f"#{min(len(word), 13)}"])
