"""The Gram matrices of one-vs-one machines, put together from parts that they share.

Half of a pair's matrix lies within its two classes, and every other pair with one of those classes
needs the same entries. The other half is one rectangle and its mirror image.
"""

from typing import Self

import numpy as np

from pysvm.arrays import Floats
from pysvm.estimators.job import Job
from pysvm.estimators.lockstep import Budget
from pysvm.estimators.training_set import Part, class_runs, rows_of
from pysvm.products import IN_BROWSER
from pysvm.solver import PAUSE, Gram, Task, costs
from pysvm.solver.gram import LiftedGram, StoredGram
from pysvm.solver.precision import large_enough_for_single
from pysvm.solver.row_cache import computed_square

# Cheaper entries, or a cheaper matrix, are as quickly computed again.
LEAST_ENTRY_COST, LEAST_COST = 8 * costs.ELEMENT, 40 * costs.PAIR_STEP
# A larger pair may need only a few of its rows.
MOST_ROWS = 1000 if IN_BROWSER else 1600


class ClassPairs:
    """Solves `width` pairs at a time, each within `budget`."""

    def __init__(self, gram: LiftedGram, size: int, count: int, budget: Budget) -> None:
        # Priced above their size, since lockstep pays only while the matrices stay in cache.
        self.width, self.budget = budget.divide(count, size, 16 * size)
        narrow = not IN_BROWSER and large_enough_for_single(size, self.budget.together)
        self._exact, self._gram = gram, (narrow and gram.single()) or gram
        self._squares: dict[int, Floats] = {}

    @classmethod
    def of(cls, job: Job) -> Self | None:
        """None unless the job is one-vs-one and sharing should pay."""
        gram = job.gram
        if len(job.parts) < 3 or len(job.parts[0].runs) != 2 or not isinstance(gram, LiftedGram):
            return None
        size = max(len(part.targets) for part in job.parts)
        squares = sum((run.stop - run.start) ** 2 for run in class_runs(job.data.targets))
        left = job.budget.less(squares + size**2)
        dear = gram.entry_cost > LEAST_ENTRY_COST and size**2 * gram.entry_cost > LEAST_COST
        if left is None or not dear or size > MOST_ROWS:
            return None
        return cls(gram, size, len(job.parts), left)

    def gram_of(self, part: Part) -> Task[Gram]:
        size, (first, second) = len(part.targets), part.runs
        matrix, edge = np.empty((size, size), self._gram.dtype), first.stop - first.start
        matrix[:edge, :edge] = yield from self._square(first)
        matrix[edge:, edge:] = yield from self._square(second)
        upper, lower = matrix[:edge, edge:], matrix[edge:, :edge]
        for down, across, tile in self._gram.across(rows_of((first,)), rows_of((second,))):
            upper[down, across], lower[across, down] = tile, tile.T
            yield PAUSE
        exact = self._exact.subset(part.rows)
        stored = StoredGram(matrix, None, exact.roughness, exact.definite)
        if self._gram is self._exact:
            return stored
        exact.kept_single = stored
        return exact

    def _square(self, run: slice) -> Task[Floats]:
        if run.start not in self._squares:
            self._squares[run.start] = yield from computed_square(self._gram, rows_of((run,)))
        return self._squares[run.start]
