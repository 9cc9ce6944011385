"""Solving with kernel entries alone: descend, and restart from a low-rank solve if that crawls."""

from pysvm.solver.feature_problem import FeatureProblem
from pysvm.solver.low_rank import PivotedCholesky
from pysvm.solver.precision import descend_from
from pysvm.solver.problem import Dual, Solution
from pysvm.solver.run import Run
from pysvm.solver.screening import solve_screened
from pysvm.solver.tasks import Task


def solve_with_kernel(dual: Dual, run: Run) -> Task[Solution]:
    widest = float((dual.upper - dual.lower).max())
    run.low_rank = low_rank = PivotedCholesky(dual.gram, run.size, widest, run.settings.cache_bytes)
    solution = yield from descend_from(dual.start, dual, run)
    if not low_rank.complete:
        return solution

    run.low_rank = None
    linear = dual.linear - dual.total() * dual.per_variable(low_rank.anchor)
    problem = FeatureProblem.of(dual, dual.per_variable(low_rank.factor), linear)
    interior = yield from solve_screened(problem)
    run.after_interior_point(interior.iterations)
    return (yield from descend_from(interior.beta, dual, run))
