"""Which words are pronouns, of which kind, and what they can agree with."""

from mlncoref.document import Kind, Token
from mlncoref.german.agreement import ANY, FEM, GENDERS, MASC, NEUT, PLUR, Agreement
from mlncoref.german.pronouns import (
    ABSTRACT,
    ADVERBS,
    PERSONAL,
    POINTING,
    POSSESSIVE,
    SPEAKER_POSSESSIVES,
    SPEAKERS,
)
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.syntax import NOUN_TAGS, Tree

_PLURAL_VERB_ENDINGS = ("n", "sind")


def pronoun_at(tree: Tree, i: int, form: str) -> Draft | None:
    """The pronoun at a token whose lower-case form is in `FORMS`, if it is one there."""
    token = tree.tokens[i]
    found = _classify(tree, i, token, form)
    if found is None:
        return None
    kind, lemma, tag, readings = found
    function, preposition = tree.role(i)
    pronoun = Draft(i, i + 1, i, kind, lemma, tag, function, tree.clause(i), readings, readings)
    pronoun.determiner, pronoun.outer_end = "Pronoun", i + 1
    pronoun.conjunct = token.dep == "cj" or tree.child(i, "cd") >= 0
    if tag == "PPOSAT" or form in ("dessen", "deren"):
        pronoun.function, pronoun.governor = "Det", tree.heads.get(i, -1)
        if pronoun.governor >= 0 and tree.tokens[pronoun.governor].tag not in NOUN_TAGS:
            after = range(i + 1, min(i + 5, tree.sentence.stop))
            pronoun.governor = next((j for j in after if tree.tokens[j].tag in NOUN_TAGS), -1)
    elif preposition >= 0:
        pronoun.preposition = tree.tokens[preposition].lemma.lower()
    elif form == "er":
        pronoun.function = "Subj"
    if kind == "relative":
        pronoun.attached = tree.heads.get(pronoun.clause.top, -1)
    if pronoun.function == "Subj" and not pronoun.conjunct:
        _agree_with_verb(tree, pronoun)
    if (lemma in ("sie", "ihr") and token.text[0] == "I") or token.text == "Sie":
        _consider_polite(tree, pronoun)
    return pronoun


def adverb_at(tree: Tree, i: int, form: str) -> Draft | None:
    """The pronominal adverb at a token whose lower-case form is in `ADVERBS`, if it is one."""
    if tree.tokens[i].tag.startswith("KOU") or tree.tokens[i].dep == "cp":  # damit er kommt
        return None
    adverb = Draft(i, i + 1, i, "adverb", form, "PROAV", "PP", tree.clause(i))
    adverb.determiner, adverb.outer_end, adverb.preposition = "Pronoun", i + 1, ADVERBS[form]
    return adverb


def _classify(
    tree: Tree, i: int, token: Token, form: str
) -> tuple[Kind, str, str, Agreement] | None:
    tag = token.tag
    if form in POINTING:
        return _pointing(tree, i, token, form)
    if form == "was":
        return ("relative", "was", "PRELS", NEUT) if _follows_abstract(tree, i) else None
    if form == "es":
        return "es", "es", "PPER", NEUT
    if form == "sich":
        return "reflexive", "sich", "PRF", ANY
    if form in SPEAKERS:
        return None if tag == "NN" else ("speaker", SPEAKERS[form], "PPER", ANY)
    if form in SPEAKER_POSSESSIVES:
        is_verb = tag[:1] == "V" and form.startswith("meine")
        return None if is_verb else ("speaker", SPEAKER_POSSESSIVES[form], "PPOSAT", ANY)
    if form == "ihr" and tag != "PPOSAT":
        verb = tree.tokens[tree.clause(i).top]
        is_subject = token.dep == "sb" or (verb.person == "2" and verb.number == "p")
        if is_subject and verb.text.endswith(("t", "seid")) and verb.text not in ("ist", "hat"):
            return "speaker", "euch", "PPER", ANY
    elif form in POSSESSIVE:
        if (form == "sein" and tag != "PPOSAT") or (tag == "NN" and form in ("sein", "seine")):
            return None
        lemma, readings = POSSESSIVE[form]
        return "possessive", lemma, "PPOSAT", readings
    lemma, readings = PERSONAL[form]
    return "personal", lemma, "PPER", readings


def _pointing(
    tree: Tree, i: int, token: Token, form: str
) -> tuple[Kind, str, str, Agreement] | None:
    lemma, readings = POINTING[form]
    tag = token.tag
    is_genitive = form in ("dessen", "deren")
    if tag == "ART":
        if _follows_comma(tree, i) and _opens_verb_last_clause(tree, i, readings):
            return "relative", lemma, "PRELS", readings
        if token.dep == "nk":
            return None
        tag = "PDS"  # an article without a noun
    elif tag == "PDAT" and token.dep != "nk" and lemma in ("dieser", "jener"):
        tag = "PDS"
    if lemma in ("der", "welcher") and tag in ("PRELS", "PRELAT", "PWS", "PDS", "PDAT"):
        rest = tree.tokens[i : tree.sentence.stop]
        if _next_tag(tree, i) in ("ADJA", "NN") and not any(map(_is_verb, rest)):
            return None
        after_comma = _follows_comma(tree, i)
        clause = tree.clause(i)
        verb_last = clause.top > i + 1 and clause.type != "Main"
        if after_comma and (tag.startswith("PREL") or verb_last):
            return "relative", lemma, "PRELS", readings
        if tag.startswith("PREL") and clause.type == "Rel":
            return "relative", lemma, "PRELS", readings
    if lemma in ("letzterer", "ersterer"):
        if (token.dep == "nk" and tag == "ADJA") or tree.child(i, "nk") >= 0:
            return None
    elif lemma == "welcher" or not (is_genitive or tag in ("PDS", "PRELS")):
        return None
    if form == "das":  # it points to an event or a proposition
        return None
    if lemma == "der" and not is_genitive and _opens_long_phrase(tree, i):
        return None
    return "demonstrative", "dessen" if is_genitive else lemma, "PDS", readings


def _is_verb(token: Token) -> bool:
    return token.tag[:1] == "V" and token.text[0].islower()


def _next_tag(tree: Tree, i: int) -> str:
    return tree.tokens[i + 1].tag if i + 1 < tree.sentence.stop else ""


def _opens_long_phrase(tree: Tree, i: int) -> bool:
    """Whether a later adjective and noun lack this article: die seit Mai geltende Regel."""
    tokens = tree.tokens
    for j in range(i + 2, min(i + 14, tree.sentence.stop - 1)):
        if tokens[j - 1].tag[:1] in "V$":
            break
        is_bare = tokens[j - 1].tag in ("ADV", "ADJD", "PTKNEG", "NN", "NE", "CARD", "PROAV")
        if is_bare and tokens[j].tag == "ADJA" and tokens[j + 1].tag == "NN":
            return tokens[j].text.endswith(("e", "en"))
    return False


def _follows_comma(tree: Tree, i: int) -> bool:
    """Whether only a preposition or conjunction stands between a comma or dash and this word."""
    for before in range(i - 1, max(i - 4, tree.sentence.start - 1), -1):
        token = tree.tokens[before]
        if token.text in (",", "–", "—", "-", "("):
            return True
        if token.tag not in ("APPR", "KON"):
            break
    return False


def _opens_verb_last_clause(tree: Tree, i: int, readings: Agreement) -> bool:
    """Whether a supposed article begins a clause whose verb comes last, after a fitting noun."""
    tokens, sentence = tree.tokens, tree.sentence
    stop = next((j for j in range(i, sentence.stop) if tokens[j].text in ",.;:!?"), sentence.stop)
    last = tokens[stop - 1]
    if not _is_verb(last) or not (last.tag.endswith("FIN") or last.dep == "rc"):
        return False
    if any(
        token.tag in ("KOUS", "KON") or token.tag.endswith("FIN") for token in tokens[i : stop - 1]
    ):
        return False
    comma = i - 1 if tokens[i - 1].text == "," else i - 2
    for j in range(comma - 1, sentence.start - 1, -1):
        if tokens[j].tag[:1] == "V":  # the clause before has its verb, so this one is new
            break
        if tokens[j].text == "," or tokens[j].tag in ("KOUS", "PRELS"):
            return False
    return any(
        token.tag in NOUN_TAGS
        and (token.number == "p" or GENDERS.get(token.gender, ANY) & readings or readings & PLUR)
        for token in tokens[max(sentence.start, comma - 4) : comma]
    )


def _follows_abstract(tree: Tree, i: int) -> bool:
    """Whether "was" comes after "alles," "das," or "das Beste,", with at most a verb between."""
    if i < tree.sentence.start + 2 or tree.tokens[i - 1].text != ",":
        return False
    before = tree.tokens[max(tree.sentence.start, i - 4) : i - 1]
    word = next((token for token in reversed(before) if token.tag[:1] != "V"), before[0])
    is_pronoun = word.tag in ("PIS", "PDS") and word.text.lower() in ABSTRACT
    return is_pronoun or (word.gender == "n" and word.text.endswith(("ste", "inzige")))


def _agree_with_verb(tree: Tree, pronoun: Draft) -> None:
    """Let the finite verb's number suggest a reading: sie kommt, sie kommen."""
    if pronoun.readings == FEM | PLUR:
        verb = tree.tokens[pronoun.clause.top]
        if verb.tag[:1] == "V" and pronoun.clause.type != "Inf":
            form = verb.text.lower()
            is_plural = form.endswith(_PLURAL_VERB_ENDINGS) and (
                form.endswith(("ten", "ern", "eln", "sind")) or verb.number != "s"
            )
            pronoun.likely = PLUR if is_plural else FEM
    elif pronoun.readings == MASC | FEM:
        pronoun.likely = MASC


def _consider_polite(tree: Tree, pronoun: Draft) -> None:
    """A capital inside a sentence is polite address. At its start, that is left open."""
    i = pronoun.head
    before = tree.tokens[i - 1].text if i > tree.sentence.start else "."
    if before[-1:].isalnum() or before in (",", ";"):
        pronoun.kind, pronoun.lemma = "speaker", "Sie"
        pronoun.readings = pronoun.likely = ANY
    else:
        pronoun.may_be_polite = pronoun.likely != FEM or pronoun.kind == "possessive"
