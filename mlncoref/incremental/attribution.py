"""Who speaks each turn, and to whom, as a result gives it."""

from collections.abc import Iterator

from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.links import Link
from mlncoref.mentions.speech import Turn


def attributions(discourse: Discourse) -> Iterator[tuple[Turn, Link | None, Link | None]]:
    """Each turn with the decisions for its speaker and its addressee, where it has such."""
    links = {link.mention.number: link for link in discourse.links}
    for turn in discourse.dialogue.turns:
        speaker, addressee = turn.voices.get("ich"), turn.voices.get("du") or turn.voices.get("Sie")
        yield turn, speaker and links.get(speaker.number), addressee and links.get(addressee.number)
