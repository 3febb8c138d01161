"""From instances to weights: one family of questions at a time, each with its prior."""

from collections.abc import Sequence

from mlncoref.errors import ModelError
from mlncoref.formulas.instances import families_of, needs
from mlncoref.formulas.registry import ALL_FAMILIES, NO_ANTECEDENT
from mlncoref.incremental.question import Family
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet, Template
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.network import Network, Table, Weight

PRIOR_STDEV = 0.3
_WIDER = 2.0  # for weights that decide whether there is an antecedent at all
_ATTENTION_STDEV = 0.7
_STATE_STDEV = 0.2
_KEPT = 0.4  # beside context evidence, a symbolic weight's prior mean is this share of its own


def family_of(instance: Instance) -> set[Family]:
    return families_of([*instance.pronoun, *instance.candidates])


def fit(
    formulas: FormulaSet,
    instances: Sequence[Instance],
    prior_stdev: float = PRIOR_STDEV,
    engine: str = "compiled",
    *,
    errors: bool = False,
) -> Network:
    """Learn the symbolic weights, and then the context evidence on top of them."""
    symbolic = formulas.select(lambda template: not needs(template, "context"))
    stdevs = {template.name: _stdev(template, prior_stdev) for template in formulas.templates}
    has_context = len(symbolic.templates) < len(formulas.templates)
    if not has_context:
        return learn(formulas, instances, engine=engine, stdevs=stdevs, standard_errors=errors)
    tables: dict[str, Table] = {}
    if symbolic.templates:
        tables |= learn(symbolic, instances, stdevs=stdevs, standard_errors=errors).tables
    for families in _groups(formulas):
        own = formulas.select(lambda t, wanted=families: families_of(t.predicates) <= wanted)  # type: ignore[misc]
        examples = [each for each in instances if family_of(each) <= families]
        if examples and any(needs(template, "context") for template in own.templates):
            means = {
                template.name: {
                    key: Weight(_KEPT * w.value) for key, w in tables[template.name].items()
                }
                for template in own.templates
                if template.name in tables
            }
            narrower = {
                name: stdev * (0.6 if name in means else 1) for name, stdev in stdevs.items()
            }
            centre = Network(own, means)
            tables |= learn(
                own, examples, engine=engine, stdevs=narrower, centre=centre, standard_errors=errors
            ).tables
    if not any(tables.values()):
        raise ModelError("There is nothing to learn from. Use a corpus with annotated pronouns.")
    return Network(formulas, tables)


def _groups(formulas: FormulaSet) -> list[set[Family]]:
    """The families that can be learned apart, as no formula is about two of them."""
    if any(len(families_of(template.predicates)) > 1 for template in formulas.templates):
        return [set(ALL_FAMILIES)]
    return [{family} for family in ALL_FAMILIES]


def _stdev(template: Template, prior_stdev: float) -> float:
    if needs(template, "context"):
        return _STATE_STDEV if "own_state" in template.predicates else _ATTENTION_STDEV
    ranks = (
        families_of(template.predicates) == {"pronoun"} and NO_ANTECEDENT not in template.predicates
    )
    return prior_stdev if ranks else _WIDER * prior_stdev
