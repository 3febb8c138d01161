"""Predicates over two whole entities. In their formulas, ?p is the later one."""

from bisect import bisect_right
from collections import Counter
from typing import TypeVar

from mlncoref.formulas.registry import predicate, steps
from mlncoref.german.agreement import PLUR
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.profiles import Profile, before
from mlncoref.incremental.question import Option, Question

T = TypeVar("T")

_sizes = steps(1, 2, 3, 5, 10, 30)
_sentences = steps(0, 1, 2, 4, 10, 30)
_VERDICTS, _VERDICT_BOUNDS = ("Absurd", "Unlikely", "Possible", "Close"), (0.03, 0.1, 0.25)
_few = steps(0, 1, 2, 4)
_OWNERS = 12  # the latest of an entity


def _own(q: Question) -> Profile:
    entity = q.discourse.entity_of(q.mention)
    assert entity
    return q.discourse.profiles[entity]


def _pair(q: Question, c: Option) -> tuple[Profile, Profile]:
    return q.once(_own), q.discourse.profiles[c.entity]


def _commonest(counts: Counter[T]) -> T:
    return max(counts, key=counts.__getitem__)


def _kind(profile: Profile) -> str:
    is_named = 4 * profile.full_names.total() > len(profile.nominals)
    return "named " * is_named + (profile.category or "unknown")


@predicate("pair", "join")
def entity_tie(q: Question, c: Option) -> str:
    """Why the earlier entity is offered: a shared Name or Noun, or as a Near or Main character."""
    return c.relation


@predicate("pronoun", "join")
def later_kind(q: Question) -> str:
    """The later entity's category, after "named" if it goes by a name; or voice, or pronoun."""
    return _kind(q.once(_own))


@predicate("candidate", "join")
def earlier_kind(q: Question, c: Option) -> str:
    """The same for the earlier entity."""
    return _kind(_pair(q, c)[1])


@predicate("pronoun", "join")
def later_size(q: Question) -> str:
    """How often the later entity is mentioned in the whole text."""
    return _sizes(q.once(_own).size)


@predicate("candidate", "join")
def earlier_size(q: Question, c: Option) -> str:
    """How often the earlier entity is mentioned in the whole text."""
    return _sizes(_pair(q, c)[1].size)


@predicate("pronoun", "join")
def later_opening(q: Question) -> str:
    """The determiner of the later entity's first mention, or Address, or its pronoun."""
    first = q.mention
    if first.determiner == "Pronoun":
        return first.lemma
    return "Address" if first.function == "Address" else first.determiner


@predicate("pronoun", "join")
def later_noun(q: Question) -> str | None:
    """The commonest noun of a later entity that has no name."""
    own = q.once(_own)
    return _commonest(own.nouns) if own.nouns and not own.names else None


@predicate("pair", "join")
def usual_names(q: Question, c: Option) -> str:
    """Their usual names: Same, Ending, Part, Family (one surname), Pet, Used, Stray or Other.
    If one has no name: Bare where it has the other's as a noun without article, or else Lacking.
    """
    own, other = _pair(q, c)
    if not own.names or not other.names:
        is_bare = own.names.keys() & other.bare.keys() or own.bare.keys() & other.names.keys()
        return "Bare" if is_bare else "Lacking"
    if own.is_pet(other):
        return "Pet"
    one, two = sorted((_commonest(own.full_names), _commonest(other.full_names)), key=len)
    if one == two:
        return "Same"
    if set(one) <= set(two):
        return "Ending" if one[-1] == two[-1] else "Part"
    if len(one) > 1 and one[-1] == two[-1]:
        return "Family"
    if _commonest(own.full_names) in other.full_names:
        return "Used"
    return "Stray" if any(word in other.names for word in own.names) else "Other"


@predicate("pair", "join")
def usual_nouns(q: Question, c: Option) -> str:
    """Their commonest noun is the Same, or the later's is Used too; Stray, Other or Lacking."""
    own, other = _pair(q, c)
    if not own.nouns or not other.nouns:
        return "Lacking"
    if (noun := _commonest(own.nouns)) in other.nouns:
        return "Same" if noun == _commonest(other.nouns) else "Used"
    return "Stray" if any(word in other.nouns for word in own.nouns) else "Other"


@predicate("pair", "join")
def shared_uses(q: Question, c: Option) -> str:
    """How often the earlier entity has the name or noun that it shares most with the later one."""
    own, other = _pair(q, c)
    ours, theirs = (own.names, other.names) if c.relation == "Name" else (own.nouns, other.nouns)
    return _few(max([theirs[word] for word in ours], default=0))


@predicate("pair", "join")
def usual_genders(q: Question, c: Option) -> str:
    """By most of their phrases the two are the Same, differ in Gender or Number, or are Open."""
    one, two = (profile.gender for profile in _pair(q, c))
    if not one or not two:
        return "Open"
    return "Same" if one == two else "Number" if PLUR in (one, two) else "Gender"


@predicate("pair", "join")
def usual_pronouns(q: Question, c: Option) -> str:
    """Most of their pronouns have the Same gender or an Other; Open if one entity has none."""
    one, two = (profile.pronoun_genders for profile in _pair(q, c))
    if not one or not two:
        return "Open"
    return "Same" if _commonest(one) == _commonest(two) else "Other"


def _share(count: int, of: int) -> str:
    return (
        "Never" if not count else "Seldom" if 8 * count < of else "Once" if count == 1 else "Often"
    )


@predicate("pair", "join")
def meetings(q: Question, c: Option) -> str:
    """The two take part in one clause, or one speaks to or of the other: Never … Often."""
    own, other = _pair(q, c)
    in_speech = len(own.spoken & other.spoken_of) + len(own.spoken_of & other.spoken)
    return _share(len(own.clauses & other.clauses) + in_speech, min(own.size, other.size))


@predicate("pair", "join")
def shared_sentences(q: Question, c: Option) -> str:
    """The two stand in one sentence: Never, Seldom for their size, Once or Often."""
    own, other = _pair(q, c)
    fewer = min(len(own.sentences), len(other.sentences))
    return _share(len(own.sentences & other.sentences), fewer)


@predicate("pair", "join")
def named_together(q: Question, c: Option) -> str:
    """One sentence has a name or noun for each of the two: Never, Seldom, Once or Often."""
    own, other = _pair(q, c)
    fewer = min(len(own.named_in), len(other.named_in))
    return _share(len(own.named_in & other.named_in), fewer)


@predicate("pair", "join")
def exchanges(q: Question, c: Option) -> str | None:
    """If both speak, one's turn follows the other's: Never, Seldom, Once or Often."""
    fewer, more = sorted((profile.frames for profile in _pair(q, c)), key=len)
    count = sum([n - 1 in more or n + 1 in more for n in fewer])
    return _share(count, len(fewer)) if fewer else None


def _owners(q: Question, profile: Profile) -> set[Entity | None]:
    return set(map(q.discourse.entity_of, profile.owners[-_OWNERS:])) - {None}


@predicate("pair", "join")
def usual_owners(q: Question, c: Option) -> str | None:
    """One Owns the other (sein Herr), they have the Same owner or an Other, or only One has any."""
    ours, theirs = (_owners(q, profile) for profile in _pair(q, c))
    if c.entity in ours or q.discourse.entity_of(q.mention) in theirs:
        return "Owns"
    if ours and theirs:
        return "Same" if ours & theirs else "Other"
    return "One" if ours or theirs else None


@predicate("pronoun", "join")
def later_function(q: Question) -> str:
    """The grammatical function of the later entity's first mention."""
    return q.mention.function


@predicate("pronoun", "join")
def later_namings(q: Question) -> str:
    """How many names and noun phrases the later entity has."""
    return _few(len(q.once(_own).nominals))


@predicate("candidate", "join")
def earlier_namings(q: Question, c: Option) -> str:
    """The same for the earlier entity."""
    return _few(len(_pair(q, c)[1].nominals))


@predicate("pair", "join")
def first_modifiers(q: Question, c: Option) -> str:
    """Beside the earlier entity's phrase before: the first mention's are Absent, Kept or New."""
    own = q.mention.modifiers
    return "Absent" if not own else "Kept" if own & c.mention.modifiers else "New"


@predicate("pair", "join")
def entity_gap(q: Question, c: Option) -> str:
    """Sentences from the later entity's first mention back to a mention of the earlier."""
    near = q.discourse.mentions[before(_pair(q, c)[1].numbers, q.mention.number)]
    return _sentences(q.mention.sentence - near.sentence)


@predicate("pair", "join")
def succession(q: Question, c: Option) -> str:
    """The earlier entity Ends before the later begins, Pauses while it lasts, or goes Along."""
    own, other = (profile.numbers for profile in _pair(q, c))
    if other[-1] < own[0]:
        return "Ends"
    return "Pauses" if before(other, own[-1]) < own[0] else "Along"


@predicate("pair", "join")
def tie_rivals(q: Question, c: Option) -> str:
    """Of the entities with the same tie, this is the Only one, the Largest, or Smaller."""
    profiles = q.discourse.profiles
    sizes = [profiles[o.entity].size for o in q.options if o.relation == c.relation]
    if len(sizes) == 1:
        return "Only"
    return "Largest" if profiles[c.entity].size == max(sizes) else "Smaller"


@predicate("pair", "join")
def first_verdict(q: Question, c: Option) -> str:
    """To the pass, this link of the first mention was Absurd, Unlikely, Possible, Close, Unseen."""
    discourse = q.discourse
    found = [
        p
        for n, p in q.once(_own).declined.items()
        if discourse.entity_of(discourse.mentions[n]) is c.entity
    ]
    return _VERDICTS[bisect_right(_VERDICT_BOUNDS, sum(found))] if found else "Unseen"
