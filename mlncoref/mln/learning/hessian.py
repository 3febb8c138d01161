"""The curvature of the log posterior: it guides the optimiser and gives the standard errors.

An instance adds p(a) p(b) (x(a) - x(b))² for each two of its candidates. Where there are too many
such pairs, the light ones are sampled, with a fixed seed, and weighted up to make good the rest.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components

from mlncoref.mln.learning.evidence import Floats, Indices
from mlncoref.mln.learning.grounding import Design

GUIDE_PAIRS, ERROR_PAIRS = 25_000, 150_000
# How many symbolic and how many real columns have their correlations worked out.
GUIDE_COLUMNS, ERROR_COLUMNS = (2_000, 5_000), (4_000, 5_000)
_DENSE = 400  # the most frequent symbolic columns multiply faster as a dense block
_CHUNK = 20_000
_LISTED, _UNLIKELY = 20, 0.05

Pairs = tuple[Indices, Indices, Floats]


def _pairs(design: Design, probabilities: Floats, budget: int) -> Pairs:
    rng = np.random.default_rng(0)
    rows = np.flatnonzero(probabilities > 1e-7)
    if (np.bincount(design.owner[rows]) ** 2).sum() > 2 * _LISTED * budget:
        # Too many even to list, so unlikely rows are sampled first.
        least = np.where(design.sizes > 2 / _UNLIKELY, _UNLIKELY, _UNLIKELY / 4)[design.owner]
        rows = np.flatnonzero(rng.random(len(least)) * least < probabilities)
        probabilities = np.maximum(probabilities, least)
    owner = np.append(design.owner[rows], -1)
    at, shift = np.arange(len(rows)), 1
    ones, others = [rows[:0]], [rows[:0]]
    while len(at := at[owner[at + shift] == owner[at]]):
        ones.append(rows[at])
        others.append(rows[at + shift])
        shift += 1
    one, other = np.concatenate(ones), np.concatenate(others)
    mass = probabilities[one] * probabilities[other] * design.counts[design.owner[one]]
    if len(mass) <= budget:
        return one, other, mass
    threshold = mass.sum() / budget
    for _ in range(5):
        threshold *= np.minimum(mass / threshold, 1).sum() / budget
    kept = rng.random(len(mass)) * threshold < mass
    return one[kept], other[kept], np.maximum(mass[kept], threshold)


def _real_differences(
    design: Design, pairs: Pairs, place: Indices
) -> Iterator[tuple[Indices, Indices, NDArray[np.floating[Any]]]]:
    """For each block: its places in the result, the pairs that touch it, and their differences."""
    one, other, mass = pairs
    signs = design.parts_of(one) - design.parts_of(other) if design.reals else None
    for real in design.reals:
        for start, rows in real.blocks:
            places = place[start : start + real.width]
            wanted = np.flatnonzero(places >= 0)
            if not len(wanted):
                continue
            mixture = signs @ design.picks(real, rows)
            if len(touched := np.flatnonzero(mixture.getnnz(1))):
                values = mixture[touched].astype(np.float32) @ real.degrees
                values *= np.sqrt(mass[touched, None], dtype=np.float32)
                if len(wanted) < real.width:
                    values = values[:, wanted]
                yield places[wanted], touched, values


def _information(design: Design, pairs: Pairs, columns: Indices) -> Floats:
    """The likelihood's curvature among some columns, in the order of `_core`."""
    result = np.zeros((len(columns), len(columns)))
    place = np.full(len(design.formulas), -1)
    place[columns] = np.arange(len(columns))
    symbolic = columns[columns < design.matrix.shape[1]]
    edge = max(len(symbolic) - _DENSE, 0)
    for start in range(0, len(pairs[0]), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        one, other, mass = pairs[0][chunk], pairs[1][chunk], pairs[2][chunk]
        differences = (design.rows(one) - design.rows(other))[:, symbolic]
        differences.data *= np.repeat(np.sqrt(mass), np.diff(differences.indptr))
        rare, frequent = differences[:, :edge], differences[:, edge:].toarray()
        result[:edge, :edge] += (rare.T.tocsr() @ rare).toarray()
        blocks = list(_real_differences(design, (one, other, mass), place))
        if len(symbolic):
            blocks.append((place[symbolic[edge:]], np.arange(len(one)), frequent))
        for at, (places, touched, given) in enumerate(blocks):
            values, span = np.asarray(given, np.float64), slice(places[0], places[-1] + 1)
            mixed = rare[touched].T @ values
            result[:edge, span] += mixed
            result[span, :edge] += mixed.T
            result[span, span] += values.T @ values
            for their_places, their_touched, theirs in blocks[:at]:
                _, here, there = np.intersect1d(touched, their_touched, True, True)
                cross = values[here].T @ theirs[there].astype(np.float64)
                their_span = slice(their_places[0], their_places[-1] + 1)
                result[span, their_span] += cross
                result[their_span, span] += cross.T
    return result


def _diagonal(design: Design, probabilities: Floats, pairs: Pairs) -> Floats:
    """From the pairs for real columns; exact for symbolic ones, but for ties between pronouns."""
    diagonal = np.zeros(len(design.formulas))
    matrix, marginals = design.matrix, design.marginals(probabilities)
    rows, counts = len(marginals), design.counts[design.part_owner]
    means = (
        sparse.csr_matrix((marginals, np.arange(rows), np.append(design.part_starts, rows)))
        @ matrix
    )
    means.data **= 2
    squares = (marginals * counts) @ (matrix if design.is_binary else matrix.power(2))
    diagonal[: matrix.shape[1]] = np.maximum(squares - counts[design.part_starts] @ means, 0)
    for places, _, values in _real_differences(design, pairs, np.arange(len(diagonal))):
        diagonal[places] = np.einsum("ij,ij->j", values, values)
    return diagonal


def _core(design: Design, columns: Indices, stiffness: Floats, limits: tuple[int, int]) -> Indices:
    """The stiffest columns: the symbolic ones by rising stiffness, then the real ones in order."""
    rising = columns[np.argsort(stiffness[columns], kind="stable")]
    symbolic = rising < design.matrix.shape[1]
    return np.append(rising[symbolic][-limits[0] :], np.sort(rising[~symbolic][-limits[1] :]))


def _factor(matrix: Floats, diagonal: Floats, precisions: Floats) -> Any:
    """The lower Cholesky factor of a sampled curvature plus the prior's. It overwrites `matrix`."""
    added = precisions + np.maximum(diagonal / 2 - matrix.diagonal(), 0)  # what the sample missed
    matrix[np.diag_indices_from(matrix)] += added + 1e-10 * matrix.diagonal()
    return linalg.cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)


class Scaling:
    """Coordinates in which the posterior is nearly round, so that the optimiser needs few steps.

    Templates overlap, so their frequent formulas are strongly correlated. Those are decorrelated;
    the rare ones are only scaled.
    """

    def __init__(self, design: Design, probabilities: Floats, precisions: Floats) -> None:
        pairs = _pairs(design, probabilities, GUIDE_PAIRS)
        diagonal = _diagonal(design, probabilities, pairs)
        self._core = _core(design, np.arange(len(diagonal)), diagonal / precisions, GUIDE_COLUMNS)
        matrix = _information(design, pairs, self._core)
        self._lower = _factor(matrix, diagonal[self._core], precisions[self._core])
        self._scale = 1 / np.sqrt(diagonal + precisions)

    def step(self, point: Floats) -> Floats:
        """The change of the weights that a point in these coordinates stands for."""
        return self._apply(point, "T")

    def slope(self, gradient: Floats) -> Floats:
        """A gradient by the weights, in these coordinates."""
        return self._apply(gradient, "N")

    def _apply(self, vector: Floats, transposed: Any) -> Floats:
        result: Floats = vector * self._scale
        result[self._core] = linalg.solve_triangular(
            self._lower, vector[self._core], transposed, lower=True, check_finite=False
        )
        return result


def _groups(design: Design) -> tuple[Indices, Indices]:
    """A group for each instance and each column. Columns of different groups never meet."""
    instances, edge = len(design.sizes), design.matrix.shape[1]
    templates = {name: at for at, name in enumerate({f.template.name: 0 for f in design.formulas})}
    template = np.array([templates[formula.template.name] for formula in design.formulas])
    meets = np.zeros((instances, len(templates)), bool)
    members = sparse.csr_matrix(
        (np.ones(edge), (np.arange(edge), template[:edge])), (edge, len(templates))
    )
    for start in range(0, len(design.part_owner), _CHUNK):
        found = (abs(design.matrix[start : start + _CHUNK]) @ members).tocoo()
        meets[design.part_owner[start + found.row], found.col] = True
    for real in design.reals:
        for start, rows in real.blocks:
            meets[design.part_owner[rows], template[start]] = True
    together = meets.T.astype(np.float32) @ meets.astype(np.float32)
    group = connected_components(together > 0, directed=False)[1]
    return group[meets.argmax(1)], group[template]


def standard_errors(design: Design, probabilities: Floats, precisions: Floats) -> Floats:
    """How far each weight would move with another sample of as many instances.

    With the likelihood's curvature I, the prior's L and H = I + L, the covariance is H⁻¹ I H⁻¹,
    or H⁻¹ − H⁻¹ L H⁻¹. The posterior's own H⁻¹ would mostly show that templates overlap.
    """
    pairs = one, other, mass = _pairs(design, probabilities, ERROR_PAIRS)
    diagonal = _diagonal(design, probabilities, pairs)
    variances = diagonal / (diagonal + precisions) ** 2  # for the rare columns past the limit
    of_instance, of_column = _groups(design)
    for group in np.unique(of_column):
        members = np.flatnonzero(of_column == group)
        columns = _core(design, members, diagonal / precisions, ERROR_COLUMNS)
        own = of_instance[design.owner[one]] == group
        matrix = _information(design, (one[own], other[own], mass[own]), columns)
        lower = _factor(matrix, diagonal[columns], precisions[columns])
        inverse = linalg.lapack.dpotri(lower, lower=1, overwrite_c=1)[0]  # its lower triangle
        middle, prior = inverse.diagonal().copy(), precisions[columns]
        inverse *= inverse
        variances[columns] = middle - (inverse @ prior + prior @ inverse - prior * middle**2)
    errors: Floats = np.sqrt(np.maximum(variances, 0))
    return errors
