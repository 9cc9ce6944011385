"""An interior-point method for kernels with few features (Ferris and Munson, 2002).

When K = ΦΦᵀ has low rank, pair steps crawl, and unscaled columns stall them altogether. A step
here costs n·rank², and a few dozen are enough whatever the scaling. w is a variable in its own
right, so it stays accurate even where Φᵀβ is lost in rounding.
"""

from typing import NamedTuple

import numpy as np

from pysvm.arrays import Floats
from pysvm.lifting import squared_norms
from pysvm.solver import costs
from pysvm.solver.central_path import Point, follow_path, weights_mask
from pysvm.solver.feasible import with_sums
from pysvm.solver.feature_problem import FeatureProblem
from pysvm.solver.tasks import Task

MAX_RANK = 2000


class Interior(NamedTuple):
    beta: Floats
    line: Floats
    """w, then the offsets."""
    iterations: int


def interior_cost(size: int, rank: int) -> float:
    products = size * rank**2 * costs.PRODUCT_FLOP + 1.4 * rank**3 * costs.FACTORISATION_FLOP
    return 15 * (20 * costs.PAIR_STEP + size * (80 + 4 * rank) * costs.ELEMENT + products)


def solve_interior(problem: FeatureProblem) -> Task[Interior]:
    factor, linear, lower, upper, second_group, totals = problem
    size, rank = factor.shape
    if rank > size and not totals[:rank].any():
        # w lies in the span of the rows. With large columns first, small ones keep their digits.
        order = np.argsort(-np.abs(factor).max(axis=0))
        basis, triangle = np.linalg.qr(factor.T[order])
        narrow = problem._replace(factor=triangle.T, totals=totals[rank - size :])
        reduced = yield from solve_interior(narrow)
        weights = (basis @ reduced.line[:size])[order.argsort()]
        return reduced._replace(line=np.append(weights, reduced.line[size:]))
    design, norms = problem.design(), np.sqrt(squared_norms(factor))
    best, iterations = yield from follow_path(design, rank, linear, (lower, upper), totals, norms)
    wanted = totals + best.v * weights_mask(rank, len(totals))
    beta = _cross_over(design, best, lower, upper, wanted)
    return Interior(with_sums(totals[rank:], beta, lower, upper, second_group), best.v, iterations)


def _cross_over(design: Floats, end: Point, lower: Floats, upper: Floats, wanted: Floats) -> Floats:
    """Put variables exactly on their bounds, and let the free ones keep design @ β as wanted."""
    beta, free = end.beta(lower, upper), np.flatnonzero(~end.vanishing.any(axis=0))
    if len(free):
        # Each moves in proportion to its room, so that none is pushed out of bounds.
        leeway = end.room[:, free].min(axis=0)
        system = design[:, free] * leeway
        scaling = 1 / np.maximum(np.abs(system).max(axis=1), 1e-300)
        missing = scaling * (wanted - design @ beta)
        if np.isfinite(missing).all():
            beta[free] += (
                leeway * np.linalg.lstsq(system * scaling[:, None], missing, rcond=1e-9)[0]
            )
    return np.clip(beta, lower, upper)
