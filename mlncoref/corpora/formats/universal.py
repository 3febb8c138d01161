"""A sentence's CoNLL-U rows as a valid tree of Universal Dependencies.

TIGER and TüBa-D/Z make function words heads, and leave some words unattached. What a row had
before stays in MISC, so that reading gives the document's own parse back.
"""

from mlncoref.corpora.formats import columns, tags
from mlncoref.document import Scheme, Token
from mlncoref.parsing.treebank.tree import ROOT, Tree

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
        new = [str(tree.heads[i] + 1), "root" if tree.heads[i] == ROOT else label]
        before = zip((DEPREL, HEAD), row[7:5:-1], reversed(new), strict=True)
        if kept := [f"{name}={old}" for name, old, now in before if old != now]:
            misc = [item for item in row[9].split("|") if item != "_"]
            row[6:8], row[9] = new, "|".join(misc + kept)


class _Tree(Tree):
    def __init__(self, rows: list[list[str]]) -> None:
        """Of several roots, all but the best hang from that one."""
        tokens = [
            Token(form, 0, 0, lemma, tag, int(head) - 1 if columns.is_number(head) else ROOT, dep)
            for _, form, lemma, _, tag, _, head, dep, *_ in rows
        ]
        super().__init__(tokens, 0)
        self.classes = [tags.UNIVERSAL.get(row[4], row[3]) for row in rows]
        roots = self.children(ROOT)
        roots.sort(key=lambda i: (self.classes[i] == "PUNCT", "FIN" not in self.tags[i]))
        for i in roots[1:]:
            self.attach(i, roots[0], "par" if "FIN" in self.tags[i] else "dep")

    def convert(self) -> None:
        """Make content words the heads, and hang all conjuncts from the first."""
        for i in self.words:
            if heirs := self._heirs(i):
                self.promote(*heirs[0], None)
        self.labels = [self._label(i) for i in self.words]
        for i in self.words:
            while self.labels[i] == "conj" and (head := self.heads[i]) != ROOT:
                if self.labels[head] != "conj" or self.heads[head] == ROOT:
                    break
                self.heads[i] = self.heads[head]

    def _heirs(self, i: int) -> list[tuple[int, str]]:
        """The dependents that can take the word's place, best first, and its label under them."""
        if self.tags[i].startswith("APP") or self.tags[i] == "KOKOM":
            below = self.children(i, ("nk", "pn", "cj"))
            nouns = [j for j in below if self.classes[j] in _NOMINAL]
            nouns.sort(key=lambda j: self.classes[j] == "NUM")
            return [(j, "case") for j in nouns or below[::-1]]
        if self.tags[i] == "KON":
            return [(j, "cc") for j in self.children(i, ("cj",))]
        if self.classes[i] == "AUX":
            below = self.children(i, ("oc", "aux"))
            verbs = [(j, "auxiliary") for j in below if self.tags[j].endswith(("INF", "PP"))]
            said = self.children(i, ("pd", "pred")) if self.tokens[i].lemma == "sein" else []
            return verbs or [(j, "cop") for j in said]
        return [(j, "flat") for j in self.children(i, ("pnc",)) if j < i]

    def _label(self, i: int) -> str:
        label, own, head = self.labels[i], self.classes[i], self.heads[i]
        is_clause = own in ("VERB", "AUX") or bool(self.children(i, ("cop",)))
        if own == "PUNCT" or label in ("dep", "pnc"):
            return "punct" if own == "PUNCT" else label.replace("pnc", "flat")
        if found := _LABELS.get(label):
            if found == "ccomp" and not self.children(i, ("sb", "subj")):
                return "xcomp"
            return "csubj" if found == "nsubj" and is_clause else found
        of_noun = (
            head != ROOT and self.classes[head] in _NOMINAL and not self.children(head, ("cop",))
        )
        if is_clause:
            return "acl" if of_noun else "advcl"
        if self.tags[i] in _BY_TAG or own not in _NOMINAL:
            return _BY_TAG.get(self.tags[i]) or _BY_CLASS.get(own, "dep")
        return "appos" if label == "nk" else "nmod" if of_noun else "obl"
