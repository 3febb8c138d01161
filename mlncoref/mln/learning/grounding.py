"""The training instances as a matrix: a row for each possible world, a column for each formula.

A lone mention's worlds are its candidates. A world of tied pronouns is stored as the sum of some
parts: a row for the candidate of each, and one for the joint formulas.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from mlncoref import progress
from mlncoref.errors import ModelError
from mlncoref.mln.instance import Group, Instance
from mlncoref.mln.language.formula import FormulaSet, Key, Template
from mlncoref.mln.learning.evidence import Block, Evidence, Floats, Formula, Indices, Real
from mlncoref.mln.network import Network
from mlncoref.mln.worlds import Term, terms


def _answers(group: Group) -> tuple[int, ...]:
    return tuple(member.answer or 0 for member in group.members)


def _at(term: Term, answers: Sequence[int]) -> int:
    return int(term.counts[tuple(a * (at in term.places) for at, a in enumerate(answers))])


def learnable(formulas: FormulaSet, instances: Sequence[Instance]) -> list[Instance]:
    """The instances that have an answer, and one that the hard formulas allow."""
    for instance in instances:
        if not 0 <= (instance.answer or 0) < instance.size or not 0 <= instance.weight < math.inf:
            raise ModelError("An instance's answer is no candidate, or its weight is below 0.")
    kept = [each for each in instances if each.answer is not None and each.weight]
    if not kept:
        raise ModelError("There is nothing to learn from. Use a corpus with annotated pronouns.")
    for template in (each for each in formulas.general if each.hard):
        total, groups = len(kept), map(Group.of, kept)
        broken = [any(_at(t, _answers(g)) for t in terms([template], g)) for g in groups]
        kept = [each for each, breaks in zip(kept, broken, strict=True) if not breaks]
        share = f"{sum(broken):,} of {total:,} instances"
        said = f"The right answer breaks the hard formula {template.name} in {share}"
        if not kept:
            raise ModelError(f"{said}. Correct it, or give it a weight.")
        if len(kept) < total:
            progress.say(f"{said}, which are left out.")
    return kept


class Design:
    """Symbolic formulas come first, in a sparse matrix. Real ones follow, in dense blocks.

    `units` are the instances, with the first of a group standing for all of it. `sizes`, `starts`,
    `answers` and `counts` are of units, and `owner` is each world's unit. The rows of `matrix` are
    parts, which without ties are the worlds themselves.
    """

    def __init__(self, formulas: FormulaSet, instances: Sequence[Instance], min_support: int):
        first: dict[object, int] = {}
        for at, each in enumerate(instances):
            first.setdefault(each.tie.group if each.tie else at, at)
        self.places = list(first.values())  # of the units among the instances
        self.units = units = [instances[at] for at in self.places]
        self._groups = {at: each.tie.group for at, each in enumerate(units) if each.tie}
        members = [m for each in units for m in (each.tie.group.members if each.tie else [each])]
        evidence = Evidence(formulas, members)
        self._lay_out(members)

        self.formulas: list[Formula] = []
        entries = []
        for template in formulas.templates:
            if template.real is None and template.logic is None:
                rows, columns, found = evidence.ground(template, min_support)
                entries.append((rows.astype(np.int32), columns + np.int32(len(self.formulas))))
                self.formulas += found
        counted = self._count([each for each in formulas.general if not each.hard], min_support)
        self.is_binary = counted is None
        self.matrix = _matrix(entries, len(self.part_owner), len(self.formulas))
        if counted is not None:
            self.matrix += counted

        reals: dict[tuple[str, str | None], Real] = {}
        for template in formulas.templates:
            if template.real is None:
                continue
            rows, columns, found = evidence.ground(template, min_support)
            source = template.real.predicate.name, template.real.constant
            if found and source not in reals:
                reals[source] = evidence.real(template.real.predicate, template.real.constant)
            for column, one in enumerate(found):
                reals[source].blocks.append(Block(len(self.formulas), rows[columns == column]))
                self.formulas += [one._replace(key=one.key + d) for _, d in template.dimensions]
        self.reals = list(reals.values())

    def _lay_out(self, members: Sequence[Instance]) -> None:
        """Number the worlds and the parts. The parts for joint formulas follow all candidates."""
        units, groups = self.units, self._groups
        self.counts = np.array([unit.weight for unit in units], np.float64)
        self.sizes = np.array([unit.size for unit in units], np.intp)
        answers = np.array([unit.answer for unit in units], np.intp)
        widths = np.ones(len(units), np.intp)
        for at, group in groups.items():
            self.sizes[at], widths[at] = math.prod(group.shape), len(group.members)
            answers[at] = np.ravel_multi_index(_answers(group), group.shape)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.owner = np.repeat(np.arange(len(units)), self.sizes)
        self.answers = self.starts + answers
        tied = np.array(list(groups), np.intp)
        lengths = np.append([member.size for member in members], self.sizes[tied])
        self.part_starts = np.cumsum(lengths) - lengths
        self.part_owner = np.repeat(
            np.append(np.repeat(np.arange(len(units)), widths), tied), lengths
        )
        self._first = np.cumsum(widths) - widths  # each unit's first member
        self._joint = dict(zip(groups, self.part_starts[len(members) :].tolist(), strict=True))
        self._parts: Any = None
        if groups:
            indices = []
            for at, size in enumerate(self.sizes.tolist()):
                starts = self.part_starts[self._first[at] :][: widths[at]]
                if at in groups:
                    own = np.indices(groups[at].shape).reshape(-1, size) + starts[:, None]
                    indices.append(np.vstack([own, self._joint[at] + np.arange(size)]).T.ravel())
                else:
                    indices.append(starts[0] + np.arange(size))
            ends = np.append(0, np.cumsum((widths + (widths > 1))[self.owner]))
            self._parts = sparse.csr_matrix((np.ones(ends[-1]), np.concatenate(indices), ends))

    def _count(self, templates: Sequence[Template], least: int) -> Any:
        """Add the formulas of templates that are not plain, and return their part of the matrix."""
        found: dict[tuple[str, Key], list[tuple[int, Indices, Indices, bool]]] = defaultdict(list)
        alone = [each for each in templates if not each.joint]
        for at in range(len(self.units)) if alone else self._groups:
            group = Group.of(self.units[at])
            for term in terms(templates, group):
                if len(term.places) == 1:
                    start, counts = self.part_starts[self._first[at] + term.places[0]], term.counts
                else:
                    start, counts = self._joint[at], np.broadcast_to(term.counts, group.shape)
                rows, right = np.flatnonzero(counts), bool(_at(term, _answers(group)))
                found[term.template.name, term.key].append(
                    (at, start + rows, counts.flat[rows], right)
                )
        cells = []
        for template in templates:
            for key in sorted(key for name, key in found if name == template.name):
                units, places, values, rights = zip(*found[template.name, key], strict=True)
                if len(set(units)) >= least:
                    rows = np.concatenate(places)
                    cells.append(
                        [np.concatenate(values), rows, np.full(len(rows), len(self.formulas))]
                    )
                    chosen = len(set(compress(units, rights)))
                    self.formulas.append(Formula(template, key, len(set(units)), chosen))
        if not cells:
            return None
        data, rows, columns = np.hstack(cells)
        shape = len(self.part_owner), len(self.formulas)
        return sparse.csr_matrix((data.astype(np.float64), (rows, columns)), shape)

    def parts_of(self, worlds: Indices) -> Any:
        """A row for each of these worlds, with a 1 for each of its parts."""
        if self._parts is not None:
            return self._parts[worlds]
        cells = np.ones(len(worlds)), worlds, np.arange(len(worlds) + 1)
        return sparse.csr_matrix(cells, (len(worlds), len(self.owner)))

    def picks(self, real: Real, rows: Indices) -> Any:
        """A row for each part. These have a 1 for their row of the real predicate's degrees."""
        shape = self.matrix.shape[0], len(real.degrees)
        return sparse.csr_matrix((np.ones(len(rows)), (rows, real.source[rows])), shape)

    def rows(self, worlds: Indices) -> Any:
        """The symbolic columns of these worlds."""
        return self.matrix[worlds] if self._parts is None else self._parts[worlds] @ self.matrix

    def marginals(self, amounts: Floats) -> Floats:
        """For each part, the sum over the worlds that have it."""
        return amounts if self._parts is None else np.asarray(amounts @ self._parts)

    def weights(self, network: Network) -> Floats:
        """The network's weight for each column, or 0."""
        found = (network.tables.get(each.template.name, {}).get(each.key) for each in self.formulas)
        return np.array([weight.value if weight else 0.0 for weight in found])

    def offsets(self, network: Network) -> Floats:
        """The network's score for each world."""
        scores = np.zeros(len(self.owner))
        for start, unit in (
            zip(self.starts.tolist(), self.units, strict=True) if network.size else ()
        ):
            own = (
                network.worlds(unit.tie.group).joint().ravel() if unit.tie else network.scores(unit)
            )
            scores[start : start + len(own)] = own
        return scores

    def scores(self, weights: Floats) -> Floats:
        scores: Floats = self.matrix @ weights[: self.matrix.shape[1]]
        for real in self.reals:
            stacked = [weights[start : start + real.width] for start, _ in real.blocks]
            products = real.degrees @ np.array(stacked, np.float32).T
            for at, (_, rows) in enumerate(real.blocks):
                scores[rows] += products[real.source[rows], at]
        return scores if self._parts is None else np.asarray(self._parts @ scores)

    def totals(self, amounts: Floats) -> Floats:
        """For each formula, the sum over the worlds of its count times the world's amount."""
        amounts = self.marginals(amounts)
        totals = np.zeros(len(self.formulas))
        totals[: self.matrix.shape[1]] = amounts @ self.matrix
        for real in self.reals:
            spread = [
                np.bincount(real.source[rows], amounts[rows], len(real.degrees))
                for _, rows in real.blocks
            ]
            sums = np.array(spread, np.float32) @ real.degrees
            for (start, _), row in zip(real.blocks, sums, strict=True):
                totals[start : start + real.width] = row
        return totals

    def log_probabilities(self, scores: Floats) -> Floats:
        shifted = scores - np.maximum.reduceat(scores, self.starts)[self.owner]
        result: Floats = shifted - np.log(np.add.reduceat(np.exp(shifted), self.starts))[self.owner]
        return result


def _matrix(entries: Sequence[tuple[Indices, Indices]], height: int, width: int) -> Any:
    """A matrix of ones, from each template's rows (all distinct) and their columns."""
    ends = np.zeros(height + 1, np.int64)
    for rows, _ in entries:
        ends[1:][rows] += 1
    np.cumsum(ends, out=ends)
    cursor, indices = ends[:-1].copy(), np.empty(ends[-1], np.int32)
    for rows, columns in entries:
        indices[cursor[rows]] = columns
        cursor[rows] += 1
    return sparse.csr_matrix((np.ones(len(indices)), indices, ends), (height, width))
