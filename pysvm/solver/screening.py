"""Giving the interior-point method only the variables whose place is in doubt.

Most rows lie far from the margin, and a rough solution already shows on which side. Those are held
at their bounds, the rest are solved, and any that were held wrongly join the next solve (Portnoy
and Koenker, 1997, do this for quantile regression).
"""

import numpy as np

from pysvm.arrays import Flags, Floats
from pysvm.lifting import squared_norms, typical_row
from pysvm.solver import costs
from pysvm.solver.feature_problem import FeatureProblem
from pysvm.solver.interior_point import Interior, interior_cost, solve_interior
from pysvm.solver.rough_solution import rough_errors
from pysvm.solver.tasks import PAUSE, Task

# Below these, two small solves would take as long as the one large.
LEAST_VARIABLES, LEAST_SAVING = 4500, 5
MOST_ROUNDS = 4
# A held variable may lean this far the wrong way, since ties are common.
LEEWAY = 1e-7
# A row this many times as long as most would swamp the others if it were held at the wrong bound.
WILD = 10


def _screened_size(size: int, rank: int) -> int | None:
    """How many variables to solve on at a time, unless that would save little."""
    # A sample's error falls as √(rank / count), and the rows within that error number about this.
    count = max(int(0.6 * (rank * size**2) ** (1 / 3)), 10 * rank, 500)
    return count if size >= max(LEAST_VARIABLES, LEAST_SAVING * count) else None


def screened_cost(size: int, rank: int) -> float:
    if (count := _screened_size(size, rank)) is None:
        return interior_cost(size, rank)
    return 2.5 * interior_cost(count, rank) + size * (100 + 10 * rank) * costs.ELEMENT


def solve_screened(problem: FeatureProblem) -> Task[Interior]:
    """As `solve_interior`, and sooner if the variables far outnumber the features."""
    size, rank = problem.factor.shape
    count = _screened_size(size, rank)
    with np.errstate(all="ignore"):
        found = None if count is None else (yield from _on_the_doubtful(problem, count))
    return found or (yield from solve_interior(problem))


def _on_the_doubtful(problem: FeatureProblem, count: int) -> Task[Interior | None]:
    errors, iterations = yield from rough_errors(problem, count)
    lengths = squared_norms(problem.factor)
    doubtful = lengths > WILD**2 * typical_row(lengths[:, None])
    for _ in range(MOST_ROUNDS):
        beta = problem.at_bounds(errors)
        doubtful |= _near_the_margin(errors, beta, 3 * count // 2)
        chosen = doubtful.nonzero()[0]
        if 2 * len(chosen) > len(beta):
            return None
        beta[chosen] = 0
        part = problem.part(chosen, held=beta)
        if not part.has_room():
            return None
        yield PAUSE
        found = yield from solve_interior(part)
        errors, iterations = problem.errors(found.line), iterations + found.iterations
        wrong = ~(doubtful | (np.where(beta == problem.upper, errors, -errors) >= -LEEWAY))
        if not wrong.any():
            beta[chosen] = found.beta
            return found._replace(beta=beta, iterations=iterations)
        doubtful |= wrong
    return None


def _near_the_margin(errors: Floats, beta: Floats, count: int) -> Flags:
    """Half of `count` from each side of it and, if those are few, all that lie beyond it."""
    support, above = beta != 0, errors > 0
    near = support & (np.count_nonzero(support) <= count)
    share = count // 2
    for side in above.nonzero()[0], (~above).nonzero()[0]:
        nearest = np.abs(errors[side]).argpartition(share)[:share] if len(side) > share else ...
        near[side[nearest]] = True
    return np.asarray(near)
