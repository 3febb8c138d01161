"""Scorers that learn nothing. They rank the same candidates that the MLN is given."""

from collections.abc import Callable, Mapping, Sequence

from mlncoref.incremental.question import Option, Question, Scorer

_AGREEING = ("Full", "Open")
_FUNCTION = {"Subj": 3.0, "Acc": 1.5, "Dat": 1.5, "Det": 1.5}
_PER_SENTENCE, _PER_RANK = 1.5, 0.25
_PARALLEL, _DISCOURSE_OLD, _OWN_SUBJECT = 0.5, 1.0, 2.0


def answer(question: Question, choice: Option | None) -> list[float]:
    """All the probability on one option, or on "no antecedent"."""
    return [float(option is choice) for option in (*question.options, None)]


def for_pronouns(baseline: Scorer, others: Scorer) -> Scorer:
    """The baseline for third-person pronouns, and `others` for all else.

    *Es*, names, nouns, speakers and reflexives are so resolved alike in all the systems compared.
    """

    def score(question: Question) -> Sequence[float]:
        return (baseline if is_ranked(question) else others)(question)

    return score


def is_ranked(question: Question) -> bool:
    """Whether the baselines answer this question."""
    return question.family == "pronoun" and question.mention.kind != "es"


def _agreeing(question: Question) -> Sequence[Option]:
    """The engine leaves doubtful agreement for a scorer to weigh. A rule takes it as a filter."""
    return [o for o in question.options if o.relation in _AGREEING] or question.options


def most_recent(question: Question) -> list[float]:
    """The nearest candidate that agrees."""
    return answer(question, _agreeing(question)[0])


def salience(question: Question) -> list[float]:
    """Our own rules in the manner of CorZu: grammatical function, parallelism, status, distance."""
    if question.mention.kind not in ("personal", "possessive"):
        return most_recent(question)
    return answer(question, max(_agreeing(question), key=_salience_for(question)))


def _salience_for(question: Question) -> Callable[[Option], float]:
    pronoun = question.mention

    def weigh(option: Option) -> float:
        candidate = option.mention
        is_own_subject = candidate.function == "Subj" and candidate.clause is pronoun.clause
        return (
            _FUNCTION.get(candidate.function, 0.0)
            + _PARALLEL * (candidate.function == pronoun.function)
            + _DISCOURSE_OLD * (len(option.entity.mentions) > 1)
            + _OWN_SUBJECT * (is_own_subject and pronoun.kind == "possessive")
            - _PER_SENTENCE * (pronoun.sentence - candidate.sentence)
            - _PER_RANK * option.rank
        )

    return weigh


RULES: Mapping[str, Scorer] = {"recent": most_recent, "rules": salience}
