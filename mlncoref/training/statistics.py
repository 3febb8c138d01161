"""The statistics of a study: errors clustered by document, and likelihood-ratio tests."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from mlncoref import progress
from mlncoref.errors import ModelError
from mlncoref.formulas.instances import families_of
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.mln.learning.derivatives import derivatives
from mlncoref.mln.learning.grounding import learnable
from mlncoref.mln.network import Network
from mlncoref.models.estimates import Column, Estimates
from mlncoref.training.priors import Learner, family_groups, family_of

MOST_WEIGHTS = 8000  # of one family of mentions, as their curvature is a dense matrix


class RatioTest(NamedTuple):
    """A template against its absence. With no degree of freedom, it adds nothing."""

    statistic: float
    freedom: int
    p: float | None


def _apart(network: Network, instances: Sequence[Instance]) -> Iterator[tuple[Network, list[int]]]:
    """Each family's part of the network, with the numbers of its instances."""
    found = [family_of(each) for each in instances]
    for families in family_groups(network.formulas):
        own = network.select(lambda t, wanted=families: families_of(t.predicates) <= wanted)  # type: ignore[misc]
        if own.size > MOST_WEIGHTS:
            raise ModelError(
                f"A study takes {MOST_WEIGHTS:,} weights for one kind of mention, and these "
                f"formulas have {own.size:,}. Use a small set, such as tuggener with your own."
            )
        numbers = [at for at, each in enumerate(found) if each <= families]
        if own.size and numbers:
            yield own, numbers


def estimates(network: Network, documents: Sequence[Sequence[Instance]], stdev: float) -> Estimates:
    """From the instances of each document that the network was learned from."""
    used = set(map(id, learnable(network.formulas, [x for each in documents for x in each])))
    documents = [own for each in documents if (own := [x for x in each if id(x) in used])]
    instances = [instance for each in documents for instance in each]
    owner = np.repeat(np.arange(len(documents)), [len(each) for each in documents])
    columns: list[Column] = []
    weights, blocks, gradients = [], [], []
    for part, numbers in _apart(network, instances):
        found = derivatives(part, [instances[at] for at in numbers])
        members = (np.ones(len(numbers)), (owner[numbers], np.arange(len(numbers))))
        gradients.append(
            sparse.csr_array(members, (len(documents), len(numbers))) @ found.gradients
        )
        blocks.append(sparse.csr_array(found.information))
        weights.append(found.weights)
        columns += found.columns
    information, by_document = sparse.block_diag(blocks, "csr"), sparse.hstack(gradients, "csr")
    return Estimates(columns, np.concatenate(weights), information, by_document, stdev)


def with_errors(network: Network, found: Estimates) -> Network:
    tables = {name: dict(table) for name, table in network.tables.items()}
    singles = found.of([{column: 1.0} for column in found.columns])
    for (name, key), single in zip(found.columns, singles, strict=True):
        if name in tables:
            tables[name][key] = tables[name][key]._replace(error=float(f"{single.error:.4g}"))
    return Network(network.formulas, tables)


def log_likelihood(network: Network, instance: Instance) -> float:
    scores = np.array(network.scores(instance))
    return float(scores[instance.answer] - np.logaddexp.reduce(scores))


def ratio_tests(
    formulas: FormulaSet, instances: Sequence[Instance], learner: Learner, names: Sequence[str]
) -> dict[str, RatioTest]:
    """Learn with all the formulas, and again without each of the named ones."""
    instances = learnable(formulas, instances)
    tests = dict.fromkeys(names, RatioTest(0.0, 0, None))
    for own, numbers in _apart(learner.learn(formulas, instances), instances):
        examples = [instances[at] for at in numbers]
        full = derivatives(own, examples)
        rank = _rank(information := full.information)
        for name in progress.track([x for x in names if own.tables.get(x)], "Testing", unit="fit"):
            others = [at for at, (template, _) in enumerate(full.columns) if template != name]
            if freedom := rank - _rank(information[np.ix_(others, others)]):
                rest = own.formulas.select(lambda template, name=name: template.name != name)  # type: ignore[misc]
                reduced = learner.learn(rest, examples, near=own) if others else Network(rest, {})
                loss = sum(each.weight * log_likelihood(reduced, each) for each in examples)
                statistic = max(2 * (float(full.log_likelihoods.sum()) - loss), 0.0)
                tests[name] = RatioTest(
                    statistic, freedom, float(special.chdtrc(freedom, statistic))
                )
    return tests


def _rank(information: np.ndarray) -> int:
    """How many of the weights are free, where templates overlap."""
    return int((np.linalg.eigvalsh(information) > 1e-7).sum())
