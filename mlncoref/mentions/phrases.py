"""Noun phrases and names: their extent, and what they say about their referent."""

from mlncoref.document import Token
from mlncoref.german import agreement
from mlncoref.german.agreement import ANY, FEM, GENDERS, MASC, NEUT, NONE, PLUR, SINGULAR, Agreement
from mlncoref.german.lexicon import words as lexicon
from mlncoref.german.pronouns import ABSTRACT, INDEFINITES
from mlncoref.german.spelling import INCLUSIVE_ENDING, QUOTATION_MARKS, plain_form
from mlncoref.german.titles import SEXLESS_TITLES
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.syntax import NOUN_TAGS, Tree

_LEFT = frozenset({"nk", "ag", "pnc", "nmc", "adc", "uc"})
_RIGHT = _LEFT | {"mnr", "pg", "op"}
_BREAKS = frozenset([",", ";", ":", "–", "—", "-", "--", "(", ")", ".", "!", "?"])
_CRIES = frozenset(["O", "Oh", "Ah", "Ach", "Ei", "He", "Na"])  # often taken for first names
_LONGEST = 40  # tokens on either side of the head
_NAME_CATEGORIES = {"PER": "person", "ORG": "group", "LOC": "place", "GPE": "place", "OTH": "thing"}


def is_head(tree: Tree, i: int) -> bool:
    """Whether a noun heads a phrase, and is not part of a name or a close apposition."""
    token = tree.tokens[i]
    if token.dep not in ("pnc", "nk", "uc", "nmc") or i not in tree.heads:
        return True
    above = tree.heads[i]
    noun = tree.tokens[above]
    if noun.tag not in NOUN_TAGS or abs(above - i) > 5:
        return True
    if above > i and _is_genitive_name(token, noun):
        return True
    if above > i or token.name_type != "PER" or noun.tag != "NN" or noun.name_type == "PER":
        return False
    # A person's name describes a person, a family or a firm, and no other noun before it.
    category = lexicon.noun_class(noun.lemma)
    return category not in ("person", "animal") and (category != "group" or noun.dep == "ag")


def _is_genitive_name(word: Token, noun: Token) -> bool:
    """Whether a supposed first part of a name owns the noun after it: Leonhart's Gehirn."""
    if word.text.endswith(("'s", "’s", "'", "’")):
        return True
    is_common = noun.tag == "NN" and noun.name_type != "PER"
    return word.tag == "NE" and word.name_type == "PER" and word.text[-1] == "s" and is_common


def extent(tree: Tree, head: int) -> tuple[int, int]:
    """The phrase without its preposition, relative clause, loose apposition and later conjuncts."""
    tokens, children = tree.tokens, tree.children
    start = end = head
    for child in children[head]:
        if child < head and tokens[child].dep in _LEFT:
            start = child
            while (below := children[start]) and below[0] < start:
                start = below[0]
            break
    while True:
        for child in reversed(children[end]):
            dep = tokens[child].dep
            if child > end and (dep in _RIGHT or (end != head and dep in ("cd", "cj"))):
                end = child
                break
        else:
            break
    if end > head and tokens[head + 1].tag == "ADV":  # what follows is rather the verb's
        end = head
    for i in range(head + 1, end + 1):
        if tokens[i].text in _BREAKS or tokens[i].tag[:1] == "V" or i > head + _LONGEST:
            end = i - 1
            break
    for i in range(head - 1, start - 1, -1):
        if tokens[i].tag.endswith("FIN") or tokens[i].text in ":;." or i < head - _LONGEST:
            start = i + 1
            break
    while start < head and (
        tokens[start].tag.startswith(("$", "KON", "ITJ")) or tokens[start].text in _CRIES
    ):
        start += 1
    while end > head and tokens[end].tag not in ("NN", "NE", "CARD", "FM", "PPER", "PRF", "XY"):
        end -= 1
    return start, _with_closing_marks(tree, start, end + 1)


def _with_closing_marks(tree: Tree, start: int, end: int) -> int:
    """Take in a quotation mark that closes one inside, or the rest of "Forscher : innen"."""
    tokens, stop = tree.tokens, tree.sentence.stop
    if end >= stop:
        return end
    mark = tokens[end].text
    if mark in QUOTATION_MARKS:
        return end + sum(token.text in QUOTATION_MARKS for token in tokens[start:end]) % 2
    if mark in ":*_" and end + 1 < stop:
        return end + 2 * bool(INCLUSIVE_ENDING.fullmatch(f"x{mark}{tokens[end + 1].text}", 1))
    return end


def name_key(word: str) -> str:
    """A word of a name, the same in the genitive."""
    return word.lower().rstrip("'’.").removesuffix("s").rstrip("'’")


def noun_phrase(tree: Tree, head: int) -> Draft:
    """The markable of a noun or name that heads a phrase."""
    tokens = tree.tokens
    token = tokens[head]
    phrase, preposition = _phrase(tree, head)
    allowed, determiner = ANY, "Bare"
    core, modifiers = [head], []
    for i in tree.children[head]:
        child = tokens[i]
        if not phrase.start <= i < phrase.end:
            continue
        if child.tag in NOUN_TAGS and child.dep in ("pnc", "nk") and not is_head(tree, i):
            core += [i, *(j for j in tree.children[i] if _is_name_part(tokens[j]))]
        elif i < head and (known := agreement.DETERMINERS.get(child.text.lower())):
            determiner, allowed = known
        elif i < head and (child.dep == "ag" or child.tag in ("PIAT", "PWAT", "CARD")):
            if determiner == "Bare":
                determiner = "Poss" if child.dep == "ag" else "Quant"
            modifiers.append(child.lemma.lower())
        elif child.tag[:1] != "$":
            below = tree.child(i, "nk") if child.tag.startswith("APP") else -1
            modifiers.append(tokens[i if below < 0 else below].lemma.lower())
    if determiner == "Bare" and preposition >= 0 and tokens[preposition].tag == "APPRART":
        determiner, allowed = "Def", agreement.contraction(tokens[preposition].text)
    phrase.determiner = determiner
    if modifiers:
        phrase.modifiers = frozenset(modifiers)
    if len(core) == 1 and token.tag == "NN" and token.name_type != "PER":
        phrase.name_type = token.name_type
        _describe_noun(phrase, token, allowed)
        if tokens[phrase.end - 1].text == "innen":
            phrase.readings = phrase.likely = PLUR
        elif phrase.readings.without(phrase.natural) & PLUR and _has_plural_verb(tree, phrase):
            phrase.likely = PLUR
    else:
        _describe_name(phrase, [tokens[i] for i in sorted(core)], token, allowed)
    return phrase


def indefinite(tree: Tree, i: int, form: str) -> Draft | None:
    """The markable of a word like "jeder", "viele" or "wer", if it is one that pronouns take up."""
    readings = NEUT if form in ABSTRACT else INDEFINITES.get(form)
    if readings is None:
        return None
    phrase, _ = _phrase(tree, i)
    phrase.readings = phrase.likely = readings
    phrase.tag, phrase.determiner = "PIS", "Quant"
    phrase.category = "thing" if form in ABSTRACT else "person"
    return phrase


def without_noun(tree: Tree, i: int) -> Draft | None:
    """The markable of an adjective or number that stands for its noun: den zweiten, alle drei."""
    tokens = tree.tokens
    token = tokens[i]
    if i == tree.sentence.start or tokens[tree.heads.get(i, i)].tag in (*NOUN_TAGS, "CARD"):
        return None
    if i + 1 < tree.sentence.stop and tokens[i + 1].tag in (*NOUN_TAGS, "ADJA", "CARD", "KON"):
        return None
    determiner, allowed = agreement.DETERMINERS.get(tokens[i - 1].text.lower(), ("Quant", NONE))
    if token.tag == "CARD":
        if not token.text.isalpha() or token.dep not in ("sb", "oa", "da"):
            return None
        allowed = PLUR
    if not allowed or token.dep == "cj":
        return None
    phrase, _ = _phrase(tree, i)
    phrase.start = min(phrase.start, i - (determiner != "Quant"))
    parsed = PLUR if token.number == "p" else GENDERS.get(token.gender, SINGULAR)
    phrase.readings, phrase.likely = allowed, allowed.narrowed(parsed)
    phrase.tag, phrase.determiner, phrase.category = "PIS", determiner, "name"
    return phrase


def _has_plural_verb(tree: Tree, phrase: Draft) -> bool:
    clause = phrase.clause
    is_alone = tree.child(phrase.head, "cd") < 0 and tree.child(phrase.head, "cj") < 0
    return clause.subject == phrase.head and clause.number == "p" and is_alone


def _is_name_part(token: Token) -> bool:
    return token.dep in ("pnc", "nk") and token.tag in NOUN_TAGS


def _phrase(tree: Tree, head: int) -> tuple[Draft, int]:
    token = tree.tokens[head]
    start, end = extent(tree, head)
    function, preposition = tree.role(head)
    phrase = Draft(start, end, head, "noun", "", "NN", function, tree.clause(head))
    phrase.lemma, phrase.outer_end = token.text.lower(), end
    if preposition >= 0:
        phrase.preposition = tree.tokens[preposition].lemma.lower()
    if function == "NounPP":
        phrase.governor = tree.heads.get(preposition, -1)
    elif (
        token.dep in ("pnc", "nk")
        and token.head > head
        and _is_genitive_name(token, tree.tokens[token.head])
    ):
        phrase.function, phrase.governor = "Gen", token.head
    elif start > tree.sentence.start and tree.tokens[start - 1].text.lower() in ("als", "wie"):
        phrase.function = "As" if function != "Subj" else function
    elif token.dep == "ag":
        phrase.governor = tree.heads.get(head, -1)
    return phrase, preposition


def _describe_noun(phrase: Draft, token: Token, allowed: Agreement) -> None:
    lemma = plain_form(token.lemma if token.lemma[:1].isalnum() else token.text)
    phrase.lemma = lemma.lower()
    phrase.nouns = (phrase.lemma,)
    phrase.category = lexicon.noun_class(lemma)
    if lemma.endswith("en") and lemma == token.text and allowed & MASC and allowed != ANY:
        # The lemmatiser leaves the ending of many weak nouns: dem Gatten, einen Abwesenden.
        phrase.category = (
            "person" if lexicon.person_probability(lemma[:-1]) > 0.9 else phrase.category
        )
    possible, phrase.likely = agreement.noun_readings(token, allowed, allowed != ANY)
    phrase.natural = agreement.natural_readings(phrase.lemma, phrase.category, phrase.likely)
    phrase.readings = possible | phrase.natural


def _describe_name(phrase: Draft, core: list[Token], head: Token, allowed: Agreement) -> None:
    """A name with its titles, or nouns in close apposition."""
    typed = any(word.name_type for word in core)
    titles: list[Token] = []
    names: list[Token] = []
    for word in core:
        if word is core[-1] and len(core) > 1:
            is_name = word.tag != "NN" or bool(word.name_type or names) or _is_person(core[0])
        elif word.tag == "NN":
            is_name = bool(names) or (word.name_type == "PER" and not _is_title(word, allowed))
        else:
            is_name = bool(word.name_type or names) or not (typed and _is_person(word))
        (names if is_name else titles).append(word)
    if titles:
        _describe_noun(phrase, titles[0], allowed)
        phrase.nouns = tuple(title.lemma.lower() for title in titles)
    if not names:
        return
    phrase.kind, phrase.tag = "name", "NE"
    phrase.names = tuple(name_key(word.text) for word in names)
    phrase.lemma = phrase.names[-1]
    phrase.name_type = names[-1].name_type or names[0].name_type
    if phrase.determiner == "Bare":
        phrase.determiner = "Name"
    sex = GENDERS.get(_first_name_gender(names[0], phrase.function == "Gen", len(names) > 1), NONE)
    if titles and not titles[0].text.lower().startswith(SEXLESS_TITLES):
        if phrase.category == "person" and sex and phrase.likely != PLUR:
            phrase.likely = phrase.likely if phrase.likely.sex else phrase.likely | sex
            phrase.readings, phrase.natural = phrase.likely | sex, sex.without(phrase.likely)
        elif phrase.name_type == "PER" and phrase.category not in ("person", "group", "animal"):
            phrase.readings |= sex or MASC | FEM
            phrase.category = "person" if allowed == ANY else phrase.category
        return
    is_person = phrase.name_type == "PER" or bool(titles)
    if sex and allowed == ANY and not is_person:
        is_person = lexicon.first_name_probability(names[0].text) > 0.8
    phrase.category = "person" if is_person else _NAME_CATEGORIES.get(phrase.name_type, "name")
    parsed = PLUR if head.number == "p" else GENDERS.get(head.gender, SINGULAR)
    if allowed != ANY:
        phrase.likely = sex & allowed.when(is_person) or allowed.narrowed(parsed)
        phrase.readings = allowed | sex.when(is_person)
    elif is_person:
        phrase.readings = phrase.likely = sex or MASC | FEM
        if not sex and len(names) == 1:  # it may be a firm or a place after all
            phrase.readings |= NEUT
    else:
        phrase.likely = SINGULAR if phrase.category == "name" else NEUT
        phrase.readings = SINGULAR | parsed
    phrase.natural = PLUR if phrase.category == "group" and not phrase.likely & PLUR else NONE
    phrase.readings |= phrase.natural


def _is_person(word: Token) -> bool:
    return lexicon.noun_class(word.lemma) == "person"


def _is_title(word: Token, allowed: Agreement) -> bool:
    """Whether a noun that the parser counts into a person's name is a common noun."""
    if allowed != ANY:
        return True
    return _is_person(word) and lexicon.first_name_probability(word.text) < 0.5


def _first_name_gender(word: Token, genitive: bool, has_surname: bool) -> str:
    name = word.text.removesuffix("'s").removesuffix("’s").rstrip("'’")
    if genitive and not has_surname and name == word.text:
        name = name.removesuffix("s")
    if has_surname or lexicon.first_name_probability(name) > 0.5:
        return lexicon.first_name_gender(name)
    return ""
