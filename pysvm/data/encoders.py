"""How one column becomes numbers for a kernel: filled in, spread over indicators, scaled."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import ClassVar, TypeAlias

import numpy as np

from pysvm.arrays import Floats
from pysvm.data.categories import MISSING
from pysvm.data.column import Column, Kind
from pysvm.data.grid import Chosen
from pysvm.data.kinds import as_kind

# A row that shows why a column cannot be what the model learnt, and the end of the sentence.
Misfit: TypeAlias = tuple[int, str] | None

MAX_CATEGORIES = 100


@dataclass(frozen=True)
class NumberEncoder:
    """The median for a missing cell, then standard scores. With no `fill`, none may be missing."""

    kind: ClassVar[Kind] = "number"
    fill: float | None
    centre: float
    spread: float
    decimal: str | None = None
    unit: str = ""

    @classmethod
    def fit(cls, column: Column, rows: Chosen, scale: bool) -> NumberEncoder:
        statistics = _statistics(column.numbers(rows), scale)
        return cls(*statistics, column.decimal, column.content.numbers.unit)

    def suffixes(self) -> list[str]:
        return [""]

    def reading(self, column: Column) -> Column:
        """The column as this encoder reads it: what its own file proves, else as in training."""
        decimal = column.decimal or self.decimal
        if column.decimal is None and decimal and (self.centre, self.spread) != (0, 1):
            # Typed by hand, 1.234 among lengths is no thousand, whatever the training file's style.
            values, grouped = column.content.numbers.values, column.content.numbers.grouped(decimal)
            if grouped.any() and np.all(
                np.abs(values[grouped] * 1000 - self.centre) > 100 * self.spread
            ):
                decimal = "." if decimal == "," else ","
        return as_kind(replace(column, decimal=decimal), self.kind, "")

    def misfit(self, column: Column) -> Misfit:
        if self.fill is None and (gaps := column.missing()).any():
            return int(gaps.argmax()), "is no number, and this model cannot fill gaps"
        unit, missing = column.content.numbers.unit, column.missing()
        if unit != self.unit and not missing.all():
            if "%" in (unit, self.unit) and "" in (unit, self.unit):
                # 45% may have lost its sign or become 0.45, and only its size tells which.
                sizes = np.median(np.abs(column.numbers()[~missing])), abs(self.fill or 0)
                wrong = max(sizes) > 20 * min(sizes) > 0
            else:
                wrong = bool(unit) and unit not in re.findall(
                    r"[^\s_()\[\]]+", column.name.casefold()
                )
            if wrong:
                learnt = f"in {self.unit}" if self.unit else "with no unit"
                return int(missing.argmin()), f"is not written as the model learnt it, {learnt}"
        return _mostly_bad(column)

    def write(self, column: Column, rows: Chosen, out: Floats) -> None:
        values = column.numbers(rows)
        filled = values if self.fill is None else np.where(np.isnan(values), self.fill, values)
        out[:, 0] = (filled - self.centre) / self.spread


@dataclass(frozen=True)
class DateEncoder:
    """Scaled time, and the place in each cycle (day, week, year) that training went round twice."""

    kind: ClassVar[Kind] = "date"
    CYCLES: ClassVar[dict[str, float]] = {"day": 1, "week": 7, "year": 365.2425}
    fill: float
    centre: float
    spread: float
    cycles: tuple[str, ...]
    day_first: bool | None

    @classmethod
    def fit(cls, column: Column, rows: Chosen, scale: bool) -> DateEncoder:
        days = column.numbers(rows)
        known = days[~np.isnan(days)]
        cycles = tuple(
            name
            for name, length in cls.CYCLES.items()
            if len(known) and np.ptp(known) >= 2 * length and np.ptp(known % length) > 0
        )
        return cls(*_statistics(days, scale), cycles, column.day_first)

    def suffixes(self) -> list[str]:
        return ["", *(f" ({wave} of {name})" for name in self.cycles for wave in ("sin", "cos"))]

    def reading(self, column: Column) -> Column:
        day_first = self.day_first if column.day_first is None else column.day_first
        return as_kind(replace(column, day_first=day_first), self.kind, "")

    def misfit(self, column: Column) -> Misfit:
        if column.day_first is None and len(doubtful := column.content.dates.in_doubt()):
            remedy = "Write dates as 2024-12-31, or set the date order"
            return int(doubtful[0]), f"could have the day or the month first. {remedy}"
        return _mostly_bad(column)

    def write(self, column: Column, rows: Chosen, out: Floats) -> None:
        days = column.numbers(rows)
        gaps = np.isnan(days)
        out[:, 0] = (np.where(gaps, self.fill, days) - self.centre) / self.spread
        for position, name in enumerate(self.cycles):
            angles = days % self.CYCLES[name] * (2 * np.pi / self.CYCLES[name])
            # Opposite points of a cycle end up as far apart as two categories.
            for at, wave in enumerate((np.sin, np.cos), 1 + 2 * position):
                out[:, at] = np.where(gaps, 0, wave(angles) * np.sqrt(0.5))


@dataclass(frozen=True)
class CategoryEncoder:
    """An indicator for each common category, and for a missing cell if training had any.

    Rare and unseen categories set no indicator, which puts them equally far from all the others.
    """

    kind: ClassVar[Kind] = "category"
    categories: tuple[str, ...]
    marks_missing: bool

    @classmethod
    def fit(cls, column: Column, rows: Chosen, scale: bool) -> CategoryEncoder:
        codes, names = column.categories()
        counts = np.bincount(codes[rows] + 1, minlength=len(names) + 1)
        common = np.argsort(-counts[1:], kind="stable")[:MAX_CATEGORIES]
        kept = np.sort(common[counts[1:][common] > 0])
        return cls(tuple(names[code] for code in kept), bool(counts[0]))

    def suffixes(self) -> list[str]:
        return [f" = {name}" for name in self.categories] + [" is missing"] * self.marks_missing

    def reading(self, column: Column) -> Column:
        return replace(column, kind=self.kind, reason="")

    def misfit(self, column: Column) -> Misfit:
        return None

    def write(self, column: Column, rows: Chosen, out: Floats) -> None:
        codes = column.codes_in(self.categories, rows)
        if self.marks_missing:
            codes[codes == MISSING] = len(self.categories)
        known = np.flatnonzero(codes >= 0)
        out[known, codes[known]] = 1


Encoder: TypeAlias = NumberEncoder | DateEncoder | CategoryEncoder
ENCODERS: dict[str, type[Encoder]] = {
    encoder.kind: encoder for encoder in (NumberEncoder, DateEncoder, CategoryEncoder)
}


def _mostly_bad(column: Column) -> Misfit:
    bad = column.bad_rows()
    if len(bad) and len(bad) > np.count_nonzero(~column.missing()):
        return int(bad[0]), f"is not a {column.kind}, as the model needs"
    return None


def _statistics(values: Floats, scale: bool) -> tuple[float, float, float]:
    """The value that fills a gap, and the centre and spread of the values once filled."""
    gaps = np.isnan(values)
    known = values[~gaps] if gaps.any() else values
    if not len(known):
        return 0.0, 0.0, 1.0
    fill, low, high = float(np.median(known)), float(known.min()), float(known.max())
    if not scale:
        return fill, 0.0, 1.0
    if low == high:
        return fill, low, 1.0
    if np.all((known == low) | (known == high)):
        # Standard scores would make a rare flag outweigh every other column.
        return fill, low, high - low
    size = max(-low, high)  # Squares of the values themselves could overflow or vanish.
    filled = np.where(gaps, fill, values) / size
    return fill, float(filled.mean()) * size, float(filled.std()) * size
