"""Predicates for a turn's speaker, addressee and vocatives, and for what depends on them."""

from mlncoref.formulas.registry import predicate, steps, words
from mlncoref.german.agreement import PLUR
from mlncoref.german.pronouns import SPEAKERS
from mlncoref.german.speech import POLITE, is_saying
from mlncoref.incremental import scene as scenes
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Option, Question
from mlncoref.incremental.scene import Scene, scene
from mlncoref.mentions.speech import Turn
from mlncoref.mentions.speech_cues import SECOND_PERSON

_back = steps(1, 2, 3, 4)
_rank = steps(0, 1, 2, 3)
_sentences = steps(0, 1, 2, 4, 9)
_mentions = steps(1, 2, 3, 6, 15, 40)
_OPENERS = ("ADV", "KO", "PTK", "ITJ", "PW", "PDS")
_MARKS = {",": "Comma", ".": "Stop", "!": "Cry", "?": "Question"}
_PARTS = words(
    """Frame Continuing Answering Called Hearer Partner Next Earlier Told Narrator Mentioned"""
)


def _scene(q: Question) -> Scene:
    return q.once(scene)


@predicate("pronoun", "turn")
def asked(q: Question) -> str:
    """What is being decided: a turn's Speaker or Addressee, or whom a Vocative means."""
    return scenes.asked(q.mention)


@predicate("pronoun", "turn")
def asked_form(q: Question) -> str:
    """Ich, Du, Sie, Ihr, polite Euch, Unspoken without a pronoun, or a vocative's Name or Noun."""
    mention = q.mention
    if mention.number < 0:
        return "Unspoken" + mention.lemma.capitalize()
    if mention.kind != "speaker":
        return "Name" if mention.names else "Noun"
    if mention.lemma == "euch":
        return "Euch" if q.discourse.tokens[mention.head].text[0].isupper() else "Ihr"
    return mention.lemma.capitalize()


@predicate("pronoun", "turn")
def turn_gap(q: Question) -> str:
    """Since the last turn: Adjacent, InTag, AfterTag, Short, Long, Unclosed; or First, Letter …"""
    return _scene(q).gap


@predicate("pronoun", "turn")
def turn_paragraph(q: Question) -> str | None:
    """The turn Opens its paragraph, Shares it with the last turn, or is the First speech in it."""
    turn, earlier = q.turn, _scene(q).earlier
    if turn is None or turn.label or not turn.paragraph:  # token input has no paragraphs
        return None
    if q.discourse.paragraphs[turn.paragraph] == turn.start:
        return "Opens"
    return "Shares" if earlier and earlier[0].paragraph == turn.paragraph else "First"


@predicate("pronoun", "turn")
def turn_frame(q: Question) -> str:
    """Whether a subject stands Before or After the turn, and whether it Says something."""
    turn = q.turn
    if turn is None or turn.frame is None or turn.label:
        return "None"
    return turn.frame_place + "Says" * turn.says


@predicate("pronoun", "turn")
def after_question(q: Question) -> bool:
    """The last turn ended in a question."""
    return any(_asks(turn, q) for turn in _scene(q).earlier[:1])


def _asks(turn: Turn, q: Question) -> bool:
    return any(token.text == "?" for token in q.discourse.tokens[turn.end - 2 : turn.end])


@predicate("pronoun", "turn")
def turn_tone(q: Question) -> str | None:
    """The turn Addresses someone, Asks, Cries out, has a First person, or is Plain."""
    if q.turn is None or q.turn.label:
        return None
    words = q.discourse.tokens[q.turn.start : min(q.turn.end, q.turn.start + 80)]
    persons = {SPEAKERS.get(word.text.lower()) for word in words}
    if q.turn.vocatives or persons & {"du", "euch"} or any(w.text in POLITE for w in words[2:]):
        return "Addresses"
    marks = {word.text for word in words}
    return (
        "Asks"
        if "?" in marks
        else "Cries"
        if "!" in marks
        else "First"
        if "ich" in persons
        else "Plain"
    )


@predicate("pronoun", "turn")
def turn_calls(q: Question) -> str | None:
    """The turn has a vocative for the LastSpeaker, the LastAddressee or an Other."""
    around = _scene(q)
    if not around.vocatives or not around.exchanges:
        return None
    called, last = q.discourse.entity_of(around.vocatives[0]), around.exchanges[0]
    if called is last.speaker:
        return "LastSpeaker"
    return "LastAddressee" if called is last.addressee else "Other"


@predicate("pronoun", "turn")
def vocative_noun(q: Question) -> str | None:
    """A vocative's category and determiner, and whether du or Sie stands in its sentence."""
    mention = q.mention
    if mention.kind == "speaker":
        return None
    with_pronoun = any(m.kind == "speaker" and m.lemma in SECOND_PERSON for m in q.neighbours)
    return f"{mention.category} {mention.determiner}" + " du" * with_pronoun


@predicate("pronoun", "turn")
def vocative_marks(q: Question) -> str | None:
    """The punctuation around a vocative: a Comma or none before it, and the mark after it."""
    mention, tokens = q.mention, q.discourse.tokens
    if mention.kind == "speaker":
        return None
    after = "".join(token.text for token in tokens[mention.end : mention.end + 1])
    return "Comma" * (tokens[mention.start - 1].text == ",") + _MARKS.get(after, "Other")


@predicate("pronoun", "turn")
def vocative_word(q: Question) -> str | None:
    """The noun of a vocative without a name. Gott is seldom someone present."""
    return q.mention.lemma if q.mention.kind == "noun" else None


@predicate("pair", "turn")
def turn_part(q: Question, c: Option) -> str:
    """Why it is a candidate: Frame, Answering, Called, Partner, Told …, or a word in common."""
    return c.relation


@predicate("pair", "turn")
def spoke(q: Question, c: Option) -> str:
    """How many other speakers back the entity last spoke, or Never."""
    found = (n for n, each in enumerate(_scene(q).others, 1) if each.speaker is c.entity)
    return next(map(_back, found), "Never")


@predicate("pair", "turn")
def was_addressed(q: Question, c: Option) -> str | None:
    """How many speakers back it was addressed, and whether it was Called by a vocative."""
    for n, each in enumerate(_scene(q).others[:3], 1):
        if any(q.discourse.entity_of(m) is c.entity for m in each.turn.vocatives):
            return f"Called{n}"
        if each.addressee is c.entity:
            return str(n)
    return None


@predicate("pair", "turn")
def talks_with(q: Question, c: Option) -> str | None:
    """Whether the speaker last spoke To the entity, it last spoke Back, or both."""
    around = _scene(q)
    if around.speaker is None:
        return None
    ours = next((each for each in around.exchanges if each.speaker is around.speaker), None)
    theirs = next((each for each in around.exchanges if each.speaker is c.entity), None)
    to = ours is not None and ours.addressee is c.entity
    back = theirs is not None and theirs.addressee is around.speaker
    just = "Just" * (to and ours is around.exchanges[0])
    return just + "To" * to + "Back" * back or "Neither"


@predicate("pair", "turn")
def same_address(q: Question, c: Option) -> str | None:
    """Whether this speaker last used the Same pronoun of address to the entity, or an Other."""
    around, entity_of = _scene(q), q.discourse.entity_of
    if q.mention.number < 0 or q.mention.lemma not in SECOND_PERSON:
        return None
    for voice in reversed(c.entity.voices[-60:]):
        turn = q.discourse.turn_of(voice)
        if (
            voice.lemma in SECOND_PERSON
            and entity_of(turn.speaker if turn else None) is around.speaker
        ):
            return "Same" if voice.lemma == q.mention.lemma else "Other"
    return None


@predicate("pair", "turn")
def speaks_next(q: Question, c: Option) -> str | None:
    """It is the next turn's Label or Frame, or the next Subject, perhaps in a New paragraph."""
    around, entity_of = _scene(q), q.discourse.entity_of
    if entity_of(around.next) is c.entity:
        return "Label" if around.turn.label else "Frame"
    if around.follows is None or entity_of(around.follows) is not c.entity:
        return None
    return "New" if around.follows.paragraph > around.turn.paragraph else "Subject"


@predicate("pronoun", "turn")
def next_gap(q: Question) -> str:
    """The next turn follows Directly, after a Tag of this one's, or Later."""
    turn = q.turn
    coming = q.discourse.dialogue.coming(turn) if turn and not turn.label else None
    if turn is None or coming is None:
        return "Later"
    between = q.discourse.tokens[turn.end : min(coming.start, turn.end + 30)]
    if not any(token.text.isalnum() for token in between):
        return "Directly"
    stops = any(token.text in (".", "!", "?") for token in between[:-1])
    return "Tag" if turn.frame_place == "After" and not stops else "Later"


@predicate("pronoun", "turn")
def last_tone(q: Question) -> str | None:
    """The last turn Asks, Addresses someone or is Plain; and whether it is Brief."""
    for turn in _scene(q).earlier[:1]:
        addresses = turn.vocatives or not turn.voices.keys().isdisjoint(SECOND_PERSON)
        tone = "Asks" if _asks(turn, q) else "Addresses" if addresses else "Plain"
        return tone + "Brief" * (turn.end - turn.start < 7)
    return None


@predicate("pair", "turn")
def called_here(q: Question, c: Option) -> str | None:
    """The turn's vocative for it is in this Sentence, Before or After, or is Outdone by another."""
    around, mention = _scene(q), q.mention
    for n, vocative in enumerate(around.vocatives):
        if q.discourse.entity_of(vocative) is c.entity:
            place = "Before" if vocative.head < mention.head else "After"
            far = "Far" * (abs(vocative.sentence - mention.sentence) > 2)
            return (
                "Outdone"
                if n
                else "Sentence"
                if vocative.sentence == mention.sentence
                else far + place
            )
    return None


@predicate("pair", "turn")
def addressed_here(q: Question, c: Option) -> str | None:
    """The turn has addressed the entity already, with the Same pronoun or an Other."""
    for lemma, voice in _scene(q).turn.voices.items():
        if lemma in SECOND_PERSON and q.discourse.entity_of(voice) is c.entity:
            return "Same" if lemma == q.mention.lemma else "Other"
    return None


@predicate("pair", "turn")
def told_before(q: Question, c: Option) -> str | None:
    """Its last part in the narration: Fresh since the last turn or not, and its function."""
    around = _scene(q)
    if (mention := around.told.get(c.entity)) is None:
        return None
    is_fresh = not around.earlier or mention.head >= around.earlier[0].end
    if around.earlier and mention is around.earlier[0].frame:
        return "Tag"
    is_subject = mention.function == "Subj"
    use = "Says" if is_subject and is_saying(mention.clause.verb) else mention.function
    return ("Fresh " if is_fresh else "") + use


@predicate("pair", "turn")
def told_rank(q: Question, c: Option) -> str | None:
    """How many other people have been subjects in the narration since the entity was."""
    subjects = _scene(q).subjects
    return _rank(subjects.index(c.entity)) if c.entity in subjects else None


@predicate("pair", "turn")
def told_in_paragraph(q: Question, c: Option) -> bool:
    """The narration of the turn's own paragraph has mentioned the entity."""
    around = _scene(q)
    mention = around.told.get(c.entity)
    return mention is not None and 0 < mention.paragraph == around.turn.paragraph


@predicate("pair", "turn")
def last_seen(q: Question, c: Option) -> str:
    """Sentences since the entity was last mentioned or spoke."""
    last = max(mention.sentence for mention in (c.entity.last, *c.entity.voices[-1:]))
    return _sentences(max(0, q.mention.sentence - last))


@predicate("pair", "turn")
def talked_about(q: Question, c: Option) -> str | None:
    """It is spoken of in the third person Here, or in the Last turn."""
    around = _scene(q)
    if c.entity.number in around.turn.named:
        return "Here"
    return "Last" if any(c.entity.number in t.named for t in around.earlier[:1]) else None


@predicate("candidate", "turn")
def party(q: Question, c: Option) -> str:
    """The entity's category, or voice if it is only an ich or du; and whether it is several."""
    entity = c.entity
    if not entity.mentions:
        return "voices" if entity.last.lemma in ("wir", "euch") else "voice"
    return (entity.category or "unknown") + " plural" * (entity.likely == PLUR)


@predicate("candidate", "turn")
def party_size(q: Question, c: Option) -> str:
    """How often the entity has been mentioned or has spoken; Even while nobody has often."""
    return _mentions(_size(c.entity)) if q.once(_largest) > 8 else "Even"


def _size(entity: Entity) -> int:
    return len(entity.mentions) + len(entity.voices)


def _largest(q: Question) -> int:
    return max(_size(option.entity) for option in q.options)


@predicate("pronoun", "turn")
def company(q: Question) -> str:
    """How many single people are among the candidates."""
    return _rank(
        sum(o.entity.category in ("person", "name") and o.entity.likely != PLUR for o in q.options)
    )


@predicate("pair", "turn")
def told_beside(q: Question, c: Option) -> bool:
    """The narration's last subject has just done something to or with the entity."""
    around = _scene(q)
    mention = around.told.get(c.entity)
    if mention is None or not around.subjects or around.subjects[0] is c.entity:
        return False
    is_fresh = not around.earlier or mention.head >= around.earlier[0].end
    return is_fresh and mention.function != "Gen" and q.mention.sentence - mention.sentence < 4


@predicate("pronoun", "turn")
def turn_opening(q: Question) -> str | None:
    """The turn's first word, if it is a particle, adverb or conjunction: ja, nein, weil, dann."""
    turn = q.turn
    words = q.discourse.tokens[turn.start : turn.start + 2] if turn and not turn.label else []
    first = next((word for word in words if word.text.isalpha()), None)
    return first.text.lower() if first and first.tag.startswith(_OPENERS) else None


@predicate("candidate", "turn")
def party_voice(q: Question, c: Option) -> str:
    """It is the Narrator, has been an ich or du (Heard), or is only Told of or Quoted."""
    if q.discourse.entity_of(q.discourse.dialogue.narration.voices.get("ich")) is c.entity:
        return "Narrator"
    if any(voice.kind == "speaker" for voice in c.entity.voices[-4:]):
        return "Heard"
    return "Quoted" if all(map(q.discourse.turn_of, c.entity.mentions[-6:])) else "Told"


@predicate("pair", "turn")
def vocative_fit(q: Question, c: Option) -> str | None:
    """Whether a vocative's words are known of the entity, or it has an OtherName or none."""
    phrase, entity = q.mention, c.entity
    if phrase.kind == "speaker":
        return None
    if c.relation not in _PARTS and c.relation not in ("Kind", "Pronoun"):
        return c.relation
    if phrase.names:
        return "OtherNames" if entity.names else "Nameless"
    return "Agrees" if phrase.likely.agrees(entity.likely) else "Disagrees"
