"""Solving with kernel entries alone: descend, and restart from a low-rank solve if that crawls."""

from pysvm.solver.interior_point import solve_interior
from pysvm.solver.low_rank import PivotedCholesky
from pysvm.solver.precision import descend_from
from pysvm.solver.problem import Dual, Solution
from pysvm.solver.run import Run
from pysvm.solver.tasks import Task


def solve_with_kernel(dual: Dual, run: Run) -> Task[Solution]:
    widest = float((dual.upper - dual.lower).max())
    run.low_rank = low_rank = PivotedCholesky(dual.gram, run.size, widest, run.settings.cache_bytes)
    solution = yield from descend_from(dual.start, dual, run)
    if not low_rank.complete:
        return solution

    run.low_rank = None
    linear = dual.linear - dual.total() * dual.per_variable(low_rank.anchor)
    interior = yield from solve_interior(dual, dual.per_variable(low_rank.factor), linear)
    run.after_interior_point(interior.iterations)
    return (yield from descend_from(interior.beta, dual, run))
