"""The dependencies of TüBa-D/Z and ParZu. Their trees differ little from TIGER's."""

from mlncoref.parsing.treebank.tree import ROOT, Tree

_SOURCES = {
    "sb": "subj subjc",
    "ep": "expl",
    "oa": "obja",
    "oa2": "obja2",
    "da": "objd eth",
    "og": "objg",
    "op": "objp",
    "oc": "objc obji aux s",
    "pd": "pred",
    "nk": "det attr pn nk",
    "ag": "gmod",
    "svp": "avz",
    "cp": "konj",
    "cj": "cj",
    "rc": "rel",
    "vo": "vok",
    "ju": "koord",
}
_LABELS = {label: tiger for tiger, labels in _SOURCES.items() for label in labels.split()}
_SAME = frozenset({"app", "par", "pnc", "cm", "ju", "punct"})


def convert(tree: Tree) -> None:
    for i in tree.words:
        head = tree.heads[i]
        if tree.labels[i] == "app" and head != ROOT and tree.is_close(head, i):
            has_article = any(tree.tags[child] == "ART" for child in tree.children(i))
            tree.labels[i] = "app" if has_article else "name"
    tree.join_names("name")
    for i in tree.words:
        conjuncts = tree.children(i, ("cj",))
        if conjuncts and _names_a_role(tree, i, conjuncts[0]):
            tree.tags[i], tree.labels[i], tree.labels[conjuncts[0]] = "APPR", "pp", "pn"
        elif conjuncts and tree.tags[i] == "KOKOM":
            tree.promote(conjuncts[0], "cm", None)
        elif conjuncts and tree.tags[i] == "KON" and tree.heads[i] == ROOT:
            tree.promote(conjuncts[0], "ju", None)
    tree.labels = [_label(tree, i) for i in tree.words]


def _names_a_role(tree: Tree, i: int, phrase: int) -> bool:
    """The "als" of "Sie arbeitet als Lotsin" is a preposition in TIGER."""
    is_comparison = tree.tag(tree.heads[i])[:1] not in ("V", "N")
    return tree.form(i) == "als" and tree.tags[phrase][:1] == "N" and not is_comparison


def _label(tree: Tree, i: int) -> str:
    label, tag = tree.labels[i], tree.tags[i]
    if tag.startswith("$"):
        return "punct"
    if label == "kon":
        return "cd" if tag == "KON" else "cj"
    if label == "pp":
        return tree.role_of_phrase(i)
    if label == "part":
        return "pm" if tag == "PTKZU" else "ac"
    if tag == "PTKNEG":
        return "ng"
    if tag == "PRELAT" or (tree.form(i) in ("dessen", "deren") and label == "det"):
        return "ag"
    return label if label in _SAME else _LABELS.get(label, "mo")
