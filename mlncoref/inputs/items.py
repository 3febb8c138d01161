"""A document as it comes from a file, and the user's choices in reading it."""

import hashlib
import io
import pickle
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from mlncoref.document import Document
from mlncoref.errors import warn
from mlncoref.inputs.decoding import Decoded
from mlncoref.inputs.speakers import Turn, with_speakers
from mlncoref.results import Result

if TYPE_CHECKING:
    from mlncoref.api.resolver import Resolver

_RESOLVED_FIELDS = ("text", "tokens", "sentences", "paragraphs", "scheme", "speakers", "source")


@dataclass(frozen=True, slots=True)
class Reading:
    """How inputs are to be read."""

    encoding: str | None = None
    annotation: Literal["spacy", "gold"] = "spacy"
    assume_german: bool = False
    column: str | None = None  # of a table or of jsonl, that holds the text
    keep: tuple[str, ...] = ()  # other columns, for the output; "*" is all

    def __repr__(self) -> str:
        """Batch state depends on this, so later choices show only where they are made."""
        first = f"{self.encoding=}, {self.annotation=}, {self.assume_german=}".replace("self.", "")
        return f"Reading({first})" + (
            repr((self.column, self.keep)) * bool(self.column or self.keep)
        )


@dataclass(frozen=True, slots=True)
class Item:
    """One document that is ready to be resolved."""

    key: str
    place: str  # the file and the line or document, for messages
    content: str | Document
    one_of_several: bool = False
    own_parse: bool = False
    extracted: bool = False  # whether the text was taken out of markup or a table
    stored: Decoded = Decoded("")  # noqa: RUF009 (frozen)
    """How the file stored the text, without the text."""
    turns: tuple[Turn, ...] = ()
    fields: Mapping[str, Any] | None = None  # the columns that go into the output

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.content.text

    def digest(self) -> str:
        """Differs between any two items whose outputs could differ."""
        content: object = self.content
        if isinstance(content, Document):  # its sets are left out: their order is not fixed
            content = [getattr(content, name) for name in _RESOLVED_FIELDS]
        buffer = io.BytesIO()
        pickler = pickle.Pickler(buffer, 5)
        pickler.fast = True  # no references back: equal values give equal bytes
        pickler.dump((replace(self, place="", content=""), content))
        return hashlib.sha256(buffer.getbuffer()).hexdigest()

    def resolve(self, resolver: "Resolver", *, explain: bool = False) -> Result:
        if isinstance(self.content, Document):
            result = resolver.resolve_document(
                self.content, explain=explain, own_parse=self.own_parse
            )
        elif self.turns:
            document = with_speakers(resolver.parser.parse_text(self.content, self.key), self.turns)
            result = resolver.resolve_document(document, explain=explain, own_parse=True)
        else:
            result = resolver.resolve(self.content, doc_key=self.key, explain=explain)
        if not result.document.tokens and (self.extracted or any(map(str.isalnum, self.text))):
            warn_of_no_text(self.place)
        source = dict(result.document.source)
        if self.extracted:
            source["extracted"] = True
        if self.fields is not None:
            source["fields"] = self.fields
        return replace(result, document=replace(result.document, source=source))


def warn_of_no_text(place: str) -> None:
    warn(f"{place}: no text was found in it. If it shows some, save that as .txt.")
