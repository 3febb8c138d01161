"""An entity's name, type, gender and number, as a result gives them."""

from collections.abc import Sequence

from mlncoref.document import NOMINAL_KINDS
from mlncoref.incremental.discourse import Discourse
from mlncoref.mentions.markable import Markable
from mlncoref.results import Entity, EntityType

_TYPES: dict[str, EntityType] = {"person": "person", "group": "organisation", "place": "place"}


def best_name(mentions: Sequence[Markable]) -> Markable | None:
    """The mention of a chain that names it best."""
    nominal = [m for m in mentions if m.kind in NOMINAL_KINDS and m.tag != "PIS"]
    return min(nominal, key=_fitness_as_name, default=None)


def describe(mentions: Sequence[Markable], discourse: Discourse) -> Entity:
    """The entity of a chain's mentions, which are in text order. Its members are left out."""
    best = best_name(mentions)
    if best is None:
        return Entity(None)
    words = discourse.tokens[best.start : best.end]
    name = " ".join(word.text for word in words[words[0].tag == "ART" :])
    return Entity(name, type=_TYPES.get(best.category, "other"))


def members(mentions: Sequence[Markable], discourse: Discourse) -> list[Markable]:
    """One mention for each member, if the chain is a group's."""
    for mention in mentions:
        if (entity := discourse.entity_of(mention)) and entity.members:
            return list(entity.members)
    parts = next((mention.parts for mention in mentions if mention.parts), ())
    return [discourse.mentions[part.number] for part in parts if part.number >= 0]


def _fitness_as_name(phrase: Markable) -> tuple[bool, bool, bool, int, bool]:
    """Lowest for a full name that is no genitive and not long; then for the first subject."""
    is_name = phrase.kind == "name"
    return (
        not is_name,
        phrase.function == "Gen" if is_name else phrase.determiner == "Poss",
        phrase.end - phrase.start > 8,
        -len(phrase.names) * is_name,
        phrase.function != "Subj",
    )
