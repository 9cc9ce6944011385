"""Descending in float32, which is twice as quick, for as long as that is safe; then in float64."""

import numpy as np

from pysvm.arrays import Floats
from pysvm.products import IN_BROWSER
from pysvm.solver.active_set import ActiveSet
from pysvm.solver.descent import Descent
from pysvm.solver.gram import ROUNDING, FactorGram, Gram
from pysvm.solver.memory import Known
from pysvm.solver.problem import Dual, Solution, Stop
from pysvm.solver.row_cache import RowCache
from pysvm.solver.run import Run
from pysvm.solver.survey import Survey
from pysvm.solver.tasks import Task


def descend_from(start: Floats, dual: Dual, run: Run) -> Task[Solution]:
    if run.memory is None:
        return (yield from _in_each_precision(start, None, dual, run))
    known = run.memory.part_of(start)
    if known and not known.noise < run.target_at(run.memory.offsets) / 4:
        known = None
    solution = yield from _in_each_precision(start, known, dual, run)
    if solution.stop is Stop.CONVERGED:
        run.memory.last = Known(solution.beta, dual.linear - solution.scores, run.noise)
        run.memory.offsets = solution.offsets
    return solution


def _in_each_precision(start: Floats, known: Known | None, dual: Dual, run: Run) -> Task[Solution]:
    roughness = dual.per_variable(dual.gram.roughness)
    single = dual.gram.single() if _single_is_promising(start, dual, roughness, run) else None
    if single is not None:
        solution = yield from _descend(single, start, known, dual, roughness, run)
        if solution.stop not in (Stop.PRECISION, Stop.OVERFLOW) and _bears_out(solution, dual, run):
            return solution
        start, known = solution.beta if np.isfinite(solution.beta).all() else start, None
    solution = yield from _descend(dual.gram, start, known, dual, roughness, run)
    if solution.stop is Stop.PRECISION and run.noise > 1e-15 * _size(solution.beta, roughness):
        # β was larger on the way than it ended, and fresh scores are free of that rounding.
        solution = yield from _descend(dual.gram, solution.beta, None, dual, roughness, run)
    return solution


def _bears_out(solution: Solution, dual: Dual, run: Run) -> bool:
    """Whether a sample of the float32 scores agrees with float64, as the noise estimate says."""
    target = run.target_at(solution.offsets)
    if solution.stop is not Stop.CONVERGED or run.noise < target / 50:
        return True
    beta = dual.per_row(solution.beta)
    support, sample = beta.nonzero()[0], np.arange(0, run.size, run.size // 32 + 1)
    exact = dual.linear[sample]
    for down, across, tile in dual.gram.across(
        sample if dual.rows is None else dual.rows[sample], support
    ):
        exact[down] -= tile @ beta[support[across]]
    # The errors of all rows spread about twice as wide as a sample's.
    return bool(np.ptp(exact - solution.scores[sample]) < 0.4 * target)


def _size(beta: Floats, roughness: Floats) -> float:
    return float(np.linalg.norm(beta * roughness))


def large_enough_for_single(rows: int, together: bool) -> bool:
    return rows > (150 if together else 400)


def _single_is_promising(start: Floats, dual: Dual, roughness: Floats, run: Run) -> bool:
    if not large_enough_for_single(dual.gram.size, run.together):
        return False
    # In the browser float32 gains little, so it is not worth the risk of a second pass.
    likely = (dual.upper - dual.lower) / 2 if IN_BROWSER else start
    return ROUNDING[np.float32] * _size(likely, roughness) < run.settings.tol / 4


def _descend(
    gram: Gram, start: Floats, known: Known | None, dual: Dual, roughness: Floats, run: Run
) -> Task[Solution]:
    # In lockstep, kept rows have left the processor's cache by the time that they are needed.
    cached = gram.is_dear or not run.together
    active = ActiveSet(
        RowCache(gram, run.row_cache_bytes if cached else 0),
        dual.rows,
        np.array(start, np.float64),
        np.array(dual.linear, np.float64),
        dual.lower,
        dual.upper,
        dual.second_group,
        roughness,
    )
    descent = Descent(active, run)
    rest, run.noise = active.beta, 0.0
    if known:
        rest, run.noise = start - known.beta, known.noise
        active.scores -= known.effect
    if len(support := rest.nonzero()[0]):
        active.scores -= yield from active.effect(support, rest[support])
    stop = yield from descent.to_end()
    survey = descent.survey if stop is Stop.CONVERGED else active.survey()
    # Whoever sums the kernel expansion class by class meets partial sums as large as Σ|β|/2.
    summing = 0.0 if isinstance(gram, FactorGram) else 4e-16 * np.abs(active.beta) @ roughness
    if stop is Stop.CONVERGED and max(run.noise, summing) > run.target(survey) / 2:
        stop = Stop.PRECISION
    squared_norm = float(np.dot(active.beta, dual.linear - active.scores))
    return solution_of(dual, active.beta, active.scores, survey, squared_norm, stop, run)


def solution_of(
    dual: Dual, beta: Floats, scores: Floats, survey: Survey, norm: float, stop: Stop, run: Run
) -> Solution:
    objective = norm / 2 - float(np.dot(dual.linear, beta))
    return Solution(
        beta, scores, survey.offsets(), objective, survey.violation, stop, run.steps, norm
    )
