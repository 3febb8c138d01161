"""Resolving a text while it arrives."""

from mlncoref.api.threads import one_at_a_time
from mlncoref.document import Document
from mlncoref.errors import UsageError
from mlncoref.incremental.engine import Engine, Settings
from mlncoref.incremental.outcome import Outcome
from mlncoref.incremental.question import Scorer
from mlncoref.parsing.parser import Parser
from mlncoref.results import Decision, Result

_BETWEEN = "\n\n"


class Stream:
    """One text, fed in whole paragraphs. Get one from `Resolver.stream`.

    Offsets count in all that has been fed, with a blank line ("\\n\\n") between two feeds.
    """

    def __init__(
        self, parser: Parser, scorer: Scorer, settings: Settings, key: str, exclusive: bool = False
    ) -> None:
        self._parser, self._key, self._exclusive = parser, key, exclusive
        self._engine = Engine(scorer, settings)
        self._outcome = Outcome(self._engine)
        self._texts: list[str] = []
        self._length = 0
        self._paragraphs: list[int] = []

    def feed(self, paragraph: str) -> tuple[Decision, ...]:
        """Read one or more paragraphs. Gives the decisions for their mentions, which are final."""
        if not isinstance(paragraph, str):
            raise UsageError(f"feed takes a str, not {type(paragraph).__name__}.")
        piece = self._parser.parse_text(paragraph, self._key)
        start = self._length + len(_BETWEEN) * bool(self._texts)
        tokens = tuple(t._replace(start=t.start + start, end=t.end + start) for t in piece.tokens)
        self._texts.append(paragraph)
        self._length = start + len(paragraph)
        self._outcome.add_text(paragraph, start)
        engine = self._engine
        decided = len(engine.discourse.links)
        self._paragraphs += (len(engine.discourse.tokens) + first for first in piece.paragraphs)
        with one_at_a_time(self._exclusive):
            engine.feed(Document("", "", tokens, piece.sentences, piece.paragraphs, "tiger"))
        return self._outcome.decisions(engine.discourse.links[decided:])

    def result(self) -> Result:
        """The chains and decisions so far. The stream can be fed on."""
        discourse = self._engine.discourse
        document = Document(
            self._key,
            _BETWEEN.join(self._texts),
            tuple(discourse.tokens),
            tuple(discourse.sentences),
            tuple(self._paragraphs),
            "tiger",
        )
        return self._outcome.result(document)
