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
_PLACES = np.arange(1, SHORT + 1, dtype=np.uint8)[:, None]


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
    if b"e" in (everything := characters.tobytes()) or b"E" in everything:
        decimals = _with_exponents(cells, characters)
    else:
        decimals = _Decimals.read(characters, cells.lengths)
    values = scaled(decimals.wholes, decimals.places)
    hard = np.flatnonzero((np.isnan(values) | decimals.too_long) & decimals.valid)
    values *= 1 - 2 * decimals.negative.view(np.int8)
    values[~decimals.valid] = np.nan
    if len(hard):
        slowly = np.array([float(text.replace(b",", b".")) for text in cells.take(hard).encoded()])
        values[hard] = np.where(np.isinf(slowly), np.nan, slowly)
    return values, decimals.marks * ~np.isnan(values)


def _with_exponents(cells: Cells, characters: Indices) -> "_Decimals":
    """Cells that may go on, after an e, with a power of ten."""
    e_places = _place_of(characters | 32 == ord("e"))
    rows = np.flatnonzero((e_places > 0) & (e_places < cells.lengths) & (cells.lengths <= SHORT))
    powered, lengths = cells.take(rows), cells.lengths.copy()
    lengths[rows] = e_places[rows] - 1
    characters = characters[: lengths.max(initial=1)]
    characters *= (_PLACES[: len(characters)] <= lengths.astype(np.uint8)).view(np.uint8)
    decimals = _Decimals.read(characters, lengths)

    after = powered.part(e_places[rows], powered.lengths)
    powers = _Decimals.read(_by_position(after), after.lengths)
    sizes = np.minimum(powers.wholes.astype(np.float64), 999).astype(np.int32)
    places = decimals.places.astype(np.int32)
    places[rows] += np.where(powers.negative, sizes, -sizes)
    decimals.valid[rows] &= powers.valid & (powers.marks == NO_MARK)
    decimals.too_long[rows] |= powers.too_long
    # No mark before an exponent groups thousands.
    decimals.marks[rows] -= (decimals.marks[rows] >= MAYBE_POINT) * np.uint8(2)
    return decimals._replace(places=places)


class _Decimals(NamedTuple):
    """Cells as `wholes / 10**places`, where they are `valid` as a sign, digits and a mark."""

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
        is_mark, has_commas = characters == ord("."), is_comma.any()
        if has_commas:
            is_mark |= is_comma
        negative = characters[0] == ord("-")
        signed = negative | (characters[0] == ord("+"))
        digit_count, mark_end = _tally(is_digit), _place_of(is_mark)
        marked = (mark_end > 0).view(np.uint8)
        valid = (digit_count + marked + signed == lengths) & (digit_count > 0)
        places = (lengths - mark_end) * marked
        marks = marked + _tally(is_comma) if has_commas else marked
        if (in_doubt := (places == 3) & (digit_count <= 6)).any():
            first_digit = np.where(signed, characters[1 % len(characters)], characters[0])
            marks = marks + (in_doubt & (first_digit > ord("0"))) * np.uint8(2)
        used = int((lengths * valid).max(initial=1))
        wholes = whole_numbers(digits[:used], is_digit[:used])
        return cls(valid, negative, wholes, digit_count > MOST_DIGITS, places, marks)


def _by_position(cells: Cells) -> Indices:
    """A row for each character position, so that every step runs along all the cells."""
    return np.ascontiguousarray(cells.characters().T)


def _tally(counts: Flags | Indices) -> Indices:
    return np.asarray(counts.view(np.uint8).sum(axis=0, dtype=np.uint8))


def _place_of(flags: Flags) -> Indices:
    """Where each cell's flag is, from 1, or 0 if it has none. Several give nonsense."""
    return _tally(flags.view(np.uint8) * _PLACES[: len(flags)])
