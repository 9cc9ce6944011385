"""The kernel matrix of the training rows, which is all that the solver sees of the data."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from pysvm.arrays import Floats, Indices, Rows, is_sparse, sums_by
from pysvm.kernels import Kernel, LiftedKernel
from pysvm.lifting import (
    TILE_ENTRIES,
    Lifted,
    dense_if_cheap,
    spans,
    squared_norms,
    suits_threads,
    typical_row,
)
from pysvm.products import IN_BROWSER, weighted_sum
from pysvm.solver import costs

# Features are formed when they are few, or no more than the input's columns. Large kernel values
# justify many, since their differences are lost in K but not in the features.
FEW_FEATURES = 60
MANY_FEATURES = 2000
LARGE_VALUE = 1e6
MAX_FEATURE_ENTRIES = 1 << 24

# Narrower tiles would not repay their calls, which are dearer in the browser.
MIN_TILE_WIDTH = 2048 if IN_BROWSER else 512

# The largest error in a score is about this times ‖β × roughness‖.
ROUNDING = {np.float32: 1.2e-7, np.float64: 2.2e-16}


class Gram(ABC):
    size: int
    dtype: type[np.floating[Any]] = np.float64
    definite = False
    row_bytes = 0
    """Memory that a subset takes for each row."""
    entry_cost = costs.ELEMENT
    """Seconds to produce one entry."""
    suits_threads = False

    @staticmethod
    def of(kernel: Kernel, X: Rows) -> "Gram":
        if not isinstance(kernel, LiftedKernel):
            return CalledGram(kernel, X)
        X = dense_if_cheap(X)
        height, width = X.shape
        count = kernel.feature_count(width)
        if count is not None and count > width:
            large = count > FEW_FEATURES and kernel.diagonal(X).max() > LARGE_VALUE
            limit = MANY_FEATURES if large else FEW_FEATURES
            count = count if count <= min(limit, MAX_FEATURE_ENTRIES // height) else None
        if count is not None:
            features = kernel.features(X)
            return FactorGram.centred(features, shifts_freely=features is X)
        lifted = kernel.lift(X, kernel.origin(X))
        return LiftedGram(
            kernel, lifted, None, kernel.roughness(lifted), kernel.needs_repair(lifted)
        )

    @staticmethod
    def precomputed(K: Floats) -> "Gram":
        return StoredGram(K, None, np.full(len(K), max(K.max(), -K.min())), definite=False)

    @property
    def is_dear(self) -> bool:
        """Whether an entry costs much more to compute than to fetch from a stored matrix."""
        return self.entry_cost > (8 if IN_BROWSER else 18) * costs.ELEMENT

    @property
    def rank_bound(self) -> int:
        return self.size

    @abstractmethod
    def subset(self, rows: Indices) -> "Gram":
        """The Gram matrix of these rows, in this order."""

    @abstractmethod
    def block(self, rows: Indices, columns: Indices | None = None) -> Floats:
        """A new array of these rows, over the given columns or all of them."""

    @property
    @abstractmethod
    def roughness(self) -> Floats:
        """For each row, the size of the rounding errors in its entries, in machine epsilons."""

    def tiles(self, rows: Indices) -> Iterator[tuple[slice, slice, Floats]]:
        """These rows in pieces: where each piece lies among `rows` and among the columns."""
        for span in spans(len(rows), max(1, 4 * TILE_ENTRIES // self.size)):
            yield span, slice(None), self.block(rows[span])

    def across(self, rows: Indices, columns: Indices) -> Iterator[tuple[slice, slice, Floats]]:
        """`tiles` over some of the columns."""
        for span in spans(len(rows), max(1, 4 * TILE_ENTRIES // len(columns))):
            yield span, slice(None), self.block(rows[span], columns)

    def diagonal(self) -> Floats:
        pieces = (np.arange(span.start, span.stop) for span in spans(self.size, 64))
        return np.concatenate([self.block(rows, rows).diagonal() for rows in pieces])

    @cached_property
    def typical_curvature(self) -> float:
        """The mean η/2 over the pairs of a few rows."""
        sample = np.arange(0, self.size, self.size // 16 + 1)
        block = self.block(sample, sample)
        return abs(float(block.trace() / len(block) - block.sum() / block.size))

    def single(self) -> "Gram | None":
        """The same matrix computed in float32, if that is possible."""
        return None

    def stored(self) -> "Gram":
        """The same matrix with every entry computed at once, which suits a small one."""
        rows = np.arange(self.size)
        return StoredGram(self.block(rows, rows), None, self.roughness, self.definite)

    def is_convex(self) -> bool:
        """Whether the objective is convex where sums are fixed, judged on a sample of the rows."""
        if self.definite:
            return True
        sample = np.linspace(0, self.size - 1, min(self.size, 160)).astype(np.intp)
        block = self.block(sample, sample)
        # A matrix that was rounded to float32 on its way here still counts as convex.
        allowance = 1e-6 * np.abs(block).max() + np.finfo(np.float64).tiny
        block -= block.mean(axis=0)
        block -= block.mean(axis=1)[:, None]
        try:
            np.linalg.cholesky(block + allowance * np.eye(len(block)))
        except np.linalg.LinAlgError:
            return False
        return True


class LiftedGram(Gram):
    """Entries computed on demand from some lifted rows, which are not copied out until needed."""

    kept_single: Gram | None = None
    """The same matrix in float32, if it has been computed already."""

    def __init__(
        self,
        kernel: LiftedKernel,
        source: Lifted,
        view: Indices | None,
        roughness: Floats,
        repair: bool,
    ) -> None:
        self._kernel, self._source, self._view = kernel, source, view
        self._roughness, self._repair = roughness, repair
        self.size = len(roughness)
        self.dtype = source.table.dtype.type
        self.definite = kernel.definite
        self.row_bytes, self.suits_threads = source.row_bytes, suits_threads(source.table)
        product = source.row_bytes / 2 * costs.PRODUCT_FLOP
        if IN_BROWSER:
            product = 2 * source.table.shape[1] * costs.PRODUCT_FLOP
        self.entry_cost = costs.EXPONENTIAL + (40 * costs.ELEMENT if source.sparse else product)
        if repair:
            self.entry_cost += 4 * costs.ELEMENT

    @cached_property
    def _rows(self) -> Lifted:
        return self._source if self._view is None else self._source[self._view]

    @property
    def rank_bound(self) -> int:
        count = self._kernel.feature_count(self._source.table.shape[1] - 2)
        return self.size if count is None else min(count + 1, self.size)

    def _pick(self, rows: Indices) -> Lifted:
        return self._source[rows if self._view is None else self._view[rows]]

    @property
    def roughness(self) -> Floats:
        return self._roughness

    def subset(self, rows: Indices) -> "LiftedGram":
        view = rows if self._view is None else self._view[rows]
        return LiftedGram(self._kernel, self._source, view, self._roughness[rows], self._repair)

    def block(self, rows: Indices, columns: Indices | None = None) -> Floats:
        down = self._pick(rows)
        across = self._rows if columns is None else down if columns is rows else self._pick(columns)
        return self._kernel.between(down, across, self._repair)

    def diagonal(self) -> Floats:
        if self._repair or self._source.sparse:
            return super().diagonal()
        rows = self._rows
        return self._kernel.profile(squared_norms(rows.table[:, :-2]) + 2 * rows.shifts)

    def tiles(self, rows: Indices) -> Iterator[tuple[slice, slice, Floats]]:
        return self._tiles(rows, self._rows)

    def across(self, rows: Indices, columns: Indices) -> Iterator[tuple[slice, slice, Floats]]:
        return self._tiles(rows, self._pick(columns))

    def _tiles(self, rows: Indices, columns: Lifted) -> Iterator[tuple[slice, slice, Floats]]:
        if columns.sparse:
            # Slicing the columns would transpose them afresh for every tile.
            height, width = max(1, 8 * TILE_ENTRIES // len(columns)), len(columns)
        else:
            height = max(min(4 * columns.table.shape[1], 512), 32)
            entries = TILE_ENTRIES * 8 // columns.table.itemsize
            height = max(height, entries // (len(columns) + 64))
            # The rows of a tile whose width is a power of two compete for the same cache lines.
            width = max(entries // min(height, max(len(rows), 1)), MIN_TILE_WIDTH) // 32 * 32 - 16
        stretches = columns.stretches(width)
        for down in spans(len(rows), height):
            lifted = self._pick(rows[down])
            for across, part in stretches:
                yield down, across, self._kernel.between(lifted, part, self._repair)

    def single(self) -> Gram | None:
        if self.kept_single:
            return self.kept_single
        source, roughness, repair = self._source, self._roughness, self._repair
        if source.sparse or not 1e-20 < roughness.max() < (1e3 if repair else 1e20):
            return None
        return LiftedGram(self._kernel, source.single, self._view, roughness, repair)


class FactorGram(Gram):
    """K = ΦΦᵀ for explicit features Φ, so that Kβ needs no entry of K.

    Dense features are held relative to `centre`: a common offset would otherwise swamp the
    differences between rows, which are all that a step depends on.
    """

    definite = True

    def __init__(self, factor: Rows, centre: Floats, common_part: float) -> None:
        self.factor, self.centre = factor, centre
        self.common_part = common_part
        """What centring removes from K's values, unless the user could as well have centred X."""
        self.size, self.rank = factor.shape
        self.row_bytes = factor.data.nbytes // max(self.size, 1)
        self.entry_cost = 2 * min(self.rank, 1000) * costs.PRODUCT_FLOP

    @classmethod
    def centred(cls, features: Rows, shifts_freely: bool) -> "FactorGram":
        if is_sparse(features):
            return cls(features, np.zeros(features.shape[1]), 0.0)
        centre = typical_row(features)
        common_part = 0.0 if shifts_freely else float(centre @ centre)
        return cls(np.subtract(features, centre, order="C"), centre, common_part)

    @cached_property
    def roughness(self) -> Floats:
        norms = np.sqrt(squared_norms(self.factor))
        return np.asarray(norms * norms.max())

    def subset(self, rows: Indices) -> Gram:
        return FactorGram(self.factor[rows], self.centre, self.common_part)

    def combine(self, rows: Indices, weights: Floats) -> Floats:
        """The weighted sum of these rows' features."""
        if 4 * len(rows) < self.size:
            return np.asarray(weights @ self.factor[rows])
        return np.asarray(sums_by(rows, weights, self.size) @ self.factor)

    def block(self, rows: Indices, columns: Indices | None = None) -> Floats:
        down = self.factor[rows]
        across = (
            self.factor if columns is None else down if columns is rows else self.factor[columns]
        )
        product = down @ across.T
        return np.asarray(product.toarray() if is_sparse(product) else product)

    def stored(self) -> Gram:
        return self


class StoredGram(Gram):
    """A matrix in memory, or a view of some of its rows and columns."""

    def __init__(
        self, matrix: Floats, view: Indices | None, roughness: Floats, definite: bool
    ) -> None:
        self._matrix, self._view, self._roughness = matrix, view, roughness
        self.size, self.dtype = len(roughness), matrix.dtype.type
        self.definite = definite

    @property
    def roughness(self) -> Floats:
        return self._roughness

    def _positions(self, rows: Indices) -> Indices:
        return rows if self._view is None else self._view[rows]

    def subset(self, rows: Indices) -> Gram:
        return StoredGram(self._matrix, self._positions(rows), self._roughness[rows], self.definite)

    def block(self, rows: Indices, columns: Indices | None = None) -> Floats:
        whole = self._view is None and columns is rows and len(rows) == self.size
        if whole and (rows == np.arange(self.size)).all():
            return self._matrix.copy()
        down = self._positions(rows)
        if columns is rows:
            return gather_symmetric(self._matrix, down, down)
        return gather(
            self._matrix, down, self._view if columns is None else self._positions(columns)
        )

    def diagonal(self) -> Floats:
        return self._matrix.diagonal()[self._positions(np.arange(self.size))]

    def product(self, rows: Indices, weights: Floats) -> Floats:
        """weights @ K[rows]. Summing whole stored rows is quicker than picking entries."""
        matrix, positions = self._matrix, self._positions(rows)
        # In float32 the order of the rows matters.
        if 3 * len(rows) > len(matrix) and matrix.dtype == np.float64:
            total = weighted_sum(sums_by(positions, weights, len(matrix)), matrix)
        else:
            total = np.zeros(len(matrix))
            for span in spans(len(rows), max(4, TILE_ENTRIES // len(matrix))):
                total += weighted_sum(weights[span], matrix[positions[span]])
        return total if self._view is None else total[self._view]

    def stored(self) -> Gram:
        return self if self._view is None else super().stored()


class CalledGram(Gram):
    """Entries from a function that the solver knows nothing about."""

    entry_cost = 100 * costs.EXPONENTIAL

    def __init__(self, kernel: Kernel, X: Rows) -> None:
        self._kernel, self._X = kernel, X
        self.size = X.shape[0]

    @cached_property
    def roughness(self) -> Floats:
        return np.full(self.size, np.abs(self.diagonal()).max())

    def subset(self, rows: Indices) -> Gram:
        return CalledGram(self._kernel, self._X[rows])

    def block(self, rows: Indices, columns: Indices | None = None) -> Floats:
        return self._kernel.block(self._X[rows], self._X if columns is None else self._X[columns])


def gather(matrix: Floats, rows: Indices, columns: Indices | None) -> Floats:
    """matrix[rows][:, columns], by whichever route touches less memory."""
    if columns is None:
        return np.asarray(matrix[rows])
    if not matrix.flags.c_contiguous:
        return np.asarray(matrix[np.ix_(rows, columns)])
    block: Floats = np.empty((len(rows), len(columns)), matrix.dtype)
    width = matrix.shape[1]
    many = (20 if IN_BROWSER else 10) * len(columns) > width
    for span in spans(len(rows), max(1, (2 * TILE_ENTRIES) // (width if many else len(columns)))):
        if not many:
            block[span] = matrix.take(np.add.outer(rows[span] * width, columns))
        elif IN_BROWSER:
            block[span] = matrix[rows[span]][:, columns]
        else:
            # Only this mode writes straight to `block`, with a cheap check of each index.
            matrix.take(rows[span], axis=0).take(columns, axis=1, out=block[span], mode="wrap")
    return block


def gather_symmetric(matrix: Floats, rows: Indices, columns: Indices) -> Floats:
    """`gather` for a block that is known to be symmetric."""
    if IN_BROWSER and len(rows) * matrix.shape[1] <= 16 * TILE_ENTRIES:
        # Indexing columns lays its result out by columns, which here needs no turning back.
        return np.asarray(matrix[rows][:, columns].T)
    return gather(matrix, rows, columns)
