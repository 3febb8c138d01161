"""Subjects and objects with their predicates, in TIGER, TüBa, UD and spaCy's English labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlncoref.document import Token

SUBJECT, OBJECT = "nsubj", "dobj"

_SUBJECTS = {"sb", "subj", "nsubj"}
_OBJECTS = {"oa", "obja", "obj", "dobj", "nsubjpass", "nsubj:pass"}
_PREDICATIVES = {"pd", "pred", "acomp", "attr"}
_LOWER_VERBS = {"oc", "aux"}
_PARTICLES = {"svp", "avz", "compound:prt"}
_COPULAS = {"sein", "werden", "bleiben", "scheinen", "be", "become", "remain", "seem"}
_CONTENT_TAGS = ("N", "VV", "ADJ", "TRUNC", "FM")


class Edge(NamedTuple):
    """Token `argument` is the subject or object of token `at`, whose lemma is `predicate`."""

    argument: int
    role: str
    predicate: str
    at: int


def lemma(token: Token) -> str:
    return token.lemma if token.lemma not in ("", "--", "_") else token.text


def is_noun(token: Token) -> bool:
    """A common noun or a name, by the STTS or the Penn tags."""
    return token.tag.startswith(("NN", "NE"))


def is_name(token: Token) -> bool:
    return token.tag.startswith(("NE", "NNP"))


def dependents(tokens: Sequence[Token], sentence: range) -> dict[int, list[int]]:
    below = defaultdict(list)
    for i in sentence:
        if tokens[i].head != i and tokens[i].head in sentence:
            below[tokens[i].head].append(i)
    return below


def edges(tokens: Sequence[Token], sentence: range) -> Iterator[Edge]:
    """The edges of one sentence.

    The predicate is the full verb, with its particle. With a copula it is the predicative, as in
    the paper. The subject of a passive counts as an object.
    """
    below = dependents(tokens, sentence)
    for i in sentence:
        label = tokens[i].dep.lower()
        if tokens[i].head in sentence and (label in _SUBJECTS or label in _OBJECTS):
            at, passive = _predicate(tokens, below, tokens[i].head, label in _SUBJECTS)
            word = lemma(tokens[at]).lower().replace("#", "").partition("%")[0]
            for child in below[at]:
                particle = tokens[child].text.lower()
                if tokens[child].dep.lower() in _PARTICLES and not word.startswith(particle):
                    word = particle + word
            if word not in _COPULAS and word.isalpha():
                yield Edge(i, OBJECT if passive or label in _OBJECTS else SUBJECT, word, at)


def edge_of(tokens: Sequence[Token], sentence: range, argument: int) -> Edge | None:
    """The edge of one token, if it is a subject or an object."""
    label = tokens[argument].dep.lower()
    if label not in _SUBJECTS and label not in _OBJECTS:
        return None
    return next((edge for edge in edges(tokens, sentence) if edge.argument == argument), None)


def _predicate(
    tokens: Sequence[Token], below: dict[int, list[int]], verb: int, for_subject: bool
) -> tuple[int, bool]:
    passive = False
    for _ in range(5):  # "wird gelesen worden sein können"
        word = lemma(tokens[verb]).lower().partition("%")[0]
        labelled = [(tokens[child].dep.lower(), child) for child in below[verb]]
        lower = [c for label, c in labelled if label in _LOWER_VERBS and tokens[c].tag[:1] == "V"]
        if lower and tokens[verb].tag.startswith(("VA", "VM")):
            passive |= word == "werden" and tokens[lower[0]].tag == "VVPP"
            verb = lower[0]
            continue
        said = [child for label, child in labelled if label in _PREDICATIVES]
        if said and for_subject and word in _COPULAS:
            return said[0], tokens[said[0]].tag == "VVPP"
        break
    return verb, passive


def clause_words(tokens: Sequence[Token], sentence: range, pronoun: int) -> list[int]:
    """The full verbs, nouns and adjectives of the pronoun's German clause, nearest first."""

    def clause(i: int) -> int:
        for _ in sentence:
            head = tokens[i].head
            if tokens[i].tag.endswith(("FIN", "IMP")) or head == i or head not in sentence:
                break
            i = head
        return i

    own = clause(pronoun)
    near = range(max(sentence.start, pronoun - 20), min(sentence.stop, pronoun + 21))
    found = [i for i in near if tokens[i].tag.startswith(_CONTENT_TAGS) and clause(i) == own]
    return sorted(found, key=lambda i: abs(i - pronoun))
