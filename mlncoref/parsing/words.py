"""What the parser is shown: the words, written as in the newspaper text that it learned from."""

import re
from collections.abc import Sequence

from mlncoref.german.spelling import QUOTATION_MARKS, plain_form
from mlncoref.german.titles import DEGREE, is_title

_FINAL = frozenset([".", "!", "?", "…", "...", "?!", "!?", "!!", "!!!"])
_BREAKS = _FINAL | QUOTATION_MARKS | {":", ";", "–", "—", "-", "--", ")", "]", "'", "’", "|", "/"}
_NO_SPACE_BEFORE = _FINAL | {",", ":", ";", ")", "]"}
_PLAIN = dict.fromkeys(QUOTATION_MARKS, '"') | {"–": "-", "—": "-"}
NAME_OR_MONTH = re.compile(r"(?<!\d\. )(?<!\d\.)\bJan(?=\.(?! ?\d))")  # with no date: the name
# Abbreviations whose full stop spaCy would take for the end of a sentence.
ABBREVIATION = re.compile(
    rf"(?<![\w.-])(?:{DEGREE.pattern}(?= [A-ZÄÖÜ]| [a-z]+\.)|(?:Hrn|Frl|Mme|Mrs?|Ms)\.(?= [A-ZÄÖÜ])"
    r"|(?:sen|jun|[JS]r|geb|verh|verw|gest|Az|Rn|Ziff|Buchst|Bl|Bd|Pat|Fa|Cie|Inc|Ltd|[IVX]{2,5})"
    r"\.(?= [a-zäöü\d(]|,))"
)
DATE = re.compile(r"\b\d\d?\.\d\d?\.\d{4}(?=\.(?: |$))")  # the full stop after it ends a sentence
OPENERS = frozenset(  # words that have a capital only at the start of a sentence
    "Der Die Das Den Dem Des Ein Eine Einen Einem Einer Er Es Ich Wir Man Sein Seine Dieser Diese "  # noqa: SIM905
    "Dieses Dort Da Dann Danach Später Am Im In An Auf Aus Bei Mit Nach Vor Als Auch Aber Doch Und "
    "Sie Ihr Ihre Dabei Zudem Nun Wenn Weil Seit".split()
)


def shown_to_parser(words: Sequence[str]) -> list[str]:
    """One word for each word: one kind of quotation mark and dash, and no gender marks."""
    shown = [
        plain_form(word) if word.endswith(("nnen", "in")) else _PLAIN.get(word, word)
        for word in words
    ]
    for i in range(1, len(shown) - 1):
        # »Kommst du?« fragte sie: the parser finds the verb of saying only after a comma.
        if shown[i] == '"' and shown[i - 1] in ("?", "!", ",") and shown[i + 1].islower():
            shown[i - 1 : i + 1] = '"', ","
    return shown


def usual_spaces(shown: Sequence[str]) -> list[bool]:
    """Whether a space follows each word in ordinary typesetting. The parser's model reads this."""
    spaces = [word not in _NO_SPACE_BEFORE for word in shown[1:]] + [False]
    quoted = False
    for i, word in enumerate(shown):
        if word == '"':
            if quoted and i:
                spaces[i - 1] = False
            elif not quoted:
                spaces[i] = False
            quoted = not quoted
        elif word in ("(", "["):
            spaces[i] = False
    return spaces


def sentence_starts(shown: Sequence[str], spaces: Sequence[bool]) -> list[bool | None]:
    """Where a sentence surely starts, where none can, and None where the parser may choose."""
    starts: list[bool | None] = [i == 0 for i in range(len(shown))]
    for i in range(1, len(shown)):
        before, word = shown[i - 1], shown[i]
        if before not in _BREAKS and before[-1] != ".":
            continue
        opens_quote = word == '"' and spaces[i - 1] and not spaces[i]
        if not (opens_quote or word[0].isupper() or word[0].isdigit() or word in ("(", "-")):
            continue
        if is_title(before):
            starts[i] = word in OPENERS
        elif len(before) == 2 and before[0].isupper() and before[1] == ".":  # an initial
            starts[i] = (word in OPENERS and (i < 2 or shown[i - 2] != "z.")) or None
        elif before == '"':
            if spaces[i - 1] and i > 1 and shown[i - 2] in _FINAL:
                starts[i] = True
        elif before in ("!", "?") or (before == "." and i > 1 and _is_whole_word(shown[i - 2])):
            starts[i] = True if opens_quote or word[0].isupper() else None
        else:
            starts[i] = None
    return starts


def _is_whole_word(word: str) -> bool:
    """Whether a full stop after it is unlikely to belong to an abbreviation or an ordinal."""
    return word == '"' or (word.isalpha() and (len(word) > 5 or (word.islower() and len(word) > 2)))
