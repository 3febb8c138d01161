"""The work on one document, the same in this process, in a worker and on a cluster."""

import io
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mlncoref.errors import InputError, MlncorefError, MlncorefWarning, OutputError
from mlncoref.inputs.items import Item
from mlncoref.render.formats import Format, Summary

if TYPE_CHECKING:
    from mlncoref.api.resolver import Resolver


@dataclass(frozen=True, slots=True)
class Outcome:
    """A document's output, or why there is none."""

    data: bytes = b""
    summary: Summary | None = None
    error: str = ""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Job:
    """A resolver and an output format."""

    resolver: "Resolver"
    format: Format
    own_encoding: bool = False
    """Whether an output is stored as its input was, and not in UTF-8."""

    def __call__(self, item: Item) -> Outcome:
        """Resolve and render. Only an error that every document would meet is raised."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", MlncorefWarning)
            try:
                result = item.resolve(self.resolver, explain=self.format.explain)
                if self.own_encoding:
                    data = item.stored.encode(self.format.render(result))
                else:
                    data = _utf8(self.format.pieces(result))
                summary = self.format.summarize(result) if self.format.summarize else None
            except (InputError, OutputError) as error:
                return Outcome(error=f"{item.place}: {error}")
            except MlncorefError:
                raise
            except MemoryError:
                return Outcome(error=f"{item.place}: out of memory. Split it, or use fewer jobs.")
            except Exception as error:  # one odd document must not end a run of a million
                return Outcome(
                    error=f"{item.place}: mlncoref failed on this document ({error!r}). "
                    "That is a bug: please report it with the text."
                )
        ours = (str(w.message) for w in caught if issubclass(w.category, MlncorefWarning))
        return Outcome(data, summary, warnings=tuple(dict.fromkeys(ours)))


def died(item: Item) -> Outcome:
    """The outcome of a document that took one worker after another with it."""
    return Outcome(
        error=f"{item.place}: every worker that tried this document died, perhaps for lack of "
        "memory. Split it or use fewer jobs, then add --resume."
    )


def _utf8(pieces: Iterable[str]) -> bytes:
    data = io.BytesIO()  # unlike `join`, this never holds the output twice
    # A file name that is not UTF-8 reaches a document's key as lone surrogates.
    data.writelines(piece.encode("utf-8", "backslashreplace") for piece in pieces)
    return data.getvalue()
