"""The log likelihood of a network and its first two derivatives, for statistics."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import Key
from mlncoref.mln.learning.evidence import Floats, Indices
from mlncoref.mln.learning.grounding import Design
from mlncoref.mln.network import Network


class Derivatives(NamedTuple):
    """Of instances that all have an answer. Tied ones count as one: the first of their group."""

    columns: list[tuple[str, Key]]  # the network's formulas that fire somewhere, by template name
    weights: Floats
    matrix: Any  # sparse; a row for each candidate or, with ties, for each world
    owner: Indices  # each row's instance
    probabilities: Floats  # of each row
    log_likelihoods: Floats  # of each instance, times its weight
    gradients: Any  # sparse; those of `log_likelihoods`
    counts: Floats  # each instance's weight

    @property
    def information(self) -> Floats:
        """The exact Hessian of the negative log likelihood."""
        rows = np.arange(len(self.owner))
        shape = len(self.counts), len(rows)
        means = sparse.csr_matrix((self.probabilities, (self.owner, rows)), shape) @ self.matrix
        squares = (
            self.matrix.T @ sparse.diags(self.probabilities * self.counts[self.owner]) @ self.matrix
        )
        return np.asarray((squares - means.T @ sparse.diags(self.counts) @ means).toarray())


def derivatives(network: Network, instances: Sequence[Instance]) -> Derivatives:
    design = Design(network.formulas, instances, 1)
    blocks = [design.matrix]
    dense = [(start, rows, real) for real in design.reals for start, rows in real.blocks]
    for _, rows, real in sorted(dense, key=lambda block: block[0]):
        blocks.append(design.picks(real, rows) @ sparse.csr_matrix(real.degrees))
    names = [(each.template.name, each.key) for each in design.formulas]
    kept = [at for at, (name, key) in enumerate(names) if key in network.tables[name]]
    worlds = np.arange(len(design.owner))
    matrix = design.parts_of(worlds) @ sparse.hstack(blocks, "csr")[:, kept]

    logs = design.log_probabilities(design.offsets(network))
    owner = np.array(design.places)[design.owner]
    counts = np.array([instance.weight for instance in instances], np.float64)
    log_likelihoods = np.zeros(len(instances))
    log_likelihoods[design.places] = design.counts * logs[design.answers]
    residuals = -np.exp(logs)
    residuals[design.answers] += 1
    shape = len(instances), len(worlds)
    gradients = sparse.csr_matrix((residuals * counts[owner], (owner, worlds)), shape) @ matrix
    columns, weights = [names[at] for at in kept], design.weights(network)[kept]
    return Derivatives(
        columns, weights, matrix, owner, np.exp(logs), log_likelihoods, gradients, counts
    )
