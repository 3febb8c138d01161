"""What a corpus says of a turn's speaker and addressee."""

from collections.abc import Callable

from mlncoref.document import Document
from mlncoref.incremental.question import Question
from mlncoref.incremental.scene import asked
from mlncoref.mentions.markable import Markable

NOBODY = -1  # the number of no chain


def gold_chain(
    question: Question, document: Document, chain: Callable[[Markable], int | None]
) -> int | None:
    """The chain that a question about a turn asks for. None where the corpus does not say."""
    mention, turn, coverage = question.mention, question.turn, document.coverage
    if question.family == "given":
        return None
    if mention.number >= 0:
        if (own := chain(mention)) is not None:
            return own
        is_covered = mention.kind in coverage.complete or coverage.people_only
        if mention.kind != "speaker":
            return NOBODY if is_covered else None
    for quotation in document.quotations if turn else ():
        if turn and abs(quotation.start - turn.start) <= 1:
            is_speaker = asked(mention) == "Speaker"
            found = quotation.speaker if is_speaker else quotation.addressee
            # A corpus of characters alone, as DROC is, leaves out what it does not know.
            return found if found is not None or coverage.people_only else NOBODY
    return NOBODY if mention.number >= 0 and mention.kind in coverage.complete else None
