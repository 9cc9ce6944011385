"""Columns that are zero but for the entries that a LIBSVM file lists."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pysvm.arrays import Floats, Indices
from pysvm.data.column import Column, Content, Selection
from pysvm.data.grid import Cells, Chosen, Grid
from pysvm.data.numbers import Numbers, format_number


@dataclass(frozen=True)
class Entries:
    """Row r has `values[starts[r]:starts[r + 1]]` at those `indices`, numbered as in the file."""

    starts: Indices
    indices: Indices
    values: Floats

    def __len__(self) -> int:
        return len(self.starts) - 1

    def rows(self) -> Indices:
        """The row of each entry."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def take(self, rows: Selection) -> "Entries":
        if rows is None:
            return self
        firsts = self.starts[:-1][rows]
        sizes = self.starts[1:][rows] - firsts
        starts = np.concatenate([[0], np.cumsum(sizes)])
        chosen = np.repeat(firsts - starts[:-1], sizes) + np.arange(starts[-1])
        return Entries(starts, self.indices[chosen], self.values[chosen])

    def renumbered(self, wanted: Indices) -> "Entries":
        """Only the entries at the sorted `wanted` indices, each numbered by its position there."""
        positions = np.searchsorted(wanted, self.indices)
        kept = np.append(wanted, -1)[positions] == self.indices
        starts = np.concatenate([[0], np.cumsum(kept)])[self.starts]
        return Entries(starts, positions[kept], self.values[kept])

    def dense(self, width: int) -> Floats:
        matrix = np.zeros((len(self), width))
        matrix[self.rows(), self.indices] = self.values
        return matrix

    @cached_property
    def _by_index(self) -> tuple[Indices, Indices, Floats]:
        small = self.indices.max(initial=0) < 2**16  # NumPy sorts 16-bit keys in linear time.
        order = np.argsort(self.indices.astype(np.uint16) if small else self.indices, kind="stable")
        return self.indices[order], self.rows()[order], self.values[order]

    def column(self, index: int) -> Floats:
        indices, rows, values = self._by_index
        start, end = indices.searchsorted(np.array([index, index + 1], indices.dtype))
        column = np.zeros(len(self))
        column[rows[start:end]] = values[start:end]
        return column


class SparseContent(Content):
    """One LIBSVM feature. It is made dense on request and not kept, so wide files stay small."""

    def __init__(self, entries: Entries, index: int) -> None:
        self.entries, self.index = entries, index

    def cells(self, rows: Selection = None) -> Cells:
        return Grid.of([text] for text in self.texts(rows)).column(0)

    def spread(self, size: int) -> Cells:
        return self.cells(slice(None, None, len(self.entries) // size | 1))

    def untrimmed_cells(self) -> Cells:
        return self.cells()

    @cached_property
    def numbers(self) -> Numbers:
        """Only the report on how the cells were written, which is empty; see `values`."""
        return _NOTHING_AMISS

    def values(self, decimal: str, rows: Chosen) -> Floats:
        return self.entries.column(self.index)[rows]

    def texts(self, rows: Selection = None) -> list[str]:
        values = self.entries.column(self.index)
        return list(map(format_number, (values if rows is None else values[rows]).tolist()))


_NO_ROWS = np.zeros(0, np.intp)
_NOTHING_AMISS = Numbers(np.zeros(0), np.zeros(0, np.uint8), _NO_ROWS, _NO_ROWS, "")


def feature_column(entries: Entries, index: int) -> Column:
    """Named after the index as written, so a line means the same whatever else its file holds."""
    return Column(f"x{index}", index + 1, SparseContent(entries, index), decimal=".")


def feature_index(name: str) -> int | None:
    is_feature = name.startswith("x") and name[1:].isdecimal() and len(name) < 10
    return int(name[1:]) if is_feature else None
