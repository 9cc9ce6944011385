"""Solving on nearly all the rows at once, when nearly all will end as free support vectors.

That is so when rows are far apart as the kernel sees them: with many features, or a large γ.
Growing a working set to that size by rounds would compute the matrix several times over.
"""

import numpy as np

from pysvm.arrays import Indices
from pysvm.solver.active_set import ActiveSet
from pysvm.solver.conjugate_gradient import WELL_CONDITIONED
from pysvm.solver.run import Run
from pysvm.solver.survey import Survey
from pysvm.solver.working_set import choose

LEAST_FREE = 500
LEAST_SHARE = 0.8


def nearly_every_row(active: ActiveSet, survey: Survey, run: Run) -> Indices | None:
    """All the variables that might move, with memory set aside for their block, or None."""
    # Where rows hardly interact, fitting some of them leaves the others' scores much as they were.
    apart = run.largest_violation < 1.5 * run.first_violation
    suits = active.rows is None and not run.together and survey.free_count >= LEAST_FREE
    if not (apart and suits and run.gradient_pace < WELL_CONDITIONED):
        return None
    size = len(survey.free)
    chosen = choose(survey, size, size, run.rounds, blur=0, reach=0.05)
    needed = len(chosen) ** 2 * (5 if active.cache.gram.dtype == np.float32 else 14)
    if len(chosen) < LEAST_SHARE * size or needed > active.cache.budget + run.block_bytes:
        return None
    if needed > run.block_bytes // 2:
        active.cache.give_way()
    return chosen
