"""The instances as rows, one for each mention and candidate, for statistics done elsewhere."""

from collections.abc import Iterator, Sequence
from functools import partial

from mlncoref.document import Document
from mlncoref.incremental.question import Question
from mlncoref.mentions.markable import Markable
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet, candidate_values
from mlncoref.mln.network import Network

_DIMENSIONS = 24  # a real-valued predicate with more is left out
_PLACE = ("sentence", "token", "start", "end", "text")
_COLUMNS = (
    *("doc_key", "instance", "family"),
    *(f"{role}_{part}" for role in ("mention", "candidate") for part in _PLACE),
    *("gold", "probability"),
)


def _reals(formulas: FormulaSet) -> list[tuple[str, int, str]]:
    return [
        (name, at, dimension)
        for name, predicate in formulas.declared.items()
        if len(predicate.dimensions) <= _DIMENSIONS
        for at, dimension in enumerate(predicate.dimensions)
    ]


def _symbolic(formulas: FormulaSet) -> list[str]:
    return [n for n, p in formulas.declared.items() if p.type != "real" and p.about != "pronouns"]


def header(formulas: FormulaSet) -> list[str]:
    reals = (f"{name}_{dimension}" for name, _, dimension in _reals(formulas))
    return [*_COLUMNS, *_symbolic(formulas), *reals]


def _place(document: Document, mention: Markable | None) -> tuple[object, ...]:
    if mention is None:
        return (None,) * len(_PLACE)
    start, end = document.tokens[mention.start].start, document.tokens[mention.end - 1].end
    return mention.sentence, mention.head, start, end, document.text[start:end]


def rows(
    formulas: FormulaSet,
    network: Network,
    document: Document,
    asked: Sequence[tuple[Question, Instance]],
    first: int,
) -> Iterator[tuple[object, ...]]:
    """`first` is the number of the document's first instance. A flag is 1 or 0."""
    symbolic, reals, place = _symbolic(formulas), _reals(formulas), partial(_place, document)
    for number, (question, instance) in enumerate(asked, first):
        own = (document.key, number, question.family, *place(question.mention))
        answers = [*(option.mention for option in question.options), None]
        evidence, probabilities = candidate_values(instance), network.probabilities(instance)
        for at, answer in enumerate(answers):
            values = map(evidence[at].get, symbolic)
            degrees = (
                None if (m := instance.real.get(name)) is None else float(m[min(at, len(m) - 1), n])
                for name, n, _ in reals
            )
            yield (
                *(*own, *place(answer), int(at == instance.answer), probabilities[at]),
                *(int(value) if isinstance(value, bool) else value for value in values),
                *degrees,
            )
