"""A result in a corpus format. Annotated input keeps its tokens and its other columns."""

from dataclasses import replace

from mlncoref.corpora.formats import registry as formats
from mlncoref.document import Span, in_order
from mlncoref.results import Result


def render(result: Result, format_name: str) -> str:
    """The document with our chains in place of any that it had."""
    chains = in_order([Span(m.start, m.end, m.head) for m in c.mentions] for c in result.chains)
    return formats.write(replace(result.document, chains=chains), format_name)
