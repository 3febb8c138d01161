"""From instances to weights: the prior of each template, and the stages of one fit."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from mlncoref.errors import ModelError
from mlncoref.formulas.instances import families_of, needs
from mlncoref.formulas.registry import ALL_FAMILIES, NO_ANTECEDENT
from mlncoref.incremental.question import Family
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet, Template
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.network import Network, Table, Weight

PRIOR_STDEV = 0.3
STUDY_STDEV = 10.0
_WIDER = 2.0  # for weights that decide whether there is an antecedent at all
_ATTENTION_STDEV, _STATE_STDEV, _TUNED_STDEV = 0.7, 0.2, 3.0
# Beside new evidence from an encoder, an earlier weight's prior has these shares of its own value
# and of its usual width.
_KEPT, _KEPT_WIDTH = 0.4, 0.6
_ADAPTING_WIDTH = 0.3  # the same, for the weights of a model that is only adapted
_ENOUGH = 100  # instances of a family, below which earlier weights are only adapted

_families = lru_cache(256)(families_of)


def family_of(instance: Instance) -> set[Family]:
    return _families((*instance.pronoun, *instance.candidates))


def is_encoded(template: Template) -> bool:
    return needs(template, "context") or needs(template, "tuned")


@dataclass(frozen=True, slots=True)
class Learner:
    """How weights follow from instances."""

    prior_stdev: float = PRIOR_STDEV
    engine: str = "compiled"
    start: Network | None = None  # its weights are the prior's mean
    even: bool = False  # every template has the same prior

    def learn(
        self,
        formulas: FormulaSet,
        instances: Sequence[Instance],
        *,
        errors: bool = False,
        near: Network | None = None,
    ) -> Network:
        """Learn the symbolic weights, and then an encoder's evidence on top of them.

        The search for them begins `near` a network that is much the same, if one is given.
        """
        known: dict[str, Table] = {}
        if self.start:
            known = {t.name: self.start.tables[t.name] for t in self.inherited(formulas)}
        elif any(map(is_encoded, formulas.templates)) and not self.even:
            symbolic = formulas.select(lambda template: not is_encoded(template))
            if symbolic.templates:
                known = dict(self.learn(symbolic, instances, errors=errors).tables)
        if not known:
            stdevs = {template.name: self.stdev(template) for template in formulas.templates}
            return learn(
                formulas,
                instances,
                engine=self.engine,
                stdevs=stdevs,
                standard_errors=errors,
                start=near,
            )
        tables = dict(known)
        found = [family_of(each) for each in instances]
        for families in family_groups(formulas):
            own = formulas.select(lambda t, wanted=families: families_of(t.predicates) <= wanted)  # type: ignore[misc]
            examples = [each for each, its in zip(instances, found, strict=True) if its <= families]
            is_new = any(is_encoded(t) and t.name not in known for t in own.templates)
            if not examples or not (is_new or self.start):
                continue
            is_few = len(examples) < _ENOUGH
            kept, width = (_KEPT, _KEPT_WIDTH) if is_new and not is_few else (1, _ADAPTING_WIDTH)
            centre = Network(own, known).scaled(kept) if kept != 1 else Network(own, known)
            stdevs = {
                t.name: self.stdev(t) * (width if t.name in known else 1) for t in own.templates
            }
            with suppress(*[ModelError] * is_few):  # then no formula may fire often enough
                learned = learn(
                    own,
                    examples,
                    engine=self.engine,
                    stdevs=stdevs,
                    centre=centre,
                    start=near,
                    standard_errors=errors,
                )
                tables |= _summed(centre, learned) if self.start else learned.tables
        if not any(tables.values()):
            raise ModelError(
                "There is nothing to learn from. Use a corpus with annotated pronouns."
            )
        return Network(formulas, tables)

    def inherited(self, formulas: FormulaSet) -> list[Template]:
        """The templates that `start` has weights for, under the same name and meaning."""
        start = self.start or Network(FormulaSet(()), {})
        earlier = {t.name: t.text for t in start.formulas.templates if start.tables[t.name]}
        return [t for t in formulas.templates if earlier.get(t.name) == t.text]

    def stdev(self, template: Template) -> float:
        if self.even:
            return self.prior_stdev
        if needs(template, "tuned"):
            return _TUNED_STDEV
        if needs(template, "context"):
            return _STATE_STDEV if "own_state" in template.predicates else _ATTENTION_STDEV
        is_pronoun = families_of(template.predicates) == {"pronoun"}
        ranks = is_pronoun and NO_ANTECEDENT not in template.predicates
        return self.prior_stdev if ranks else _WIDER * self.prior_stdev


def family_groups(formulas: FormulaSet) -> list[set[Family]]:
    """The families that can be learned apart, as no formula is about two of them."""
    if any(len(families_of(template.predicates)) > 1 for template in formulas.templates):
        return [set(ALL_FAMILIES)]
    return [{family} for family in ALL_FAMILIES]


def _summed(earlier: Network, learned: Network) -> dict[str, Table]:
    """An adapted weight rests on the instances of both trainings, and has the errors of both."""
    tables = {name: dict(table) for name, table in learned.tables.items()}
    for name, table in earlier.tables.items():
        for key, old in table.items():
            if (new := tables[name][key]) != old:
                error = old.error and new.error and round(math.hypot(old.error, new.error), 6)
                chosen = None if old.chosen is None else old.chosen + (new.chosen or 0)
                tables[name][key] = Weight(new.value, old.support + new.support, error, chosen)
    return dict(tables)
