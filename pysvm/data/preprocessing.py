"""From a table's columns to the matrix that an estimator takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from pysvm.arrays import Floats, Indices, Rows
from pysvm.data import limits
from pysvm.data.categories import UNSEEN, listed
from pysvm.data.column import Column, Selection
from pysvm.data.encoders import ENCODERS, MAX_CATEGORIES, CategoryEncoder, Encoder, NumberEncoder
from pysvm.data.kinds import CHOSEN
from pysvm.data.layout import Layout
from pysvm.data.sparse import Entries, feature_index
from pysvm.data.table import Table
from pysvm.errors import InputError

# A LIBSVM file with more features than this is scaled without centring, so zeros stay zeros.
MOST_DENSE_FEATURES = 2_000


@dataclass(frozen=True, repr=False)
class Preprocessor:
    """Imputing, one-hot encoding and scaling, learnt from some rows and applied to any table.

    Columns keep their parsed values, so fitting again on each fold costs only the statistics.
    """

    layout: Layout
    encoders: tuple[Encoder, ...]
    sparse: bool = False

    @classmethod
    def fit(
        cls,
        table: Table,
        rows: Selection = None,
        *,
        features: Sequence[str] | None = None,
        scale: bool = True,
    ) -> Preprocessor:
        """Learn from these rows alone. `features` defaults to the table's."""
        columns = [table[name] for name in (table.features if features is None else features)]
        if not columns:
            raise InputError("No column is left to learn from. Mark one as a number or a category.")
        if ignored := [column.name for column in columns if column.kind == "ignored"]:
            raise InputError(f"Give {listed(ignored)} a kind other than ignored to learn from it.")
        names = tuple(column.name for column in columns)
        layout = Layout(tuple(table.names), names, table.target, table.entries is not None)
        wide = len(columns) > MOST_DENSE_FEATURES
        if table.entries is not None and wide and (indices := _indices(names)) is not None:
            entries = table.entries.take(rows).renumbered(indices)
            sizes = np.zeros(len(names))
            np.maximum.at(sizes, entries.indices, np.abs(entries.values) * scale)
            spreads = np.where(sizes > 0, sizes, 1).tolist()
            return cls(layout, tuple(NumberEncoder(0.0, 0.0, s) for s in spreads), sparse=True)
        chosen = slice(None) if rows is None else rows
        return cls(layout, tuple(ENCODERS[c.kind].fit(c, chosen, scale) for c in columns))

    def __repr__(self) -> str:
        return f"<Preprocessor of {len(self.features):,} columns into {self.width:,}>"

    @property
    def features(self) -> list[str]:
        return list(self.layout.features)

    @cached_property
    def slices(self) -> dict[str, slice]:
        """Which columns of the output each feature fills."""
        slices, start = {}, 0
        for name, encoder in zip(self.layout.features, self.encoders, strict=True):
            slices[name] = slice(start, start := start + len(encoder.suffixes()))
        return slices

    @property
    def width(self) -> int:
        return int(self.slices[self.layout.features[-1]].stop)

    @property
    def output_names(self) -> list[str]:
        pairs = zip(self.layout.features, self.encoders, strict=True)
        return [name + suffix for name, encoder in pairs for suffix in encoder.suffixes()]

    def transform(self, table: Table, rows: Selection = None) -> Rows:
        """These rows as float64; wide LIBSVM data as a CSR matrix, where there is SciPy."""
        return self.transformer(table)(rows)

    def transformer(self, table: Table) -> Callable[[Selection], Rows]:
        """`transform` for some rows after others, with the table's columns checked only once."""
        if (entries := table.entries) is not None and (scaling := self._entry_scaling):
            return lambda rows: self._transform_entries(entries.take(rows), *scaling)
        return partial(self._transform_columns, table, self._columns(table))

    def _transform_columns(self, table: Table, columns: list[Column], rows: Selection) -> Floats:
        chosen = slice(None) if rows is None else rows
        count = len(table.lines[chosen])
        check_dense(count, self.width, "Use fewer rows or columns")
        out = np.zeros((count, self.width))
        with np.errstate(over="ignore"):
            for column, encoder, where in zip(
                columns, self.encoders, self.slices.values(), strict=True
            ):
                encoder.write(column, chosen, out[:, where])
        return out

    def notes(self, table: Table) -> list[str]:
        """What `transform` leaves out, fills in or assumes in a table that it was not fitted on."""
        notes = list(table.remarks)
        if table.entries is not None and self._entry_scaling:
            return notes
        for column, encoder in zip(self._columns(table), self.encoders, strict=True):
            if not isinstance(encoder, CategoryEncoder):
                notes += table.column_notes(column)
            elif len(encoder.categories) < MAX_CATEGORIES:
                unseen = np.flatnonzero(column.codes_in(encoder.categories) == UNSEEN)
                more = f", like {len(unseen) - 1:,} more in that column" if len(unseen) > 1 else ""
                notes += [
                    f"{table.cell(column, row)} was not seen in training{more}, and counts as none "
                    "of the known categories."
                    for row in unseen[:1]
                ]
        return notes

    def _columns(self, table: Table) -> list[Column]:
        pairs = zip(self.layout.feature_columns(table), self.encoders, strict=True)
        return [_checked(table, column, encoder) for column, encoder in pairs]

    @cached_property
    def _entry_scaling(self) -> tuple[Indices, Floats, Floats] | None:
        """Indices, centres and spreads, if LIBSVM entries can be transformed all at once."""
        numbers = [encoder for encoder in self.encoders if isinstance(encoder, NumberEncoder)]
        indices = _indices(self.layout.features)
        if indices is None or len(numbers) < len(indices):
            return None
        return indices, np.array([e.centre for e in numbers]), np.array([e.spread for e in numbers])

    def _transform_entries(
        self, entries: Entries, indices: Indices, centres: Floats, spreads: Floats
    ) -> Rows:
        entries = entries.renumbered(indices)
        if self.sparse:
            return sparse_matrix(
                replace(entries, values=entries.values / spreads[entries.indices]), self.width
            )
        check_dense(len(entries), self.width, "Use fewer rows or columns")
        out = entries.dense(self.width)
        out -= centres
        out /= spreads
        return out


def has_scipy() -> bool:
    return find_spec("scipy") is not None


def sparse_matrix(entries: Entries, width: int) -> Rows:
    """Wide entries as SciPy's CSR matrix where there is SciPy, and otherwise dense."""
    if width > MOST_DENSE_FEATURES and has_scipy():
        parts = entries.values, entries.indices, entries.starts
        return import_module("scipy.sparse").csr_matrix(parts, shape=(len(entries), width))
    check_dense(len(entries), width, "Use Python with SciPy installed, which keeps it sparse")
    return entries.dense(width)


def check_dense(rows: int, width: int, remedy: str) -> None:
    what = f"{rows:,} rows of {width:,} features make {{}} values"
    limits.check(rows * width, limits.MAX_DENSE_VALUES, what, remedy)


def _indices(names: Sequence[str]) -> Indices | None:
    """The LIBSVM indices that these names stand for, if they all do and are in order."""
    indices = [feature_index(name) for name in names]
    return None if None in indices or np.any(np.diff(np.array(indices)) <= 0) else np.array(indices)


def _checked(table: Table, found: Column, encoder: Encoder) -> Column:
    """The column as the encoder reads it, unless that would give predictions from nonsense."""
    column = encoder.reading(found)
    if found.reason != CHOSEN and (misfit := encoder.misfit(column)):
        raise InputError(f"{table.cell(column, misfit[0])} {misfit[1]}.")
    return column
