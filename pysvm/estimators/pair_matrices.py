"""The Gram matrices of one-vs-one machines, put together from parts that they share.

Half of a pair's matrix lies within its two classes, and every other pair with one of those classes
needs the same entries. The other half is one rectangle and its mirror image.
"""

import numpy as np

from pysvm.arrays import Floats
from pysvm.estimators.training_set import Part
from pysvm.lifting import TILE_ENTRIES
from pysvm.solver import PAUSE, Gram, Task, costs
from pysvm.solver.row_cache import computed_square


class PairMatrices:
    def __init__(self, gram: Gram) -> None:
        self.gram = gram
        self._squares: dict[int, Floats] = {}
        self._spent = 0.0

    def of(self, part: Part) -> Task[Floats]:
        rows, (first, second), gram = part.rows, part.runs, self.gram
        matrix, edge = np.empty((len(rows), len(rows)), gram.dtype), first.stop - first.start
        for run, own in (first, slice(edge)), (second, slice(edge, None)):
            if run.start not in self._squares:
                self._squares[run.start] = yield from computed_square(gram, rows[own])
            matrix[own, own] = self._squares[run.start]
        upper, lower, whole = matrix[:edge, edge:], matrix[edge:, :edge], slice(None)
        for down, across, tile in (
            gram.across(rows[:edge], rows[edge:])
            if upper.size > TILE_ENTRIES
            else [(whole, whole, gram.block(rows[:edge], rows[edge:]))]
        ):
            upper[down, across], lower[across, down] = tile, tile.T
            self._spent += tile.size * (gram.entry_cost + 8 * costs.ELEMENT) + 5 * costs.PAIR_STEP
            if self._spent > costs.SLICE / 2:
                self._spent = 0.0
                yield PAUSE
        return matrix
