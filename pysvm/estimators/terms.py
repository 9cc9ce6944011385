"""Every machine's coefficients end to end, and summing a kernel block against them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pysvm.arrays import Floats, Indices
from pysvm.estimators.training_set import class_runs
from pysvm.estimators.voting import class_count
from pysvm.products import narrow_product

# With more pairs than this, most of a (vectors, pairs) table would be zeros.
_FEW_PAIRS = 6


class Terms(NamedTuple):
    """Each coefficient, with its support vector and its machine."""

    coefficients: Floats
    vectors: Indices
    machines: Indices
    vector_count: int
    machine_count: int
    vector_classes: Indices | None
    """Given if the machines are all the pairs of these classes, in scikit-learn's order."""

    def table(self) -> Floats:
        """The coefficients as (vectors, machines)."""
        table = np.zeros((self.machine_count, self.vector_count), self.coefficients.dtype)
        table[self.machines, self.vectors] = self.coefficients
        return table.T

    def packed(self) -> Floats:
        """One-vs-one coefficients as (classes − 1, vectors): a row for each opposing class."""
        assert self.vector_classes is not None
        classes = class_count(self.machine_count)
        first, second = (side[self.machines] for side in np.triu_indices(classes, 1))
        opponent = np.where(self.vector_classes[self.vectors] == first, second - 1, first)
        table = np.zeros((classes - 1, self.vector_count), self.coefficients.dtype)
        table[opponent, self.vectors] = self.coefficients
        return table

    def summer(self) -> Callable[[Floats], Floats]:
        """From a kernel block to every machine's sum. Pairs take one class of vectors at a time."""
        if self.vector_classes is None or self.machine_count <= _FEW_PAIRS:
            table = self.table()
            return lambda block: narrow_product(block, table)
        packed = self.packed()
        opponents = len(packed)
        runs = [
            (int(self.vector_classes[run.start]), run, np.ascontiguousarray(packed[:, run].T))
            for run in class_runs(self.vector_classes)
        ]
        first, second = np.triu_indices(opponents + 1, 1)
        from_first, from_second = first * opponents + second - 1, second * opponents + first

        def sums(block: Floats) -> Floats:
            halves = np.zeros((len(block), opponents + 1, opponents), packed.dtype)
            for own, run, coefficients in runs:
                halves[:, own] += block[:, run] @ coefficients
            flat = halves.reshape(len(block), -1)
            return np.asarray(flat.take(from_first, axis=1) + flat.take(from_second, axis=1))

        return sums
