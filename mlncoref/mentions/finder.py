"""Finding a sentence's markables: pronouns, noun phrases, appositions and coordinations."""

from operator import attrgetter

from mlncoref.german import adjectival
from mlncoref.german.agreement import FEM, MASC, NEUT, PLUR
from mlncoref.german.pronouns import ADVERBS, FORMS
from mlncoref.german.speech import NAME_PARTICLES
from mlncoref.german.titles import GENERATIONS
from mlncoref.mentions import aliases, names, phrases, pronouns
from mlncoref.mentions.extents import has_half_quotation, with_whole_quotations
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.syntax import NOUN_TAGS, Tree

_ARTICLES = ("ART", "APPRART", "PPOSAT")
_ADDING = frozenset({"und", "sowie", "&"})


def find_markables(tree: Tree, adverbs: bool = False) -> list[Draft]:
    """The markables in the order of resolving. No two have the same span."""
    tokens = tree.tokens
    found: dict[int, Draft] = {}
    _detach_nouns(tree)
    _attach_forenames(tree)
    strays = _detach_strays(tree)
    runs, has_cue = names.runs(tree), False
    for i in tree.sentence:
        token = tokens[i]
        form = token.text.lower()
        has_cue = has_cue or form in aliases.CUES
        if i in runs:
            if i == _head_of_name(tree, runs[i]):
                found[i] = phrases.noun_phrase(tree, i, runs)
            continue
        if i in strays:
            continue
        markable = pronouns.pronoun_at(tree, i, form) if form in FORMS else None
        if markable is None:
            if token.tag in NOUN_TAGS or (token.tag == "ADJA" and _is_noun(tree, i)):
                if phrases.is_head(tree, i) and any(map(str.isalpha, form)):
                    markable = phrases.noun_phrase(tree, i, runs)
            elif adverbs and form in ADVERBS:
                markable = pronouns.adverb_at(tree, i, form)
            elif token.tag in ("PIS", "PWS", "PDS") or _is_both(tree, i, form):
                markable = phrases.indefinite(tree, i, form)
            elif token.tag in ("ADJA", "CARD"):
                markable = phrases.without_noun(tree, i)
        if markable is not None:
            found[i] = markable
    if has_cue:
        aliases.define(tree, found)
    for i, markable in list(found.items()):
        if (phrase := _described(tree, markable, found)) and _absorb(tree, markable, phrase):
            del found[i]
    coordinations = []
    for i, markable in found.items():
        if markable.function in ("Det", "Gen") and (owned := found.get(markable.governor)):
            owned.owner = owned.owner or markable
        if tree.children[i] and (whole := _coordination(tree, markable, found)):
            coordinations.append(whole)
    by_span = {(m.start, m.end): m for m in (*coordinations, *found.values())}
    return sorted(by_span.values(), key=attrgetter("place"))


def _detach_nouns(tree: Tree) -> None:
    """Free a noun that the parser takes for the next one's adjective: dem Reisenden Brot geben."""
    tokens = tree.tokens
    for i in tree.sentence[1:]:
        token = tokens[i]
        if token.tag != "ADJA" or token.name_type or not token.text[0].isupper():
            continue
        word, noun = adjectival.split(token.text), tree.heads.get(i, -1)
        is_long = word and len(word[0]) > 6 and not word[0].endswith("deutsch")
        if is_long and noun > i and noun in tree.heads and tokens[i - 1].tag in _ARTICLES:
            above = tree.heads[i] = tree.heads[noun]
            own = tree.children[i] = [j for j in tree.children[noun] if j < i]
            tree.children[noun] = [j for j in tree.children[noun] if j > i]
            tree.children[above] = sorted([i, *tree.children[above]])
            tree.heads |= dict.fromkeys(own, i)


def _attach_forenames(tree: Tree) -> None:
    """Hang a first name on its surname, and not on what that owns: Obadja Hornbostels Brief."""
    tokens = tree.tokens
    for i, above in list(tree.heads.items()):
        is_stray = above > i + 1 and phrases.is_forename(tokens[i])
        if is_stray and tokens[i + 1].name_type == "PER" and tree.heads.get(i + 1) == above:
            tree.children[above].remove(i)
            tree.children[i + 1].insert(0, i)
            tree.heads[i] = i + 1


def _detach_strays(tree: Tree) -> set[int]:
    """Free a person's name of the lower-case word that the parser adds to it: Anna schlief."""
    tokens, strays = tree.tokens, set()
    for i in tree.sentence[1:]:
        word, name = tokens[i], tokens[i - 1]
        is_stray = word.tag in NOUN_TAGS and name.name_type == "PER" and word.text.islower()
        if not is_stray or word.text in NAME_PARTICLES or not name.text.istitle():
            continue
        if len(word.text) < 4 or word.text in FORMS or word.text in GENERATIONS:  # Leonardo da
            continue
        strays.add(i)
        for below, above in ((i, i - 1), (i - 1, i)):
            if tree.heads.get(below) == above:
                del tree.heads[below]
                tree.children[above].remove(below)
    return strays


def _head_of_name(tree: Tree, name: range) -> int:
    """The word that heads a long name, or -1 if a noun before it does: der Zeuge Dr. Roth."""
    tops = [i for i in name if tree.heads.get(i, -1) not in name]
    if not all(phrases.is_head(tree, i) or tree.heads[i] >= name.stop for i in tops):
        return -1
    nouns = [i for i in tops if tree.tokens[i].tag in NOUN_TAGS] or [name[-1]]
    return min(nouns, key=lambda i: tree.role(i)[0] in ("Other", "Root"))


def _ends_phrase(tree: Tree, i: int) -> bool:
    return i + 1 == tree.sentence.stop or tree.tokens[i + 1].tag not in (*NOUN_TAGS, "ADJA", "CARD")


def _is_noun(tree: Tree, i: int) -> bool:
    """Whether a supposed adjective has a capital and no noun: sagte die Kleine."""
    word = tree.tokens[i].text
    is_free = _ends_phrase(tree, i) or tree.tokens[tree.heads.get(i, i)].tag not in NOUN_TAGS
    is_alone = i > tree.sentence.start and not word[0].islower() and is_free
    return is_alone and not word.islower() and bool(adjectival.split(word))


def _is_both(tree: Tree, i: int, form: str) -> bool:
    return form in ("beide", "beiden") and _ends_phrase(tree, i)


def _phrase_at(i: int, found: dict[int, Draft]) -> Draft | None:
    """The phrase with this head, or with this word in its name."""
    return found.get(i) or next((m for m in found.values() if i in m.name_words), None)


def _described(tree: Tree, apposition: Draft, found: dict[int, Draft]) -> Draft | None:
    """The phrase that this one may be an apposition of: Roth, die Chefin; ein Mann namens Roth."""
    tokens, above = tree.tokens, tree.heads.get(apposition.head, -1)
    if apposition.preposition == "namens":
        return found.get(tree.heads.get(above, -1))
    is_apposed = tokens[apposition.head].dep in ("app", "par")
    if is_apposed and (phrase := _phrase_at(above, found)):
        return phrase
    # The parser takes some for a second subject or object, or for a list without an "und".
    start, end = apposition.start, apposition.end
    if apposition.category != "person" or start == tree.sentence.start or end >= tree.sentence.stop:
        return None
    if tokens[start - 1].text != "," or tokens[end].text not in ",." or apposition.names:
        return None
    is_listed = tree.child(apposition.head, "cj") >= 0 or tree.child(apposition.head, "cd") >= 0
    if is_listed or apposition.determiner not in ("Def", "Indef"):
        return None
    before = (m for m in found.values() if m.end == start - 1 and m.names)
    return next((m for m in before if m.clause is apposition.clause or is_apposed), None)


def _absorb(tree: Tree, apposition: Draft, phrase: Draft) -> bool:
    """Fold an apposition into its phrase, if the two can be one."""
    if phrase.head >= apposition.head or not phrase.category:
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
    if names.is_doubtful(phrase) and apposition.category in ("group", "place"):
        phrase.category, phrase.name_type, phrase.likely, people = "name", "", NEUT, False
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
    phrase.name_words = phrase.name_words or apposition.name_words
    phrase.suffix = phrase.suffix or apposition.suffix
    phrase.aliases += apposition.aliases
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
        part = found.get(i)
        below = [j for k in (i, *(part.name_words if part else ())) for j in tree.children[k]]
        after = part.end if part and part.names else i + 1
        later = [j for j in below if j >= after and tokens[j].dep in ("cd", "cj")]
        if not later:
            break
        i = later[0]
        if tokens[i].dep == "cd":
            adds |= tokens[i].text in _ADDING
        elif (part := _phrase_at(i, found)) and part.head > parts[-1].head:
            parts.append(part)
            i = part.head
        else:
            break
    if len(parts) < 2 or not adds:
        return None
    for part in parts:
        part.conjunct = True
    if any(part.kind in ("speaker", "reflexive", "relative", "adverb") for part in parts):
        return None
    start, end = first.start, parts[-1].end
    if any(token.tag[:1] == "V" and token.tag[-2:] != "PP" for token in tokens[start:end]):
        return None
    own = range(first.head, parts[-1].head + 1)
    start, end = with_whole_quotations(tree, start, end, own)
    if has_half_quotation(tokens[start:end]):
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
