"""The five SVMs, each stated as the solver's one dual problem in β = yα.

The classifiers and regressors follow Chang and Lin, "LIBSVM: A Library for Support Vector
Machines" (2011), with every bound multiplied by its row's weight.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pysvm.arrays import Floats
from pysvm.estimators.lockstep import Budget
from pysvm.estimators.starts import Hint, start_with_sum, start_within
from pysvm.solver import Dual, Gram, Solution, Stop, Task
from pysvm.solver.crowd_grams import CrowdGram

EPSILON = float(np.finfo(np.float64).eps)
VANISHING_MARGIN = "vanishing margin"
OUTWEIGHED = "outweighed"


@dataclass(frozen=True)
class Problem:
    """What one machine is trained on."""

    gram: Gram
    targets: Floats
    """±1, or regression values."""
    weights: Floats
    budget: Budget
    hint: Hint | None = None
    crowd: CrowdGram | None = None
    """Only for `classify`. If given, the arrays and the answer have a row for each machine."""


@dataclass(slots=True)
class Answer:
    """A trained machine, f(x) = Σ coefficientsᵢ K(xᵢ, x) + intercept, with its proof."""

    coefficients: Floats
    intercept: float
    primal_weights: Floats | None
    C: float
    """A coefficient's size is at most this times its row's weight."""
    slack: Floats
    squared_norm: float
    primal: float
    dual: float
    violation: float
    stop: str
    steps: int

    @property
    def hint(self) -> Hint:
        return Hint.of(self.coefficients, self.C, self.dual, self.squared_norm)


Solver = Callable[[Problem], Task[Answer]]


def _answer(
    problem: Problem,
    solution: Solution,
    coefficients: Floats,
    intercept: float,
    C: float,
    slack: Floats,
    *,
    gain: float,
    extra: float = 0.0,
    scale: float = 1.0,
) -> Answer:
    """`gain` is the dual's linear term, `extra` the primal's, and f is the solver's / `scale`."""
    norm = solution.squared_norm / scale / scale
    penalty = 0.0 if math.isinf(C) else C * np.vecdot(problem.weights, slack)
    return Answer(
        coefficients / scale,
        intercept / scale,
        None if solution.weights is None else solution.weights / scale,
        C,
        slack,
        norm,
        norm / 2 + penalty + extra,
        gain - norm / 2,
        solution.violation / scale,
        solution.stop,
        solution.steps,
    )


def _signed_box(signs: Floats, bounds: Floats) -> tuple[Floats, Floats]:
    positive = signs > 0
    return np.where(positive, 0.0, -bounds), np.where(positive, bounds, 0.0)


def classify(problem: Problem, C: float) -> Task[Answer]:
    """Maximise Σα − ½‖w‖² with 0 ≤ α ≤ C and Σyα = 0."""
    signs = problem.targets
    lower, upper = _signed_box(signs, C * problem.weights)
    start = start_within(problem.hint, lower, upper)
    dual = Dual(problem.gram, signs, lower, upper, start, crowd=problem.crowd)
    solution = yield from problem.budget.solve(dual)
    (b,) = solution.offsets
    slack = np.maximum(signs * (solution.scores.T - b).T, 0)
    gain = np.vecdot(signs, solution.beta)
    answer = _answer(problem, solution, solution.beta, b, C, slack, gain=gain)
    if math.isfinite(C):
        return answer
    # A hard margin allows no slack, so the primal point is w stretched until none is left.
    reach = 1 - float(slack.max())
    return replace(answer, primal=answer.primal / reach**2 if reach > 0 else math.inf)


def largest_nu(signs: Floats, weights: Floats) -> float:
    """Each class must supply half of Σα = ν Σweights, so the lighter one sets the limit."""
    sides = float(weights[signs > 0].sum()), float(weights[signs < 0].sum())
    return 2 * min(sides) / sum(sides)


def _half_gap(offsets: tuple[float, ...]) -> float:
    return (offsets[1] - offsets[0]) / 2


def nu_classify(problem: Problem, nu: float) -> Task[Answer]:
    """Minimise ½‖w‖² with 0 ≤ α ≤ 1 and each class's Σα = νn/2.

    The margin ρ comes out of the solution. Divided by it, the answer is `classify`'s for C = 1/ρ,
    and is reported as such.
    """
    signs, weights = problem.targets, problem.weights
    lower, upper = _signed_box(signs, weights)
    half = min(nu, largest_nu(signs, weights)) * float(weights.sum()) / 2
    negative = signs < 0
    hinted = None if problem.hint is None else signs * problem.hint.relative
    start = np.empty(len(signs))
    for side in (negative, ~negative):
        start[side] = start_with_sum(None if hinted is None else hinted[side], weights[side], half)
    # A margin below the rounding error of the scores is no margin.
    noise = 16 * EPSILON * float(problem.gram.roughness.max()) * math.sqrt(half * weights.max())
    dual = Dual(
        problem.gram,
        np.zeros(len(signs)),
        lower,
        upper,
        signs * start,
        second_group=negative,
        unit=lambda offsets: max(_half_gap(offsets), noise),
    )
    solution = yield from problem.budget.solve(dual)
    rho = _half_gap(solution.offsets)
    unresolved, limit = rho <= solution.violation, problem.budget.settings.max_steps
    if unresolved and solution.steps >= (math.inf if limit is None else limit):
        # The caller cut the run short, so the offsets mean little yet. This is a lower bound on ρ.
        rho, unresolved = max(rho, solution.squared_norm / (2 * half)), False
    if rho <= noise or (unresolved and solution.stop is not Stop.OVERFLOW):
        return constant(problem, VANISHING_MARGIN, solution.steps)
    b = sum(solution.offsets) / 2
    slack = np.maximum(1 + signs * (solution.scores - b) / rho, 0)
    return _answer(
        problem, solution, solution.beta, b, 1 / rho, slack, gain=2 * half / rho, scale=rho
    )


def constant(problem: Problem, reason: str, steps: int = 0) -> Answer:
    """The classifier with no boundary, which leans to the heavier class."""
    lean = float(problem.weights @ problem.targets / problem.weights.sum())
    lean = lean if abs(lean) > 1e-12 else 0.0
    slack = 1 - lean * problem.targets
    nothing = np.zeros(len(slack))
    return Answer(nothing, lean, None, math.inf, slack, 0.0, math.inf, 0.0, math.inf, reason, steps)


def _tube_dual(problem: Problem, C: float, epsilon: float) -> tuple[Dual, Floats, float]:
    """The regression dual from a zero start, the centred targets, and their centre.

    Each row has two variables: one for the tube's upper edge, then one for its lower.
    """
    low, high = float(problem.targets.min()), float(problem.targets.max())
    centre = low / 2 + high / 2
    targets = problem.targets - centre
    bounds, zeros = C * problem.weights, np.zeros(len(targets))
    # An absolute tolerance would accept any answer for targets that are all tiny.
    unit = min(1.0, high - low) or 1.0
    dual = Dual(
        problem.gram,
        np.concatenate([targets - epsilon, targets + epsilon]),
        np.concatenate([zeros, -bounds]),
        np.concatenate([bounds, zeros]),
        np.zeros(2 * len(targets)),
        rows=np.tile(np.arange(len(targets)), 2),
        unit=lambda _: unit,
    )
    return dual, targets, centre


def _edges(coefficients: Floats) -> Floats:
    return np.concatenate([np.maximum(coefficients, 0), np.minimum(coefficients, 0)])


def regress(problem: Problem, C: float, epsilon: float) -> Task[Answer]:
    """Maximise yᵀβ − εΣ|β| − ½‖w‖² with |β| ≤ C and Σβ = 0."""
    dual, targets, centre = _tube_dual(problem, C, epsilon)
    n = len(targets)
    if problem.hint is not None:
        hint = replace(problem.hint, coefficients=_edges(problem.hint.coefficients))
        dual = replace(dual, start=start_within(hint, dual.lower, dual.upper))
    solution = yield from problem.budget.solve(dual)
    (b,) = solution.offsets
    beta = solution.beta[:n] + solution.beta[n:]
    slack = np.maximum(np.abs(solution.scores[:n] + (epsilon - b)) - epsilon, 0)
    gain = float(targets @ beta - epsilon * np.abs(beta).sum())
    return _answer(problem, solution, beta, b + centre, C, slack, gain=gain)


def nu_regress(problem: Problem, C: float, nu: float) -> Task[Answer]:
    """Maximise yᵀβ − ½‖w‖² with |β| ≤ C, Σβ = 0 and Σ|β| ≤ Cνn. The tube's ε comes out of it."""
    dual, targets, centre = _tube_dual(problem, C, 0.0)
    n = len(targets)
    half = C * nu * float(problem.weights.sum()) / 2
    hinted = None if problem.hint is None else C * problem.hint.relative
    above = start_with_sum(hinted, dual.upper[:n], half)
    below = above if hinted is None else start_with_sum(-hinted, dual.upper[:n], half)
    dual = replace(dual, start=np.concatenate([above, -below]), second_group=np.arange(2 * n) >= n)
    solution = yield from problem.budget.solve(dual)
    b, epsilon = sum(solution.offsets) / 2, max(-_half_gap(solution.offsets), 0.0)
    beta = solution.beta[:n] + solution.beta[n:]
    slack = np.maximum(np.abs(solution.scores[:n] - b) - epsilon, 0)
    gain = float(targets @ beta)
    return _answer(
        problem, solution, beta, b + centre, C, slack, gain=gain, extra=2 * half * epsilon
    )


def enclose(problem: Problem, nu: float) -> Task[Answer]:
    """Minimise ½‖w‖² with 0 ≤ α ≤ 1 and Σα = νn (Schölkopf et al., 2001)."""
    weights, zeros = problem.weights, np.zeros(len(problem.weights))
    total = nu * float(weights.sum())
    start = start_with_sum(None if problem.hint is None else problem.hint.relative, weights, total)
    # Scores shrink with Σα, so the tolerance must too, or a small ν would need no step at all.
    least = 1e-3 * total * min(1.0, float(problem.gram.roughness.max()) or 1.0)
    dual = Dual(
        problem.gram,
        zeros,
        zeros,
        weights,
        start,
        unit=lambda offsets: min(1.0, max(abs(offsets[0]), least)),
    )
    solution = yield from problem.budget.solve(dual)
    # The boundary goes through the lowest row that is not at its bound. Only rows at their bound
    # are then outside, and those weigh at most νn.
    inside = solution.scores[solution.beta < weights]
    b = float(inside.max() if len(inside) else solution.scores.min())
    slack = np.maximum(solution.scores - b, 0)
    return _answer(problem, solution, solution.beta, b, 1.0, slack, gain=0.0, extra=total * b)
