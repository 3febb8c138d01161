"""Finding a sentence's markables: pronouns, noun phrases, appositions and coordinations."""

from operator import attrgetter

from mlncoref.german.agreement import FEM, MASC, PLUR
from mlncoref.german.pronouns import ADVERBS, FORMS
from mlncoref.mentions import phrases, pronouns
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.syntax import NOUN_TAGS, Tree

_ADDING = frozenset({"und", "sowie", "&"})


def find_markables(tree: Tree, adverbs: bool = False) -> list[Draft]:
    """The markables in the order of resolving. No two have the same span."""
    tokens = tree.tokens
    found: dict[int, Draft] = {}
    for i in tree.sentence:
        token = tokens[i]
        form = token.text.lower()
        markable = pronouns.pronoun_at(tree, i, form) if form in FORMS else None
        if markable is None:
            if token.tag in NOUN_TAGS:
                if phrases.is_head(tree, i) and any(map(str.isalpha, form)):
                    markable = phrases.noun_phrase(tree, i)
            elif adverbs and form in ADVERBS:
                markable = pronouns.adverb_at(tree, i, form)
            elif token.tag in ("PIS", "PWS", "PDS"):
                markable = phrases.indefinite(tree, i, form)
            elif token.tag in ("ADJA", "CARD"):
                markable = phrases.without_noun(tree, i)
        if markable is not None:
            found[i] = markable
    coordinations = []
    for i, markable in list(found.items()):
        is_apposed = tokens[i].dep in ("app", "par") or markable.preposition == "namens"
        if is_apposed and _absorb(tree, markable, found):
            del found[i]
    for i, markable in found.items():
        if tree.children[i] and (whole := _coordination(tree, markable, found)):
            coordinations.append(whole)
    by_span = {(m.start, m.end): m for m in (*coordinations, *found.values())}
    return sorted(by_span.values(), key=attrgetter("place"))


def _absorb(tree: Tree, apposition: Draft, found: dict[int, Draft]) -> bool:
    """Fold an apposition into its phrase: Roth, die Chefin; ein Mann namens Roth."""
    above = tree.heads.get(apposition.head, -1)
    phrase = found.get(tree.heads.get(above, -1) if apposition.preposition == "namens" else above)
    if phrase is None or phrase.head > apposition.head or not phrase.category:
        return False
    if not apposition.category or (phrase.likely == PLUR) != (apposition.likely == PLUR):
        return False
    if apposition.start > phrase.outer_end + 3:
        return False
    people = {phrase.category, apposition.category} <= {"person", "name"}
    if phrase.names and apposition.names:  # an abbreviation, or a list that the parser misread
        if people or tree.tokens[apposition.start - 1].text != "(":
            return False
        if phrase.category == "person":  # Roth (SPD)
            return False
    shared = phrase.readings & apposition.likely.sex
    if people and shared:
        phrase.readings = shared | phrase.likely.when(phrase.kind == "noun")
        phrase.likely = phrase.likely & phrase.readings or shared
    elif people and phrase.likely.sex and apposition.likely in (MASC, FEM):
        return False
    else:
        phrase.readings |= apposition.likely
    if phrase.category == "name":
        phrase.category = apposition.category
    phrase.names += apposition.names
    phrase.nouns += apposition.nouns
    phrase.name_type = phrase.name_type or apposition.name_type
    phrase.outer_end = apposition.outer_end
    return True


def _coordination(tree: Tree, first: Draft, found: dict[int, Draft]) -> Draft | None:
    """The plural phrase that begins with this conjunct: Anna, Ben und der Hund."""
    tokens = tree.tokens
    if first.conjunct and tokens[first.head].dep == "cj":
        return None
    parts, i, adds = [first], first.head, False
    while True:
        later = [j for j in tree.children[i] if j > i and tokens[j].dep in ("cd", "cj")]
        if not later:
            break
        i = later[0]
        if tokens[i].dep == "cd":
            adds |= tokens[i].text in _ADDING
        elif i in found:
            parts.append(found[i])
        else:
            break
    if len(parts) < 2 or not adds:
        return None
    for part in parts:
        part.conjunct = True
    if any(part.kind in ("speaker", "reflexive", "relative", "adverb") for part in parts):
        return None
    start, end = first.start, parts[-1].end
    if any(token.tag.endswith("FIN") for token in tokens[start:end]):
        return None
    whole = Draft(
        start, end, first.head, "noun", "", "NN", first.function, first.clause, PLUR, PLUR
    )
    categories = [part.category or "person" for part in parts]
    whole.category = max(categories, key=categories.count)
    whole.lemma = " ".join(sorted(part.lemma for part in parts))
    whole.nouns = (whole.lemma,)
    whole.determiner, whole.parts, whole.outer_end = "Coord", tuple(parts), parts[-1].outer_end
    whole.preposition, whole.governor = first.preposition, first.governor
    return whole
