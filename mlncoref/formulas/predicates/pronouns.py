"""Predicates for third-person pronouns beyond those of the talk."""

from mlncoref.formulas.registry import predicate, steps
from mlncoref.german.agreement import FEM, PLUR
from mlncoref.german.lexicon.words import noun_class
from mlncoref.incremental.question import Option, Question

_few = steps(0, 1, 2, 3, 5)
_many = steps(0, 1, 2, 3, 4, 6, 10, 20)
_tokens = steps(0, 2, 3, 5, 8, 12, 18, 26, 40, 60, 100)
_SURE = ("Full", "Open")
_RECENT = 5  # sentences

# The pronoun


@predicate("pronoun")
def form(q: Question) -> str:
    """The pronoun's paradigm: Er, SieSg, SiePl, Sie, Es, Sein, Ihr, Rel, Der, Dieser and others."""
    pronoun = q.mention
    if pronoun.kind == "relative":
        return "RelGen" if pronoun.function == "Det" else "Rel"
    if pronoun.lemma == "sie":
        return "SieSg" if pronoun.likely == FEM else "SiePl" if pronoun.likely == PLUR else "Sie"
    return pronoun.lemma.capitalize()


@predicate("pronoun")
def clause_type(q: Question) -> str:
    """The pronoun's clause: Main, Sub, Rel, Comp, Inf or Verbless; Coord if it is a conjunct."""
    clause = q.mention.clause
    return "Coord" if clause.coordinated else clause.type


@predicate("pronoun")
def verb(q: Question) -> str | None:
    """The full verb of the pronoun's clause, or its predicative, if the pronoun is an argument."""
    clause = q.mention.clause
    if q.mention.function == "Det":
        return None
    return (clause.verb in ("sein", "werden") and clause.predicate.lower()) or clause.verb or None


@predicate("pronoun")
def pronoun_preposition(q: Question) -> str | None:
    """The preposition that governs the pronoun."""
    return q.mention.preposition or None


@predicate("pronoun")
def possessed(q: Question) -> str | None:
    """The class of the noun after a possessive: person, animal, group, place, time or thing."""
    governor = q.mention.governor
    return noun_class(q.discourse.tokens[governor].lemma) if governor >= 0 else None


@predicate("pronoun")
def possessed_function(q: Question) -> str | None:
    """The grammatical function of the noun after a possessive."""
    governor = q.mention.governor
    if governor < 0:
        return None
    return next((m.function for m in q.neighbours if m.head == governor), None)


@predicate("pronoun")
def may_be_polite(q: Question) -> bool:
    """The pronoun has a capital that the start of a sentence explains, amid speech or address."""
    return q.mention.may_be_polite


@predicate("pronoun")
def in_speech(q: Question) -> bool:
    """The pronoun stands in direct speech."""
    return q.turn is not None


@predicate("pronoun")
def pronoun_place(q: Question) -> str:
    """First in its sentence, Early if no mention is before it, Frame after a quotation, or Late."""
    pronoun = q.mention
    turns = q.discourse.dialogue.turns[-2:]
    if any(turn.frame is pronoun and turn.frame_place == "After" for turn in turns):
        return "Frame"
    if pronoun.start == q.discourse.sentences[pronoun.sentence].start:
        return "First"
    return "Early" if q.neighbours[0] is pronoun else "Late"


@predicate("pronoun")
def clause_subject(q: Question) -> str:
    """The subject of the pronoun's clause: Self, Man, Speaker, Before, After or Missing."""
    subject = q.mention.clause.subject
    if subject < 0:
        return "Missing"
    if subject == q.mention.head:
        return "Self"
    word = q.discourse.tokens[subject].text.lower()
    if word in ("man", "ich", "wir", "du"):
        return "Man" if word == "man" else "Speaker"
    return "Before" if subject < q.mention.head else "After"


@predicate("pronoun")
def best_agreement(q: Question) -> str:
    """How far back the nearest candidate stands that surely agrees; Nowhere if none does."""
    for option in q.options:
        if option.relation in _SURE:
            return _few(q.mention.sentence - option.mention.sentence)
    return "Nowhere"


@predicate("pronoun")
def text_type(q: Question) -> str:
    """Story where over a tenth of the mentions so far are pronouns for people; else Report."""
    discourse = q.discourse
    return "Story" if discourse.personal > 0.1 * (q.mention.number + 1) + 4 else "Report"


# The candidate


@predicate("candidate")
def category(q: Question, c: Option) -> str:
    """The entity is a person, animal, group, place, time or thing; or a name, or unknown."""
    return c.entity.category or "unknown"


@predicate("candidate")
def determiner(q: Question, c: Option) -> str:
    """That of its last mention: Def, Indef, Dem, Poss, Quant, Bare, Name, Pronoun or Coord."""
    return c.mention.determiner


@predicate("candidate")
def chain_length(q: Question, c: Option) -> str:
    """How often the entity has been mentioned."""
    return _many(len(c.entity.mentions))


@predicate("candidate")
def recent_mentions(q: Question, c: Option) -> str:
    """How often the entity was mentioned in the last five sentences."""
    oldest = q.mention.sentence - _RECENT
    return _few(sum([mention.sentence >= oldest for mention in c.entity.mentions[-5:]]))


@predicate("candidate")
def subject_distance(q: Question, c: Option) -> str:
    """Sentences back to where the entity was last a subject; Never if it has not been."""
    subject = c.entity.last_subject
    return _few(q.mention.sentence - subject.sentence) if subject else "Never"


@predicate("candidate")
def noun_distance(q: Question, c: Option) -> str:
    """Sentences back to the entity's last name or noun; Never if it has only pronouns."""
    nominal = c.entity.last_nominal
    return _many(q.mention.sentence - nominal.sentence) if nominal else "Never"


@predicate("candidate")
def noun_function(q: Question, c: Option) -> str | None:
    """The grammatical function of the entity's last noun, where a pronoun has followed it."""
    nominal = c.entity.last_nominal
    return nominal.function if nominal is not None and nominal is not c.mention else None


@predicate("candidate")
def noun_type(q: Question, c: Option) -> str:
    """The entity has a Name, or else the determiner of its last noun; Pronoun if it has none."""
    nominal = c.entity.last_nominal
    return "Name" if c.entity.names else nominal.determiner if nominal else "Pronoun"


@predicate("candidate")
def pronoun_run(q: Question, c: Option) -> str:
    """How many pronouns have followed the entity's last noun."""
    mentions, nominal = c.entity.mentions[-6:], c.entity.last_nominal
    return _few(len(mentions) - 1 - mentions.index(nominal) if nominal in mentions else 6)


def _largest(q: Question) -> list[int]:
    return [0, *sorted(len(option.entity.mentions) for option in q.options)][-2:]


@predicate("candidate")
def prominence(q: Question, c: Option) -> str:
    """No candidate is mentioned more often (Most), or none half as often (Dominant); or Less."""
    second, first = q.once(_largest)
    if len(c.entity.mentions) < max(first, 3):
        return "Less"
    return "Dominant" if first > 2 * second else "Most"


@predicate("candidate")
def certainty(q: Question, c: Option) -> str:
    """How sure the pronouns since the entity's last noun are: Sure, Likely, Unsure or Doubtful."""
    value = c.entity.certainty
    return (
        "Sure"
        if value > 0.9
        else "Likely"
        if value > 0.65
        else "Unsure"
        if value > 0.35
        else "Doubtful"
    )


@predicate("candidate")
def antecedent_clause(q: Question, c: Option) -> str:
    """The type of the clause of the entity's last mention."""
    return c.mention.clause.type


@predicate("candidate")
def antecedent_preposition(q: Question, c: Option) -> str | None:
    """The preposition that governs the entity's last mention."""
    return c.mention.preposition or None


@predicate("candidate")
def embedding(q: Question, c: Option) -> str:
    """Its last mention is a Conjunct, an Attribute of a noun, Opening its sentence, or Free."""
    mention = c.mention
    if mention.conjunct:
        return "Conjunct"
    if mention.governor >= 0:
        return "Attribute"
    opens = mention.start <= q.discourse.sentences[mention.sentence].start + 1
    return "Opening" if opens else "Free"


# The pair


@predicate("pair")
def agreement(q: Question, c: Option) -> str:
    """Full, Open, Natural (das Mädchen … sie), Collective, AgainstVerb or Doubtful."""
    return c.relation


@predicate("pair")
def rank(q: Question, c: Option) -> str:
    """How many candidates that surely agree stand nearer."""
    return _few(sum([other.relation in _SURE for other in q.options[: c.rank]]))


@predicate("pair")
def subject_rank(q: Question, c: Option) -> str:
    """How many candidates that surely agree were subjects after this one's last mention."""
    after = c.mention.head
    count = 0
    for other in q.options[: c.rank]:
        subject = other.entity.last_subject
        count += subject is not None and subject.head > after and other.relation in _SURE
    return _few(count)


@predicate("pair")
def token_distance(q: Question, c: Option) -> str:
    """Tokens back to the head of the entity's last mention."""
    return _tokens(q.mention.head - c.mention.head)


@predicate("pair")
def clause_relation(q: Question, c: Option) -> str:
    """Whose subject the entity is, or else where it stands, seen from the pronoun's clause."""
    mention, clause = c.mention, q.mention.clause
    if mention.sentence != q.mention.sentence:
        return "Earlier"
    subject = c.entity.last_subject
    if subject is not None and subject.sentence == mention.sentence:
        ahead = "Later" if subject.head > q.mention.head else ""
        if subject.head == clause.subject:
            return ahead + "OwnSubject"
        if clause.above is not None and subject.head == clause.above.subject:
            return ahead + "UpperSubject"
    if mention.clause is clause:
        return "Same"
    if clause.is_under(mention.clause):
        return "Above"
    return "Below" if mention.clause.is_under(clause) else "Beside"


@predicate("pair")
def speech_relation(q: Question, c: Option) -> str:
    """Whether direct speech lies around or between the two, and the entity's part in it."""
    here, there = q.turn, q.discourse.turn_of(c.mention)
    if here is None:
        if there is None:
            return "Narration"
        outside = any(q.discourse.turn_of(m) is None for m in c.entity.mentions[-4:])
        return "OutOfSpeechKnown" if outside else "OutOfSpeech"
    if q.discourse.entity_of(here.speaker) is c.entity:
        return "Speaker"
    if c.mention.function == "Address":
        return "Addressee"
    return "SameTurn" if here is there else "IntoSpeech" if there is None else "OtherTurn"


@predicate("pair")
def last_voice(q: Question, c: Option) -> str | None:
    """The entity was the Speaker or Addressee of a quotation that ended just before the pronoun."""
    pronoun = q.mention
    for turn in reversed(q.discourse.dialogue.turns[-2:]):
        if turn.end <= pronoun.head:
            if pronoun.head - turn.end > 25:
                break
            if q.discourse.entity_of(turn.speaker) is c.entity:
                return "Speaker"
            return "Addressee" if q.discourse.entity_of(turn.addressee) is c.entity else None
    return None


@predicate("pair")
def same_paragraph(q: Question, c: Option) -> bool:
    """The entity was last mentioned in the pronoun's paragraph."""
    return q.mention.paragraph == c.mention.paragraph


@predicate("pair")
def same_verb(q: Question, c: Option) -> bool:
    """The two stand in different clauses with the same verb."""
    here, there = q.mention.clause, c.mention.clause
    return here is not there and here.verb == there.verb and here.verb not in ("", "sein")


@predicate("pair")
def former_pronoun(q: Question, c: Option) -> str:
    """The entity's last mention is the Same pronoun, an Other one, or a Noun after or without."""
    mention = c.mention
    if mention.determiner == "Pronoun":
        return "Same" if mention.lemma == q.mention.lemma else "Other"
    taken_up = any(m.kind in ("personal", "possessive") for m in c.entity.mentions[-6:])
    return "NounAfterPronoun" if taken_up else "Noun"


@predicate("pronoun", "pronoun", "noun", "speaker", "join", source="corpus")
def people_only(only: bool, q: Question) -> bool:
    """The training corpus annotates people alone. Formulas with it take up that bias, and go."""
    return only
