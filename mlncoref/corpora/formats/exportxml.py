"""Reading ExportXMLv2, the format of TüBa-D/Z, one article at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from sys import intern

from networkx.utils import UnionFind

from mlncoref.corpora import limits
from mlncoref.corpora.formats import columns, features, safexml
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.formats.mmax import span_tokens
from mlncoref.corpora.formats.safexml import Element, identifier
from mlncoref.corpora.sources import Source, quoted
from mlncoref.document import Document

_IDENTITY = frozenset({"anaphoric", "cataphoric", "coreferential", "bound"})
_NON_REFERRING = frozenset({"expletive", "inherent_reflexive"})
_NO_SINGLE_ANTECEDENT = frozenset({"split_antecedent", "instance"})
_READ = {safexml.XML_ID, "id", "form", "pos", "morph", "lemma", "parent", "dephead", "deprel"}
_DANGLING = "references to nothing"
_UNKNOWN = "relations of an unknown type"


def read(source: Source) -> Iterator[Document]:
    faults: Counter[str] = Counter()
    count = 0
    for element in safexml.elements(source, tags=("text", "body")):
        article = _Article(source, element, count + 1)
        if article.words:
            count += 1
            yield article.document()
            faults += Counter({name: article.builder.notes[name] for name in (_DANGLING, _UNKNOWN)})
        element.clear()
    if faults:
        source.warn(f"passed over {' and '.join(f'{n:,} {name}' for name, n in faults.items())}.")


class _Article:
    """The tree is what the `parent` attributes say. The nesting of elements can differ."""

    def __init__(self, source: Source, text: Element, number: int) -> None:
        self.text = text
        key = text.get("origin") or identifier(text) or f"{source.stem}-{number}"
        self.builder = Builder(source, key)
        self.words = list(text.iter("word"))
        self.index = {word: i for i, word in enumerate(self.words)}
        self.position = {identifier(word): i for i, word in enumerate(self.words)}
        self.nodes = {identifier(node): node for node in text.iter("node")}
        self.children: dict[str | None, list[Element]] = defaultdict(list)
        for element in text.iter("word", "node"):
            self.children[element.get("parent")].append(element)

    def document(self) -> Document:
        builder = self.builder
        self._add_words()
        names = [(self._enclosed(name), name.get("type", "")) for name in self.text.iter("ne")]
        for members, label in sorted(names, key=lambda name: len(name[0])):
            features.mark_name(builder.tokens, members, label)
        builder.notes.update(nodes=len(self.nodes), names=len(names))
        self._add_chains()
        return builder.build(scheme=columns.scheme_of(token.dep for token in builder.tokens))

    def _add_words(self) -> None:
        builder = self.builder
        firsts = (self._enclosed(sentence)[:1] for sentence in self.text.iter("sentence"))
        builder.starts.update(i for first in firsts for i in first)
        for i, word in enumerate(self.words):
            get = word.get
            if not (form := get("form")):
                raise builder.source.error('a word has no form. Add form="…".', safexml.line(word))
            dep, above = get("deprel", ""), get("dephead")
            head = self.position.get(above, -1) if above else -1
            builder.notes[_DANGLING] += bool(above) and head < 0
            builder.further(i, ((str(k), str(v)) for k, v in word.items() if k not in _READ))
            builder.add(
                intern(form),
                features.lemma(get("lemma", "")),
                intern(get("pos", "")),
                i if dep and head < 0 else head,
                intern(dep),
                *features.morphology(get("morph", "")),
            )

    def _enclosed(self, element: Element) -> list[int]:
        if span := element.get("span"):
            return span_tokens(span, self.position)
        return [self.index[word] for word in element.iter("word")]

    def _below(self, top: Element) -> list[int]:
        """The words under a node."""
        found, level, seen = [], [top], {top}
        for _ in range(limits.NESTING):
            found += [self.index[element] for element in level if element.tag == "word"]
            below = (self.children.get(identifier(e), ()) for e in level if e.tag == "node")
            level = [child for children in below for child in children if child not in seen]
            seen.update(level)
            if not level:
                return found or self._enclosed(top)
        raise self.builder.source.error(
            f"phrases under {quoted(identifier(top))} are nested over {limits.NESTING} deep. "
            "Check their parent attributes.",
            safexml.line(top),
        )

    def _head(self, element: Element) -> int:
        """Follow HD, or else the first apposition or conjunct, or else take the last noun."""
        for _ in range(limits.NESTING):
            if element.tag == "word":
                return self.index[element]
            children = self.children.get(identifier(element), [])
            below = [child for child in children if child.get("func") == "HD"]
            below += [child for child in children if child.get("func") in ("APP", "KONJ")]
            below += [child for child in reversed(children) if child.get("pos") in ("NN", "NE")]
            below += [child for child in reversed(children) if child.get("cat") == "NX"]
            if not below:
                break
            element = below[0]
        return -1

    def _add_chains(self) -> None:
        builder, chains = self.builder, UnionFind()
        heads: dict[tuple[int, int], int] = {}

        def mention(element: Element | None) -> tuple[int, int] | None:
            words = self._below(element) if element is not None else []
            if element is None or not words or element.tag not in ("word", "node"):
                builder.notes[_DANGLING] += 1
                return None
            span = min(words), max(words) + 1
            heads.setdefault(span, self._head(element))
            return span

        for relation in self.text.iter("relation", "splitRelation"):
            kind, own = relation.get("type", ""), mention(relation.getparent())
            known = kind in _IDENTITY | _NON_REFERRING | _NO_SINGLE_ANTECEDENT
            builder.notes[kind if known else _UNKNOWN] += 1
            targets = relation.get("target", "").split()
            if own is None or not known:
                continue
            word = heads[own] if heads[own] >= 0 else own[0]
            if kind in _NON_REFERRING:
                builder.non_referring.add(word)
            elif kind in _NO_SINGLE_ANTECEDENT or len(targets) != 1:
                builder.unlabelled.add(word)
            elif target := mention(self._element(targets[0])):
                chains.union(own, target)
            else:
                builder.unlabelled.add(word)
        for span, head in heads.items():
            if span in chains.parents:
                builder.mention(chains[span], *span, head)

    def _element(self, name: str) -> Element | None:
        return self.words[self.position[name]] if name in self.position else self.nodes.get(name)
