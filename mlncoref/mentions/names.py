"""The words that belong to one name, however the parser ties them, and what the name tells."""

from collections.abc import Sequence

from mlncoref.document import Token
from mlncoref.german import titles
from mlncoref.german.agreement import ANY, FEM, GENDERS, MASC, NEUT, NONE, PLUR, SINGULAR, Agreement
from mlncoref.german.lexicon import words as lexicon
from mlncoref.german.nouns import field_of
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.syntax import Tree

FIRM = "firm"  # the suffix of every name with a legal form
_CATEGORIES = {"PER": "person", "ORG": "group", "LOC": "place", "GPE": "place", "OTH": "thing"}
_HEIRS = ("Sohn", "Söhne", "Söhnen", "Tochter", "Töchter", "Partner", "Erben", "Kollegen")
_CUES = frozenset({"&", *titles.ADDRESS, *titles.CLIPPED, *titles.LEGAL_FORMS, *titles.GENERATIONS})
_CUES |= {"Ältere", "Älteren", "Jüngere", "Jüngeren", "Senior", "Junior"}


def name_key(word: str) -> str:
    """A word of a name, the same in the genitive."""
    word = word.lower().rstrip("'’.")
    return word.removesuffix("s").rstrip("'’") or word


def runs(tree: Tree) -> dict[int, range]:
    """For each of their tokens, the names with a title, a generation or a legal form."""
    tokens, sentence = tree.tokens, tree.sentence
    found: dict[int, range] = {}
    for i in sentence:
        word = tokens[i].text
        if word in _CUES or word[-1] == ".":
            run = _firm(tree, i) or _generation(tree, i) or _titled(tree, i)
            if run:
                start = found[run.start].start if run.start in found else run.start
                stop = found[run[-1]].stop if run[-1] in found else run.stop
                found |= dict.fromkeys(range(start, stop), range(start, stop))
    return found


def _is_name(token: Token) -> bool:
    return token.text[0].isupper() and (token.tag in ("NE", "FM") or token.name_type == "PER")


def _titled(tree: Tree, i: int) -> range | None:
    """Prof. Dr. med. Eva Sand, Herrn Koch."""
    tokens, stop = tree.tokens, tree.sentence.stop
    if not (tokens[i].text[0].isupper() and titles.is_title(tokens[i].text)):
        return None
    end = i + 1
    while end < stop and (titles.is_title(tokens[end].text) or _is_split_off(tokens, end)):
        end += 1
    if end == stop or not tokens[end].text[0].isupper():
        return None
    is_noun = i > tree.sentence.start and tokens[i - 1].tag in ("ART", "PPOSAT", "APPRART", "ADJA")
    if is_noun and tokens[end - 1].text[-1] != ".":  # er gab seiner Frau Annas Brief
        return None
    if not (_is_name(tokens[end]) or tokens[end].tag == "NN"):
        return None
    end += 1
    while end < stop and _is_name(tokens[end]) and not titles.is_title(tokens[end].text):
        if tokens[end - 1].head != end and not i <= tokens[end].head < end:
            break
        end += 1
    return range(i, end)


def _is_split_off(tokens: Sequence[Token], i: int) -> bool:
    """Whether this is a title's full stop, which some tokenisers make a token."""
    return tokens[i].text == "." and tokens[i - 1].text in titles.CLIPPED


def _generation(tree: Tree, i: int) -> range | None:
    """Vogt junior, Cranach der Ältere."""
    tokens = tree.tokens
    word = tokens[i].text
    if word.lower() not in titles.GENERATIONS:
        return None
    has_article = word[0] in "ÄJ" and word not in ("Junior", "Jun.", "Jr.")
    start = i - 1 - has_article
    if start < tree.sentence.start or not _is_name(tokens[start]):
        return None
    if has_article and tokens[i - 1].text not in ("der", "die", "des", "dem", "den", "d."):
        return None
    while start > tree.sentence.start and _is_name(tokens[start - 1]):
        start -= 1
    return range(start, i + 1)


def _firm(tree: Tree, i: int) -> range | None:
    """Elbtal Logistik GmbH & Co. KG, Weberei Lorenz & Sohn."""
    tokens, sentence = tree.tokens, tree.sentence
    end = i + 1
    if tokens[i].text == "&":
        if end == sentence.stop or not (
            tokens[end].text in _HEIRS or tokens[end].text[0].isupper()
        ):
            return None
        end += 1
    elif tokens[i].text not in titles.LEGAL_FORMS:
        return None
    start = i
    while start > max(sentence.start, i - 5):
        before = tokens[start - 1]
        if before.text != "&" and not (before.text[0].isupper() and before.tag[0] in "NFX"):
            break
        start -= 1
    return range(start, end) if start < i else None


def is_firm(words: Sequence[Token]) -> bool:
    return any(word.text == "&" or word.text in titles.LEGAL_FORMS for word in words[1:])


def _is_business(noun: str) -> bool:
    is_kind = noun.endswith(("erei", "werk", "handlung", "haus")) or field_of(noun.lower())
    return bool(is_kind) and noun not in titles.LEGAL_FORMS


def describe_firm(
    phrase: Draft, core: list[int], tokens: Sequence[Token], allowed: Agreement
) -> None:
    """A name with a legal form. A noun for a firm before it, and the form itself, describe it."""
    kinds = [i for i in core[:-1] if tokens[i].tag == "NN" and _is_business(tokens[i].text)]
    is_led = kinds[:1] == core[:1] and core[1:2] and tokens[core[1]].text not in _CUES
    phrase.name_words = tuple(core[bool(is_led and tokens[core[0]].text == "Firma") :])
    words = [tokens[i].text for i in core[bool(is_led) :] if tokens[i].text != "&"]
    forms = [word for word in words if word in titles.LEGAL_FORMS and word[-1] != "."]
    phrase.nouns = tuple(word.lower() for word in (*(tokens[i].text for i in kinds), *forms))
    phrase.names = tuple(map(name_key, words))
    phrase.kind, phrase.tag, phrase.lemma = "name", "NE", phrase.names[0]
    phrase.category, phrase.name_type, phrase.suffix = "group", "ORG", FIRM
    phrase.likely = allowed.narrowed(FEM if forms else FEM | PLUR | NEUT)
    phrase.natural = PLUR.without(phrase.likely)
    phrase.readings = phrase.likely | PLUR | NEUT.when(allowed == ANY)
    if phrase.determiner == "Bare":
        phrase.determiner = "Name"


def divide(
    phrase: Draft, core: list[int], tokens: Sequence[Token], allowed: Agreement
) -> tuple[list[Token], list[Token]]:
    """The titles and the names among a phrase's own nouns. A generation becomes its suffix."""
    core = [word for word in core if not _is_split_off(tokens, word)]
    last, whole = tokens[core[-1]].text, core
    if len(core) > 1 and last.lower() in titles.GENERATIONS and last != "J.":
        phrase.suffix = titles.GENERATIONS[last.lower()]
    elif len(core) > 1 and len(last) > 1 and titles.ORDINAL.fullmatch(last):
        phrase.suffix = last.rstrip(".")
    if phrase.suffix:
        core = [i for i in core[:-1] if tokens[i].text[0].isupper()] or core
    typed = any(tokens[i].name_type for i in core)
    before: list[Token] = []
    names: list[Token] = []
    for i in core:
        word = tokens[i]
        if i != core[-1] and titles.is_title(word.text):
            before += [*names, word]
            names = []
            continue
        if i == core[-1] and len(core) > 1:
            is_name = word.tag != "NN" or bool(word.name_type or names or phrase.suffix)
            is_name = (
                is_name or _is_person(tokens[core[0]]) or titles.is_title(tokens[core[-2]].text)
            )
        elif word.tag == "NN":
            is_name = bool(names) or (word.name_type == "PER" and not _is_noun(word, allowed))
        else:
            is_name = bool(word.name_type or names) or not (typed and _is_person(word))
        (names if is_name else before).append(word)
    if names:
        phrase.name_words = tuple(i for i in whole if tokens[i].start >= names[0].start)
    return before, names


def spelt_out(title: Token) -> Token:
    """A form of address as its plain noun, and a degree with its full stop."""
    if title.text not in titles.ADDRESS:
        return title._replace(text=title.text + ".") if title.text in titles.CLIPPED else title
    noun, gender = titles.ADDRESS[title.text]
    return title._replace(text=noun, lemma=noun, gender=gender, number="s")


def describe_name(
    phrase: Draft, before: list[Token], names: list[Token], head: Token, allowed: Agreement
) -> None:
    """A name, after the first of its titles has described the phrase."""
    phrase.kind, phrase.tag = "name", "NE"
    phrase.names = tuple(name_key(word.text) for word in names)
    phrase.lemma = phrase.names[-1]
    is_titled = any(titles.is_title(word.text) for word in before)
    phrase.name_type = "PER" if is_titled else names[-1].name_type or names[0].name_type
    if phrase.determiner == "Bare":
        phrase.determiner = "Name"
    sex = GENDERS.get(_first_name_gender(names[0], phrase.function == "Gen", len(names) > 1), NONE)
    if before and not is_sexless(before[0].text):
        if before[0].text in titles.ADDRESS:
            phrase.readings = phrase.likely = GENDERS[titles.ADDRESS[before[0].text][1]]
        elif phrase.category == "person" and sex and phrase.likely != PLUR:
            phrase.likely = phrase.likely if phrase.likely.sex else phrase.likely | sex
            phrase.readings, phrase.natural = phrase.likely | sex, sex.without(phrase.likely)
        elif phrase.name_type == "PER" and phrase.category not in ("person", "group", "animal"):
            phrase.readings |= sex or MASC | FEM
            phrase.category = "person" if allowed == ANY else phrase.category
        elif phrase.category == "person" and phrase.likely != PLUR:
            phrase.readings = phrase.readings.without(PLUR)
        return
    is_person = phrase.name_type == "PER" or bool(before)
    if sex and allowed == ANY and not is_person:
        is_person = lexicon.first_name_probability(names[0].text) > 0.8
    phrase.category = "person" if is_person else _CATEGORIES.get(phrase.name_type, "name")
    parsed = PLUR if head.number == "p" else GENDERS.get(head.gender, SINGULAR)
    if before and len(names) == 1:  # Dr. Hermann: a surname tells no sex
        sex = NONE
    if allowed != ANY:
        phrase.likely = sex & allowed.when(is_person) or allowed.narrowed(parsed)
        phrase.readings = allowed | sex.when(is_person)
    elif is_person:
        phrase.readings = phrase.likely = sex or MASC | FEM
        if not sex and len(names) == 1 and not before:  # it may be a firm or a place after all
            phrase.readings |= NEUT
    else:
        phrase.likely = SINGULAR if phrase.category == "name" else NEUT
        phrase.readings = SINGULAR | parsed
    phrase.natural = PLUR if phrase.category == "group" and not phrase.likely & PLUR else NONE
    phrase.readings |= phrase.natural


def is_sexless(title: str) -> bool:
    is_degree = bool(titles.DEGREE.fullmatch(title.removesuffix(".") + "."))
    return is_degree or (title.lower().startswith(titles.SEXLESS_TITLES) and title[-2:] != "in")


def form_of(name: Draft) -> str:
    """Firm, Full, Address (Frau Roth), Titled, Article (die Roth), First, Lone, or Other."""
    if name.suffix == FIRM or name.category != "person":
        return "Firm" if name.suffix == FIRM else "Other"
    if len(name.names) > 1:
        return "Full"
    if name.nouns:
        return "Address" if name.nouns[0] in ("herr", "frau", "fräulein") else "Titled"
    if name.determiner != "Name":
        return "Article"
    return "First" if name.likely in (MASC, FEM) else "Lone"


def is_doubtful(name: Draft) -> bool:
    """Whether nothing but the parser's guess says that a lone name is a person's."""
    return name.category == "person" and len(name.names) == 1 and NEUT in name.readings


def _is_person(word: Token) -> bool:
    return lexicon.noun_class(word.lemma) == "person"


def _is_noun(word: Token, allowed: Agreement) -> bool:
    """Whether a noun that the parser counts into a person's name is a common noun."""
    if allowed != ANY:
        return True
    return _is_person(word) and lexicon.first_name_probability(word.text) < 0.5


def _first_name_gender(word: Token, genitive: bool, has_surname: bool) -> str:
    name = word.text.removesuffix("'s").removesuffix("’s").rstrip("'’")
    if genitive and not has_surname and name == word.text:
        name = name.removesuffix("s")
    if name[-1:] != "." and (has_surname or lexicon.first_name_probability(name) > 0.5):
        return lexicon.first_name_gender(name)
    return ""
