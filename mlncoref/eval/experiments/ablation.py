"""What a template adds on held-out text: everywhere, where it fires, and for classes of pronoun."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from mlncoref.document import KINDS, Document
from mlncoref.errors import UsageError
from mlncoref.eval.experiments.runs import MODEL, WITHOUT, Findings
from mlncoref.eval.matching import words
from mlncoref.eval.metrics import resampling
from mlncoref.eval.report.scores import Figures
from mlncoref.incremental.question import Question
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.mln.language.templates import nearest
from mlncoref.mln.network import Network, firing
from mlncoref.mln.weights import BROKEN
from mlncoref.training.statistics import log_likelihood

ALL, FIRES = "all", "fires"
Asked = Sequence[tuple[Question, Instance]]


class Condition(NamedTuple):
    """A class of mentions, as in "lemma=er,sie" or "pronoun_function=Subj"."""

    text: str
    name: str
    values: frozenset[str]

    @classmethod
    def parse(cls, text: str, formulas: FormulaSet) -> "Condition":
        name, _, listed = (part.strip() for part in text.rpartition("="))
        values = frozenset(value.strip() for value in listed.split(","))
        known: dict[str, Sequence[str]] = {"kind": KINDS, "lemma": words.LEMMAS}
        for each in formulas.declared.values():
            if each.about == "pronoun" and each.type != "real":
                known[each.name] = ("yes", "no") if each.type == "flag" else each.values
        name = name or ("kind" if values <= {*KINDS} else "lemma")
        if name not in known:
            raise UsageError(f"--where {text}: write NAME=VALUE with one of {', '.join(known)}.")
        if known[name] and (strange := sorted(values.difference(known[name]))):
            raise UsageError(
                f"--where {text}: {name} is never {strange[0]!r}. "
                f"The nearest is {nearest(strange[0], known[name])!r}."
            )
        return cls(text, name, values)

    def holds(self, document: Document, question: Question, instance: Instance) -> bool:
        value = instance.pronoun.get(self.name)
        if self.name == "kind":
            value = question.mention.kind
        elif self.name == "lemma":
            value = words.pronoun(document, question.mention.head)[1]
        return (("no", "yes")[value] if isinstance(value, bool) else value) in self.values


class _Sums(NamedTuple):
    """Of one document: a total for each model, and the number of what was summed."""

    full: float
    reduced: float
    size: int


def figures(
    found: Findings,
    networks: Iterable[Mapping[str, Network]],
    ask: Callable[[Document], Asked],
    conditions: Sequence[Condition],
) -> list[Figures]:
    """`networks` has, for each document, the model under "" and those without each template."""
    likelihoods: dict[tuple[str, str], list[_Sums]] = defaultdict(list)
    accuracies: dict[tuple[str, str], list[_Sums]] = defaultdict(list)
    for number, (document, models) in enumerate(zip(found.documents, networks, strict=True)):
        logs = [(pair, log_likelihood(models[""], pair[1])) for pair in ask(document)]
        allowed = [each for each in logs if each[1] > BROKEN / 2]  # by the hard formulas
        asked, full = [pair for pair, _ in allowed], [log for _, log in allowed]
        spans = [(question.mention.start, question.mention.end) for question, _ in asked]
        classes = {ALL: list(range(len(asked))), FIRES: []} | {
            each.text: [at for at, pair in enumerate(asked) if each.holds(document, *pair)]
            for each in conditions
        }
        for name in filter(None, models):
            alone = models[""].formulas.select(lambda template, name=name: template.name == name)  # type: ignore[misc]
            classes[FIRES] = [at for at, (_, each) in enumerate(asked) if any(firing(alone, each))]
            reduced = [log_likelihood(models[name], instance) for _, instance in asked]
            ours, theirs = (found.judged[system][number] for system in (MODEL, WITHOUT + name))
            for where, members in classes.items():
                totals = (sum(own[at] for at in members) for own in (full, reduced))
                likelihoods[name, where].append(_Sums(next(totals), next(totals), len(members)))
                both = {spans[at] for at in members} & ours.keys() & theirs.keys()
                right = (sum(judged[span] for span in both) for judged in (ours, theirs))
                accuracies[name, where].append(_Sums(next(right), next(right), len(both)))
    return [
        {
            "template": name,
            "where": where,
            "log_likelihood": _difference(sums),
            "accuracy": _difference(accuracies[name, where]),
        }
        for (name, where), sums in likelihoods.items()
    ]


def _difference(sums: Sequence[_Sums]) -> Figures:
    if not (size := sum(each.size for each in sums)):
        return {"count": 0, "full": None, "value": None, "interval": None, "p": None}
    pairs = [[(each[model], each.size) for each in sums if each.size] for model in (0, 1)]
    difference = resampling.compare_means(*pairs)._asdict()
    return {"count": size, "full": sum(each.full for each in sums) / size, **difference}
