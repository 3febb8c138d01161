"""Safe substitution: sentences that name what they speak of, so that each can stand alone."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from mlncoref.document import Token
from mlncoref.german import phrases, substitution
from mlncoref.german.spelling import QUOTATION_MARKS
from mlncoref.mentions.speech import LONGEST, quotations
from mlncoref.render.view import View
from mlncoref.results import Mention, Result

# The lowest probability at which 98% of a model's replacements are right on the dev split of the
# corpus `real`, from scripts/safe_threshold.py. Any other model gets the highest of these.
THRESHOLDS = {"de": 0.95, "de-fast": 0.9}

_STEPS = 40  # links that are followed back in search of a name


class Replacement(NamedTuple):
    mention: Mention
    source: Mention  # whose words are put in
    edits: substitution.Edits


def replacements(result: Result, threshold: float | None = None) -> Iterator[Replacement]:
    """At most one for each entity in each sentence. No two change the same word."""
    if threshold is None:
        threshold = THRESHOLDS.get(result.model, max(THRESHOLDS.values()))
    tokens, changed = result.document.tokens, set[int]()
    links = {decision.mention.order: decision for decision in result.decisions}

    def sources(mention: Mention) -> Iterator[Mention]:
        """Back along the links, as long as they are likely enough when taken together."""
        probability = 1.0
        for _ in range(_STEPS):
            link = links.get(mention.order)
            if not (link and link.antecedent):
                return
            mention, probability = link.antecedent, probability * link.probability
            if probability < threshold:
                return
            if not mention.is_pronoun:
                yield mention

    for mention, known in openings(result):
        put = substitution.substitute if mention.is_pronoun else substitution.expand
        tried = (
            Replacement(mention, source, edits)
            for source in sorted(sources(mention), key=lambda m: -_name_length(m, tokens))
            if mention.is_pronoun or source.kind == "name"
            for phrase in phrases.readings(source, tokens, known)
            if (edits := put(mention, phrase, tokens)) and changed.isdisjoint(edits)
        )
        if found := next(tried, None):
            changed.update(found.edits)
            yield found


def openings(result: Result) -> Iterator[tuple[Mention, set[str]]]:
    """The mentions that bring an entity into a sentence unnamed, each with its chain's words."""
    view, tokens, quoted = View(result), result.document.tokens, _quoted(result)
    for chain in result.chains:
        known = phrases.words_of(chain, tokens)
        for _, group in groupby(chain.mentions, view.sentence_number):
            mentions = [mention for mention in group if mention.kind != "reflexive"]
            if not mentions or any(mention.kind == "name" for mention in mentions):
                continue
            first = mentions[0]
            if first.is_pronoun and not all(mention.is_pronoun for mention in mentions):
                continue
            if first.kind == "possessive":  # Mit seiner Frau ging [der Lotse].
                first = next((m for m in mentions if tokens[m.head].dep == "sb"), first)
            if first.start not in quoted:
                yield first, known


def _name_length(mention: Mention, tokens: Sequence[Token]) -> int:
    words = tokens[mention.start : mention.end]
    return 1 + sum(token.tag == "NE" for token in words) if mention.kind == "name" else 0


def _quoted(result: Result) -> set[int]:
    """The tokens of speech, and all others between quotation marks."""
    tokens = result.document.tokens
    found = {i for turn in result.speech for i in range(turn.start, turn.end)}
    for paragraph in pairwise(sorted({0, *result.document.paragraphs, len(tokens)})):
        for start, end in quotations(tokens, range(*paragraph)):
            found.update(range(start, end))
            if tokens[end - 1].text not in QUOTATION_MARKS:  # it may close in a later paragraph
                ahead = range(end, min(end + LONGEST, len(tokens)))
                mark = next((i for i in ahead if tokens[i].text in QUOTATION_MARKS), end)
                found.update(range(end, mark))
    return found
