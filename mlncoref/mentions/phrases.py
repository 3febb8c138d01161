"""Noun phrases, and what they say about their referent."""

from collections.abc import Mapping

from mlncoref.document import Token
from mlncoref.german import adjectival, agreement
from mlncoref.german.agreement import ANY, GENDERS, MASC, NEUT, NONE, PLUR, SINGULAR, Agreement
from mlncoref.german.lexicon import words as lexicon
from mlncoref.german.nouns import is_couple
from mlncoref.german.pronouns import ABSTRACT, INDEFINITES
from mlncoref.german.spelling import plain_form
from mlncoref.german.titles import SPELT_OUT
from mlncoref.mentions import names
from mlncoref.mentions.extents import extent
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.syntax import NOUN_TAGS, Tree


def is_head(tree: Tree, i: int) -> bool:
    """Whether a noun heads a phrase, and is not part of a name or a close apposition."""
    token = tree.tokens[i]
    if is_forename(token) and tree.heads.get(i) == i + 1 and tree.tokens[i + 1].name_type == "PER":
        return False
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


def noun_phrase(tree: Tree, head: int, runs: Mapping[int, range]) -> Draft:
    """The markable of a noun or name that heads a phrase. `runs` are the sentence's long names."""
    tokens = tree.tokens
    token, own = tokens[head], runs.get(head, range(head, head + 1))
    parts = [i for i in tree.children[head] if _is_name_part(tokens[i]) and not is_head(tree, i)]
    for run in filter(None, map(runs.get, parts)):
        own = range(min(own.start, run.start), max(own.stop, run.stop))
    phrase, preposition = _phrase(tree, head, own)
    article, allowed, determiner = "", ANY, "Bare"
    core, modifiers = set(own), []
    for i in tree.children[head] if len(own) == 1 else _dependents(tree, own):
        child = tokens[i]
        if not phrase.start <= i < phrase.end:
            continue
        if i in parts:
            core |= {i, *(j for j in tree.children[i] if _is_name_part(tokens[j]))}
        elif i < head and (known := agreement.DETERMINERS.get(child.text.lower())):
            article, (determiner, allowed) = child.text.lower(), known
        elif i < head and (child.dep == "ag" or child.tag in ("PIAT", "PWAT", "CARD")):
            if determiner == "Bare":
                determiner = "Poss" if child.dep == "ag" else "Quant"
            modifiers.append(child.lemma.lower())
        elif child.tag[:1] != "$":
            below = tree.child(i, "nk") if child.tag.startswith("APP") else -1
            modifiers.append(tokens[i if below < 0 else below].lemma.lower())
    if determiner == "Bare" and preposition >= 0 and tokens[preposition].tag == "APPRART":
        article = tokens[preposition].text.lower()
        determiner, allowed = "Def", agreement.contraction(article)
    phrase.determiner = determiner
    if modifiers:
        phrase.modifiers = frozenset(modifiers)
    if len(core) > 1:
        _describe_name(phrase, sorted(core), tree, allowed)
    elif _describe_adjectival(phrase, token, article, allowed):
        pass
    elif token.tag == "NN" and token.name_type != "PER":
        phrase.name_type = token.name_type
        _describe_noun(phrase, token, allowed)
        if tokens[phrase.end - 1].text == "innen":
            phrase.readings = phrase.likely = PLUR
        elif phrase.readings.without(phrase.natural) & PLUR and _has_plural_verb(tree, phrase):
            phrase.likely = PLUR
    else:
        _describe_name(phrase, [head], tree, allowed)
    return phrase


def _dependents(tree: Tree, words: range) -> list[int]:
    return sorted(i for word in words for i in tree.children[word] if i not in words)


def indefinite(tree: Tree, i: int, form: str) -> Draft | None:
    """The markable of a word like "jeder", "viele" or "wer", if it is one that pronouns take up."""
    readings = NEUT if form in ABSTRACT else INDEFINITES.get(form)
    if readings is None:
        return None
    phrase, _ = _phrase(tree, i)
    phrase.readings = phrase.likely = readings
    phrase.tag, phrase.determiner = "PIS", "Quant"
    phrase.category = "thing" if form in ABSTRACT else "person"
    if form == "beiden" and i > tree.sentence.start and tree.tokens[i - 1].tag in ("ART", "PDAT"):
        phrase.start = min(phrase.start, i - 1)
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


def is_two(mention: Draft) -> bool:
    """Whether the words say that they stand for two: beide, die zwei Männer, das Paar."""
    return (
        len(mention.parts) == 2
        or mention.lemma in ("beide", "beiden", "zwei")
        or not mention.modifiers.isdisjoint(("beide", "beiden", "beider", "zwei"))
        or is_couple(mention.lemma)
    )


def _has_plural_verb(tree: Tree, phrase: Draft) -> bool:
    clause = phrase.clause
    is_alone = tree.child(phrase.head, "cd") < 0 and tree.child(phrase.head, "cj") < 0
    return clause.subject == phrase.head and clause.number == "p" and is_alone


def _is_name_part(token: Token) -> bool:
    return (token.dep in ("pnc", "nk") and token.tag in NOUN_TAGS) or is_forename(token)


def is_forename(token: Token) -> bool:
    """Whether a supposed genitive of a name lacks the ending. It is an unknown first name."""
    return token.dep == "ag" and token.name_type == "PER" and token.text[-1] not in "sxzß'’"


def _phrase(tree: Tree, head: int, name: range | None = None) -> tuple[Draft, int]:
    token = tree.tokens[head]
    start, end = extent(tree, head, name or range(head, head + 1))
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
    if is_couple(phrase.lemma) and phrase.category != "person":
        phrase.category = "group"
    possible, phrase.likely = agreement.noun_readings(token, allowed, allowed != ANY)
    phrase.natural = agreement.natural_readings(phrase.lemma, phrase.category, phrase.likely)
    phrase.readings = possible | phrase.natural


def _describe_adjectival(phrase: Draft, token: Token, article: str, allowed: Agreement) -> bool:
    """Der Beklagte, die Beklagte: the article and the ending tell the sex, and no lexicon can."""
    is_name = token.name_type == "PER" and not article
    if is_name or (token.tag == "NE" and not article) or not (word := adjectival.split(token.text)):
        return False
    found = adjectival.readings(word[1], article, allowed, phrase.function, phrase.preposition)
    if found:
        phrase.lemma, phrase.category = word[0] + "e", "person"
        phrase.nouns, (phrase.readings, phrase.likely) = (phrase.lemma,), found
    return bool(found)


def _describe_name(phrase: Draft, core: list[int], tree: Tree, allowed: Agreement) -> None:
    """A name with its titles, or nouns in close apposition."""
    tokens = tree.tokens
    if names.is_firm([tokens[i] for i in core]):
        names.describe_firm(phrase, core, tokens, allowed)
        return
    titles, words = names.divide(phrase, core, tokens, allowed)
    if titles:
        nouns = [_noun_key(names.spelt_out(title)) for title in titles]
        _describe_noun(phrase, names.spelt_out(titles[0]), allowed)
        if adjectival.split(titles[0].text):
            article = tokens[phrase.start].text.lower()
            _describe_adjectival(phrase, titles[0], article, allowed)
        phrase.nouns = (*nouns, *filter(None, map(SPELT_OUT.get, nouns)))
    if words:
        names.describe_name(phrase, titles, words, tokens[phrase.head], allowed)


def _noun_key(noun: Token) -> str:
    if word := adjectival.split(noun.text):
        return word[0] + "e"
    return (noun.text if noun.text[-1] == "." else noun.lemma).lower()
