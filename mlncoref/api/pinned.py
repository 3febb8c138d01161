"""Texts that a user has corrected with pins, as a corpus."""

from collections.abc import Iterable
from dataclasses import replace

from mlncoref.api.corpus import PathLike, names
from mlncoref.api.resolver import Resolver
from mlncoref.corpora.formats import registry
from mlncoref.document import Coverage, Document, Span, in_order
from mlncoref.errors import InputError
from mlncoref.inputs import sources
from mlncoref.inputs.items import Reading
from mlncoref.inputs.reader import read


def pinned(texts: PathLike | Iterable[PathLike], resolver: Resolver) -> list[Document]:
    """Each text that the resolver has pins for, with the chains that it gives under them."""
    stated, documents, keys = resolver.settings().stated, [], set()
    assert stated is not None
    for source in sources.find(names(texts)):
        for item in read(source, Reading(), registry):
            if isinstance(item, InputError):
                raise item
            keys.add(item.key)
            if stated.pins_of(item.key):
                result = item.resolve(resolver)
                chains = in_order([Span(m.start, m.end) for m in c.mentions] for c in result.chains)
                own = result.document
                documents.append(replace(own, chains=chains, coverage=Coverage(), source={}))
    resolver.warn_of_unused_pins(keys)
    if not documents:
        raise InputError(
            f"{stated.pins_file} has no pin for these texts. Name the files that it was made for."
        )
    return documents
