"""MMAX2 projects, with chains given as classes (ParCorFull) or as links (PCC)."""

from collections.abc import Iterator, Mapping

from networkx.utils import UnionFind

from mlncoref.corpora.formats import safexml
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.formats.safexml import Element, descendants
from mlncoref.corpora.sources import Source
from mlncoref.document import Document

_NO_VALUE = ("", "empty", "none")
_LINKS = ("anaphor_antecedent", "antecedent")


def span_tokens(span: str, position: Mapping[str, int]) -> list[int]:
    """The tokens of `a..b,c`. A part that names an unknown word is left out."""
    tokens: set[int] = set()
    for part in span.split(","):
        first, _, last = part.strip().partition("..")
        if first in position and (last or first) in position:
            tokens.update(range(position[first], position[last or first] + 1))
    return sorted(tokens)


def key_of(source: Source) -> str:
    """The project's name. ParCorFull keeps each part's projects in `PART/DE/`."""
    folder = source.path.parent
    return f"{folder.parent.name}/{source.stem}" if folder.name == "DE" else source.stem


def read(source: Source) -> Iterator[Document]:
    paths = safexml.parse(source.needed("common_paths.xml"))
    words_file = f"{_value(paths, 'basedata_path')}/{_value(safexml.parse(source), 'words')}"
    builder = Builder(source, key_of(source))
    position = {}
    for word in descendants(safexml.parse(source.needed(f"./{words_file}")), "word"):
        if form := (word.text or "").strip():
            position[word.get("id", "")] = len(builder)
            builder.add(form)
    markables: dict[str, tuple[Element, list[int]]] = {}
    for level in descendants(paths, "level"):
        name = (level.text or "").strip().replace("$", source.stem)
        file = source.beside(f"./{_value(paths, 'markable_path')}/{name}")
        if file is None and level.get("name") in ("coref", "primmark", "sentence"):
            source.needed(f"./{_value(paths, 'markable_path')}/{name}")
        for markable in descendants(safexml.parse(file), "markable") if file else ():
            tokens = span_tokens(markable.get("span", ""), position)
            if tokens and level.get("name") == "sentence":
                builder.starts |= {tokens[0], tokens[-1] + 1}
            elif tokens:
                markables[f"{level.get('name')}:{markable.get('id')}"] = markable, tokens
    _add_chains(builder, markables)
    yield builder.build()


def _value(root: Element, name: str) -> str:
    return next(((element.text or "").strip() for element in descendants(root, name)), "")


def _add_chains(builder: Builder, markables: Mapping[str, tuple[Element, list[int]]]) -> None:
    chains = UnionFind()
    for name, (markable, tokens) in markables.items():
        if (group := markable.get("coref_class", markable.get("coref_set", ""))) not in _NO_VALUE:
            chains.union(name, group)
        link = next((value for key in _LINKS if (value := markable.get(key))), "")
        target = link if ":" in link else f"{name.partition(':')[0]}:{link}"
        several = ";" in link or target.startswith("groups:")
        if target in markables and not several:
            chains.union(name, target)
        if markable.get("type") == "pleonastic":
            builder.non_referring.add(tokens[-1])
        elif len(tokens) == 1 and (
            several
            or markable.get("split") in ("split reference", "no explicit antecedent")
            or markable.get("antetype") == "event"
        ):
            builder.unlabelled.add(tokens[0])
    for name, (_, tokens) in markables.items():
        if name in chains.parents:
            builder.scattered_mention(chains[name], tokens)
