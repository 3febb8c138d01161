"""An entity's name, type, gender and number, as a result gives them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from mlncoref.document import NOMINAL_KINDS, Token
from mlncoref.german.agreement import FEM, MASC, NEUT, PLUR, READINGS, Agreement
from mlncoref.german.nouns import is_couple
from mlncoref.incremental.discourse import Discourse
from mlncoref.mentions import wording
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.names import is_doubtful, name_key
from mlncoref.results import Entity, EntityType

T = TypeVar("T")
_TYPES: dict[str, EntityType] = {"person": "person", "group": "organisation", "place": "place"}
_GENDERS: dict[Agreement | None, Literal["masculine", "feminine", "neuter"]] = {
    MASC: "masculine",
    FEM: "feminine",
    NEUT: "neuter",
}
_NUMBERS = {"ich": False, "du": False, "wir": True, "euch": True}  # whether plural
_ALIASES = 12


def best_name(mentions: Sequence[Markable]) -> Markable | None:
    """The mention of a chain that names it best."""
    nominal = [m for m in mentions if m.kind in NOMINAL_KINDS and m.tag != "PIS"]
    return min(nominal, key=_fitness_as_name, default=None)


def describe(mentions: Sequence[Markable], discourse: Discourse) -> Entity:
    """The entity of a chain's mentions, which are in text order. Its members are left out."""
    phrases = [m for m in mentions if m.kind in NOMINAL_KINDS and m.tag != "PIS"]
    names = _names(phrases, discourse.tokens)
    kind = _type(mentions, phrases, discourse)
    is_plural = _commonest(
        _NUMBERS.get(m.lemma, m.likely == PLUR)
        for m in (phrases or mentions)
        if m.lemma in _NUMBERS or m.likely == PLUR or PLUR not in m.likely
    )
    # A person has the sex of most mentions. Anything else has the gender of its first phrase.
    sexed = (m.likely for m in mentions if m.likely in (MASC, FEM))
    gender = _commonest(sexed) if kind == "person" else None
    gender = gender or next((m.likely for m in (*phrases, *mentions) if m.likely in READINGS), None)
    return Entity(
        names[0] if names else None,
        tuple(names[1 : _ALIASES + 1]),
        kind,
        None if is_plural else _GENDERS.get(gender),
        None if is_plural is None else "plural" if is_plural else "singular",
    )


def _commonest(values: Iterable[T]) -> T | None:
    counts = Counter(values)
    return max(counts, key=counts.__getitem__, default=None)


def _names(phrases: Sequence[Markable], tokens: Sequence[Token]) -> list[str]:
    """The name, then the other names, the aliases that the text defines, and the nouns."""
    defined = [wording.written(alias, tokens) for m in phrases for alias in m.aliases]
    keys = set(map(name_key, defined))
    named = [(m, wording.name(m, tokens)) for m in phrases if m.names and m.lemma not in keys]
    counts = Counter(name for _, name in named if name)
    for name in [name for name in counts if name.endswith("s") and name[:-1] in counts]:
        is_genitive = counts[name] <= counts[name[:-1]]  # or else the other lost an s of its own
        kept, dropped = (name[:-1], name) if is_genitive else (name, name[:-1])
        counts[kept] += counts.pop(dropped, 0)
    names = [name for name, _ in counts.most_common(_ALIASES)]
    if names:
        usual = set(names[0].split())
        fuller = [name for name in names if usual <= set(name.split())]
        best = max(fuller, key=lambda name: (" " in name, counts[name], -len(name)))
        address = _commonest(m.nouns[:1] for m, name in named if name == best)
        if " " not in best and address in (("herr",), ("frau",)):
            names.remove(best)
            best = f"{address[0].capitalize()} {best}"
        names.insert(0, best)
    by_lemma: dict[str, list[Markable]] = {}
    for m in phrases:
        if m.kind == "noun" and not m.name_words and (m.function != "Address" or m is phrases[0]):
            by_lemma.setdefault(m.lemma, []).append(m)
    nouns = [
        wording.noun(min(same, key=lambda m: (not m.name_type, m.function != "Subj")), tokens)
        for same in sorted(by_lemma.values(), key=len, reverse=True)[:_ALIASES]
    ]
    if not names and phrases and phrases[0].aliases:  # the long form, and not its abbreviation
        names = [wording.noun(phrases[0], tokens)]
    return list(dict.fromkeys((*names, *nouns[: not names], *defined, *nouns)))


def _type(
    mentions: Sequence[Markable], phrases: Sequence[Markable], discourse: Discourse
) -> EntityType:
    """By most of the phrases that leave no doubt; or else by a doubtful name, or by a voice."""
    sure = [m for m in phrases if m.category != "name" and not is_doubtful(m)]
    category = _commonest("person" if is_couple(m.lemma) else m.category for m in sure)
    is_sexed = any(m.kind == "personal" and m.likely in (MASC, FEM) for m in mentions)
    speaks = any(m.kind == "speaker" for m in mentions)
    guess = _commonest(m.category for m in phrases)
    if guess == "person" and (is_sexed or speaks) and len(sure) < len(phrases) / 2:
        return "person"
    if category is None:
        is_open = guess == "name" and is_sexed and phrases[0].determiner == "Name"
        is_person = is_open or speaks or (not phrases and members(mentions, discourse))
        category = "person" if is_person else guess or mentions[0].category
    return _TYPES.get(category, "other")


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
