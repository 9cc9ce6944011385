"""Finding out whether a kernel matrix has low rank in practice (Fine and Scheinberg, 2001).

A smooth kernel on few features does, and with a large C that is just when pair steps crawl. A
pivoted Cholesky factor then lets the interior-point method supply a start near the optimum.
"""

import math

import numpy as np

from pysvm.arrays import Floats
from pysvm.products import weighted_sum
from pysvm.solver.gram import Gram
from pysvm.solver.interior_point import MAX_RANK
from pysvm.solver.screening import screened_cost
from pysvm.solver.tasks import PAUSE, Task

# Past this rank the method falls out of the processor's cache, and the descent nearly always wins.
HIGH_RANK = 200


class PivotedCholesky:
    """A factor that grows, a column at a time, as the descent earns it a budget."""

    def __init__(self, gram: Gram, variables: int, widest: float, memory: int) -> None:
        self._gram, self._variables = gram, variables
        self._multiplier_size = widest * variables**0.5 / 2 + 1e-300
        # The interior-point method makes a copy, and a bigger one for regression.
        self._max_rank = min(gram.size, MAX_RANK, max(memory, 1 << 26) // (32 * gram.size))
        self._columns = np.empty((0, gram.size))
        self._rank, self._needed = 0, min(16, gram.size)
        self.complete = self.indefinite = False

    @property
    def factor(self) -> Floats:
        return self._columns[: self._rank].T

    def grow(self, budget: float, target: float) -> Task[bool]:
        """Add columns while a solve on enough of them may fit the budget; say if they suffice."""
        size = self._gram.size
        while self._needed <= self._max_rank and self._price(self._needed) <= budget:
            if not self._rank:
                self._start(target)
            goal = min(self._max_rank, self._rank + max(self._rank // 3, 8))
            self._columns = np.concatenate([self._columns, np.empty((goal - self._rank, size))])
            while self._rank < goal and not self.indefinite:
                self._add_column()
                if self.complete:
                    return True
                yield PAUSE
            # The residual usually falls ever more slowly, so the rate so far is a hopeful guide.
            fallen = math.log(self._first_residual / max(self._residual.max(), self._negligible))
            to_fall = math.log(self._first_residual / self._negligible)
            likely = int(goal * to_fall / max(fallen, to_fall / 8, 1e-9))
            self._needed = max(goal + 1, min(likely, self._gram.rank_bound))
        return False

    def _price(self, rank: int) -> float:
        solving = screened_cost(self._variables, rank) * (1 + (rank / HIGH_RANK) ** 3)
        # Rows that are computed one at a time cost several times as much as rows in a tile.
        return solving + 8 * rank * self._gram.size * self._gram.entry_cost

    def _start(self, target: float) -> None:
        # Moving the origin of feature space to row 0 changes no step, and removes a common offset.
        self.anchor = self._gram.block(np.zeros(1, np.intp))[0]
        self._residual = self._gram.diagonal() - 2 * self.anchor + self.anchor[0]
        # What is left out of K shifts the scores by about its size times the multipliers' norm.
        self._rounding = 4e-15 * float(self._gram.roughness.max())
        self._negligible = max(self._rounding, 200 * target / self._multiplier_size, 1e-300)
        self._first_residual = max(float(self._residual.max()), self._negligible)

    def _add_column(self) -> None:
        known, pivot = self._columns[: self._rank], self._residual.argmax(keepdims=True)
        column = self._gram.block(pivot)[0]
        column -= self.anchor + (self.anchor[pivot] - self.anchor[0])
        column -= weighted_sum(known[:, pivot[0]], known)
        column /= math.sqrt(max(self._residual.item(pivot[0]), self._rounding, 1e-300))
        self._columns[self._rank] = column
        self._rank += 1
        self._residual -= column * column
        self._residual[pivot] = 0
        if not self._gram.definite and self._residual.min() < -1e3 * self._negligible:
            self._max_rank, self.indefinite = 0, True
        else:
            self.complete = self._residual.max() <= self._negligible
