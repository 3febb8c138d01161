"""Write examples/tuebadz-sample.xml from the training texts in data/modern.

    python scripts/build_sample_corpus.py

The chains are those of data/modern. All other layers are spaCy's, in TüBa-D/Z's conventions.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path

from mlncoref.corpora.formats import registry as formats
from mlncoref.corpora.named import load_corpus
from mlncoref.document import Document, in_order
from mlncoref.files import write_text
from mlncoref.mentions.heads import by_parse
from mlncoref.parsing.parser import Parser
from mlncoref.parsing.treebank.tree import ROOT, Tree

CHECKOUT = Path(__file__).resolve().parent.parent
ARTICLES = 40
GENRES = ("news", "commentary", "features", "encyclopedia", "science", "stories")
NOTE = """<!--
  A sample in the file format of TüBa-D/Z. It holds no text or annotation of that treebank.
  The texts and chains are model-written and model-labelled, from mlncoref's data/modern.
  Tags, lemmas, morphology, names and dependencies come from spaCy's de_core_news_md.
  There are nodes for mentions only, and no topological fields. Licence: MIT.
-->
"""
SOURCES = {
    "SUBJ": "sb sp",
    "EXPL": "ep ph",
    "OBJA": "oa oa2",
    "OBJD": "da",
    "OBJG": "og",
    "OBJP": "op",
    "PRED": "pd",
    "GMOD": "ag",
    "AVZ": "svp",
    "KONJ": "cp",
    "REL": "rc",
    "KON": "cd",
    "KOORD": "ju",
    "APP": "app pnc",
    "PAR": "par",
    "PART": "pm ac",
    "VOK": "vo",
    "OBJC": "re",
}
LABELS = {label: tueba for tueba, labels in SOURCES.items() for label in labels.split()}


def label(tree: Tree, i: int) -> str:
    own, tag, above = tree.labels[i], tree.tags[i], tree.tag(tree.heads[i])
    if own == "nk":
        if above.startswith("APP"):
            return "PN"
        return "APP" if tag in ("NN", "NE") else "DET" if tag[:1] == "P" or tag == "ART" else "ATTR"
    if own == "cj":
        return "CJ" if above == "KON" else "KON"
    if own == "oc":
        if tag.endswith("FIN"):
            return "OBJC" if tree.children(i, ("cp",)) else "S"
        return "OBJI" if tag == "VVIZU" or tree.children(i, ("pm",)) else "AUX"
    return LABELS.get(own) or ("PP" if tag[:3] == "APP" else "NEB" if tag[:1] == "V" else "ADV")


def in_tueba_style(document: Document) -> Document:
    tokens = []
    for sentence in document.sentences:
        tree = Tree([document.tokens[i] for i in sentence], sentence.start)
        for i in tree.words:
            if tree.tags[i].startswith("$"):
                tree.attach(i, ROOT)
            elif (parts := tree.children(i, ("pnc",))) and parts[0] < i:
                tree.promote(parts[0], "pnc", None)
        tree.labels = [label(tree, i) for i in tree.words]
        tokens += [t._replace(tag=t.tag.replace("PROAV", "PROP")) for t in tree.result()]
    chains = [
        [span._replace(head=by_parse(document, range(span.start, span.end))) for span in spans]
        for spans in document.chains or ()
    ]
    mentions = {span.start for spans in chains for span in spans if span.end == span.start + 1}
    unmarked = ((i, token) for i, token in enumerate(document.tokens) if i not in mentions)
    non_referring = frozenset(i for i, t in unmarked if t.tag == "PRF" or t.dep in ("ep", "ph"))
    return replace(
        document, tokens=tuple(tokens), chains=in_order(chains), non_referring=non_referring
    )


def main() -> None:
    by_genre = defaultdict(list)
    for document in load_corpus("modern", CHECKOUT / "data" / "modern", "train"):
        by_genre[document.key.partition("-")[0]].append(document)
    in_turn = filter(None, chain.from_iterable(zip_longest(*(by_genre[g] for g in GENRES))))
    parser = Parser("de_core_news_md")
    articles = (in_tueba_style(parser.annotate(document)) for document in islice(in_turn, ARTICLES))
    declaration, _, rest = "".join(formats.write_all(articles, "exportxml")).partition("\n")
    write_text(CHECKOUT / "examples" / "tuebadz-sample.xml", f"{declaration}\n{NOTE}{rest}")


if __name__ == "__main__":
    main()
