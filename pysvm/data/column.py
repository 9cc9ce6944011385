"""One column: its cells, how it is understood, and its values under any understanding."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from pysvm.arrays import Flags, Floats, Indices
from pysvm.data.categories import MISSING, UNSEEN, Categories, name_key
from pysvm.data.dates import Dates
from pysvm.data.grid import ALL, Cells, Chosen, Grid
from pysvm.data.numbers import Numbers, format_number, parse_number
from pysvm.data.plain_numbers import Plain

Kind: TypeAlias = Literal["number", "category", "date", "ignored"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Selection: TypeAlias = Chosen | None

_TRUTHS = {"true": "1", "yes": "1", "false": "0", "no": "0"}


class Content:
    """A column's cells. Each way of reading them is worked out once, when first asked for."""

    def __init__(self, grid: Grid, index: int, plain: Plain | None = None) -> None:
        self.grid, self.index, self.plain = grid, index, plain

    def cells(self, rows: Selection = None) -> Cells:
        return (self.grid if rows is None else self.grid.take(rows)).column(self.index)

    def spread(self, size: int) -> Cells:
        """About `size` cells from all along the column."""
        return self.cells(slice(None, None, len(self.grid) // size | 1))

    def untrimmed_cells(self) -> Cells:
        return self.grid.untrimmed_column(self.index)

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers.read(self.grid, self.index, self.plain)

    @cached_property
    def dates(self) -> Dates:
        return Dates.read(self.cells())

    @cached_property
    def categories(self) -> Categories:
        return Categories.read(self.untrimmed_cells())

    def values(self, decimal: str, rows: Chosen) -> Floats:
        return self.numbers.resolved(decimal, rows)

    def texts(self, rows: Selection = None) -> list[str]:
        return self.cells(rows).texts()


class PartOf(Content):
    """Some rows of a column, read just as they are in the whole, and without parsing again."""

    def __init__(self, whole: Content, grid: Grid, rows: Chosen) -> None:
        super().__init__(grid, whole.index)
        self.whole, self.rows = whole, rows

    def _among(self, listed_rows: Indices) -> Indices:
        flags = np.zeros(len(self.whole.grid), bool)
        flags[listed_rows] = True
        return np.flatnonzero(flags[self.rows])

    @cached_property
    def numbers(self) -> Numbers:
        whole, rows = self.whole.numbers, self.rows
        written, bad = self._among(whole.written), self._among(whole.bad)
        return Numbers(whole.values[rows], whole.marks[rows], written, bad, whole.unit)

    @cached_property
    def dates(self) -> Dates:
        whole, rows = self.whole.dates, self.rows
        return Dates(whole.day_first[rows], whole.month_first[rows], self._among(whole.bad))

    @cached_property
    def categories(self) -> Categories:
        return self.whole.categories.take(self.rows)


@dataclass(frozen=True, slots=True)
class Column:
    """A named column, read as `kind` because of `reason`.

    `position` counts from 1 in the file. `decimal` and `day_first` say how to read 1,234 and
    01/02/2024; they are None where neither the file nor the user has settled it.
    """

    name: str
    position: int
    content: Content = field(repr=False)
    kind: Kind = "number"
    reason: str = "numbers"
    decimal: str | None = None
    day_first: bool | None = None

    def texts(self, rows: Selection = None) -> list[str]:
        """The cells as the file had them."""
        return self.content.texts(rows)

    def numbers(self, rows: Chosen = ALL) -> Floats:
        """The cells as numbers (for a date column, days since 1970); NaN where there is none."""
        if self.kind == "date":
            return self.content.dates.resolved(bool(self.day_first), rows)
        return self.content.values(self.decimal or ".", rows)

    def categories(self) -> tuple[Indices, list[str]]:
        """Each row's position in the sorted names, or -1 where it has none, and those names."""
        return self.content.categories.codes, self.content.categories.names

    def labels(self) -> tuple[Indices, NDArray[Any]]:
        """Like `categories`, but the classes of a number column are numbers, whole if they can."""
        if self.kind != "number":
            codes, names = self.categories()
            return codes, np.array(names, dtype=str)
        values = self.numbers()
        classes = np.unique(values[~np.isnan(values)])
        codes = np.where(np.isnan(values), MISSING, np.searchsorted(classes, values))
        whole = np.all((classes == np.rint(classes)) & (np.abs(classes) < 2.0**53))
        return codes, classes.astype(np.int64) if whole else classes

    def codes_in(self, known: Iterable[Any], rows: Selection = None) -> Indices:
        """Each row's position among known classes or categories: -1 missing, -2 not among them."""
        texts = [format_number(float(k)) if isinstance(k, float) else str(k) for k in known]
        by_key = {name_key(text): position for position, text in enumerate(texts)}
        found = self.content.categories
        positions = [by_key.get(key, UNSEEN) for key in found.keys]
        if UNSEEN in positions:
            # 0,5 and 0.50 are the class 0.5, and TRUE and 1 are the class yes.
            by_value = {_bare_value(text): position for position, text in enumerate(texts)}
            by_value.pop(None, None)
            for code, key in enumerate(found.keys):
                if by_value and positions[code] == UNSEEN:
                    positions[code] = by_value.get(_bare_value(key), UNSEEN)
        codes = found.codes if rows is None else found.codes[rows]
        return np.array([*positions, MISSING], np.int32)[codes]

    def missing(self) -> Flags:
        if self.kind in ("number", "date"):
            return np.isnan(self.numbers())
        return self.content.categories.codes < 0

    def bad_rows(self) -> Indices:
        """The rows whose cell is filled in, but not with a value of this column's kind."""
        if self.kind == "number":
            return self.content.numbers.bad
        return self.content.dates.bad if self.kind == "date" else np.zeros(0, np.intp)


def _bare_value(text: str) -> float | None:
    number = parse_number(_TRUTHS.get(name_key(text), text))
    return number.value if number and not number.unit and abs(number.value) < 2**53 else None
