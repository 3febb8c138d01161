"""Quotation marks, and gender-inclusive spellings."""

import re

QUOTATION_MARKS = frozenset(["„", "“", "”", '"', "»", "«", "‚", "‘", "›", "‹", "``", "''", ",,"])
_INCLUSIVE = re.compile(r"(?<=[a-zäöüß])(?:[:*_·]|/-?)(?=in(?:nen)?$)|(?<=[a-zäöüß])I(?=nnen$)")
INCLUSIVE_ENDING = re.compile(r"(?<=\w)(?:[:*_·]|/-?)(?:innen|in|e?[nr]|e)\b")


def plain_form(word: str) -> str:
    """Forscher:innen and ForscherInnen as Forscherinnen."""
    return _INCLUSIVE.sub(lambda found: "i" if found[0] == "I" else "", word)
