"""Putting a document together from the words and mentions that a reader finds."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import pairwise
from sys import intern
from typing import Any

from mlncoref.corpora import limits
from mlncoref.corpora.formats import columns
from mlncoref.corpora.sources import Source, quoted
from mlncoref.document import Chains, Document, Span, Token, in_order


class Builder:
    """Collects one document. Its text is the words with the spaces that the reader gives."""

    def __init__(self, source: Source, key: str) -> None:
        self.source = source
        self.key = key
        self.tokens: list[Token] = []
        self.sentence_start = 0
        self.starts: set[int] = set()
        self.paragraphs: set[int] = set()
        self.chains: dict[Hashable, dict[tuple[int, int], Span]] = defaultdict(dict)
        self.gaps: dict[tuple[int, int], frozenset[int]] = {}
        self.non_referring: set[int] = set()
        self.unlabelled: set[int] = set()
        self.speakers: list[str] = []
        self.notes: Counter[str] = Counter()  # counts for `corpus stats`
        self._columns: dict[str, dict[int, str]] = defaultdict(dict)
        self._pieces: list[str] = []
        self._offset = 0
        self.space = ""  # what will stand before the next word

    def __len__(self) -> int:
        return len(self.tokens)

    def add(self, word: str, *annotation: Any, space: str = " ", written: str = "") -> None:
        """Add a word with the fields of `Token` from the lemma on. `space` follows it."""
        if self.tokens and len(self.tokens) in self.paragraphs:
            self.space = "\n\n"
        start = self._offset + len(self.space)
        self._pieces += self.space, written or word
        self._offset, self.space = start + len(written or word), space
        self.tokens.append(Token(word, start, self._offset, *annotation))

    def add_fused(self, word: str, *annotation: Any) -> None:
        """Add a word that shares its characters with the last one, as "dem" does in "im"."""
        self.tokens.append(Token(word, self.tokens[-1].start, self._offset, *annotation))

    def further(self, token: int, cells: Iterable[tuple[str, str]]) -> None:
        """Keep a token's values in columns that only formulas read."""
        for name, value in cells:
            if name in self._columns or len(self._columns) < limits.COLUMNS:
                self._columns[name][token] = intern(value)

    def governor(self, cell: str, start: int, size: int, line: int) -> int:
        """The head of the next word, from its number in a sentence of that start and size."""
        if not columns.is_number(cell) or int(cell) > size:
            raise self.source.error(
                f"the head {quoted(cell)} is no word of this sentence. "
                "Mend it, remove any empty line inside the sentence, or get a complete copy.",
                line,
            )
        return start + int(cell) - 1 if int(cell) else len(self.tokens)

    def end_sentence(self) -> None:
        self.sentence_start = len(self.tokens)
        self.starts.add(self.sentence_start)

    def start_paragraph(self) -> None:
        self.end_sentence()
        self.paragraphs.add(len(self.tokens))

    def announce(self, chain: Hashable) -> None:
        """Of two chains that start with the same span, the one announced first comes first."""
        self.chains.setdefault(chain, {})

    def mention(self, chain: Hashable, start: int, end: int, head: int = -1) -> None:
        """Add a mention. A span that its chain already has counts once."""
        head = start if end == start + 1 else head
        self.chains[chain].setdefault((start, end), Span(start, end, head))

    def scattered_mention(self, chain: Hashable, tokens: Iterable[int], head: int = -1) -> None:
        """Add a mention that runs from the first to the last of these tokens."""
        if own := set(tokens):
            start, end = min(own), max(own) + 1
            if len(own) < end - start:
                self.gaps[start, end] = frozenset(range(start, end)) - own
            self.mention(chain, start, end, head)

    def ordered(self, annotated: bool = True) -> Chains | None:
        return in_order(chain.values() for chain in self.chains.values()) if annotated else None

    def build(
        self, *, annotated: bool = True, kept: Mapping[str, object] | None = None, **fields: Any
    ) -> Document:
        """The document. `kept` becomes its `source`; `fields` are other fields of `Document`."""
        size = len(self.tokens)
        edges = sorted({0, size} | {start for start in self.starts if start < size})
        sentences = tuple(range(*pair) for pair in pairwise(edges))
        if max(map(len, sentences), default=0) > limits.SENTENCE_TOKENS:
            raise self.source.error(
                f"document {quoted(self.key)} has a sentence of more than "
                f"{limits.SENTENCE_TOKENS:,} tokens. Mark its sentence ends."
            )
        paragraphs = {start for start in self.paragraphs if start < size}
        return Document(
            key=self.key,
            text="".join(self._pieces),
            tokens=tuple(self.tokens),
            sentences=sentences,
            paragraphs=tuple(sorted(paragraphs | {0})) if paragraphs else (),
            chains=self.ordered(annotated),
            non_referring=frozenset(self.non_referring),
            unlabelled=frozenset(self.unlabelled),
            speakers=tuple(self.speakers) if any(self.speakers) else (),
            columns={
                name: tuple(values.get(i, "") for i in range(size))
                for name, values in self._columns.items()
            },
            source={**(kept or {}), "gaps": self.gaps, "notes": dict(+self.notes)},
            **fields,
        )
