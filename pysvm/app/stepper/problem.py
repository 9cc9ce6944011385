"""A two-class dual in the textbook's terms, and where a run stands on it."""

import math
from functools import cached_property

import numpy as np

from pysvm.arrays import Floats
from pysvm.kernels import Kernel
from pysvm.solver import Gram
from pysvm.solver.pair_step import PairStep, half_curvatures
from pysvm.solver.survey import Survey

# As a share of the largest α.
DUST = 1e-14


class Problem:
    """Maximise Σα − ½ΣΣ ααyyK with 0 ≤ α ≤ C and Σαy = 0. The solver's variables are β = yα."""

    def __init__(self, kernel: Kernel, X: Floats, y: Floats, C: Floats, tol: float = 1e-3) -> None:
        self.kernel, self.X, self.y, self.C, self.tol = kernel, X, y, C, tol
        self.lower, self.upper = np.where(y > 0, 0, -C), np.where(y > 0, C, 0)
        K = kernel.block(X, X)
        self.convex = Gram.of(kernel, X).is_convex()
        self.first_row = K[0].copy()
        self._curvatures = half_curvatures(K, K)

    def pair_step(self, beta: Floats, scores: Floats) -> PairStep:
        """The solver's own step, standing at a copy of this point."""
        return PairStep(self._curvatures.__getitem__, scores.copy(), beta, self.lower, self.upper)


def _without_dust(beta: Floats, problem: Problem) -> Floats:
    """When both of a pair reach a bound at once, rounding can leave one just short, and "free"."""
    dust = DUST * float(np.abs(beta).max())
    np.copyto(beta, problem.lower, where=beta - dust <= problem.lower)
    np.copyto(beta, problem.upper, where=beta + dust >= problem.upper)
    return beta


class Standing:
    """The model f(x) = Σ βK + b between two steps."""

    def __init__(self, problem: Problem, smo: PairStep) -> None:
        self.problem = problem
        self.beta = _without_dust(smo.beta, problem)
        # The pair step keeps y − Kβ only up to a constant, which one true value fixes.
        shift = problem.y[0] - problem.first_row @ self.beta - smo.scores[0]
        self.scores: Floats = smo.scores + shift
        self.survey = Survey.at(self.beta, self.scores, problem.lower, problem.upper, None)
        self.b = self.survey.offsets()[0]
        self.worst_violation = max(
            self.survey.tops[0] - self.b, self.b - self.survey.bottoms[0], 0.0
        )

    @property
    def alpha(self) -> Floats:
        return np.abs(self.beta)

    @cached_property
    def errors(self) -> Floats:
        """E = f(x) − y."""
        return self.b - self.scores

    @cached_property
    def margins(self) -> Floats:
        """y f(x)."""
        return 1 + self.problem.y * self.errors

    @cached_property
    def violations(self) -> Floats:
        """How far each y f(x) is from what the KKT conditions ask of its α."""
        too_low, too_high = self.survey.rising[0] - self.b, self.b - self.survey.falling[0]
        violations: Floats = np.maximum(np.maximum(too_low, too_high), 0)
        return violations

    @cached_property
    def squared_norm(self) -> float:
        return float(self.beta @ (self.problem.y - self.scores))

    @property
    def dual(self) -> float:
        return float(self.beta @ self.problem.y) - self.squared_norm / 2

    @property
    def primal(self) -> float:
        """½‖w‖² + CΣξ.

        A hard margin allows no slack, so there (w, b) is first scaled up until it needs none. That
        cannot be done while a point is misclassified, and the value is then infinite.
        """
        if np.isfinite(self.problem.C).all():
            return self.squared_norm / 2 + float(self.problem.C @ np.maximum(1 - self.margins, 0))
        least = float(self.margins.min())
        return self.squared_norm / 2 / least / least if least > 0 else math.inf
