"""The learner that `MLN.learn` runs: one sparse matrix stands for all the databases."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlncoref.errors import ModelError
from mlncoref.mln.learning.grounding import Design, Floats
from mlncoref.mln.learning.hessian import Scaling
from mlncoref.mln.pracmln.library import AbstractLearner, SciPyOpt

Likelihood = Callable[[Floats], tuple[float, Floats]]
"""From weights to the log likelihood and its gradient."""

ROUNDS = (10, 60, *[100] * 12)  # steps of the optimiser; each round starts with a new scaling
_OPTIMISER_TOLERANCE = 1e-5  # the slope at which pracmln's L-BFGS stops; it cannot be set


class Posterior:
    """The conditional likelihood of the answers, with a Gaussian prior on each weight."""

    def __init__(self, design: Design, offsets: Floats, precisions: Floats) -> None:
        self.design, self.offsets, self.precisions = design, offsets, precisions
        # The slope, in standard errors, that counts as flat. Real evidence has single precision.
        self.tolerance = max(1e-8 * len(design.sizes), 2e-3 if design.reals else 1e-6)

    def log_probabilities(self, weights: Floats) -> Floats:
        return self.design.log_probabilities(self.design.scores(weights) + self.offsets)

    def likelihood(self, weights: Floats) -> tuple[float, Floats]:
        design, logs = self.design, self.log_probabilities(weights)
        residuals = -np.exp(logs)
        residuals[design.answers] += 1
        value = float((design.counts * logs[design.answers]).sum())
        return value, design.totals(residuals * design.counts[design.owner])


class SparseLearner(AbstractLearner):  # type: ignore[misc]
    """Takes the parameters `posterior`, `likelihood`, `tick` (called at each step) and `found`.

    pracmln's optimiser sees `f` and `grad` in the coordinates of the round's `Scaling`. The weights
    are also left in the array `found`, since `MLN.learn` rounds them to six places.
    """

    def __init__(self, mrf: Any, **params: Any) -> None:
        super().__init__(mrf, **params, maxrepeat=len(ROUNDS))
        self._posterior: Posterior = params["posterior"]
        self._likelihood: Likelihood = params["likelihood"]
        self._origin: Floats = params["found"]
        self._unit: float = _OPTIMISER_TOLERANCE / self._posterior.tolerance
        self._round, self._done = 0, False
        self._last: tuple[Floats, float, Floats] | None = None

    def _at(self, weights: Floats) -> tuple[float, Floats]:
        if self._last is None or not np.array_equal(weights, self._last[0]):
            value, gradient = self._likelihood(weights)
            pull = self._posterior.precisions * weights
            self._last = weights.copy(), value - float(pull @ weights) / 2, gradient - pull
            self._params["tick"]()
        return self._last[1:]

    def _prepare(self) -> None:
        posterior = self._posterior
        probabilities = np.exp(posterior.log_probabilities(self._origin))
        self._scaling = Scaling(posterior.design, probabilities, posterior.precisions)
        self._level = self._at(self._origin)[0]
        self._point, self._weights = np.zeros_like(self._origin), self._origin.copy()

    def _weights_at(self, point: Floats) -> Floats:
        if not np.array_equal(point, self._point):
            self._point, self._weights = point.copy(), self._origin + self._scaling.step(point)
        return self._weights

    def f(self, point: Floats) -> float:
        return (self._at(self._weights_at(point))[0] - self._level) * self._unit

    def grad(self, point: Floats) -> Floats:
        return self._scaling.slope(self._at(self._weights_at(point))[1]) * self._unit

    def _optimize(self, **params: Any) -> None:
        start = np.zeros_like(self._origin)
        point = SciPyOpt("l-bfgs-b", start, self, maxiter=ROUNDS[self._round]).run()
        slope = np.abs(self.grad(point)).max() / self._unit
        gain = self.f(point) / self._unit
        tolerance = self._posterior.tolerance
        self._round += 1
        # Rounding noise can end a round a little short of the tolerance.
        self._done = slope < 10 * tolerance or (gain < 100 * tolerance**2 and slope < 0.1)
        if not self._done and self._round == len(ROUNDS):
            raise ModelError("The weights do not converge. Choose a narrower prior.")
        self._origin[:] = self._weights_at(point)
        self._w = self._origin.tolist()

    def repeat(self) -> bool:
        return not self._done
