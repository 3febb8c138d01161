"""The head noun of a German dictionary gloss, which names the kind of thing that is defined."""

import re

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[,;]")
_ATTRIBUTE = re.compile(r"[a-zäöüß]{3,}(?:e|er|es)$")
_PREPOSITION = re.compile(
    "an|am|auf|aus|bei|beim|bis|durch|für|gegen|in|im|ins|mit|nach|ohne|über|um|unter|von|vom|vor|"
    "zu|zum|zur|zwischen|als|wie|seit|mittels|gemäß|innerhalb|dem|den|einem|einen|des"
)
_CLAUSE = re.compile("der|die|das|welche[rs]?|was|dessen|deren|wo|womit|wenn|dass|;")
_FUNCTION_WORD = re.compile("oder|aber|eine[rs]?|sowie|[a-zäöü]*weise|insbesondere|ihre[rs]?")
_SOMEBODY = re.compile("jemand|(?:der|die)jenige")
_LEAD_IN = re.compile(
    r"^.*?\b(?:\w*[Bb]ezeichnung|Begriff|Name|Wort|Ausdruck|Schimpfwort|Kurzform|Kurzwort|kurz)"
    r" (?:für|von):? (?:(?:einen?|ein|den|die|das) )?"
)
_TAXON = re.compile(  # "Vertreter der Gattung ..." is no person, "Familie der ..." no group
    r".{0,30}?(?:(?:Vertreter|Mitglied|Angehörige).{1,30}(?i:gattung|familie|ordnung|art\b|klasse)"
    r"|(?<!aus der )(?<!aus einer )\b(?:Familie|Gattung|Ordnung) (?:der|von|aus|innerhalb) )"
)
# Heads that say nothing of the kind: a "Teil eines Autos" is no car, nor usefully a part.
_EMPTY = re.compile(
    "Art|Form|Teil|Bezeichnung|Begriff|Name|Wort|Ausdruck|Schreibweise|Variante|Plural|Abkürzung|"
    "Verkleinerungsform|Diminutiv|Nebenform|Sinne?|Beispiel|Allgemeinen|Regel|Vorname|Nachname|"
    "Familienname|Synonym"
)


def head_noun(gloss: str) -> str:
    """Of "für die Ordnung zuständige Behörde" it is Behörde; "" if there is none."""
    text = _ASIDE.sub("", gloss)
    label, colon, rest = text.partition(": ")
    if colon and len(label) < 40 and ";" not in label:
        text = rest
    if _TAXON.match(text):
        return ""
    words = _WORD.findall(_LEAD_IN.sub("", text, count=1))
    inside = False  # a phrase that modifies the head, and whose nouns are not it
    had_noun = False
    for before, word in zip(["", *words], words, strict=False):
        if _SOMEBODY.fullmatch(word) or (word == "einer" and words[:2] == ["einer", ","]):
            return "Person"
        if word == ";" or (before == "," and _CLAUSE.fullmatch(word)):
            break
        if _PREPOSITION.fullmatch(word):
            inside, had_noun = True, False
        elif word[0].isupper():
            if not inside:
                return "" if _EMPTY.fullmatch(word) else word
            had_noun = True
        elif word in ("und", "oder", "der", "einer", "eines"):
            had_noun = False
        elif had_noun and _ATTRIBUTE.match(word) and not _FUNCTION_WORD.fullmatch(word):
            inside = False
    return ""
