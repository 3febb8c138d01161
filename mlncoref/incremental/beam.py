"""A beam of two over a short stretch, for a pronoun whose likeliest candidates are nearly level.

Each is tried, and the engine goes on to the end of the next sentence. The probability of the
pronouns' answers on the way then counts for the candidate, as one more reason.
"""

import math
from collections.abc import Callable

from mlncoref.german.pronouns import PERSONAL, POSSESSIVE
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.links import Answer, Link
from mlncoref.incremental.question import FAMILIES
from mlncoref.results import Reason

_LEVEL = 0.6  # the second candidate is tried from this share of the first one's probability on
_STRETCH = 50  # tokens
_GLOSS = "how well the next pronouns can be resolved after this answer"


def reconsidered(link: Link, discourse: Discourse, go_on: Callable[[Link, int], None]) -> Link:
    """The decision in the light of what follows. `go_on` settles one and reads on to a token."""
    pair = link.answers[:2]
    if len(pair) < 2 or not (pair[0].antecedent and pair[1].antecedent and link.chosen.antecedent):
        return link
    is_level = pair[1].probability >= _LEVEL * pair[0].probability
    if not is_level or link.mention.kind not in ("personal", "possessive"):
        return link
    if (last := _last_pronoun(link, discourse)) is None:
        return link
    masses, decided = [], len(discourse.links) + 1
    for answer in pair:
        with discourse.trial():
            go_on(link._replace(chosen=answer), last)
            later = (e for e in discourse.links[decided:] if FAMILIES[e.mention.kind] == "pronoun")
            masses.append(answer.probability * math.prod(e.answers[0].probability for e in later))
    scale = (pair[0].probability + pair[1].probability) / sum(masses)
    answers = [*(_with(a, mass * scale) for a, mass in zip(pair, masses, strict=True))]
    answers = sorted([*answers, *link.answers[2:]], key=lambda answer: -answer.probability)
    return link._replace(chosen=answers[0], answers=answers)


def _last_pronoun(link: Link, discourse: Discourse) -> int | None:
    """The last token of the stretch that looks like a pronoun. A paragraph ends the stretch."""
    pronoun = link.mention
    near = discourse.sentences[pronoun.sentence : pronoun.sentence + 2]
    is_parted = discourse.paragraph_at(near[-1].start) != pronoun.paragraph
    stop = min(near[0 if is_parted else -1].stop, pronoun.head + _STRETCH)
    for i in range(stop - 1, pronoun.head, -1):
        if (form := discourse.tokens[i].text.lower()) in PERSONAL or form in POSSESSIVE:
            return i
    return None


def _with(answer: Answer, probability: float) -> Answer:
    weight = math.log(probability / answer.probability)
    reason = [Reason("beam", (), weight, gloss=_GLOSS)] if answer.reasons else []
    return Answer(answer.antecedent, probability, (*answer.reasons, *reason))
