"""Solving with explicit features: a few pair steps may do, and otherwise the interior point."""

import math
from dataclasses import replace

import numpy as np

from pysvm.arrays import Floats, is_sparse
from pysvm.solver.feature_problem import FeatureProblem
from pysvm.solver.gram import ROUNDING, FactorGram
from pysvm.solver.interior_point import MAX_RANK
from pysvm.solver.precision import descend_from, solution_of
from pysvm.solver.problem import Dual, Solution, Stop
from pysvm.solver.run import Run
from pysvm.solver.screening import screened_cost, solve_screened
from pysvm.solver.survey import Survey
from pysvm.solver.tasks import Task


def solve_with_features(dual: Dual, gram: FactorGram, run: Run) -> Task[Solution]:
    # With this linear term, centred features give the true scores plus a constant.
    drift, centred = gram.centre * dual.total(), dual
    if drift.any():
        centred = replace(dual, linear=dual.linear - dual.per_variable(gram.factor @ drift))
    beta, weights, stop = yield from _optimum(centred, gram, run)

    if weights is None:
        weights = np.asarray(dual.per_row(beta) @ gram.factor)
    scores = centred.linear - dual.per_variable(gram.factor @ weights)
    weights = weights + drift
    shift = float(gram.centre @ weights)
    survey = _survey(dual, beta, scores)
    unseen_noise = ROUNDING[np.float64] * gram.common_part * float(np.abs(beta).sum()) / 2
    if stop is Stop.CONVERGED and unseen_noise > run.target(survey) / 2:
        stop = Stop.PRECISION
    solution = solution_of(dual, beta, scores - shift, survey, float(weights @ weights), stop, run)
    return replace(solution, offsets=tuple(b - shift for b in solution.offsets), weights=weights)


def _optimum(dual: Dual, gram: FactorGram, run: Run) -> Task[tuple[Floats, Floats | None, Stop]]:
    """β; w, where it is known more accurately than β would give it; and why the search ended."""
    size = len(dual.start)
    rank = min(gram.rank, size)
    too_big = is_sparse(gram.factor) and 16 * size * gram.rank > run.settings.cache_bytes
    interior_possible = rank <= MAX_RANK and not too_big and run.max_steps > 20
    # Pair steps get a share of the interior point's price if they might well need less.
    hopeful = rank > 150 or run.together or (size < 5000 and dual.start.any())
    if hopeful or not interior_possible:
        share = 1.0 if run.together else 0.25
        run.max_cost = share * screened_cost(size, rank) if interior_possible else math.inf
        solution = yield from descend_from(dual.start, dual, run)
        if not interior_possible or solution.stop is Stop.CONVERGED:
            return solution.beta, None, solution.stop

    factor = dual.per_variable(gram.factor.toarray() if is_sparse(gram.factor) else gram.factor)
    beta, line, iterations = yield from solve_screened(FeatureProblem.of(dual, factor, dual.linear))
    weights = line[: gram.rank]
    run.cost += screened_cost(size, rank)
    run.after_interior_point(iterations)
    if np.abs(beta).max() >= run.runaway:
        return beta, weights, Stop.UNBOUNDED
    survey = _survey(dual, beta, dual.linear - factor @ weights)
    target = run.target(survey)
    optimal = survey.violation <= target
    noise = ROUNDING[np.float64] * float(np.linalg.norm(beta * dual.per_variable(gram.roughness)))
    if noise > target / 2 and (optimal or noise > 0.1 or survey.violation < 1e6 * noise < 1e-4):
        # Steps would only chase the rounding errors in Φᵀβ.
        return beta, weights, Stop.PRECISION

    steps_before = run.steps
    solution = yield from descend_from(beta, dual, run)
    if optimal and (run.steps == steps_before or solution.stop is not Stop.CONVERGED):
        return beta, weights, Stop.CONVERGED if solution.stop is Stop.CONVERGED else Stop.PRECISION
    return solution.beta, None, solution.stop


def _survey(dual: Dual, beta: Floats, scores: Floats) -> Survey:
    return Survey.at(beta, scores, dual.lower, dual.upper, dual.second_group)
