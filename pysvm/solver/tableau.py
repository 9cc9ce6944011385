"""A symmetric linear map whose inputs and outputs can trade places (Goodnight's sweep, 1979).

Each trade changes the matrix by one rank-one term. The terms are kept apart, since only one column
of the matrix is needed at a time.
"""

import numpy as np

from pysvm.arrays import Floats
from pysvm.lifting import spans
from pysvm.products import matrix_product, weighted_sum

PANEL = 32


class Tableau:
    """`matrix`, whose entries should be near 1 in size, with room for `capacity` terms."""

    def __init__(self, matrix: Floats, capacity: int) -> None:
        self._matrix = matrix
        self._terms, self._weights = np.empty((capacity, len(matrix))), np.empty(capacity)
        self._shifts = np.zeros(len(matrix))
        self.count = 0

    @property
    def full(self) -> bool:
        return self.count == len(self._weights)

    def subtract(self, term: Floats, weight: float) -> None:
        """Lower the matrix by weight · term · termᵀ."""
        self._terms[self.count], self._weights[self.count] = term, weight
        self.count += 1

    def column(self, k: int) -> Floats:
        terms = self._terms[: self.count]
        column: Floats = self._matrix[k] - weighted_sum(
            terms[:, k] * self._weights[: self.count], terms
        )
        column[k] -= self._shifts[k]
        return column

    def diagonal(self) -> Floats:
        terms = self._terms[: self.count]
        lowered = np.einsum("ij,ij,i->j", terms, terms, self._weights[: self.count])
        return np.asarray(self._matrix.diagonal() - self._shifts - lowered)

    def product(self, leading: Floats) -> Floats:
        """The outputs when the first inputs have these values and the others are 0."""
        terms, size = self._terms[: self.count], len(leading)
        shares = self._weights[: self.count] * (terms[:, :size] @ leading)
        outputs = weighted_sum(leading, self._matrix[:size]) - weighted_sum(shares, terms)
        outputs[:size] -= self._shifts[:size] * leading
        return outputs

    def sweep(self, k: int, column: Floats, way: int) -> Floats:
        """Trade k's input and output (`way` 1), or trade them back (−1), given k's column.

        The column becomes the term. Less `outputs[k]` times the result, outputs are as if k's had
        been held at 0.
        """
        weight = 1 / column.item(k)
        column[k] -= way
        self._shifts[k] += 2 * way
        self.subtract(column, weight)
        return column * weight

    def sweep_leading(self, count: int) -> int:
        """Sweep the first `count` in panels, while their block is definite. Returns how many."""
        for panel in spans(count, PANEL):
            terms, size = self._terms[: self.count], panel.stop - panel.start
            shares = terms[:, panel].T * self._weights[: self.count]
            rows = self._matrix[panel] - matrix_product(shares, terms)
            try:
                inverse_root = np.linalg.inv(np.linalg.cholesky(rows[:, panel]))
            except np.linalg.LinAlgError:
                return int(panel.start)
            rows[:, panel] -= np.eye(size)
            added = slice(self.count, self.count + size)
            self._terms[added], self._weights[added] = matrix_product(inverse_root, rows), 1
            self._shifts[panel] += 2
            self.count += size
        return count
