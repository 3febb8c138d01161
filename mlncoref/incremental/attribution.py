"""Who speaks each turn, and to whom, as a result gives it."""

from collections.abc import Iterator

from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.links import Link
from mlncoref.mentions.speech import Turn


def attributions(discourse: Discourse) -> Iterator[tuple[Turn, Link | None, Link | None]]:
    """Each turn, in text order, with the decisions for its speaker and its addressee."""
    return iter(sorted(discourse.dialogue.closed, key=lambda closed: closed[0].start))
