"""Dates and times as people write them, as days since 1970."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from pysvm.arrays import Floats, Indices
from pysvm.data.categories import is_no_value, tidy
from pysvm.data.grid import Cells, Chosen
from pysvm.data.plain_numbers import plain_numbers

_EPOCH = date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = 25_569
_NEITHER = (np.nan, np.nan)
_MONTH_NAMES = (
    "january januar janvier enero ene",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_TIME = re.compile(
    r"(?:^|,? |t)(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?([ap]m)? ?"
    r"(?:z|utc|gmt|([-+])(\d\d):?(\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[日.]?|[-/年](\d\d?)月?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[^\W\d]+)"
_NAMED = (
    re.compile(rf"{_DAY}[-/. ]*{_MONTH}[-/., ]*(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_MONTH}[-/. ]+(?:{_DAY}[-/, ]+)?(?P<year>\d{{4}})"),
)
_SERIAL = re.compile(r"\d{5}(?:\.\d+)?")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)")
_ISO_SHAPE = re.compile(r"0000-00-00(?:[ T]00:00(?::00)?)?")
_WORTH_A_BATCH, _MOST_BATCHES = 50, 200


def parse_date(text: str, *, serials: bool = False) -> tuple[float, float]:
    """One cell read day first and month first; NaN for a reading that is no date.

    With `serials`, 20240131 and a spreadsheet's day count are dates too.
    """
    if len(text) > 60:
        return _NEITHER
    text, time = _WEEKDAY.sub("", tidy(text).casefold()), 0.0
    if ":" in text and (clock := _TIME.search(text)):
        time = _day_fraction(clock, lambda group: float(clock[group].replace(",", ".")))
        text = text[: clock.start()]
        if not text:
            return time, time
    if parts := _YEAR_LAST.fullmatch(text):
        first, second, year = int(parts[1]), int(parts[3]), parts[4]
        return _days(year, second, first) + time, _days(year, first, second) + time
    days = np.nan
    if parts := _YEAR_FIRST.fullmatch(text):
        days = _days(parts[1], int(parts[2] or parts[4]), int(parts[3] or 1))
    elif parts := _NAMED[0].fullmatch(text) or _NAMED[1].fullmatch(text):
        days = _days(parts["year"], _MONTHS.get(parts["month"], 0), int(parts["day"] or 1))
    elif serials and _SERIAL.fullmatch(text):
        days = float(text) - _SPREADSHEET_EPOCH
    elif serials and (parts := _COMPACT.fullmatch(text)):
        days = _days(parts[1], int(parts[2]), int(parts[3]))
    return days + time, days + time


def _day_fraction(clock: re.Match[str], number: Callable[[int], Any]) -> Any:
    """The time in a match, or in many cells like it; `number` gives the value of a group."""
    hour, minute, second, zone_hours, zone_minutes = (
        number(group) if clock[group] else 0 for group in (1, 2, 3, 6, 7)
    )
    hours = hour % 12 + 12 * (clock[4] == "pm") if clock[4] else hour
    zone = (60 * zone_hours + zone_minutes) * (-1 if clock[5] == "-" else 1)
    return ((60 * hours + minute - zone) * 60 + second) / 86_400


def _days(year: str, month: int, day: int) -> float:
    # Two-digit years turn over where spreadsheets turn them.
    century = 0 if len(year) > 2 else 2000 if int(year) < 30 else 1900
    try:
        return date(century + int(year), month, day).toordinal() - _EPOCH
    except ValueError:
        return np.nan


def is_date(text: str) -> bool:
    return not np.isnan(parse_date(text)).all()


def _readings(cells: Cells) -> Floats:
    """`parse_date` of each cell, with cells that differ only in their digits read together."""
    readings = np.full((len(cells), 2), np.nan)
    characters = cells.characters()
    digits = characters - np.uint8(ord("0"))
    codes, shapes = cells.rewritten(characters - digits * (digits < 10)).distinct()
    for code in np.argsort(-np.bincount(codes))[:_MOST_BATCHES].tolist():
        rows, shape = np.flatnonzero(codes == code), shapes[code]
        if _ISO_SHAPE.fullmatch(shape) and (days := _iso_days(cells.take(rows))) is not None:
            readings[rows] = days[:, None]
        elif len(rows) >= _WORTH_A_BATCH and (clock := _clock_in(shape)):
            readings[rows] = _timed_readings(cells.take(rows), clock)
    rest = np.flatnonzero(np.isnan(readings).all(axis=1))
    parsed = [parse_date(text, serials=True) for text in cells.take(rest).texts()]
    readings[rest] = np.reshape(parsed, (-1, 2))
    return readings


def _iso_days(cells: Cells) -> Floats | None:
    """None if one impossible date spoils the batch."""
    try:
        seconds = np.array(cells.encoded(), "datetime64[s]").astype(np.int64)
    except ValueError:
        return None
    return np.asarray(seconds // 86_400 + seconds % 86_400 / 86_400)


def _clock_in(shape: str) -> re.Match[str] | None:
    """The time in a shape whose characters are the bytes that `parse_date` would see."""
    return _TIME.search(shape.lower()) if shape.isascii() and shape == tidy(shape) else None


def _timed_readings(cells: Cells, clock: re.Match[str]) -> Floats:
    """Cells with their time where `clock` has it. Times hardly recur, but days do."""

    def number(group: int) -> Floats:
        values = plain_numbers(cells.part(*clock.span(group)))[0]
        return np.where(values < 60, values, np.nan) if group in (2, 3) else values

    codes, days = cells.part(0, clock.start(1)).distinct()
    midnights = np.array([parse_date(day + "0:00", serials=True) for day in days])
    return np.asarray(midnights[codes] + _day_fraction(clock, number)[:, None])


@dataclass(frozen=True)
class Dates:
    """A column read both ways. `bad` lists the cells that are neither a date nor empty."""

    day_first: Floats
    month_first: Floats
    bad: Indices

    @classmethod
    def read(cls, cells: Cells) -> "Dates":
        codes, firsts = cells.groups()
        readings = _readings(cells.take(firsts))
        bad = np.isnan(readings[:, 0]) & np.isnan(readings[:, 1])
        bad[bad] = [not is_no_value(text) for text in cells.take(firsts[bad]).texts()]
        return cls(readings[codes, 0], readings[codes, 1], np.flatnonzero(bad[codes]))

    def order_shown(self) -> bool | None:
        """Whether the day comes first, if the cells themselves prove it either way."""
        day_fails, month_fails = np.isnan(self.day_first).sum(), np.isnan(self.month_first).sum()
        return None if day_fails == month_fails else bool(day_fails < month_fails)

    def in_doubt(self) -> Indices:
        """The cells that are two different dates."""
        return np.flatnonzero(np.abs(self.day_first - self.month_first) > 0)

    def resolved(self, day_first: bool, rows: Chosen) -> Floats:
        readings = self.day_first[rows], self.month_first[rows]
        chosen, other = readings if day_first else readings[::-1]
        return np.where(np.isnan(chosen), other, chosen)
