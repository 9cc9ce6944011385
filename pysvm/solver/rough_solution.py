"""A cheap estimate of where each variable of a problem on features lies from the margin.

The solution for a sample is a start. Newton steps on all the rows then remove most of the sample's
error, with the hinge rounded off over the rows that are nearest to it.
"""

import numpy as np

from pysvm.arrays import Floats
from pysvm.solver.central_path import normal_matrix, solved, weights_mask
from pysvm.solver.feature_problem import FeatureProblem
from pysvm.solver.interior_point import solve_interior
from pysvm.solver.tasks import Task

MOST_STEPS = 5
# A step that moves the errors by less than this share of the rounded part is the last.
SETTLED = 0.15


def rough_errors(problem: FeatureProblem, count: int) -> Task[tuple[Floats, int]]:
    """Each score less its offset, from about `count` variables at a time; and the steps taken."""
    found = yield from solve_interior(_sample(problem, count))
    line, errors = found.line, problem.errors(found.line)
    for _ in range(MOST_STEPS):
        # With so few support vectors the hinge is no smooth thing, but they can all be solved on.
        if np.count_nonzero(problem.at_bounds(errors)) <= count:
            break
        reach = float(np.partition(np.abs(errors), 2 * count)[2 * count])
        if not 0 < reach < np.inf:
            break
        line = line + (yield from _newton_step(problem, line, errors, reach))
        before, errors = errors, problem.errors(line)
        if not np.abs(errors - before).mean() > SETTLED * reach:
            break
    return errors, found.iterations


def _sample(problem: FeatureProblem, count: int) -> FeatureProblem:
    """Evenly spaced variables of each sign, so that a rare class is seen, weighing as all do."""
    widths, positive = problem.upper - problem.lower, problem.upper > 0
    picks, scales = [], []
    for side in positive.nonzero()[0], (~positive).nonzero()[0]:
        if len(own := side[:: max(2 * len(side) // count, 1)]):
            picks.append(own)
            scales.append(np.full(len(own), widths[side].sum() / widths[own].sum()))
    part, scale = problem.part(np.concatenate(picks)), np.concatenate(scales)
    return part._replace(lower=part.lower * scale, upper=part.upper * scale)


def _newton_step(
    problem: FeatureProblem, line: Floats, errors: Floats, reach: float
) -> Task[Floats]:
    """Where β passes evenly from one bound to the other as its error goes from −reach to reach."""
    widths, band = problem.upper - problem.lower, np.flatnonzero(np.abs(errors) <= reach)
    beta = problem.lower + widths * (errors.clip(-reach, reach) / (2 * reach) + 0.5)
    near = problem.part(band, held=beta)
    penalised = weights_mask(problem.rank, len(line))
    normal, scaling = yield from normal_matrix(near.design(), widths[band] / (2 * reach), penalised)
    return scaling * solved(normal, -scaling * (penalised * line + near.totals))
