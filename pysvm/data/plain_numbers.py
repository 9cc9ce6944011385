"""Bare numbers such as -12, 3.5, 3,5 and 1e-3, read many cells at once."""

from typing import NamedTuple, TypeAlias

import numpy as np

from pysvm.arrays import Flags, Floats, Indices
from pysvm.data.digits import MOST_DIGITS, scaled, whole_numbers
from pysvm.data.grid import SHORT, Cells, Grid

# What a cell shows of its decimal mark. In 1.234 and 1,234 the mark might group thousands.
NO_MARK, POINT, COMMA, MAYBE_POINT, MAYBE_COMMA = range(5)

Plain: TypeAlias = tuple[Floats, Indices]

_BLOCK = 32_768
_POSITIONS = np.arange(SHORT, dtype=np.uint8)[:, None]


def plain_numbers(cells: Cells) -> Plain:
    """The values and marks of cells that hold a bare number; NaN for every other cell."""
    values, marks = np.empty(len(cells)), np.empty(len(cells), np.uint8)
    for start in range(0, len(cells), _BLOCK):
        rows = slice(start, start + _BLOCK)
        values[rows], marks[rows] = _plain_block(cells.take(rows))
    return values, marks


def plain_columns(grid: Grid, indices: Indices) -> dict[int, Plain]:
    """`plain_numbers` for each of these columns that has some, in one pass through the file."""
    sample = grid.take(slice(None, None, len(grid) // 30 | 1))
    unread = np.isnan(plain_numbers(sample.column(indices))[0]).reshape(-1, len(sample))
    indices = indices[unread.mean(axis=1) < 0.8]
    values = np.empty((len(indices), len(grid)))
    marks = np.empty(values.shape, np.uint8)
    step = _BLOCK // (len(indices) + 1) + 1
    for start in range(0, len(grid) if len(indices) else 0, step):
        rows = slice(start, start + step)
        read = _plain_block(grid.take(rows).column(indices))
        values[:, rows], marks[:, rows] = (part.reshape(len(indices), -1) for part in read)
    return dict(zip(indices.tolist(), zip(values, marks, strict=True), strict=True))


def _plain_block(cells: Cells) -> Plain:
    characters = _by_position(cells)
    decimals = _Decimals.read(characters, cells.lengths)
    values, marks = decimals.values(decimals.places), decimals.marks
    if not decimals.valid.all():
        powered = np.flatnonzero(~decimals.valid & (cells.lengths > 2) & (cells.lengths <= SHORT))
        ends = _tally(((characters.take(powered, axis=1) | 32) == ord("e")), by_position=True)
        possible = (ends > 0) & (ends < cells.lengths[powered])
        if len(powered := powered[possible]):
            values[powered], marks[powered] = _with_exponents(cells.take(powered), ends[possible])
    if len(hard := np.flatnonzero(np.isinf(values))):
        texts = cells.take(hard).encoded()
        values[hard] = [float(text.replace(b",", b".")) for text in texts]
        values[hard[np.isinf(values[hard])]] = np.nan
    return values, marks * ~np.isnan(values)


def _with_exponents(cells: Cells, ends: Indices) -> Plain:
    """Cells that may be a decimal of `ends` characters, an e, and a whole number."""
    before, after = cells.part(0, ends), cells.part(ends + 1, cells.lengths)
    decimals, powers = (_Decimals.read(_by_position(c), c.lengths) for c in (before, after))
    is_e = np.frombuffer(cells.buffer, np.uint8)[cells.starts + ends] | 32 == ord("e")
    valid = decimals.valid & is_e & powers.valid & (powers.marks == NO_MARK)
    exponents = np.where(valid, powers.values(powers.places), 0).clip(-999, 999)
    values = decimals._replace(valid=valid).values(decimals.places - exponents.astype(np.int32))
    values[valid & powers.too_long] = np.inf
    return values, np.where(decimals.marks > COMMA, decimals.marks - 2, decimals.marks)


class _Decimals(NamedTuple):
    """Cells as a sign, digits and at most one mark, where they are `valid` as that."""

    valid: Flags
    negative: Flags
    wholes: Indices
    too_long: Flags
    places: Indices
    marks: Indices

    @classmethod
    def read(cls, characters: Indices, lengths: Indices) -> "_Decimals":
        lengths = np.minimum(lengths, SHORT + 1).astype(np.uint8)
        digits = characters - np.uint8(ord("0"))
        is_digit, is_comma = digits < 10, characters == ord(",")
        is_mark = is_comma | (characters == ord("."))
        negative = characters[0] == ord("-")
        signed = negative | (characters[0] == ord("+"))
        digit_count, mark_count = _tally(is_digit), _tally(is_mark)
        valid = (digit_count + mark_count + signed == lengths) & (digit_count > 0)
        valid &= mark_count <= 1
        places = (lengths - 1 - _tally(is_mark, by_position=True)) * mark_count
        marks = mark_count + _tally(is_comma) if is_comma.any() else mark_count
        if (in_doubt := (places == 3) & (digit_count <= 6)).any():
            first_digit = np.where(signed, characters[1 % len(characters)], characters[0])
            marks = marks + (in_doubt & (first_digit > ord("0"))) * np.uint8(2)
        used = int((lengths * valid).max(initial=1))
        wholes = whole_numbers(digits[:used], is_digit[:used])
        return cls(valid, negative, wholes, digit_count > MOST_DIGITS, places, marks)

    def values(self, places: Indices) -> Floats:
        """NaN for a cell that is no number, and infinity for one that only float() can round."""
        values = scaled(self.wholes, places)
        values[np.isnan(values) | self.too_long] = np.inf
        values *= 1 - 2 * self.negative.view(np.int8)
        values[~self.valid] = np.nan
        return values


def _by_position(cells: Cells) -> Indices:
    """A row for each character position, so that every step runs along all the cells."""
    return np.ascontiguousarray(cells.characters().T)


def _tally(flags: Flags, *, by_position: bool = False) -> Indices:
    """For each cell, how many flags are set, or the sum of their positions."""
    counts = flags.view(np.uint8)
    counts = counts * _POSITIONS[: len(flags)] if by_position else counts
    return np.asarray(counts.sum(axis=0, dtype=np.uint8))
