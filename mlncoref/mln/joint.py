"""Exact inference over all the worlds of a group."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mlncoref.mln.instance import Group, Instance
from mlncoref.mln.language.formula import Key, Template
from mlncoref.mln.weights import Reason, Table
from mlncoref.mln.worlds import Term, terms

Floats = NDArray[np.float64]


class Worlds:
    """The worlds of a group in which its first members have the given answers.

    Where each of them breaks a hard formula, the hard formulas are set aside.
    """

    def __init__(
        self,
        group: Group,
        given: Sequence[int],
        plain: Callable[[Instance], Sequence[float]],
        templates: Iterable[Template],
        tables: Mapping[str, Table],
    ) -> None:
        place, shape = len(given), group.shape[len(given) :]
        self._own = np.array(plain(group.members[place]))
        self._rest = np.zeros(shape)  # what does not depend on this member's answer
        for at, member in enumerate(group.members[place + 1 :], 1):
            self._rest += np.reshape(plain(member), (-1,) + (1,) * (len(shape) - at - 1))
        found: list[tuple[Term, Floats]] = []
        broken = np.zeros(shape, bool)
        for term in terms(templates, group):
            weight = tables[term.template.name].get(term.key)
            if weight and max(term.places) >= place:
                chosen = tuple(
                    answer if at in term.places else 0 for at, answer in enumerate(given)
                )
                found.append((term, weight.value * term.counts[chosen]))
                if term.template.hard:
                    broken |= term.counts[chosen] > 0
        self._terms: list[tuple[Term, Floats]] = []
        for term, scores in found:
            if term.template.hard and broken.all():
                continue
            if place in term.places:
                self._terms.append((term, scores))
            else:
                self._rest += scores

    def joint(self) -> Floats:
        """The score of each world."""
        own = self._own.reshape((-1,) + (1,) * (self._rest.ndim - 1))
        return sum((scores for _, scores in self._terms), self._rest + own)

    def scores(self) -> list[float]:
        """For each candidate of the next member, the log of the sum over its worlds."""
        scores: list[float] = (_marginal(self.joint()) - _marginal(self._rest).max()).tolist()
        return scores

    def reasons(self) -> list[list[Reason]]:
        """What the formulas beyond the plain ones add to each candidate's score, one by one.

        A joint formula adds its weight where the other pronoun is decided. Where that is still
        open, it adds the log of its expected factor, given the formulas before it.
        """
        total = self._rest
        added: dict[tuple[str, Key], Floats] = {}
        top = _marginal(total).max()
        before = _marginal(total) - top
        for term, scores in self._terms:
            total = total + scores
            after = _marginal(total) - top
            formula = term.template.name, term.key
            added[formula], before = added.get(formula, 0) + after - before, after
        return [
            [(*formula, float(own[at])) for formula, own in added.items() if abs(own[at]) > 1e-9]
            for at in range(len(self._own))
        ]


def _marginal(scores: Floats) -> Floats:
    rows = scores.reshape(len(scores), -1)
    top = rows.max(1)
    sums: Floats = top + np.log(np.exp(rows - top[:, None]).sum(1))
    return sums
