"""Predicates from knowledge: preferences mined from novels, and a user's triplets and network."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from mlncoref.document import Span
from mlncoref.formulas.registry import predicate
from mlncoref.german.agreement import GENDERS
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Option, Question
from mlncoref.knowledge import evidence
from mlncoref.knowledge.evidence import Chain, Kin, Knowledge, Link
from mlncoref.knowledge.preferences.arguments import OBJECT, Edge, edge_of
from mlncoref.knowledge.preferences.plausibility import Fit, shipped
from mlncoref.mentions.markable import Markable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_KIN = ("Alias", "Synonym", "Kind", "Above", "Instance")
STATED: dict[str, dict[tuple[str, ...], float]] = {
    "knowledge_link": {
        ("Linked", "Special"): 4.0,
        ("Denied", "Special"): -4.0,
        ("Linked", "General"): 0.0,
        ("Denied", "General"): 0.0,
    },
    "knowledge_is_a": {(how, "Special"): 4.0 for how in _KIN},
    "knowledge_match": {("General", "IsA"): -2.0, ("General", "AliasName"): -2.0},
    "knowledge_distance": {},
    "knowledge_rival": {},
    "knowledge_network": {(): 2.0},
}
"""The means of the prior for the set `knowledge`."""

_FIT_BOUNDS = (-1.0, -0.3, 0.3, 1.5)
_FIT_NAMES = ("VeryPoor", "Poor", "Neutral", "Good", "VeryGood")


@lru_cache(1 << 14)
def _mined(verb: str, role: str, noun: str, category: str) -> Fit | None:
    return shipped().fit(verb, role, noun, category)


def _edge(q: Question) -> Edge | None:
    return edge_of(q.discourse.tokens, q.discourse.sentences[q.mention.sentence], q.mention.head)


def _fit(q: Question, c: Option) -> Fit | None:
    pronoun, entity = q.mention, c.entity
    if pronoun.function not in ("Subj", "Acc") or entity.category in ("", "name"):
        return None
    if (edge := q.once(_edge)) is None:
        return None
    noun = entity.nouns[-1].capitalize() if entity.nouns else ""
    return _mined(edge.predicate, edge.role, noun, entity.category)


@predicate("pair", note=lambda q, c: fit.note if (fit := _fit(q, c)) else "")
def selectional_fit(q: Question, c: Option) -> str | None:
    """How the entity's noun suits the pronoun's verb in German novels: VeryPoor to VeryGood."""
    fit = _fit(q, c)
    return _FIT_NAMES[bisect_right(_FIT_BOUNDS, fit.value)] if fit else None


@predicate("pronoun", "reflexive")
def takes_people(q: Question) -> str:
    """How well a person suits the reflexive's verb as its object in novels; or Unknown."""
    fit = _mined(q.mention.clause.verb, OBJECT, "", "person")
    return _FIT_NAMES[bisect_right(_FIT_BOUNDS, fit.value)] if fit else "Unknown"


def _names(q: Question, *mentions: Markable) -> tuple[str, ...]:
    found: list[str] = []
    for mention in mentions:
        found += evidence.names(q.discourse.tokens, Span(mention.start, mention.end, mention.head))
    return tuple(dict.fromkeys(found))


def _entity_names(q: Question, c: Option) -> tuple[str, ...]:
    """What the entity has been called lately, and at first."""
    mentions = c.entity.mentions
    return _names(q, *(m for m in (*mentions[:-5:-1], *mentions[:1]) if m.determiner != "Pronoun"))


def _surroundings(q: Question) -> tuple[Any, Any]:
    place = q.discourse.tokens, q.discourse.sentences[q.mention.sentence], q.mention.head
    return evidence.context(*place), evidence.predicative(*place)


def _link(knowledge: Knowledge, q: Question, c: Option) -> Link | None:
    words, said_to_be = q.once(_surroundings)
    names = _entity_names(q, c)
    if c.entity.names and (stated := knowledge.gender(names)):
        wanted = q.mention.readings.sex
        if wanted and not wanted & GENDERS[stated[0]]:
            return Link((stated[1],), denied=True)
    if chain := knowledge.is_a(names, said_to_be):
        return Link(chain, denied=False)
    return knowledge.link(names, words)


def _link_note(knowledge: Knowledge, q: Question, c: Option) -> str:
    link = _link(knowledge, q, c)
    return evidence.note(link.triplets) if link else ""


@predicate("pair", source="knowledge", note=_link_note)
def triplet_link(knowledge: Knowledge, q: Question, c: Option) -> str | None:
    """The user's triplets have the entity Linked to a word of the pronoun's clause, or Denied."""
    link = _link(knowledge, q, c)
    return None if link is None else "Denied" if link.denied else "Linked"


def _source(knowledge: Knowledge, found: Link | Kin | None) -> str | None:
    if found is None:
        return None
    return "General" if knowledge.is_general(found.triplets[0]) else "Special"


@predicate("pair", source="knowledge")
def triplet_source(knowledge: Knowledge, q: Question, c: Option) -> str | None:
    """The triplets of triplet_link are from a General dictionary, or from a Special file."""
    return _source(knowledge, _link(knowledge, q, c))


def called(knowledge: Knowledge, discourse: Discourse, mention: Markable) -> tuple[str, ...]:
    """What a phrase is looked up by. A genitive and a lone surname stand for the name."""
    names = evidence.names(discourse.tokens, Span(mention.start, mention.end, mention.head))
    if mention.names:
        names += tuple(name.rstrip("s'’") for name in names if name.endswith(("s", "'", "’")))
    if len(mention.names) == 1 and mention.category in ("person", "name"):
        names += tuple(full for name in names for full in knowledge.full_names(name))
    return names


def entity_called(knowledge: Knowledge, discourse: Discourse, entity: Entity) -> tuple[str, ...]:
    """What an entity is looked up by: its latest phrases, its first, and its nouns."""
    phrases = dict.fromkeys([entity.last_nominal, *entity.mentions[:-5:-1], *entity.mentions[:1]])
    found = [called(knowledge, discourse, m) for m in phrases if m and m.determiner != "Pronoun"]
    return tuple(dict.fromkeys(name for names in (*found, entity.nouns) for name in names))


def kin_of(
    knowledge: Knowledge, phrase: Markable, names: tuple[str, ...], entity: tuple[str, ...]
) -> Kin | None:
    """A definite phrase may name the entity's kind. One without an article may be its name."""
    is_definite = phrase.determiner in ("Def", "Dem")
    is_name = bool(phrase.names) or phrase.determiner == "Bare"
    if phrase.tag == "PIS" or (phrase.function == "Pred" and not phrase.names):
        return None
    kin = knowledge.kin(entity, names, is_name) if is_definite or is_name else None
    if kin and kin.how == "Synonym" and phrase.names:
        return kin._replace(how="Alias")
    return kin if kin and (is_definite or kin.how in ("Alias", "Instance")) else None


def is_known_name(phrase: Markable, options: Iterable[Option]) -> bool:
    """Whether a candidate has the phrase's name already, so that triplets have nothing to add."""
    return bool(phrase.names) and any({*phrase.names} <= {*c.entity.names} for c in options)


def _kin(knowledge: Knowledge, q: Question) -> list[Kin | None]:
    names = called(knowledge, q.discourse, q.mention)
    if is_known_name(q.mention, q.options) or not knowledge.has_kin(names):
        return [None] * len(q.options)
    entities = (entity_called(knowledge, q.discourse, c.entity) for c in q.options)
    return [kin_of(knowledge, q.mention, names, entity) for entity in entities]


def _kin_note(knowledge: Knowledge, q: Question, c: Option) -> str:
    return evidence.note(kin.triplets) if (kin := q.once(_kin, knowledge)[c.rank]) else ""


@predicate("pair", "noun", source="knowledge", note=_kin_note)
def kinship(knowledge: Knowledge, q: Question, c: Option) -> str | None:
    """By triplets, an Alias or Synonym of the entity, its Kind, Above that, or an Instance."""
    return kin.how if (kin := q.once(_kin, knowledge)[c.rank]) else None


@predicate("pair", "noun", source="knowledge")
def kinship_source(knowledge: Knowledge, q: Question, c: Option) -> str | None:
    """The triplets of kinship are from a General dictionary, or from a Special file."""
    return _source(knowledge, q.once(_kin, knowledge)[c.rank])


@predicate("pronoun", "noun")
def repeats_a_word(q: Question) -> bool:
    """Some candidate has had the phrase's noun, or a part of its name."""
    words = {*q.mention.names} or {*q.mention.nouns}
    return any(not words.isdisjoint((*c.entity.names, *c.entity.nouns)) for c in q.options)


def _is_a(knowledge: Knowledge, q: Question, c: Option) -> Chain:
    return knowledge.is_a(_entity_names(q, c), _names(q, q.mention))


@predicate("pair", "noun", source="knowledge", note=lambda *given: evidence.note(_is_a(*given)))
def triplet_is_a(knowledge: Knowledge, q: Question, c: Option) -> bool:
    """By the user's triplets, the entity is of the kind that the phrase names."""
    return bool(_is_a(knowledge, q, c))


def _network_scores(network: Any, q: Question) -> Any:
    mentions = [option.entity.last_nominal or option.mention for option in q.options]
    spans = [Span(mention.start, mention.end, mention.head) for mention in mentions]
    return network.scores(q.discourse.tokens, q.discourse.sentences, q.mention.head, spans)


def _network_note(knowledge: Knowledge, q: Question, c: Option) -> str:
    return str(q.once(_network_scores, knowledge.network)[c.rank].note)


@predicate("pair", source="knowledge", note=_network_note, dimensions=["Probability"])
def network_score(knowledge: Knowledge, q: Question) -> "NDArray[np.float32] | None":
    """The probability that a knowledge-aware network gives to the entity's last noun phrase."""
    if knowledge.network is None:
        return None
    import numpy as np

    scored = q.once(_network_scores, knowledge.network)
    return np.array([[each.probability] for each in scored] + [[0.0]], np.float32)
