"""Quotes in delimited text, read as Python's csv module reads them, but a block at a time."""

from collections.abc import Iterable, Iterator

import numpy as np

from pysvm.arrays import Flags, Indices
from pysvm.data.grid import Block

_QUOTE, _SPACE, _NEWLINE = b'" \n'


class Unquoter:
    """Takes out the quotes around cells, the spaces before cells, and the cuts within quotes.

    A quote opens a cell only at its start; elsewhere in an unquoted cell it is text. Afterwards
    `run_on` has the lines that end within quotes, and `stray` the first with text after a closing
    quote or, failing that, the last if a quote is still `open`. Lines count from 1.
    """

    def __init__(self, separator: str) -> None:
        self.open = False
        self.run_on: list[Indices] = [np.zeros(0, np.intp)]
        self.stray: int | None = None
        self._separator = ord(separator)
        self._lines = 0

    def blocks(self, blocks: Iterable[Block]) -> Iterator[Block]:
        yield from map(self._unquoted, blocks)
        if self.open:
            self.stray = self.stray or self._lines
            yield Block(np.array([_NEWLINE], np.uint8), np.zeros(1, np.intp), np.ones(1, bool))

    def _unquoted(self, block: Block) -> Block:
        data, cuts, ends_row = block
        if self._separator == _SPACE:
            first = data[cuts - 1] != _SPACE
            cuts, ends_row = cuts[first], ends_row[first]
        padding_starts, padding_ends = self._padding(data)
        starts, ends = _runs(data == _QUOTE)
        leading = self._is_cut(data[starts - 1])
        if len(padding_ends):
            leading |= padding_ends.take(padding_ends.searchsorted(starts), mode="clip") == starts

        sizes = ends - starts
        within = _within_quotes(leading, (sizes & 1).astype(bool), self.open)
        before, after = within[:-1], within[1:]
        opens = leading & ~before
        strays = ends[(before | opens) & ~after & ~self._is_cut(data[ends])]
        bounds = np.concatenate([[0], cuts.searchsorted(starts), [len(cuts)]])
        quoted = np.zeros(len(cuts), bool)
        quoted[_positions(bounds[:-1], np.diff(bounds) * within)] = True
        self._note_lines(cuts[ends_row], quoted[ends_row], strays)
        self.open = bool(within[-1])
        if quoted.any():
            cuts, ends_row = cuts[~quoted], ends_row[~quoted]

        # Of the quotes in a quoted cell, one is kept for each pair after the opening one.
        surplus = (sizes - (sizes - opens >> 1)) * (before | opens)
        dropped = _positions(starts, surplus)
        if len(padding_starts):
            outside = ~within[starts.searchsorted(padding_starts)]
            padding = _positions(padding_starts, (padding_ends - padding_starts) * outside)
            dropped = np.sort(np.concatenate([dropped, padding]), kind="stable")
        return _without(Block(data, cuts, ends_row), dropped)

    def _is_cut(self, characters: Indices) -> Flags:
        return np.asarray((characters == self._separator) | (characters == _NEWLINE))

    def _padding(self, data: Indices) -> tuple[Indices, Indices]:
        """The runs of spaces that follow a cut. A block's last byte, a newline, leads its first."""
        starts, ends = _runs(data == _SPACE)
        if self._separator == _SPACE:
            starts += 1
        follows = self._is_cut(data[starts - 1]) & (starts < ends)
        return starts[follows], ends[follows]

    def _note_lines(self, line_ends: Indices, quoted: Flags, strays: Indices) -> None:
        if len(strays) and self.stray is None:
            self.stray = self._lines + int(line_ends.searchsorted(strays[0])) + 1
        self.run_on.append(self._lines + np.flatnonzero(quoted) + 1)
        self._lines += len(line_ends)


def _within_quotes(leading: Flags, odd: Flags, at_first: bool) -> Flags:
    """Whether the text is within quotes before each run of quotes, and after the last.

    An even run changes nothing. An odd one that could lead a cell opens or closes; any other odd
    one closes or is text, and so leaves the text outside quotes whatever came before.
    """
    flips = np.cumsum(np.append(at_first, odd & leading), dtype=np.int32)
    forgotten = np.maximum.accumulate(flips * np.append(False, odd & ~leading))
    return np.asarray((flips - forgotten) & 1, bool)


def _runs(flags: Flags) -> tuple[Indices, Indices]:
    """Where each run of true flags starts, and where it has ended."""
    at = np.flatnonzero(flags)
    apart = np.ones(len(at) + 1, bool)
    apart[1:-1] = np.diff(at) > 1
    return at[apart[:-1]], at[apart[1:]] + 1


def _positions(starts: Indices, sizes: Indices) -> Indices:
    """Every position in these runs."""
    return np.asarray(np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum()))


def _without(block: Block, dropped: Indices) -> Block:
    if not len(dropped):
        return block
    data, cuts, ends_row = block
    shifts = np.cumsum(np.bincount(cuts.searchsorted(dropped), minlength=len(cuts))[: len(cuts)])
    return Block(np.delete(data, dropped), cuts - shifts, ends_row)
