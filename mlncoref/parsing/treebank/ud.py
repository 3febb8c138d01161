"""Universal Dependencies. There content words are heads; in TIGER's trees, function words are."""

from mlncoref.parsing.treebank.tree import ROOT, Tree

_SOURCES = {
    "sb": "nsubj csubj",
    "ep": "expl",
    "oa": "obj expl:pv",
    "da": "iobj",
    "oc": "ccomp",
    "nk": "det amod nummod",
    "pnc": "compound",
    "svp": "compound:prt",
    "rc": "acl:relcl",
    "app": "appos",
    "par": "parataxis",
    "vo": "vocative",
    "ju": "cc",
    "cj": "conj",
    "ac": "case",
}
_LABELS = {label: tiger for tiger, labels in _SOURCES.items() for label in labels.split()}
_SAME = frozenset({"nk", "pnc", "oc", "pd", "cd", "cm", "rc", "punct"})
_SUBTYPES = frozenset({"expl:pv", "compound:prt", "acl:relcl", "obl:arg", "obl:agent", "nmod:poss"})
_OF_THE_FINITE_VERB = frozenset(
    {"nsubj", "csubj", "expl", "mark", "cc", "punct", "advcl", "parataxis", "vocative"}
)
_OF_THE_NOUN = frozenset({"det", "amod", "nummod", "compound", "nmod", "nmod:poss", "case"}) | {
    *("appos", "acl", "acl:relcl", "nk", "pnc", "fixed")
}


def convert(tree: Tree) -> None:
    tree.labels = [
        label if label in _SUBTYPES else label.partition(":")[0] for label in tree.labels
    ]
    for i in tree.words:
        head = tree.heads[i]
        if head == ROOT:
            continue
        if (tree.labels[i] == "flat" and head < i) or (
            tree.labels[i] == "appos" and tree.is_close(head, i) and not tree.children(i, ("det",))
        ):
            tree.labels[i] = "name"
        elif tree.tags[i] == "PTKZU":
            tree.labels[i] = "zu"
        elif tree.labels[i].startswith("acl") and (pronoun := _relative_pronoun(tree, i)) >= 0:
            tree.labels[i] = "acl:relcl"
            tree.tags[pronoun] = tree.tags[pronoun].replace("PDS", "PRELS")
    tree.join_names("name")
    clauses = {i for i in tree.words if _is_clause(tree, i)}
    for i in tree.words:
        _raise_auxiliaries(tree, i, clauses)
    for i in tree.words:
        _raise_preposition(tree, i)
    for i in tree.words:
        if tree.labels[i] != "conj":
            _chain_conjuncts(tree, i)
    tree.labels = [_label(tree, i) for i in tree.words]


def _relative_pronoun(tree: Tree, verb: int) -> int:
    """Some treebanks do not tell it from a demonstrative. -1 if the clause opens with neither."""
    below = [j for child in tree.children(verb)[:2] for j in (child, *tree.children(child)[:2])]
    return next((j for j in below if tree.tags[j] in ("PRELS", "PRELAT", "PDS")), -1)


def _is_clause(tree: Tree, i: int) -> bool:
    verbs = (i, *tree.children(i, ("aux", "cop")))
    return any(tree.tags[j].endswith("FIN") for j in verbs) or bool(tree.children(i, ("nsubj",)))


def _raise_auxiliaries(tree: Tree, i: int, clauses: set[int]) -> None:
    """The copula first, then the auxiliaries from the full verb outwards, the finite one last."""
    verbs = tree.children(i, ("aux", "cop"))
    verbs.sort(key=lambda j: (tree.tags[j].endswith("FIN"), tree.labels[j] != "cop", j))
    top = i
    for verb in verbs:
        is_copula = tree.labels[verb] == "cop"
        if is_copula:
            staying = _OF_THE_NOUN if not tree.tags[top].startswith("AD") else {"case", "advmod"}
            moving = {tree.labels[j] for j in tree.children(top)} - staying - {"conj"}
        else:
            moving = {*_OF_THE_FINITE_VERB, "aux", "cop"}
        tree.promote(verb, "pd" if is_copula else "oc", moving | {"aux", "cop"})
        for child in tree.children(top, ("conj", "zu")):
            if child in clauses or (tree.labels[child] == "zu" and child + 1 == verb):
                tree.attach(child, verb)
        if top in clauses:
            clauses.add(verb)
        top = verb


def _raise_preposition(tree: Tree, i: int) -> None:
    markers = [j for j in tree.children(i, ("case",)) if tree.tags[j] != "KOKOM"]
    if not markers:
        return
    tree.promote(markers[0], "nk", ("cc", "case", "advmod"))
    for conjunct in tree.children(i, ("conj",)):
        if tree.children(conjunct, ("case",)) or tree.tags[conjunct].startswith("APP"):
            tree.attach(conjunct, markers[0])


def _chain_conjuncts(tree: Tree, first: int) -> None:
    """Each conjunct hangs from the one before, through the conjunction if there is one."""
    last = first
    for conjunct in tree.children(first, ("conj",)):
        for conjunction in tree.children(conjunct, ("cc",))[:1]:
            tree.attach(conjunction, last, "cd")
            last = conjunction
        tree.attach(conjunct, last)
        last = conjunct


def _label(tree: Tree, i: int) -> str:
    label, tag = tree.labels[i], tree.tags[i]
    if tag.startswith("APP") and label.startswith(("obl", "nmod")):
        return {"obl:arg": "op", "obl:agent": "sbp"}.get(label) or tree.role_of_phrase(i)
    if label.startswith("nmod"):
        return "nk" if tag == "PPOSAT" else "ag"
    if label.startswith("obl"):
        case = tree.tokens[i].case
        return "da" if case == "d" else "og" if case == "g" and label == "obl:arg" else "mo"
    if label in ("xcomp", "acl"):
        return "oc" if tag.startswith("V") else "pd" if label == "xcomp" else "nk"
    if tag in ("PTKZU", "PTKNEG", "KOKOM", "PRELAT"):
        return {"PTKZU": "pm", "PTKNEG": "ng", "KOKOM": "cm", "PRELAT": "ag"}[tag]
    if label == "mark":
        return "cp"
    return label if label in _SAME else _LABELS.get(label, "mo")
