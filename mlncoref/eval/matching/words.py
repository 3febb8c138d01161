"""What a mention's head word is: its part of speech, its lemma and its kind."""

from bisect import bisect_right

from mlncoref.document import Document, Kind

RELATIVE = "der/die/das"
TALK_LEMMAS = ("sie", "er", "sein", "ihr", RELATIVE)  # the columns of Tuggener's tables
THIRD_PERSON = TALK_LEMMAS[:4]
LEMMAS = (
    *(*TALK_LEMMAS, "es", "sich", "dieser", "jener", "welcher", "dessen/deren", "der (dem.)"),
    *("ich", "du", "wir", "euch", "Sie", "mein", "dein", "unser", "euer", "Ihr"),
)

NAME_TAGS = frozenset({"NE", "NNE", "NNP", "NNPS", "PROPN"})
NOUN_TAGS = NAME_TAGS | {"NN", "NNS", "NOUN", "FM"}
PREPOSITION_TAGS = frozenset({"APPR", "APPRART", "KOKOM", "ADP", "IN"})

_ENDINGS = ("", "e", "em", "en", "er", "es")
_PERSONAL = {
    form: lemma
    for lemma, forms in {
        "er": "er ihn ihm",
        "sie": "sie ihr ihnen",
        "es": "es 's ’s",
        "ich": "ich mich mir",
        "du": "du dich dir",
        "wir": "wir uns",
        "euch": "euch",
    }.items()
    for form in forms.split()
}
_POSSESSIVE = {
    stem + ending: {"eur": "euer", "unsr": "unser"}.get(stem, stem)
    for stem in ("sein", "ihr", "mein", "dein", "unser", "unsr", "euer", "eur")
    for ending in _ENDINGS
}
_INFLECTED = {
    stem + ending: stem + "er" for stem in ("dies", "jen", "welch") for ending in _ENDINGS
}
_D_FORMS = frozenset(["der", "die", "das", "dem", "den", "denen", "dessen", "deren", "derer"])
_ENGLISH = {
    **dict.fromkeys(["i", "me", "we", "us", "you", "he", "him", "she", "her"], "PRP"),
    **dict.fromkeys(["it", "they", "them"], "PRP"),
    **dict.fromkeys(["my", "our", "your", "his", "its", "their"], "PRP$"),
}
# fmt: off
_PREPOSITIONS = frozenset([
    "ab", "als", "am", "an", "ans", "auf", "aus", "außer", "bei", "beim", "bis", "durch", "für",
    "gegen", "gegenüber", "hinter", "im", "in", "ins", "mit", "nach", "neben", "ohne", "seit",
    "trotz", "um", "unter", "vom", "von", "vor", "wegen", "während", "wie", "zu", "zum", "zur",
    "zwischen", "über", "of", "at", "by", "for", "from", "on", "to", "with",
])
# fmt: on
_SPEAKERS = frozenset({"ich", "du", "wir", "euch", "mein", "dein", "unser", "euer", "Sie", "Ihr"})


def _is_mark(word: str) -> bool:
    return not any(character.isalnum() for character in word)


def opens_clause(document: Document, i: int) -> bool:
    """Whether a capital letter at this token says nothing about the word."""
    if i == 0 or (_is_mark(before := document.tokens[i - 1].text) and before != ","):
        return True
    sentences = document.sentences
    return sentences[bisect_right(sentences, i, key=lambda words: words.start) - 1].start == i


def tag(document: Document, i: int) -> str:
    """The token's tag or, in a file without tags, a guess from the word forms."""
    token = document.tokens[i]
    return token.tag or _guess(document, i)


def _guess(document: Document, i: int) -> str:
    word = document.tokens[i].text
    form = word.lower()
    if _is_mark(word):
        return "$("
    if form in _PREPOSITIONS:
        return "APPR"
    if form == "ihr":
        following = document.tokens[i + 1 : i + 3]
        words = [token.text for token in following if not _is_mark(token.text)]
        owns = len(words) == 2 and (words[0].istitle() or words[0].endswith(("er", "es")))
        return "PPOSAT" if owns or (following and following[0].text.istitle()) else "PPER"
    if form in _PERSONAL:
        return "PPER"
    if form in _POSSESSIVE:
        return "PPOSAT"
    if form in _D_FORMS or form in _INFLECTED:
        before = [token.text for token in document.tokens[max(i - 2, 0) : i]]
        if before and before[-1] in _PREPOSITIONS:
            before.pop()
        relative = before[-1:] == [","] and not form.startswith(("dies", "jen"))
        return "PRELS" if relative else "PDS"
    if form == "sich":
        return "PRF"
    return _ENGLISH.get(form) or ("NN" if word[0].isupper() else "XY")


def is_pronoun_tag(pos: str) -> bool:
    """Whether a tag of STTS, the Penn Treebank or Universal Dependencies is a pronoun's."""
    return pos.startswith(("PP", "PRE", "PRF", "PD", "PRP", "PRON", "WP"))


def pronoun(document: Document, i: int) -> tuple[str, str]:
    """The tag and lemma of a word that is a mention by itself.

    Forms decide where they can, so that a tagger's slips move no pronoun out of a table. That
    puts every *ihm* under *er*, and every personal *ihr* under *sie*.
    """
    token, pos = document.tokens[i], tag(document, i)
    form = token.text.lower()
    polite = form != token.text and not token.text.isupper() and not opens_clause(document, i)
    if form in _POSSESSIVE and (form not in _PERSONAL or pos == "PPOSAT"):
        lemma = _POSSESSIVE[form]
        return "PPOSAT", "Ihr" if polite and lemma == "ihr" else lemma
    if form in _PERSONAL:
        lemma = _PERSONAL[form]
        return "PRF" if pos == "PRF" else "PPER", "Sie" if polite and lemma == "sie" else lemma
    if form in _D_FORMS:
        if pos == "PRELS":
            return pos, RELATIVE
        return (pos, "dessen/deren") if pos in ("PRELAT", "PDAT") else ("PDS", "der (dem.)")
    return pos, _INFLECTED.get(form) or (form if is_pronoun_tag(pos) else "")


def kind(pos: str, lemma: str) -> Kind:
    """The kind under which a corpus declares whether it annotates such a mention."""
    if lemma in _SPEAKERS:
        return "speaker"
    if lemma == "es":
        return "es"
    kinds: dict[str, Kind] = {
        "PPER": "personal",
        "PRP": "personal",
        "PPOSAT": "possessive",
        "PRP$": "possessive",
        "PRELS": "relative",
        "PRELAT": "relative",
        "PDS": "demonstrative",
        "PDAT": "demonstrative",
        "PRF": "reflexive",
    }
    return kinds.get(pos) or ("name" if pos in NAME_TAGS else "noun")
