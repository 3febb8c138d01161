"""Rules for the families of questions that a model has no formulas for."""

from mlncoref.incremental.question import Explained, Option, Question
from mlncoref.results import Reason

_SPEAKER = ("SameVoice", "SameLabel", "FrameAfter", "FrameBefore", "Addressee1", "Speaker2")
_ADDRESSEE = ("SameVoice", "Vocative", "Hearer", "Speaker1", "Addressee2")
_TURN = ("SameName", "Frame", "Continuing", "Answering", "Called", "Hearer", "Partner")
_GIVEN = {
    "SameVoice": "one turn has one speaker",
    "Label": "named by the speaker's label",
    "SameLabel": "same label",
    "OwnName": "the speaker's own name, or signature",
}


def by_rule(question: Question) -> list[float]:
    """Answer by string match, subject or speaker; for a pronoun, with the nearest candidate."""
    choice, rule = _choose(question)
    answers = [*question.options, None]
    reasons = [[Reason("rule", (), 0.0, rule)] if a is choice else [] for a in answers]
    return Explained([float(answer is choice) for answer in answers], reasons)


def _choose(question: Question) -> tuple[Option | None, str]:
    mention, options = question.mention, question.options
    if question.family == "join":
        return None, "entities stay apart"
    if question.family in ("adverb", "member"):
        return None, "no rule"
    if question.family == "noun":
        return next(filter(lambda o: _repeats(question, o), options), None), "same name or noun"
    if question.family == "speaker":
        wanted = _SPEAKER if mention.lemma in ("ich", "wir") else _ADDRESSEE
        fitting = [
            option for relation in wanted for option in options if option.relation == relation
        ]
        return next(iter(fitting), None), "speaker or addressee"
    if question.family == "turn":
        parts = _TURN if mention.lemma == "ich" else (*_TURN, "Next")
        return next((o for o in options if o.relation in parts), None), "speaker or addressee"
    if question.family == "given":
        return options[0], _GIVEN[options[0].relation]
    if question.family == "reflexive":
        emphatic = mention.preposition or is_emphasised(question)
        return (options[0] if emphatic else None), "reflexive after a preposition or with selbst"
    return options[0], "nearest candidate"


def _repeats(question: Question, option: Option) -> bool:
    phrase, earlier = question.mention, option.entity.last_nominal
    if option.relation.endswith("Name") or option.relation == "Abbreviation":
        return True
    if option.relation not in ("SameNoun", "CompoundHead", "IsA") or earlier is None:
        return False
    is_definite = phrase.determiner in ("Def", "Dem", "Coord")
    return is_definite and phrase.modifiers <= earlier.modifiers and phrase.category != "time"


def is_emphasised(question: Question) -> bool:
    """Whether "selbst" or "selber" follows the mention."""
    after = question.discourse.tokens[question.mention.end : question.mention.end + 1]
    return bool(after) and after[0].text in ("selbst", "selber")
