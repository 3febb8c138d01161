"""A sentence's CoNLL-U rows as a valid tree of Universal Dependencies.

TIGER and TüBa-D/Z make function words heads, and leave some words unattached. What a row had
before stays in MISC, so that reading gives the document's own parse back.
"""

from collections.abc import Callable

from mlncoref.corpora.formats import columns, tags
from mlncoref.document import Scheme

HEAD, DEPREL = "SourceHead", "SourceDeprel"

_RELATIONS = (
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse "
    "dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis "
    "punct reparandum root vocative xcomp"
)
_VALID = frozenset(_RELATIONS.split())
_SOURCES = {  # TIGER's labels, then TüBa-D/Z's. The others follow from the parts of speech.
    "nsubj": "sb subj subjc",
    "obj": "oa oa2 obja obja2",
    "obl:arg": "da og op objd objg objp eth",
    "obl:agent": "sbp",
    "expl": "ep ph expl",
    "ccomp": "oc rs objc s",
    "xcomp": "pd obji pred aux",
    "acl:relcl": "rc rel",
    "appos": "app",
    "flat": "flat",
    "conj": "cj cd kon",
    "parataxis": "par",
    "vocative": "vo vok",
    **{label: label for label in ("case", "cc", "cop")},
    "aux": "auxiliary",
}
_LABELS = {label: own for own, labels in _SOURCES.items() for label in labels.split()}
_BY_TAG = {
    **dict.fromkeys(("PPOSAT", "PRELAT"), "det:poss"),
    **{"PTKVZ": "compound:prt", "PTKZU": "mark", "ADJA": "amod", "CARD": "nummod"},
}
_BY_CLASS = {"DET": "det", "ADP": "case", "CCONJ": "cc", "SCONJ": "mark", "INTJ": "discourse"}
_BY_CLASS |= {"PUNCT": "punct", "ADV": "advmod", "PART": "advmod", "ADJ": "advmod", "X": "dep"}
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_ROOT = -1


def mend(rows: list[list[str]], scheme: Scheme) -> None:
    """Rewrite the rows of a sentence's words, unless they are such a tree already."""
    for row in rows:
        row[3] = tags.UNIVERSAL.get(row[4], "X") if row[3] == "_" else row[3]
    tree = _Tree(rows)
    if scheme in ("tiger", "tueba"):
        tree.convert()
    for i, row in enumerate(rows):
        label = tree.labels[i]
        if label.partition(":")[0] not in _VALID or label == "root":
            label = "punct" if row[3] == "PUNCT" else "dep"
        new = [str(tree.heads[i] + 1), "root" if tree.heads[i] == _ROOT else label]
        before = zip((DEPREL, HEAD), row[7:5:-1], reversed(new), strict=True)
        if kept := [f"{name}={old}" for name, old, now in before if old != now]:
            misc = [item for item in row[9].split("|") if item != "_"]
            row[6:8], row[9] = new, "|".join(misc + kept)


class _Tree:
    def __init__(self, rows: list[list[str]]) -> None:
        self.rows, self.words = rows, range(len(rows))
        self.tags = [row[4] for row in rows]
        self.classes = [tags.UNIVERSAL.get(row[4], row[3]) for row in rows]
        self.labels = [row[7].lower() for row in rows]
        given = [int(row[6]) - 1 if columns.is_number(row[6]) else _ROOT for row in rows]
        self.heads = [head if head in self.words else _ROOT for head in given]
        self._break_cycles()
        roots = [i for i in self.words if self.heads[i] == _ROOT]
        top = min(roots, key=lambda i: (self.classes[i] == "PUNCT", "FIN" not in self.tags[i]))
        self.below: dict[int, list[int]] = {i: [] for i in (_ROOT, *self.words)}
        for i in self.words:
            if self.heads[i] == _ROOT and i != top:
                self.heads[i] = top
                self.labels[i] = "par" if "FIN" in self.tags[i] else "dep"
            self.below[self.heads[i]].append(i)

    def _break_cycles(self) -> None:
        reached_from: dict[int, int] = {}
        for first in self.words:
            i = last = first
            while i != _ROOT and i not in reached_from:
                reached_from[i] = first
                last, i = i, self.heads[i]
            if i != _ROOT and reached_from[i] == first:
                self.heads[last] = _ROOT

    def convert(self) -> None:
        """Make content words the heads, and hang all conjuncts from the first."""
        for i in self.words:
            tag = self.tags[i]
            if tag.startswith("APP") or tag == "KOKOM":
                nouns = self._children(i, "nk pn cj", lambda j: self.classes[j] in _NOMINAL)
                nouns.sort(key=lambda j: self.classes[j] == "NUM")
                self._lower(i, nouns or self._children(i, "nk pn cj")[::-1], "case")
            elif tag == "KON":
                self._lower(i, self._children(i, "cj"), "cc")
            elif self.classes[i] == "AUX":
                verbs = self._children(i, "oc aux", lambda j: self.tags[j].endswith(("INF", "PP")))
                said = self._children(i, "pd pred") if self.rows[i][2] == "sein" else []
                self._lower(i, verbs or said, "auxiliary" if verbs else "cop")
            elif parts := self._children(i, "pnc", i.__gt__):
                self._lower(i, parts, "flat")
        self.labels = [self._label(i) for i in self.words]
        for i in self.words:
            while self.labels[i] == "conj" and (head := self.heads[i]) != _ROOT:
                if self.labels[head] != "conj" or self.heads[head] == _ROOT:
                    break
                self.heads[i] = self.heads[head]

    def _children(
        self, i: int, labels: str, test: Callable[[int], bool] = lambda _: True
    ) -> list[int]:
        return sorted(j for j in self.below[i] if self.labels[j] in labels.split() and test(j))

    def _lower(self, i: int, heirs: list[int], label: str) -> None:
        """The first heir takes the word's place and its other dependents."""
        if not heirs:
            return
        heir, head = heirs[0], self.heads[i]
        self.below[head][self.below[head].index(i)] = heir
        moved, self.below[i] = [i, *(j for j in self.below[i] if j != heir)], []
        self.below[heir] += moved
        for j in moved:
            self.heads[j] = heir
        self.heads[heir], self.labels[heir], self.labels[i] = head, self.labels[i], label

    def _label(self, i: int) -> str:
        label, own, head = self.labels[i], self.classes[i], self.heads[i]
        is_clause = own in ("VERB", "AUX") or bool(self._children(i, "cop"))
        if own == "PUNCT" or label in ("dep", "pnc"):
            return "punct" if own == "PUNCT" else label.replace("pnc", "flat")
        if found := _LABELS.get(label):
            if found == "ccomp" and not self._children(i, "sb subj"):
                return "xcomp"
            return "csubj" if found == "nsubj" and is_clause else found
        of_noun = (
            head != _ROOT and self.classes[head] in _NOMINAL and not self._children(head, "cop")
        )
        if is_clause:
            return "acl" if of_noun else "advcl"
        if self.tags[i] in _BY_TAG or own not in _NOMINAL:
            return _BY_TAG.get(self.tags[i]) or _BY_CLASS.get(own, "dep")
        return "appos" if label == "nk" else "nmod" if of_noun else "obl"
