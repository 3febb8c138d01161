"""Writing ExportXMLv2: words, dependencies, names, and a node for each mention."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from xml.sax.saxutils import quoteattr

from mlncoref.corpora.formats import features
from mlncoref.corpora.formats.writing import name_ends, one_line
from mlncoref.document import Document, Span

HEADER = """<?xml version="1.0" encoding="UTF-8"?>
<exml-doc>
<schema>
 <tnode name="word">
  <text-attr name="form"/><text-attr name="pos"/><text-attr name="morph"/>
  <text-attr name="lemma"/><text-attr name="func"/><node-ref name="parent"/>
  <node-ref name="dephead"/><text-attr name="deprel"/>
 </tnode>
 <node name="text"><text-attr name="origin"/></node>
 <node name="sentence" locality="text"/>
 <node name="node" locality="sentence">
  <text-attr name="cat"/><text-attr name="func"/><node-ref name="parent"/>
 </node>
 <node name="ne" locality="sentence"><text-attr name="type"/></node>
 <edge name="relation" parent="word|node"><text-attr name="type"/><node-ref name="target"/></edge>
 <edge name="splitRelation" parent="word|node"><text-attr name="type"/></edge>
</schema>
<body serialization="inline">
"""
FOOTER = "</body>\n</exml-doc>\n"
_ON_THE_WORD = ("PPOSAT", "PRELAT")

Place = tuple[int, int]


def _tag(name: str, close: bool = False, /, **attributes: str) -> str:
    pairs = (
        f" {'xml:id' if key == 'id' else key}={quoteattr(one_line(value) or '_')}"
        for key, value in attributes.items()
        if value
    )
    return f"<{name}{''.join(pairs)}{'/' * close}>"


def write_all(documents: Iterator[Document]) -> Iterator[str]:
    """Ids count through the file."""
    sentences = 0
    for number, document in enumerate(documents):
        yield _tag("text", id=f"text_{number}", origin=document.key) + "\n"
        yield "".join(f"{line}\n" for line in _Article(document, sentences).lines())
        yield "</text>\n"
        sentences += len(document.sentences)


class _Article:
    def __init__(self, document: Document, earlier_sentences: int) -> None:
        self.document = document
        self.name_ends = name_ends(document)
        self.names = [f"s{earlier_sentences + n + 1}" for n in range(len(document.sentences))]
        self.words = [
            f"{name}_{n + 1}"
            for name, sentence in zip(self.names, document.sentences, strict=True)
            for n in range(len(sentence))
        ]
        marked = [Span(i, i + 1, i) for i in document.non_referring | document.unlabelled]
        spans = {s[:2]: s for chain in (marked, *(document.chains or ())) for s in chain}
        self.opening: dict[int, list[Span]] = defaultdict(list)
        self.ids: dict[Place, str] = {}
        for span in sorted(spans.values(), key=lambda span: span.order):
            if span.end == span.start + 1 and document.tokens[span.start].tag in _ON_THE_WORD:
                self.ids[span[:2]] = self.words[span.start]
            else:
                self.opening[span.start].append(span)
        for name, sentence in zip(self.names, document.sentences, strict=True):
            nodes = (span for i in sentence for span in self.opening.get(i, ()))
            first = max(500, len(sentence) + 1)
            self.ids |= {span[:2]: f"{name}_{n}" for n, span in enumerate(nodes, first)}
        self.relations: dict[str, list[str]] = defaultdict(list)
        for place, relation in self._relations():
            self.relations[self.ids[place]].append(relation)

    def _relations(self) -> Iterator[tuple[Place, str]]:
        tokens = self.document.tokens
        for chain in self.document.chains or ():
            for earlier, span in pairwise(chain):
                is_pronoun = span.end == span.start + 1 and tokens[span.start].tag[:1] == "P"
                kind = "anaphoric" if is_pronoun else "coreferential"
                yield span[:2], _tag("relation", True, type=kind, target=self.ids[earlier[:2]])
        for i in sorted(self.document.non_referring):
            kind = "inherent_reflexive" if tokens[i].tag == "PRF" else "expletive"
            yield (i, i + 1), _tag("relation", True, type=kind)
        for i in sorted(self.document.unlabelled):
            yield (i, i + 1), _tag("splitRelation", True, type="split_antecedent")

    def lines(self) -> Iterator[str]:
        for name, sentence in zip(self.names, self.document.sentences, strict=True):
            yield " " + _tag("sentence", id=name)
            stack: list[Span] = []
            for i in sentence:
                for span in self.opening.get(i, ()):
                    yield from self._node(span, stack, sentence)
                yield from self._word(i, stack)
                while stack and stack[-1].end == i + 1:
                    stack.pop()
                    yield " " * (len(stack) + 2) + "</node>"
            yield " </sentence>"

    def _place(self, stack: list[Span], start: int, end: int) -> dict[str, str]:
        if not stack:
            return {"func": "--"}
        is_head = start <= stack[-1].head < end
        return {"func": "HD" if is_head else "-", "parent": self.ids[stack[-1][:2]]}

    def _node(self, span: Span, stack: list[Span], sentence: range) -> Iterator[str]:
        name, indent = self.ids[span[:2]], " " * (len(stack) + 2)
        relations = "".join(self.relations.get(name, ()))
        if span.end > (stack[-1].end if stack else sentence.stop):  # it crosses another element
            extent = f"{self.words[span.start]}..{self.words[span.end - 1]}"
            node = _tag("node", id=name, cat="NX", func="--", span=extent)
            yield f"{indent}{node}{relations}</node>"
            return
        place = self._place(stack, span.start, span.end)
        yield indent + _tag("node", id=name, cat="NX", **place) + relations
        stack.append(span._replace(head=span.start) if span.end == span.start + 1 else span)

    def _word(self, i: int, stack: list[Span]) -> Iterator[str]:
        tokens = self.document.tokens
        token, relations = tokens[i], "".join(self.relations.get(self.words[i], ()))
        word = _tag(
            "word",
            not relations,
            id=self.words[i],
            form=token.text or "_",
            pos=token.tag,
            morph=features.compact(token),
            lemma=token.lemma,
            **self._place(stack, i, i + 1),
            dephead=self.words[token.head] if token.head not in (-1, i) else "",
            deprel=token.dep,
        )
        word += f"{relations}</word>" if relations else ""
        if last := self.name_ends.get(i):
            extent = f"{self.words[i]}..{self.words[last - 1]}" if last > i + 1 else ""
            name = _tag("ne", id=f"ne_{self.words[i]}", type=token.name_type, span=extent)
            word = f"{name}{word}</ne>"
        yield " " * (len(stack) + 2) + word
