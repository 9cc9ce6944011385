"""A training set that is ready for the solver."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pysvm.arrays import Floats, Indices
from pysvm.estimators.crowds import Crowds
from pysvm.estimators.formulations import Answer
from pysvm.estimators.lockstep import Budget
from pysvm.estimators.training_set import Part, TrainingSet
from pysvm.kernels import Kernel
from pysvm.solver import PAUSE, Gram, Memory, Task


@dataclass(frozen=True)
class Job:
    data: TrainingSet
    parts: Sequence[Part]
    kernel: Kernel
    gram: Gram
    budget: Budget
    memories: Sequence[Memory] | None = None
    """One for each part, if the job will be solved more than once."""
    crowds: Crowds | None = None

    def divide(self, problems_a_part: int = 1) -> tuple[int, Budget]:
        """How many problems to run at once, and the budget of each."""
        size = max(len(part.targets) for part in self.parts)
        # Room to keep dear entries is worth more than a wide lockstep.
        row_bytes = self.gram.row_bytes + (4 * size if self.gram.is_dear else 0)
        return self.budget.divide(problems_a_part * len(self.parts), size, row_bytes)

    def stored(self) -> Task["Job"]:
        """The same job with its Gram matrix computed once, if there is room."""
        gram, budget = yield from self.budget.store(self.gram)
        return replace(self, gram=gram, budget=budget)

    def prepared(self, *, in_crowds: bool, repeated: bool) -> Task["Job"]:
        """The same job, set up to share work among its parts and, if `repeated`, its solves."""
        job = self
        if in_crowds:
            crowds = Crowds(job.parts, job.data.weights, job.gram, job.budget, keep=repeated)
            job = replace(job, crowds=crowds, budget=crowds.budget)
        same_rows = len(job.parts) > 1 and len(job.parts[0].targets) == job.gram.size
        crowded = job.crowds and job.crowds.cover_all
        if not crowded and (repeated or same_rows or job.kernel.name == "callable"):
            job = yield from job.stored()
        return replace(job, memories=[Memory() for _ in job.parts]) if repeated else job

    def values(self, answer: Answer, trained_on: Indices, rows: Indices) -> Task[Floats]:
        """The f, at some of the distinct rows, of a machine that was trained on others."""
        values = np.full(len(rows), answer.intercept)
        support = answer.coefficients.nonzero()[0]
        if answer.primal_weights is not None:
            values += self.kernel.features(self.data.rows[rows]) @ answer.primal_weights
        elif len(support) and len(rows):
            coefficients = answer.coefficients[support]
            for down, across, tile in self.gram.across(rows, trained_on[support]):
                values[down] += tile @ coefficients[across]
                yield PAUSE
        return values
