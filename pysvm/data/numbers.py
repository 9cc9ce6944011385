"""Numbers as people write them: 1234.5, 1.234,5, 1 234,5, (12), $5, 45% or 3 kg."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

import numpy as np

from pysvm.arrays import Flags, Floats, Indices
from pysvm.data.categories import is_no_value
from pysvm.data.digits import scaled, whole_numbers
from pysvm.data.grid import ALL, Cells, Chosen, Grid
from pysvm.data.plain_numbers import (
    COMMA,
    MAYBE_COMMA,
    MAYBE_POINT,
    NO_MARK,
    POINT,
    Plain,
    plain_numbers,
)

_EXACT_DIGITS = 15
_FEW_TO_PARSE = 100
_SYMBOLS = "$€£¥₹₩₽₺₪฿"
_SYMBOL = re.compile(f"[{_SYMBOLS}]")
_CURRENCY = rf"(?:[A-Z]{{0,2}}[{_SYMBOLS}]|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|Rs\.?|kr\.?) )"
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} *-|- *[{_SYMBOLS}]")
_WRITTEN = re.compile(
    rf"(?P<sign>[-+]?) ?(?:{_CURRENCY} ?(?P<inner>-?))?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?P<exponent>[eE][-+]?[0-9]+)?(?P<after>-?)"
    rf" ?(?P<unit>[%{_SYMBOLS}]|°?[^\W\d_]{{1,8}}[23]?(?:/[^\W\d_]{{1,4}}[23]?)?|°)?"
)
_GROUPED = r"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{0}' ][0-9]{{2,3}})*[{0}' ][0-9]{{3}})(?:[{1}][0-9]*)?"
_WITH_POINT = re.compile(_GROUPED.format(",", "."))
_WITH_COMMA = re.compile(_GROUPED.format(".", ","))
_POWER = re.compile(r"(?<![^\W\d])[⁰¹²³⁴-⁹]")
_FROM_POINT = str.maketrans("", "", ",' ")
_FROM_COMMA = str.maketrans(",", ".", ".' ")
_TYPOGRAPHY = str.maketrans("−–’", "--'")


class Number(NamedTuple):
    value: float
    mark: int = NO_MARK
    unit: str = ""
    currency: str = ""


_NONE = Number(math.nan)


def parse_number(text: str) -> Number | None:
    """One cell, or None if it is no finite number. A mark in doubt is read as decimal."""
    if len(text) > 400:
        return None
    if not text.isascii():
        if _POWER.search(text):
            return None
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    text = text.strip()
    bracketed = text.endswith(")") and text.lstrip(f"{_SYMBOLS} ").startswith("(")
    if not (parts := _WRITTEN.fullmatch(text[:-1].replace("(", "", 1) if bracketed else text)):
        return Number(0.0) if _ACCOUNTING_ZERO.fullmatch(text) else None
    sign, inner, digits, exponent, after, unit = parts.groups("")
    with_point, with_comma = _WITH_POINT.fullmatch(digits), _WITH_COMMA.fullmatch(digits)
    if with_point and with_comma:
        doubt = not exponent and unit != "%"
        mark = POINT if "." in digits else COMMA if "," in digits else NO_MARK
        digits = digits.translate(_FROM_COMMA if mark == COMMA else _FROM_POINT)
        mark += 2 if mark and doubt else 0
    elif with_point or with_comma:
        mark = POINT if with_point else COMMA
        digits = digits.translate(_FROM_POINT if with_point else _FROM_COMMA)
    else:
        return None
    value = float(digits + (exponent or ("e-2" if unit == "%" else "")))
    if not math.isfinite(value):
        return None
    # The dash of 25,- stands for no cents. A bank marks a debit with DR.
    minus_after = after and not digits.endswith(".")
    negative = bracketed or minus_after or "-" in (sign, inner) or unit.upper() == "DR"
    currency = symbol[0] if (symbol := _SYMBOL.search(text)) else ""
    unit = "" if unit in (currency, "CR", "Cr", "DR", "Dr") else unit
    return Number(-value if negative else value, mark, unit, currency)


def _to_parse(cells: Cells) -> tuple[Indices, list[str], Floats]:
    """Each cell's position among a few texts, those texts, and its size if it has its own."""
    codes, firsts = cells.groups()
    cells = cells.take(firsts)
    if len(cells) <= _FEW_TO_PARSE:
        return codes, cells.texts(), np.full(len(codes), np.nan)
    stand_ins, sizes = _stand_ins(cells)
    positions, texts = cells.take(stand_ins).distinct()
    return positions[codes], texts, sizes[codes]


def _stand_ins(cells: Cells) -> tuple[Indices, Floats]:
    """For each cell, one to parse in its stead, and its own size if it differs only in digits.

    $1,204.50 and $7,316.25 have one shape, so one sign, mark, unit and number of decimals.
    """
    digits = np.ascontiguousarray(cells.characters().T) - np.uint8(ord("0"))
    is_digit = digits < 10
    # A first digit of 0 is part of the shape, since 0,125 cannot be grouped.
    shapes, begun = np.where(is_digit, np.uint8(1), digits), np.zeros(len(cells), bool)
    for shape, digit, found in zip(shapes, digits, is_digit, strict=True):
        shape -= (digit == 0) & ~begun
        begun |= found
    shaped = cells.rewritten(shapes.T + np.uint8(ord("0")))
    codes, firsts = shaped.groups()
    places = np.array(list(map(_places, shaped.take(firsts).texts())), np.int32)[codes]
    sizes = np.where(places < 0, np.nan, scaled(whole_numbers(digits, is_digit), places))
    return np.where(np.isnan(sizes), np.arange(len(cells)), firsts[codes]), sizes


def _places(shape: str) -> int:
    """The power of ten that divides a shape's digits to give its size, or -1 if none does."""
    digits = re.sub("[^01]", "", shape)
    if not 0 < len(digits) <= _EXACT_DIGITS or not (number := parse_number(shape)):
        return -1
    fitting = (p for p in range(len(digits) + 3) if int(digits) / 10**p == abs(number.value))
    return next(fitting, -1)


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers.

    `written` lists the cells that are not bare numbers, and `bad` those of them that are neither a
    number nor empty.
    """

    values: Floats
    marks: Indices
    written: Indices
    bad: Indices
    unit: str

    @classmethod
    def read(cls, grid: Grid, index: int, plain: Plain | None = None) -> "Numbers":
        values, marks = plain or plain_numbers(grid.column(index))
        if not len(rest := np.flatnonzero(np.isnan(values))):
            return cls(values, marks, rest, rest, "")
        codes, texts, sizes = _to_parse(grid.take(rest).column(index))
        parsed = [parse_number(text) for text in texts]
        units = Counter({"": np.count_nonzero(~np.isnan(values))})
        currencies = Counter({"": 0})
        for number, uses in zip(parsed, np.bincount(codes).tolist(), strict=True):
            if number:
                units[number.unit.casefold()] += uses
                currencies[number.currency] += uses * bool(number.currency)
        # 3 lb among kilograms, 5k among plain numbers or yen among dollars is on another scale.
        unit, currency = units.most_common(1)[0][0], currencies.most_common(1)[0][0]
        kept = [
            n if n and n.unit.casefold() in ("", unit) and n.currency in ("", currency) else _NONE
            for n in parsed
        ]
        if unit == "%" and (np.abs(values) > 1).any():
            values /= 100  # 45 among percentages has only lost its sign.
        found = np.array([number.value for number in kept])[codes]
        values[rest] = np.where(np.isnan(found + sizes), found, np.copysign(sizes, found))
        marks[rest] = np.array([number.mark for number in kept])[codes]
        bad = [math.isnan(n.value) and not is_no_value(t) for n, t in zip(kept, texts, strict=True)]
        return cls(values, marks, rest, rest[np.array(bad)[codes]], unit)

    def decimal_shown(self) -> str | None:
        """The decimal mark that the cells themselves prove, if they do."""
        points, commas = (np.count_nonzero(self.marks == mark) for mark in (POINT, COMMA))
        return None if points == commas else "." if points > commas else ","

    def in_doubt(self, decimal: str | None) -> Indices:
        """The cells that the column leaves open. 1.234 is only doubted where commas are decimal."""
        if np.any(self.marks == POINT) != np.any(self.marks == COMMA):
            return np.zeros(0, np.intp)
        doubted_point = (self.marks == MAYBE_POINT) & (decimal == ",")
        return np.flatnonzero((self.marks == MAYBE_COMMA) | doubted_point)

    def grouped(self, decimal: str, rows: Chosen = ALL) -> Flags:
        """The cells whose mark groups thousands if `decimal` is the decimal mark, and only then."""
        return np.equal(self.marks[rows], MAYBE_COMMA if decimal == "." else MAYBE_POINT)

    def resolved(self, decimal: str, rows: Chosen = ALL) -> Floats:
        """The values, with the other mark taken to group thousands wherever it might."""
        values, grouped = self.values[rows], self.grouped(decimal, rows)
        return np.where(grouped, np.rint(values * 1000), values) if grouped.any() else values


def format_number(value: float) -> str:
    """The shortest text that reads back as this number, with no .0 on a whole one."""
    return repr(value).removesuffix(".0")


def cell_text(value: object) -> str:
    """A stored value as a cell. A float is never in doubt, though 1.234 as text might be."""
    if isinstance(value, timedelta):
        value /= timedelta(days=1)
    if not isinstance(value, float):
        return str(value)
    text = format_number(float(value))
    return text + "0" if text[-4:-3] == "." and 1 <= abs(value) < 1000 else text
