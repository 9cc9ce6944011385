"""Giving each pair of classes its whole Gram matrix, where sharing makes that the cheaper way."""

from typing import Self

from pysvm.estimators.job import Job
from pysvm.estimators.lockstep import Budget
from pysvm.estimators.pair_matrices import PairMatrices
from pysvm.estimators.training_set import Part, class_runs
from pysvm.products import IN_BROWSER
from pysvm.solver import Gram, Task, costs
from pysvm.solver.gram import LiftedGram, StoredGram
from pysvm.solver.precision import large_enough_for_single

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
        self._exact, self._matrices = gram, PairMatrices((narrow and gram.single()) or gram)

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
        matrix = yield from self._matrices.of(part)
        exact = self._exact.subset(part.rows)
        stored = StoredGram(matrix, None, exact.roughness, exact.definite)
        if self._matrices.gram is self._exact:
            return stored
        exact.kept_single = stored
        return exact
