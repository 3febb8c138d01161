"""The document model: tokens, their annotation and, in a corpus, the gold chains."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

Kind = Literal[
    "personal",  # er, sie and their case forms
    "possessive",  # sein-, ihr-
    "relative",
    "demonstrative",
    "reflexive",
    "es",
    "speaker",  # ich, du, wir, ihr, polite Sie, and their possessives
    "name",
    "noun",
    "adverb",  # darüber, damit, where they stand for a noun phrase
]
KINDS: tuple[Kind, ...] = get_args(Kind)
NOMINAL_KINDS: frozenset[Kind] = frozenset({"name", "noun"})

# Whose conventions `Token.head` and `Token.dep` follow; "" where there is no parse. The engine
# reads "tiger" alone: the labels and tree shapes of spaCy's German pipelines.
Scheme = Literal["", "tiger", "tueba", "ud"]


class Token(NamedTuple):
    """A word and what is known of it. An empty string means "not known"."""

    text: str  # the clean form, which can differ from the characters at [start, end)
    start: int  # code points into `Document.text`
    end: int
    lemma: str = ""
    tag: str = ""  # STTS
    head: int = -1  # counted through the document; a root is its own head
    dep: str = ""
    gender: str = ""  # m, f, n; for a possessive, that of the thing possessed
    number: str = ""  # s, p
    case: str = ""  # n, g, d, a
    person: str = ""  # 1, 2, 3
    name_type: str = ""  # PER, ORG, LOC, GPE, OTH
    opens_name: bool = False


class Span(NamedTuple):
    """Tokens from `start` up to, not including, `end`. `head` is -1 where it is not known."""

    start: int
    end: int
    head: int = -1

    @property
    def order(self) -> tuple[int, int]:
        """Earlier first; of two that start together, the longer."""
        return self.start, -self.end


Chains = tuple[tuple[Span, ...], ...]


def in_order(chains: Iterable[Iterable[Span]]) -> Chains:
    """The chains in their one canonical order, without empty ones."""
    ordered = (tuple(sorted(chain, key=lambda span: span.order)) for chain in chains)
    return tuple(sorted(filter(None, ordered), key=lambda chain: chain[0].order))


class Quotation(NamedTuple):
    """Labelled direct speech over tokens. Speaker and addressee are numbers of gold chains."""

    start: int
    end: int
    speaker: int | None
    addressee: int | None
    is_speech: bool = True  # not a title, a term or scare quotes


@dataclass(frozen=True, slots=True)
class Coverage:
    """What a corpus annotates.

    A mention of a `complete` kind that is in no chain has no antecedent. One of a `partial` kind
    is merely unlabelled. Any other kind is outside the corpus's scheme.
    """

    complete: frozenset[Kind] = frozenset(KINDS) - {"adverb"}
    partial: frozenset[Kind] = frozenset()
    people_only: bool = False
    groups: bool = False  # whether every group of entities named apart has its members


@dataclass(frozen=True, slots=True)
class Document:
    """A tokenised text."""

    key: str
    text: str
    tokens: tuple[Token, ...]
    sentences: tuple[range, ...]  # of token numbers; they tile the document
    paragraphs: tuple[int, ...] = ()  # the first token of each, where known
    scheme: Scheme = ""
    chains: Chains | None = None  # None: coreference is not annotated
    coverage: Coverage = Coverage()
    non_referring: frozenset[int] = frozenset()  # tokens marked expletive or inherent reflexive
    unlabelled: frozenset[int] = frozenset()  # refer, but to no one mention: split, event
    speakers: tuple[str, ...] = ()  # one per token, where the file names them
    quotations: tuple[Quotation, ...] = ()  # where the corpus labels them
    groups: tuple[tuple[int, tuple[int, ...]], ...] = ()  # a gold chain, and those of its members
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    """A corpus's further columns, each with one string per token."""
    source: Mapping[str, object] = field(default_factory=dict, compare=False, repr=False)
    """What a reader keeps so that the writer of its format can give the other columns back."""

    @property
    def words(self) -> list[list[str]]:
        """The word forms, sentence by sentence."""
        return [[self.tokens[i].text for i in sentence] for sentence in self.sentences]

    @classmethod
    def from_words(cls, key: str, sentences: Iterable[Sequence[str]]) -> "Document":
        """A document whose text is the words joined by single spaces."""
        tokens: list[Token] = []
        ranges = []
        offset = 0
        for words in filter(None, sentences):
            ranges.append(range(len(tokens), len(tokens) + len(words)))
            for word in words:
                tokens.append(Token(word, offset, offset + len(word)))
                offset += len(word) + 1
        return cls(key, " ".join(token.text for token in tokens), tuple(tokens), tuple(ranges))
