"""Rows rewritten so that a whole block of kernel arguments is one matrix product.

Every built-in kernel is a function of  s²·x·z + h(x) + h(z):  h is a constant for the dot-product
kernels and −½s²‖x‖² for the distance kernels. Appending h and 1 to each scaled row folds the two
additions into the product.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, Self

import numpy as np

from pysvm.arrays import Floats, Indices, Rows, is_sparse
from pysvm.products import inner_products

# Entries in a tile: small enough to stay in the processor's cache between product and profile.
TILE_ENTRIES = 1 << 16
# Products with rows up to this wide are quicker when the right-hand side is stored by columns.
NARROW = 66
# On wider rows a tile is nearly all product, which BLAS shares out well.
WIDEST_FOR_THREADS = 200


def spans(count: int, length: int) -> Iterator[slice]:
    """Consecutive slices of at most `length` that cover range(count)."""
    return (slice(start, min(start + length, count)) for start in range(0, count, length))


def squared_norms(rows: Rows) -> Floats:
    if is_sparse(rows):
        return np.asarray(rows.multiply(rows).sum(axis=1)).ravel()
    norms: Floats = np.einsum("ij,ij->i", rows, rows)
    return norms


def typical_row(rows: Floats) -> Floats:
    """Column medians of a sample. Unlike the mean, it is not dragged away by one wild row."""
    sample = np.sort(rows[:: len(rows) // 64 + 1], axis=0)
    return sample[len(sample) // 2].copy() if len(sample) else np.zeros(rows.shape[1])


def suits_threads(rows: Rows) -> bool:
    """Whether a kernel on such rows is quicker in our threads than in BLAS's."""
    return not is_sparse(rows) and rows.shape[1] <= WIDEST_FOR_THREADS


def dense_if_cheap(rows: Rows) -> Rows:
    """A sparse matrix as an array when that costs little memory: dense products are far quicker."""
    if is_sparse(rows) and rows.shape[0] * rows.shape[1] <= max(12 * rows.nnz, 1 << 20):
        return rows.toarray()
    return rows


class Lifted:
    """Scaled rows with their h. Dense rows carry (h, 1) as their last two columns."""

    def __init__(self, table: Rows, shifts: Floats | None = None) -> None:
        self.table, self.sparse = table, shifts is not None
        self.shifts: Floats = table[:, -2] if shifts is None else shifts
        self._partner: Rows | None = None

    @classmethod
    def of(cls, rows: Rows, scale: float, shift: float | None, origin: Floats | None) -> Self:
        """Lift `rows`. A `shift` of None asks for distances, measured from `origin` if dense."""
        if is_sparse(rows):
            table = points = rows * scale
        else:
            table = np.empty((rows.shape[0], rows.shape[1] + 2))
            points = np.subtract(rows, 0 if origin is None else origin, out=table[:, :-2])
            points *= scale
        shifts = -0.5 * squared_norms(points) if shift is None else np.full(rows.shape[0], shift)
        if is_sparse(rows):
            return cls(table, shifts)
        table[:, -2], table[:, -1] = shifts, 1
        return cls(table)

    def __len__(self) -> int:
        return len(self.shifts)

    def __getitem__(self, which: Indices | slice) -> "Lifted":
        if self.sparse:
            return Lifted(self.table[which], self.shifts[which])
        if type(which) is not slice:
            return Lifted(self.table.take(which, axis=0))
        part = Lifted(self.table[which])
        if self._partner is not None:
            part._partner = self._partner[which]
        return part

    @property
    def row_bytes(self) -> int:
        return int(self.table.data.nbytes // max(len(self), 1))

    @cached_property
    def single(self) -> "Lifted":
        """The same rows in float32."""
        return Lifted(self.table.astype(np.float32))

    def stretches(self, length: int) -> list[tuple[slice, "Lifted"]]:
        """Dense rows in consecutive pieces, each ready to meet many others."""
        if not self.sparse and self.table.shape[1] <= NARROW:
            self._as_partner("F")
        if length >= len(self):
            return [(slice(None), self)]
        return [(span, self[span]) for span in spans(len(self), length)]

    def _as_partner(self, order: Literal["C", "F"] = "C") -> Rows:
        """The form that meets another's table in a product."""
        if self._partner is None and self.sparse:
            self._partner = self.table.T.tocsr()
        elif self._partner is None:
            swapped = self.table.copy(order)
            swapped[:, -2], swapped[:, -1] = 1, self.shifts
            # Only now, since another thread may be looking.
            self._partner = swapped
        return self._partner

    def arguments(self, other: "Lifted") -> Floats:
        """The kernel's argument for each of these rows against each of the other's."""
        if self.sparse:
            products: Floats = (self.table @ other._as_partner()).toarray()
            products += self.shifts[:, None]
            products += other.shifts
            return products
        if other._partner is None and len(self.table) <= len(other.table):
            return inner_products(self._as_partner(), other.table)
        return inner_products(self.table, other._as_partner())

    def repair_near_pairs(self, other: "Lifted", arguments: Floats) -> None:
        """Recompute from differences the squared distances that cancellation has ruined."""
        nearness = 1e-2 if arguments.dtype == np.float32 else 1e-7
        near = np.flatnonzero(arguments > nearness * self.shifts[:, None])
        for span in spans(len(near), 4096):
            mine, theirs = np.divmod(near[span], len(other))
            differences = self.table[mine] - other.table[theirs]
            points = differences if self.sparse else differences[:, :-2]
            arguments[mine, theirs] = -0.5 * squared_norms(points)
