"""Solving a crowd of small problems whole, as the rows of one table.

On a hundred variables, planning rounds costs ten times as much as the steps that they plan. A
crowd has no plan: it takes pair steps or, on few features, interior-point steps, and checks every
problem's scores in one product. What that does not finish soon is left for the descent.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from pysvm.arrays import Floats, Indices
from pysvm.solver.blocks import Block, step_type
from pysvm.solver.central_path import follow_path
from pysvm.solver.crowd_grams import CrowdGram, Factors, Squares
from pysvm.solver.feasible import feasible_start
from pysvm.solver.problem import Dual, Settings, Solution, Stop
from pysvm.solver.survey import barriers_of
from pysvm.solver.tasks import Request, Task

STEPS_A_VARIABLE, MORE_STEPS = 5, 200
# Steps in float32 can stop short of `tol`, and then go on from fresh scores.
MOST_ROUNDS = 3


def solve_crowd(dual: Dual, grams: CrowdGram, settings: Settings) -> Task[Solution]:
    """Solve each row of `dual`'s arrays. Each number of the solution is an array of them."""
    if isinstance(grams, Squares):
        return _by_pair_steps(dual, grams, settings)
    return _by_interior_point(dual, grams, settings)


def _by_pair_steps(dual: Dual, squares: Squares, settings: Settings) -> Task[Solution]:
    sizes, dtype = squares.used.sum(axis=1), step_type(float(dual.gram.roughness.max()))
    limits = STEPS_A_VARIABLE * sizes + MORE_STEPS
    if settings.max_steps is not None:
        limits = np.minimum(limits, min(settings.max_steps, limits.max()))
    beta, steps = dual.start.copy(), np.zeros_like(sizes)
    solution = _surveyed(dual, squares, beta, steps, settings)
    for _ in range(MOST_ROUNDS):
        violations, offsets = np.asarray(solution.violation), np.asarray(solution.offsets)
        unfinished = (violations > settings.tol) & (steps < limits)
        if not unfinished.any():
            break
        levelled = (solution.scores - offsets.T).astype(dtype)
        work = np.column_stack([np.arange(len(sizes)), sizes, limits - steps])[unfinished]
        blocks = waiting = [
            Block(
                squares.curvatures[at, :size, :size],
                levelled[at, :size],
                beta[at, :size],
                dual.lower[at, :size],
                dual.upper[at, :size],
                None,
                0.9 * settings.tol,
                most_steps,
            )
            for at, size, most_steps in work.tolist()
        ]
        while waiting:
            yield Request(waiting, float(violations.max()), 1 - len(waiting) / len(sizes))
            waiting = [block for block in waiting if not block.done]
        beta[squares.used & unfinished[:, None]] = np.concatenate([block.beta for block in blocks])
        steps[unfinished] += [block.steps for block in blocks]
        solution = _surveyed(dual, squares, beta, steps, settings)
    doubtful = (solution.stop == Stop.CONVERGED) & (squares.noise(beta) > settings.tol / 4)
    stops: Any = np.where(doubtful, Stop.PRECISION, solution.stop)
    return replace(solution, stop=stops)


def _by_interior_point(dual: Dual, factors: Factors, settings: Settings) -> Task[Solution]:
    # The path needs room around each variable. One with no features can be given it harmlessly.
    movable = dual.lower < dual.upper
    design, linear = factors.design * movable[:, None], dual.linear * movable
    bounds = dual.lower, np.where(movable, dual.upper, (dual.upper - dual.lower).max())
    norms, totals = np.linalg.norm(design[:, :-1], axis=1), np.zeros(design.shape[:2])
    end, iterations = yield from follow_path(
        design, design.shape[1] - 1, linear, bounds, totals, norms
    )
    beta = feasible_start(end.beta(*bounds), dual.lower, dual.upper, 0.0)
    steps = np.full(len(beta), min(iterations, settings.max_steps or iterations))
    return replace(_surveyed(dual, factors, beta, steps, settings), weights=factors.weights(beta))


def _surveyed(
    dual: Dual, grams: CrowdGram, beta: Floats, steps: Indices, settings: Settings
) -> Solution:
    """Where each problem stands, as a `Survey` would find."""
    effect = grams.effect(beta)
    scores = dual.linear - effect
    barriers, free = barriers_of(beta, dual.lower, dual.upper, None)
    top, bottom = (scores - barriers[0]).max(axis=1), (scores + barriers[1]).min(axis=1)
    counts, violations = free.sum(axis=1), np.maximum(top - bottom, 0)
    offsets = np.divide(np.vecdot(scores, free), counts, out=(top + bottom) / 2, where=counts > 0)
    norms = np.vecdot(beta, effect)
    objectives = norms / 2 - np.vecdot(dual.linear, beta)
    stops = np.where(violations <= settings.tol, Stop.CONVERGED, Stop.STEP_LIMIT)
    numbers: list[Any] = [objectives, violations, stops, steps, norms]
    return Solution(beta, scores, (offsets,), *numbers)
