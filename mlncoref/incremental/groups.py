"""Groups of people who were named apart: Edda traf Lorenz. Sie gingen essen."""

from mlncoref.german.agreement import PLUR
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Decider, Search
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.phrases import is_two

EVIDENCE = "group_word"  # a model without weights for this predicate forms no groups
_REACH = 4  # sentences
_MOST = 5


def may_gather(mention: Markable) -> bool:
    """Whether a mention can stand for people whom the text has named one by one."""
    if mention.kind in ("personal", "possessive"):
        return PLUR in mention.likely
    if mention.kind != "noun" or mention.parts or mention.function == "Pred":
        return False
    is_known = mention.determiner in ("Def", "Dem") or mention.lemma.startswith("beide")
    return is_known and is_two(mention)


def individuals(mention: Markable, discourse: Discourse) -> list[Entity]:
    """The single people, animals and named bodies mentioned just before, the latest first."""
    found: list[Entity] = []
    for entity in reversed(discourse.recent):
        if mention.sentence - entity.last.sentence > _REACH or len(found) == _MOST:
            break
        acts = entity.category in ("person", "animal", "name", "") or entity.name_type == "ORG"
        is_single = PLUR not in entity.likely and entity.last.tag != "PIS"
        if acts and is_single and not entity.describes and entity.last.end <= mention.start:
            found.append(entity)
    return found


def find_members(mention: Markable, engine: Decider) -> None:
    """Ask for two members, the nearer first, if the settled mention has opened a new entity."""
    discourse = engine.discourse
    if not discourse.knows(EVIDENCE) or not may_gather(mention):
        return
    group = discourse.entity_of(mention)
    if group is None or group.number != mention.number:
        return
    people = individuals(mention, discourse)
    for needed in (1, 0):
        search = Search(mention, discourse)
        for entity in people[: len(people) - needed]:
            search.offer(entity, entity.last, "Member")
        member = engine.decide(search, "member").chosen.antecedent
        if member is None:
            if group.members:
                group.members = ()
            return
        discourse.edit(group).members = (member, *group.members)
        people = people[[entity.last.number for entity in people].index(member.number) + 1 :]
    group.is_pair = True
    group.category = group.category or "person"
    group.readings |= PLUR
    group.likely = PLUR | group.grammatical
    if mention.kind != "noun":
        group.readings = PLUR
