"""Trained binary machines over one set of support vectors, and how to evaluate them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from pysvm import threads
from pysvm.arrays import Floats, Indices, Rows, is_sparse
from pysvm.estimators import voting
from pysvm.estimators.kernel_choice import overflow
from pysvm.estimators.quick_signs import LEAST_ENTRIES, QuickSigns
from pysvm.estimators.terms import Terms
from pysvm.kernels import Kernel, LiftedKernel, row_tiles
from pysvm.lifting import suits_threads

_VALUES_AT_ONCE = 1 << 18
_ENTRIES_AT_ONCE = 1 << 22
_LEAST_ENTRIES_A_PIECE, _PIECES_A_THREAD = 1 << 19, 4

T = TypeVar("T")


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

    @property
    def terms(self) -> Terms:
        machines = self.machines
        return Terms(
            np.concatenate([machine.coefficients for machine in machines]),
            np.concatenate([machine.support for machine in machines]),
            np.arange(len(machines)).repeat([len(machine.support) for machine in machines]),
            self.vectors.shape[0],
            len(machines),
            self.vector_classes if self.one_vs_one else None,
        )

    def coefficients(self) -> Floats:
        """A (vectors, machines) table."""
        return self.terms.table()

    def packed_coefficients(self) -> Floats:
        """One-vs-one coefficients as (classes − 1, vectors): a row for each opposing class."""
        return self.terms.packed()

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

    def _values_for_labels(self, X: Rows) -> Floats:
        """`values`, or rougher numbers that give the same labels."""
        enough = X.shape[0] * self.vectors.shape[0] >= LEAST_ENTRIES + 1000 * len(self.machines)
        if not enough or is_sparse(X) or (quick := self._quick_signs) is None:
            return self.values(X)
        values, sure = quick.values(X, self.intercepts)
        settled = voting.has_outright_winner(np.sign(values) * sure)
        if len(doubtful := np.flatnonzero(~settled)):
            values[doubtful] = self.values(X[doubtful])
        return values

    @cached_property
    def _quick_signs(self) -> QuickSigns | None:
        by_signs = len(self.machines) == 1 or (self.one_vs_one and self.vector_classes is not None)
        if not by_signs or self.primal_weights is not None:
            return None
        return QuickSigns.of(self.kernel, self.vectors, self.terms)

    def checked_values(
        self, X: Rows, reduce: Callable[[Floats], T], *, for_labels: bool = False
    ) -> Iterator[T]:
        """`reduce` of `values`, in pieces of bounded memory and time that are known to be finite.

        With `for_labels`, the values are only exact enough to give the same labels.
        """
        evaluate = self._values_for_labels if for_labels else self.values
        cells = max(self._sums[1], X.shape[-1] if for_labels and not is_sparse(X) else 1)
        height = min(_VALUES_AT_ONCE // len(self.machines), _ENTRIES_AT_ONCE // cells)

        def checked(span: slice) -> T:
            with np.errstate(over="ignore", invalid="ignore"):
                values = evaluate(X[span])
            if not np.isfinite(values).all():
                row = span.start + int(np.isfinite(values).all(axis=1).argmin())
                raise overflow(self.kernel, f"f(x) is not finite at row {row} of X")
            return reduce(values)

        for turn in threads.turns(X.shape[0], height, self._pieces_at_once(X)):
            yield from threads.mapped(checked, turn)

    def _pieces_at_once(self, X: Rows) -> int:
        """Several for each thread, where threads pay."""
        if (pieces := int(X.shape[0] * self.vectors.shape[0] // _LEAST_ENTRIES_A_PIECE)) < 2:
            return 1
        # A user's own kernel function may not be safe to call from several.
        built_in = isinstance(self.kernel, LiftedKernel) and self.primal_weights is None
        if not built_in or is_sparse(self.vectors) or not suits_threads(X):
            return 1
        hands = threads.recruit()
        return 1 if hands == 1 else min(hands * _PIECES_A_THREAD, pieces)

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
        block, sums = self.kernel.against(self.vectors), self.terms.summer()
        return lambda rows: sums(block(rows)), n_vectors
