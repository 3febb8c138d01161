"""One sentence's dependency tree, read as clauses and grammatical functions."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlncoref.document import Token

NOUN_TAGS = frozenset({"NN", "NE", "NNE"})
PREPOSITION_TAGS = frozenset({"APPR", "APPRART", "APPO"})
_FINITE_TAGS = frozenset({"VVFIN", "VAFIN", "VMFIN", "VVIMP", "VAIMP"})
_FUNCTIONS = {
    "sb": "Subj",
    "ep": "Subj",
    "sp": "Subj",
    "ph": "Subj",
    "oa": "Acc",
    "oa2": "Acc",
    "da": "Dat",
    "og": "Gen",
    "ag": "Gen",
    "pd": "Pred",
    "app": "App",
    "vo": "Address",
    "ROOT": "Root",
}
_PHRASE_FUNCTIONS = {"op": "PrepObj", "sbp": "Agent", "mnr": "NounPP", "pg": "NounPP"}
_COPULAS = ("sein", "bleiben")
_DEPTH = 40  # of any walk through a tree, so that a faulty one with a cycle does no harm


@dataclass(slots=True, eq=False)
class Clause:
    """A finite clause or an infinitive with "zu": the domain in which a pronoun is bound."""

    top: int
    type: str  # Main, Sub, Rel, Comp, Inf, or Verbless
    above: "Clause | None" = None
    coordinated: bool = False
    connector: str = ""
    subject: int = -1  # its own, or the one it shares with the clause above
    own_subject: bool = False
    verb: str = ""  # the lemma of the full verb, with its particle
    predicate: str = ""  # the lemma of a predicative adjective or noun
    predicate_tag: str = ""
    number: str = ""  # of the finite verb
    passive: bool = False
    has_object: bool = False
    has_complement: bool = False  # a clause that an "es" can stand in for

    def is_under(self, other: "Clause") -> bool:
        clause = self.above
        while clause is not None and clause is not other:
            clause = clause.above
        return clause is other


class Tree:
    """The tokens of one sentence with their dependents. Numbers count through the document."""

    def __init__(self, tokens: Sequence[Token], sentence: range) -> None:
        self.tokens = tokens
        self.sentence = sentence
        self.heads: dict[int, int] = {}  # without the roots
        self.children: dict[int, list[int]] = {i: [] for i in sentence}
        for i in sentence:
            head = tokens[i].head
            if head != i and head in self.children:
                self.heads[i] = head
                self.children[head].append(i)
        self._clauses: dict[int, Clause] = {}

    def child(self, i: int, dep: str) -> int:
        """The first dependent with this label, or -1."""
        for child in self.children[i]:
            if self.tokens[child].dep == dep:
                return child
        return -1

    def first_conjunct(self, i: int) -> int:
        """The word whose function a conjunct shares."""
        tokens, first = self.tokens, i
        for _ in range(_DEPTH):
            if tokens[i].dep not in ("cj", "cd") or i not in self.heads:
                break
            i = self.heads[i]
            if tokens[i].tag.startswith("V"):
                break
            if tokens[i].dep != "cd":
                first = i
        return first

    def role(self, i: int) -> tuple[str, int]:
        """The grammatical function of a phrase's head, and its preposition or -1."""
        tokens = self.tokens
        if tokens[i].dep == "cj":
            i = self.first_conjunct(i)
        head = self.heads.get(i, -1)
        if head >= 0 and tokens[head].tag in PREPOSITION_TAGS:
            return _PHRASE_FUNCTIONS.get(tokens[head].dep, "PP"), head
        if tokens[i].dep == "oa" and head >= 0 and tokens[head].lemma in _COPULAS:
            return "Pred", -1
        if tokens[i].dep == "pd" and i < head and self.child(head, "sb") < 0:
            later = [j for j in self.children[head] if j > head and tokens[j].dep == "pd"]
            return "Subj" if later else "Pred", -1
        return _FUNCTIONS.get(tokens[i].dep, "Other"), -1

    def clause(self, i: int, depth: int = 0) -> Clause:
        """The smallest clause around a token."""
        tokens, heads, known = self.tokens, self.heads, self._clauses
        for _ in range(_DEPTH):
            if i in known:
                return known[i]
            if i not in heads or (tokens[i].tag[:1] == "V" and self._opens_clause(i)):
                break
            i = heads[i]
        above = self.clause(heads[i], depth + 1) if i in heads and depth < _DEPTH else None
        known[i] = clause = self._describe(i, above)
        return clause

    def _opens_clause(self, i: int) -> bool:
        token = self.tokens[i]
        if token.tag in _FINITE_TAGS or token.tag == "VVIZU":
            return True
        return any(self.tokens[c].dep in ("pm", "sb", "cp") for c in self.children[i])

    def _describe(self, top: int, above: Clause | None) -> Clause:
        tokens = self.tokens
        token = tokens[top]
        if token.tag[:1] != "V" and self.child(top, "sb") < 0:
            return Clause(top, "Verbless", above)
        clause = Clause(top, "Main", above, number=token.number)
        verb, particle, infinitive = top, "", token.tag == "VVIZU"
        for _ in range(4):  # down through auxiliaries and modals
            lower = -1
            for i in self.children[verb]:
                child = tokens[i]
                dep = child.dep
                if dep in ("sb", "ep") and not clause.own_subject:
                    clause.subject, clause.own_subject = i, True
                elif dep == "cp":
                    clause.connector = child.text.lower()
                elif dep == "svp":
                    particle = child.text.lower()
                elif dep == "pm":
                    infinitive = True
                elif dep == "oa":
                    clause.has_object = True
                elif dep == "pd":
                    clause.predicate, clause.predicate_tag = child.lemma, child.tag
                elif dep == "oc" and child.tag[:1] == "V" and not self._opens_clause(i):
                    lower = i
                elif dep in ("oc", "re"):
                    clause.has_complement = True
            if lower < 0 or tokens[verb].tag.startswith("VV"):
                break
            clause.passive |= tokens[verb].lemma == "werden" and tokens[lower].tag == "VVPP"
            verb = lower
        clause.verb = particle + tokens[verb].lemma.lower()
        if above is not None:
            clause.coordinated = token.dep in ("cj", "par")
            if clause.coordinated and above.type != "Verbless":
                clause.type = above.type
                clause.connector = clause.connector or above.connector
            elif infinitive:
                clause.type = "Inf"
            elif token.dep == "rc":
                clause.type = "Rel"
            elif above.type != "Verbless":
                clause.type = "Sub" if clause.connector else "Comp"
            if not clause.own_subject and (clause.coordinated or infinitive):
                clause.subject = above.subject
        return clause
