"""Cells as the file had them: one UTF-8 buffer and offsets into it, with no object per cell."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from pysvm.arrays import Flags, Indices
from pysvm.data import limits

Chosen: TypeAlias = Indices | Flags | slice
ALL = slice(None)

# Cells up to this many bytes are handled as rows of a fixed-width array.
SHORT = 32
PADDING = bytes(SHORT)
_MASKS = np.tri(SHORT + 1, SHORT, -1, dtype=np.uint8)
_BLOCK = 1 << 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CELL_END, _ROW_END = "\x1f", "\x1e"


def occurrences(text: bytes, character: str) -> int:
    """As bytes.count, but ten times faster."""
    data = np.frombuffer(text, np.uint8)
    blocks = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    return sum(int(np.count_nonzero(block == ord(character))) for block in blocks)


class Block(NamedTuple):
    """The bytes of some whole lines, where they are cut, and which of those cuts end a row."""

    data: Indices
    cuts: Indices
    ends_row: Flags


def cut(text: bytes, separator: str, row_end: str = "\n") -> Iterator[Block]:
    """Text cut at every separator and row end; the last row must be ended too."""
    start = 0
    while start < len(text):
        end = text.find(ord(row_end), start + _BLOCK) + 1 or len(text)
        data = np.frombuffer(text, np.uint8, end - start, start)
        cuts = np.flatnonzero((data == ord(separator)) | (data == ord(row_end)))
        yield Block(data, cuts, data.take(cuts) == ord(row_end))
        start = end


@dataclass(frozen=True)
class Cells:
    """A run of cells, usually one column. The buffer ends with PADDING."""

    buffer: bytes
    starts: Indices
    lengths: Indices

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Chosen) -> Cells:
        return Cells(self.buffer, self.starts[rows], self.lengths[rows])

    def characters(self, multiple: int = 1) -> Indices:
        """One row of bytes a cell, cut at SHORT and filled out with zeros to a `multiple`."""
        width = min(int(self.lengths.max(initial=1)), SHORT)
        width += -width % multiple
        windows = np.ndarray(len(self.buffer) - width + 1, f"V{width}", self.buffer, strides=(1,))
        matrix: Indices = windows[self.starts].view(np.uint8).reshape(len(self), width)
        matrix *= _MASKS[:, :width].take(self.lengths, axis=0, mode="clip")
        return matrix

    def rewritten(self, characters: Indices) -> Cells:
        """The cells with other `characters`. Those too long to be given so are left empty."""
        starts = np.arange(len(self)) * characters.shape[1]
        return Cells(characters.tobytes() + PADDING, starts, self.lengths * (self.lengths <= SHORT))

    def part(self, start: int | Indices, end: int | Indices) -> Cells:
        """The bytes of each cell between two positions in it."""
        return Cells(self.buffer, self.starts + start, np.zeros_like(self.lengths) + end - start)

    def encoded(self) -> list[bytes]:
        if self.lengths.max(initial=0) <= SHORT:
            matrix = self.characters()
            return list(matrix.view(f"S{matrix.shape[1]}").ravel().tolist())
        spans = zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)
        return [self.buffer[start:end] for start, end in spans]

    def texts(self) -> list[str]:
        return list(map(bytes.decode, self.encoded()))

    def containing(self, words: Iterable[str]) -> list[tuple[int, str]]:
        """The position and text of each cell in which any of these lower-case words is found."""
        data = np.frombuffer(self.buffer, np.uint8)
        ends = np.maximum(data[self.starts], data[self.starts + self.lengths - 1])
        worded = np.flatnonzero((ends >= ord("A")) & (self.lengths > 0))
        cells = self.take(worded)
        if len(cells) and cells.lengths.max() < SHORT:
            cells = cells.take(cells.groups()[1])
        everything = b"\n".join(cells.encoded()).decode().lower()
        if not (present := "|".join(re.escape(word) for word in words if word in everything)):
            return []
        pairs = zip(worded.tolist(), self.take(worded).texts(), strict=True)
        search = re.compile(present).search
        return [(row, text) for row, text in pairs if search(text.lower())]

    def distinct(self) -> tuple[Indices, list[str]]:
        """Each cell's position among the distinct texts, and those texts in order of appearance."""
        codes, firsts = self.groups()
        return codes, self.take(firsts).texts()

    def groups(self) -> tuple[Indices, Indices]:
        """As `distinct`, but with the first cell that holds each text in place of the text."""
        rows = np.arange(len(self))
        words = self.characters(8).view(np.uint64).T
        hashes = np.zeros(len(self), np.uint64)
        for word in words:
            hashes += word
            hashes *= _MIXER
        bits = min(len(self).bit_length() + 2, 20)
        slots = (hashes >> np.uint64(64 - bits)).astype(np.intp)
        earliest = np.full(1 << bits, len(self))
        np.minimum.at(earliest, slots, rows)
        # Most cells equal the earliest with their hash. A dictionary settles the others.
        alike, unsure = earliest[slots], self.lengths >= SHORT
        for word in words:
            unsure |= word != word[alike]
        seen: dict[bytes, int] = {}
        others = map(seen.setdefault, self.take(unsure).encoded(), rows[unsure].tolist())
        alike[unsure] = np.fromiter(others, np.intp)
        firsts = np.flatnonzero(alike == rows)
        codes = np.empty(len(self), np.int32)
        codes[firsts] = np.arange(len(firsts))
        return codes[alike], firsts


@dataclass(frozen=True)
class Grid:
    """Rows of cells, not all of one length. Cell k lies between `edges[k]` and `edges[k + 1]`."""

    buffer: bytes
    edges: Indices
    first_cells: Indices
    widths: Indices
    lines: Indices

    @classmethod
    def split(cls, text: bytes, separator: str, row_end: str = "\n") -> Grid:
        """Cut text at every separator and row end; the last row must be ended too."""
        rows = occurrences(text, row_end)
        limits.check_shape(rows, 1)
        size = rows + occurrences(text, separator)
        limits.check(size, limits.MAX_CELLS, "The table has {} cells")
        return cls.joined(cut(text, separator, row_end), size, len(text))

    @classmethod
    def joined(cls, blocks: Iterable[Block], most_cells: int, most_bytes: int) -> Grid:
        edges = np.empty(min(most_cells, limits.MAX_CELLS) + 1, np.int32)
        edges[0], cell, row_starts = -1, 1, [np.zeros(1, np.intp)]
        # Written over in place, this becomes the buffer with no further copy.
        text = io.BytesIO(bytes(most_bytes + SHORT))
        for data, cuts, ends_row in blocks:
            limits.check(cell + len(cuts) - 1, limits.MAX_CELLS, "The table has at least {} cells")
            np.add(cuts, text.tell(), out=edges[cell : cell + len(cuts)], casting="unsafe")
            row_starts.append(np.flatnonzero(ends_row) + cell)
            cell += len(cuts)
            text.write(data.data)
        firsts = np.concatenate(row_starts, dtype=np.int32)
        lines = np.arange(1, len(firsts), dtype=np.int32)
        return cls(text.getvalue(), edges[:cell], firsts[:-1], np.diff(firsts), lines)

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> Grid:
        text = bytearray()
        for row in rows:
            line = _CELL_END.join(row)
            if _ROW_END in line or line.count(_CELL_END) >= len(row):
                line = _CELL_END.join(" ".join(cell.split()) for cell in row)
            text += (line + _ROW_END).encode(errors="replace")
            if len(text) > 2 * limits.MAX_BYTES:
                limits.check(len(text), 2 * limits.MAX_BYTES, "The cells hold at least {} bytes")
        return cls.split(bytes(text), _CELL_END, _ROW_END)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Chosen) -> Grid:
        first_cells, widths = self.first_cells[rows], self.widths[rows]
        return Grid(self.buffer, self.edges, first_cells, widths, self.lines[rows])

    def sizes(self) -> Indices:
        """Each row's bytes, with one for the end of each cell."""
        return np.asarray(self.edges[self.first_cells + self.widths] - self.edges[self.first_cells])

    def rows(self) -> list[list[str]]:
        """Every cell as it is, for a grid of a few rows."""
        texts = Cells(self.buffer, self.edges[:-1] + 1, np.diff(self.edges) - 1).texts()
        spans = zip(self.first_cells.tolist(), self.widths.tolist(), strict=True)
        return [texts[first : first + width] for first, width in spans]

    def untrimmed_row(self, index: int) -> Cells:
        first = int(self.first_cells[index])
        edges = self.edges[first : first + int(self.widths[index]) + 1]
        return Cells(self.buffer, edges[:-1] + 1, edges[1:] - edges[:-1] - 1)

    def row(self, index: int, most: int | None = None) -> list[str]:
        """A row's cells; of a row with more than `most`, that many from its two ends."""
        cells = self.untrimmed_row(index)
        if most is not None and len(cells) > most:
            cells = cells.take(np.r_[: most // 2, -most // 2 : 0])
        return [text.strip() for text in cells.texts()]

    def untrimmed_column(self, index: int | Indices) -> Cells:
        """A column's cells, or several columns' in turn. Rows that stop short give empty ones."""
        index = np.asarray(index, np.intp)[..., None]
        cells = self.first_cells + index
        starts = self.edges.take(cells, mode="clip") + 1
        lengths = (self.edges[1:].take(cells, mode="clip") - starts) * (index < self.widths)
        return Cells(self.buffer, starts.ravel(), lengths.ravel())

    def column(self, index: int | Indices) -> Cells:
        """A column without the spaces around its cells."""
        cells = self.untrimmed_column(index)
        starts, lengths = cells.starts, cells.lengths
        data = np.frombuffer(self.buffer, np.uint8)
        for from_left in (True, False):
            outer = starts if from_left else starts + lengths - 1
            padded = np.flatnonzero(data.take(outer, mode="clip") <= 32)
            for _ in range(SHORT):
                if not len(padded := padded[lengths[padded] > 0]):
                    break
                lengths[padded] -= 1
                starts[padded] += from_left
                outer = starts[padded] if from_left else starts[padded] + lengths[padded] - 1
                padded = padded[data[outer] <= 32]
        return cells

    def filled_rows(self, from_column: int = 0) -> Flags:
        """Which rows have anything but spaces in them, from a column onwards."""
        filled = np.zeros(len(self), bool)
        skipped = np.minimum(from_column, self.widths)
        sizes = self.edges[self.first_cells + self.widths] - self.edges[self.first_cells + skipped]
        open_rows = np.flatnonzero(sizes > self.widths - skipped)
        while len(open_rows):
            found = self.take(open_rows).column(from_column).lengths > 0
            filled[open_rows[found]] = True
            from_column += 1
            open_rows = open_rows[~found & (self.widths[open_rows] > from_column)]
        return filled
