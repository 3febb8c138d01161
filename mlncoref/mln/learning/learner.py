"""The posterior of the weights, and pracmln's optimiser climbing it."""

from collections.abc import Callable
from itertools import count

import numpy as np

from mlncoref import progress
from mlncoref.errors import ModelError
from mlncoref.mln.learning.evidence import Floats
from mlncoref.mln.learning.grounding import Design
from mlncoref.mln.learning.hessian import Scaling
from mlncoref.mln.pracmln.library import SciPyOpt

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


class _Round:
    """The posterior as pracmln's optimiser sees it: scaled, around the weights reached so far."""

    usef = True

    def __init__(self, posterior: Posterior, likelihood: Likelihood, origin: Floats) -> None:
        self._precisions, self._likelihood, self._origin = posterior.precisions, likelihood, origin
        probabilities = np.exp(posterior.log_probabilities(origin))
        self._scaling = Scaling(posterior.design, probabilities, posterior.precisions)
        self.unit = _OPTIMISER_TOLERANCE / posterior.tolerance
        self._go(np.zeros_like(origin))
        self._level = self._value

    def _go(self, point: Floats) -> None:
        self._point, self.weights = point.copy(), self._origin + self._scaling.step(point)
        value, gradient = self._likelihood(self.weights)
        pull = self._precisions * self.weights
        self._value: float = value - float(pull @ self.weights) / 2
        self._slope = self._scaling.slope(gradient - pull)

    def f(self, point: Floats) -> float:
        if not np.array_equal(point, self._point):
            self._go(point)
        return (self._value - self._level) * self.unit

    def grad(self, point: Floats) -> Floats:
        self.f(point)
        return self._slope * self.unit


def optimum(posterior: Posterior, likelihood: Likelihood, start: Floats) -> Floats:
    """The most probable weights."""
    steps = progress.track(count(), f"Learning {len(start):,} weights", unit="step")

    def counted(weights: Floats) -> tuple[float, Floats]:
        next(steps)
        return likelihood(weights)

    weights, tolerance = start, posterior.tolerance
    for most in ROUNDS[int(start.any()) :]:
        problem = _Round(posterior, counted, weights)
        point = SciPyOpt("l-bfgs-b", np.zeros_like(start), problem, maxiter=most).run()
        slope = np.abs(problem.grad(point)).max() / problem.unit
        gain, weights = problem.f(point) / problem.unit, problem.weights
        # Rounding noise can end a round a little short of the tolerance.
        if slope < 10 * tolerance or (gain < 100 * tolerance**2 and slope < 0.1):
            return weights
    raise ModelError("The weights do not converge. Choose a narrower prior.")
