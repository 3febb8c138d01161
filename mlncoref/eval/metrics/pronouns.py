"""A resolver's results against gold documents."""

from collections.abc import Container, Sequence
from dataclasses import replace

from mlncoref.document import Document, Span, in_order
from mlncoref.eval.matching.alignment import Settings, align
from mlncoref.eval.metrics.tally import Tally, count
from mlncoref.eval.report import scores
from mlncoref.render.tabulation import Table
from mlncoref.results import Result

DEFAULTS = Settings()


def response(
    gold: Document, result: Result, only: Container[tuple[int, int]] | None = None
) -> Document:
    """The gold document with the result's chains. Both sides get their heads by one method."""
    spans = ([Span(m.start, m.end) for m in chain.mentions] for chain in result.chains)
    chains = in_order([s for s in chain if only is None or s[:2] in only] for chain in spans)
    return replace(gold, chains=chains, source={})


def tallies(
    gold: Sequence[Document], results: Sequence[Result], *, by_chain: bool = True
) -> list[Tally]:
    """The counts of each document. Without `by_chain`, only ARCS by mention and success."""
    return [
        count(align(document, response(document, result), DEFAULTS), by_chain=by_chain)
        for document, result in zip(gold, results, strict=True)
    ]


def summary(gold: Sequence[Document], results: Sequence[Result], title: str = "") -> Table:
    """Success and ARCS for each pronoun."""
    counted = tallies(gold, results, by_chain=False)
    return scores.pronoun_table(scores.pronouns(counted, interval=False), title)
