"""Who speaks a turn and to whom, and the mentions that follow from it: ich, du, wir, vocatives."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from mlncoref.german.agreement import PLUR
from mlncoref.incremental import nouns
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.links import Link, unlinked
from mlncoref.incremental.question import Decider, Family, Search
from mlncoref.incremental.scene import Scene, is_animate
from mlncoref.incremental.turns import find_turns, read_sentence
from mlncoref.mentions.markable import Draft, Markable
from mlncoref.mentions.speech import Turn
from mlncoref.mentions.speech_cues import SECOND_PERSON
from mlncoref.mentions.speech_names import label_words
from mlncoref.mentions.syntax import Clause

__all__ = ["claims", "close_turns", "find_turns", "hold", "note", "read_sentence"]

_PEOPLE = 4  # other people mentioned lately
_REACH = 15  # sentences
_NEXT = 80  # tokens that a turn waits for the next speaker, who may be its addressee


def _weighs_turns(discourse: Discourse) -> bool:
    """Whether the model has the family `turn`. Without it, each pronoun is decided alone."""
    return discourse.knows("asked")


def claims(phrase: Markable, discourse: Discourse) -> bool:
    """Whether a noun phrase follows from its turn, as ich and du do."""
    turn = discourse.turn_of(phrase) or discourse.dialogue.narration
    if phrase.function == "Label" or _is(phrase, turn.own_name):
        return True
    return _weighs_turns(discourse) and any(_is(phrase, m) for m in turn.vocatives)


def _is(mention: Markable, other: Markable | None) -> bool:
    return other is not None and mention.number == other.number


def hold(mention: Markable, engine: Decider) -> None:
    """Keep a mention open until its turn is closed. Others may refer to a name, so not that."""
    discourse = engine.discourse
    turn = discourse.turn_of(mention)
    if mention.function == "Label":
        _resolve_label(mention, engine)
    elif turn and not turn.label and mention.function == "Address" and mention.names:
        _close([t for t in discourse.dialogue.open if t.end <= turn.start], engine)
        _resolve_vocative(mention, engine)
    else:
        (turn or discourse.dialogue.narration).waiting.append(mention)


def note(mention: Markable, entity: Entity, discourse: Discourse) -> None:
    """Draw the consequences of a mention's having just been added to its entity."""
    for turn in discourse.dialogue.open:
        is_said = turn.says and mention.determiner != "Pronoun"
        is_speaker = _is(mention, turn.frame) and (is_said or is_animate(entity))
        if is_speaker and entity.category != "group":
            discourse.edit(entity).category = "person"  # it speaks


def close_turns(position: int, engine: Decider) -> None:
    """Decide on the turns that ended before this token, unless the next speaker is at hand."""
    dialogue = engine.discourse.dialogue

    def waits(turn: Turn) -> bool:
        if position > len(engine.discourse.tokens):
            return False
        coming = dialogue.coming(turn)
        if coming is None or coming.start - turn.end > _NEXT:
            return False
        if turn.label:
            return bool(coming.heading) and not dialogue.after(turn)
        opens = not any(turn.start - other.end < _NEXT for other in dialogue.before(turn, 1))
        return opens and not turn.vocatives and position <= coming.end < turn.end + _NEXT

    _close([turn for turn in dialogue.open if turn.end < position and not waits(turn)], engine)


def _close(turns: list[Turn], engine: Decider) -> None:
    dialogue = engine.discourse.dialogue
    if (narration := dialogue.narration).waiting:
        _resolve_waiting(narration, engine)
        if narration.own_name and narration.own_name.function == "Signature":
            narration.voices, narration.vocatives = {}, []  # the next letter is another's
        narration.own_name, narration.decided = None, {}
    for turn in turns:
        dialogue.closed.append((turn, *_resolve_waiting(turn, engine)))  # type: ignore[arg-type]
        dialogue.open.remove(turn)


def _resolve_waiting(turn: Turn, engine: Decider) -> tuple[Link | None, Link | None]:
    """The speaker first, then the vocatives, the addressee and the remaining pronouns."""
    discourse = engine.discourse
    waiting, turn.waiting = turn.waiting, []
    links: dict[str, Link] = {}
    for role, lemmas in (("Speaker", ("ich",)), ("Addressee", SECOND_PERSON)):
        pronouns = [m for m in waiting if m.kind == "speaker" and m.lemma in lemmas]
        if role == "Addressee":
            for mention in waiting:
                if mention.kind != "speaker" and not discourse.entity_of(mention):
                    _resolve_vocative(mention, engine)
        elif turn.own_name in waiting and turn.own_name:
            _resolve_own_name(turn.own_name, turn, pronouns, engine)
        if turn.end and not pronouns:
            pronouns = [_stand_in(turn, lemmas[0], discourse)]
        for pronoun in pronouns:
            link = _resolve(pronoun, turn, engine)
            links.setdefault(role, link)
            turn.decided[role] = turn.voices.get(pronoun.lemma, link.chosen.antecedent)
    for mention in waiting:
        if mention.lemma == "wir" and mention.kind == "speaker":
            _resolve(mention, turn, engine)
    if turn.label and turn.speaker:
        discourse.dialogue.labelled[turn.label] = turn.frame or turn.speaker
    if turn.label and "wir" in turn.voices:
        discourse.dialogue.plurals[turn.label] = turn.voices["wir"]
    return links.get("Speaker"), links.get("Addressee")


def _stand_in(turn: Turn, lemma: str, discourse: Discourse) -> Markable:
    """What is asked about where a turn has no ich or no du: the turn itself."""
    start = turn.start
    draft = Draft(start, turn.end, start, "speaker", lemma, "", "Turn", Clause(start, "Verbless"))
    draft.sentence = bisect_right(discourse.sentences, start, key=attrgetter("start")) - 1
    draft.paragraph = turn.paragraph
    return draft.frozen()


def _resolve(pronoun: Markable, turn: Turn, engine: Decider) -> Link:
    discourse = engine.discourse
    link = _decide(pronoun, turn, engine)
    if pronoun.number < 0:
        return link
    engine.settle(pronoun, link)
    if link.chosen.antecedent or not turn.end or pronoun.lemma not in turn.voices:
        turn.voices[pronoun.lemma] = pronoun  # one stray du does not change a turn's addressee
    return discourse.links[-1]  # a pin may have overruled it


def _decide(pronoun: Markable, turn: Turn, engine: Decider) -> Link:
    discourse = engine.discourse
    if not discourse.mentions:
        return unlinked(pronoun)
    search, same = Search(pronoun, discourse), turn.voices.get(pronoun.lemma)
    search.turn = turn if turn.end else None
    called = turn.vocatives if pronoun.lemma in SECOND_PERSON else ()
    if same and any(same.sentence < m.sentence <= pronoun.sentence for m in called):
        same = None  # someone else may be meant now
    family: Family = "given"
    if same and (entity := discourse.entity_of(same)):
        search.offer(entity, same, "SameVoice")
        family = "given" if pronoun.lemma == "ich" else "speaker"
    elif pronoun.lemma == "ich" and (given := _given_speaker(turn, discourse)):
        search.offer(*given)
    elif pronoun.lemma == "wir" or not (_weighs_turns(discourse) or pronoun.number < 0):
        _offer_participants(search)
        family = "speaker"
    elif not (turn.is_letter and pronoun.lemma == "ich"):
        Scene(pronoun, search.turn, discourse).offer(search)
        if pronoun.lemma == "ich":
            _keep_unlabelled(search, turn.label)
            addressed = set(map(discourse.entity_of, turn.vocatives))
            search.keep(
                lambda e: e not in addressed or e is discourse.entity_of(turn.frame), "is addressed"
            )
        family = "turn"
    return engine.decide(search, family)


def _given_speaker(turn: Turn, discourse: Discourse) -> tuple[Entity, Markable, str] | None:
    """The speaker, where a label, a signature or the speaker's own words name them."""
    if turn.label:
        mention = turn.frame or discourse.dialogue.labelled.get(turn.label)
        if entity := discourse.entity_of(mention) or _named(label_words(turn.label), discourse):
            return entity, mention or entity.last, "Label"
    if turn.own_name and (entity := discourse.entity_of(turn.own_name)):
        return entity, turn.own_name, "OwnName"
    return None


def _named(words: list[str], discourse: Discourse) -> Entity | None:
    """The one person without a label who is known by all of these words."""
    labelled = set(map(discourse.entity_of, discourse.dialogue.labelled.values()))
    found = [
        entity
        for entity in (discourse.index.get(words[-1], ()) if words else ())
        if entity not in labelled
        and is_animate(entity)
        and entity.likely != PLUR
        and {*label_words(" ".join((*entity.names, *entity.nouns)))}.issuperset(words)
    ]
    if len({entity.names for entity in found}) != 1:
        return None
    return max(found, key=lambda entity: len(entity.mentions))


def _keep_unlabelled(search: Search, label: str) -> None:
    """Two labels are two speakers, unless one shortens the other: Frau Berg, Berg."""
    if label:
        discourse, words = search.discourse, set(label_words(label))
        others = {
            discourse.entity_of(mention)
            for other, mention in discourse.dialogue.labelled.items()
            if not (words <= set(label_words(other)) and _may_shorten(search, mention))
        }
        search.keep(lambda entity: entity not in others, "speaks under another label")


def _may_shorten(search: Search, longer: Markable) -> bool:
    """Not in a play, and not right after the longer label."""
    discourse = search.discourse
    last = [turn.frame for turn in discourse.dialogue.turns[-2:]]
    return longer not in last and not discourse.tokens[longer.head].text.isupper()


def _resolve_label(label: Markable, engine: Decider) -> None:
    discourse = engine.discourse
    turn = next((turn for turn in discourse.dialogue.open if _is(label, turn.frame)), None)
    words = discourse.tokens[label.start : label.end]
    key = turn.label if turn else " ".join(word.text.lower() for word in words)
    search, earlier = Search(label, discourse), discourse.dialogue.labelled.get(key)
    entity = discourse.entity_of(earlier) or _named(label_words(key), discourse)
    if entity and (earlier or not nouns.objection(label, entity)):
        search.offer(entity, earlier or entity.last, "SameLabel" if earlier else "Label")
        link = engine.decide(search, "given")
    else:
        nouns.offer_entities(search)
        _keep_unlabelled(search, key)
        link = engine.decide(search)
    engine.settle(label, link if link.chosen.antecedent else None)
    discourse.dialogue.labelled[key] = label


def _resolve_own_name(
    name: Markable, turn: Turn, pronouns: list[Markable], engine: Decider
) -> None:
    """A speaker's own name goes to a speaker who has none yet, or else is resolved as any name."""
    discourse = engine.discourse
    search = Search(name, discourse)
    nouns.offer_entities(search)
    link = engine.decide(search)
    speaker = turn.frame or turn.voices.get("ich") or discourse.dialogue.labelled.get(turn.label)
    if not (speaker or link.chosen.antecedent) and turn.end:
        guess = _decide(
            pronouns[0] if pronouns else _stand_in(turn, "ich", discourse), turn, engine
        )
        speaker = guess.chosen.antecedent
    entity = discourse.entity_of(speaker)
    if speaker and entity and (not entity.names or {*entity.names} & {*name.names} or turn.frame):
        search = Search(name, discourse)
        search.offer(entity, speaker, "OwnName")
        link = engine.decide(search, "given")
    else:
        turn.voices.pop("ich", None)
    engine.settle(name, link if link.chosen.antecedent else None)


def _resolve_vocative(phrase: Markable, engine: Decider) -> None:
    search = Search(phrase, engine.discourse)
    scene = Scene(phrase, search.turn, engine.discourse)
    family: Family = "turn"
    label, answering = scene.next, engine.discourse.entity_of(scene.next)
    is_named = label and label.function == "Label" and phrase.names and label.names == phrase.names
    if label and answering and is_named and not nouns.objection(phrase, answering):
        search.offer(answering, label, "Label")  # "Frau Roth, warum?" and then "Roth: …"
        family = "given"
    else:
        nouns.offer_entities(search)
    search.keep(lambda entity: entity is not scene.speaker, "is the speaker")
    if family == "turn":
        scene.offer(search)
    search.keep(lambda entity: not nouns.objection(phrase, entity), "differs in gender or number")
    link = engine.decide(search, family)
    engine.settle(phrase, link if link.chosen.antecedent else None)


def _offer_participants(search: Search) -> None:
    """Fill in the options of a pronoun that is decided alone."""
    pronoun, entity_of = search.mention, search.discourse.entity_of
    turn = search.turn or search.discourse.dialogue.narration
    others = SECOND_PERSON if pronoun.lemma in ("ich", "wir") else ("ich", "wir")
    seen = {entity_of(voice) for lemma in others if (voice := turn.voices.get(lemma))}
    if pronoun.lemma == "ich":
        seen.update(map(entity_of, turn.vocatives))
    elif pronoun.lemma != "wir":
        seen.add(entity_of(turn.speaker))
    for mention, relation in _participants(pronoun, turn, search.discourse):
        entity = entity_of(mention)
        if entity is None or entity in seen:
            continue
        seen.add(entity)
        if _fits(pronoun, entity):
            search.offer(entity, mention, relation)


def _participants(
    pronoun: Markable, turn: Turn, discourse: Discourse
) -> Iterator[tuple[Markable, str]]:
    dialogue = discourse.dialogue
    if pronoun.lemma == "wir" and turn.label in dialogue.plurals:
        yield dialogue.plurals[turn.label], "SameLabel"
    if turn.frame:
        yield turn.frame, "Frame" + turn.frame_place
    for mention in turn.vocatives[:: 1 if turn.end else -1]:
        yield mention, "Vocative"
    if turn.hearer:
        yield turn.hearer, "Hearer"
    if turn is dialogue.narration:
        return
    for back, other in enumerate(dialogue.before(turn), 1):
        if other.frame:
            yield other.frame, f"Speaker{back}"
        for lemma, voice in other.voices.items():
            yield voice, f"{'Speaker' if lemma in ('ich', 'wir') else 'Addressee'}{back}"
        for mention in filter(None, (*other.vocatives, other.hearer)):
            yield mention, f"Addressee{back}"
    if narrator := dialogue.narration.voices.get("ich"):
        yield narrator, "Narrator"
    for count, entity in enumerate(reversed(discourse.people)):
        if count > _PEOPLE or pronoun.sentence - entity.last.sentence > _REACH:
            break
        yield entity.last, "Mentioned"


def _fits(pronoun: Markable, entity: Entity) -> bool:
    """Whether the entity is one person or several, as the pronoun asks."""
    if entity.mentions:
        several = entity.likely == PLUR or entity.category == "group"
    else:
        several = entity.last.lemma in ("wir", "euch")
    fits = pronoun.lemma == "Sie" or several == (pronoun.lemma in ("wir", "euch"))
    return fits and is_animate(entity)
