"""Trained binary machines over one set of support vectors, and how to evaluate them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from pysvm.arrays import Floats, Indices, Rows, is_sparse
from pysvm.estimators.kernel_choice import overflow
from pysvm.estimators.quick_signs import LEAST_ENTRIES, QuickSigns
from pysvm.estimators.training_set import class_runs
from pysvm.kernels import Kernel, row_tiles
from pysvm.lifting import spans
from pysvm.products import narrow_product

# With more pairs than this, most of a (vectors, pairs) table would be zeros.
_FEW_PAIRS = 6
_VALUES_AT_ONCE = 1 << 18
_ENTRIES_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Machine:
    """f(x) = Σ coefficientsᵢ K(vectors[supportᵢ], x) + intercept."""

    support: Indices
    coefficients: Floats
    intercept: float
    positive: int | None = None
    """The class that f > 0 stands for, as a position in `classes_`."""
    negative: int | None = None
    """The class that f < 0 stands for; None for all the others."""
    weights: Floats | None = None
    """w, where the solver formed it: f(x) = kernel.features(x) @ w + intercept."""


class PicklesFieldsOnly:
    """For a dataclass whose cached properties are large, or are closures."""

    def __getstate__(self: Any) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


@dataclass(frozen=True)
class Expansion(PicklesFieldsOnly):
    """Every machine of a model. They share the distinct support vectors."""

    kernel: Kernel
    vectors: Rows
    machines: tuple[Machine, ...]
    vector_classes: Indices | None = None

    @cached_property
    def intercepts(self) -> Floats:
        return np.array([machine.intercept for machine in self.machines])

    @property
    def one_vs_one(self) -> bool:
        """Whether these are the pairs of three or more classes."""
        return len(self.machines) > 1 and self.machines[0].negative is not None

    def coefficients(self) -> Floats:
        """A (vectors, machines) table."""
        table = np.zeros((len(self.machines), self.vectors.shape[0])).T
        for column, machine in zip(table.T, self.machines, strict=True):
            column[machine.support] = machine.coefficients
        return table

    def packed_coefficients(self) -> Floats:
        """One-vs-one coefficients as (classes − 1, vectors): a row for each opposing class."""
        assert self.vector_classes is not None
        sides = np.array([(machine.positive, machine.negative) for machine in self.machines])
        first, second = sides.repeat([len(m.support) for m in self.machines], axis=0).T
        support = np.concatenate([machine.support for machine in self.machines])
        opponent = np.where(self.vector_classes[support] == first, second - 1, first)
        table = np.zeros((sides[-1, 1], self.vectors.shape[0]))
        table[opponent, support] = np.concatenate([m.coefficients for m in self.machines])
        return table

    @cached_property
    def primal_weights(self) -> Floats | None:
        """A (features, machines) table, where that is the better way to evaluate."""
        if self.vectors.ndim != 2:
            return None
        width = self.vectors.shape[1]
        count = self.kernel.feature_count(width)
        if count is None or (count > width and all(m.weights is None for m in self.machines)):
            return None
        columns = [
            self.kernel.features(self.vectors[machine.support]).T @ machine.coefficients
            if machine.weights is None
            else machine.weights
            for machine in self.machines
        ]
        return np.stack(columns, axis=1)

    def values(self, X: Rows) -> Floats:
        """Each machine's f at each row, as (rows, machines)."""
        values = np.empty((X.shape[0], len(self.machines)))
        sums, width = self._sums
        for tile in row_tiles(X if X.ndim > 1 else X[:, None], width):
            values[tile] = sums(X[tile])
        values += self.intercepts
        return values

    def _values_for_signs(self, X: Rows) -> Floats:
        """`values`, or rougher numbers with the same signs."""
        quick = self._quick_signs if X.shape[0] * self.vectors.shape[0] >= LEAST_ENTRIES else None
        if quick is None or is_sparse(X):
            return self.values(X)
        values, doubtful = quick.values(X, self.machines[0].intercept)
        if len(doubtful):
            values[doubtful] = self.values(X[doubtful])[:, 0]
        return values[:, None]

    @cached_property
    def _quick_signs(self) -> QuickSigns | None:
        if len(self.machines) > 1 or self.primal_weights is not None:
            return None
        return QuickSigns.of(self.kernel, self.vectors, self.coefficients()[:, 0])

    def checked_values(self, X: Rows, *, for_labels: bool = False) -> Iterator[Floats]:
        """`values` in pieces that take bounded memory and time, each known to be finite.

        With `for_labels`, a lone machine's values are exact only in sign.
        """
        evaluate = self._values_for_signs if for_labels else self.values
        cells = max(self._sums[1], X.shape[-1] if for_labels and not is_sparse(X) else 1)
        height = min(_VALUES_AT_ONCE // len(self.machines), _ENTRIES_AT_ONCE // cells)
        for span in spans(X.shape[0], max(height, 1)):
            with np.errstate(over="ignore", invalid="ignore"):
                values = evaluate(X[span])
            if not np.isfinite(values).all():
                row = span.start + int(np.isfinite(values).all(axis=1).argmin())
                raise overflow(self.kernel, f"f(x) is not finite at row {row} of X")
            yield values

    def grid_values(self, xs: Floats, ys: Floats) -> Floats:
        """`values` at every (x, y), as (len(ys), len(xs), machines)."""
        if self.primal_weights is not None or not self.vectors.shape[0]:
            grid = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
            return self.values(grid).reshape(len(ys), len(xs), -1)
        return self.kernel.expand_grid(xs, ys, self.vectors, self.coefficients()) + self.intercepts

    @cached_property
    def _sums(self) -> tuple[Callable[[Rows], Any], int]:
        """From a tile of rows to f without the intercepts, and the cells that it needs a row."""
        weights, n_vectors = self.primal_weights, self.vectors.shape[0]
        if weights is not None:
            cells = 1 if is_sparse(self.vectors) and self.kernel.name == "linear" else len(weights)
            return lambda rows: self.kernel.features(rows) @ weights, cells
        if not n_vectors:
            return lambda rows: 0.0, 1
        block = self.kernel.against(self.vectors)
        if self.one_vs_one and len(self.machines) > _FEW_PAIRS and self.vector_classes is not None:
            by_class = self._pair_sums()
            return lambda rows: by_class(block(rows)), n_vectors
        table = self.coefficients()
        return lambda rows: narrow_product(block(rows), table), n_vectors

    def _pair_sums(self) -> Callable[[Floats], Floats]:
        """From a kernel block to every pair's sum, one class of vectors at a time."""
        assert self.vector_classes is not None
        packed = self.packed_coefficients()
        opponents = len(packed)
        runs = [
            (int(self.vector_classes[run.start]), run, np.ascontiguousarray(packed[:, run].T))
            for run in class_runs(self.vector_classes)
        ]
        first, second = np.triu_indices(opponents + 1, 1)
        from_first, from_second = first * opponents + second - 1, second * opponents + first

        def sums(block: Floats) -> Floats:
            halves = np.zeros((len(block), opponents + 1, opponents))
            for own, run, coefficients in runs:
                halves[:, own] += block[:, run] @ coefficients
            flat = halves.reshape(len(block), -1)
            return np.asarray(flat.take(from_first, axis=1) + flat.take(from_second, axis=1))

        return sums
