"""LIBSVM's sparse text: a label, then index:value pairs, on each line."""

import re
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

import numpy as np

from pysvm.arrays import Flags, Floats, Indices
from pysvm.data import limits
from pysvm.data.categories import quoted
from pysvm.data.grid import PADDING, Cells, occurrences
from pysvm.data.plain_numbers import COMMA, MAYBE_COMMA, plain_numbers
from pysvm.data.sparse import Entries
from pysvm.errors import InputError

_Parts: TypeAlias = tuple[Indices, Indices, Indices, Indices, Indices, Floats]

_BLOCK = 1 << 19
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_LINE = re.compile(r"\s*(?:[^\s:;/]+\s+)?(?:qid:\S+\s+)?-?[0-9]+:[^\s:]+(?:\s|$)")
_DATED = re.compile(r"\S*[0-9][-./][0-9]+[-./][0-9]|[^:]*[0-9]:[0-5][0-9][,;][^:]*[,;A-Za-z]")
_NOT_DATA = re.compile(rb"#[^\n]*|qid:\S*|```[^\n]*")


@dataclass(frozen=True)
class SparseLines:
    """The lines that are not blank: their numbers, their pairs, and the fields before those.

    `leads` has the leading fields of all lines in a row; each line has the same number of them.
    """

    lines: Indices
    leads: Cells
    entries: Entries


def looks_like_libsvm(lines: list[str]) -> bool:
    """Whether there is no header, and most lines with several fields are mostly pairs."""
    lines = [line.partition("#")[0][:300] for line in lines]
    lines = [line for line in lines if ":" in line or re.search(r"\S\s+\S|[,;]", line)]
    if not lines or (":" not in lines[0] and not _NUMBER.match(lines[0].strip())):
        return False
    pairs = [line for line in lines if _LINE.match(line) and not _DATED.match(line)]
    return 2 * sum(2 * line.count(":") >= len(line.split()) - 1 for line in pairs) >= len(lines)


def read_pairs(text: bytes, *, leads: int | None = None, first_line: int = 1) -> SparseLines:
    """Read lines of `leads` fields and then pairs; by default, a label or none as in line one."""
    limits.check_shape(occurrences(text, "\n"), 1)
    limits.check(occurrences(text, ":"), limits.MAX_CELLS, "The file has {} values")
    if b"#" in text or b"q" in text or b"`" in text:
        text = _NOT_DATA.sub(b"", text)
    if leads is None:
        opening = re.search(rb"\S+", text)
        leads = int(opening is None or b":" not in opening[0])
    buffer, start = text + PADDING, 0
    blocks: list[_Parts] = []
    while start < len(text) or not blocks:
        end = text.find(b"\n", start + _BLOCK) + 1 or len(text)
        block = _Block(buffer, start, end, first_line)
        blocks.append(block.read(leads))
        first_line += len(block.line_ends)
        start = end
    lines, starts, lengths, sizes, indices, values = map(np.concatenate, zip(*blocks, strict=True))
    entries = Entries(np.concatenate([[0], np.cumsum(sizes)]), indices, values)
    return SparseLines(lines, Cells(buffer, starts, lengths), entries)


class _Block:
    """Some whole lines, cut into fields at every space and colon."""

    def __init__(self, buffer: bytes, start: int, end: int, first_line: int) -> None:
        self.data = np.frombuffer(buffer, np.uint8)
        block = self.data[start:end]
        inside = np.concatenate([[False], (block > 32) & (block != ord(":")), [False]])
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + start
        self.fields = Cells(buffer, edges[::2], edges[1::2] - edges[::2])
        self.colons = np.flatnonzero(block == ord(":")) + start
        self.line_ends = np.flatnonzero(block == ord("\n")) + start
        self.first_line = first_line

    def read(self, leads: int) -> _Parts:
        fields = self.fields
        is_index = self.data[fields.starts + fields.lengths] == ord(":")
        is_value = self.data[fields.starts - 1] == ord(":")
        for side in (-1, 1):
            beside = self.data[self.colons + side]
            self._refuse(self.colons, (beside <= 32) | (beside == ord(":")), "is not index:value")
        self._refuse(fields.starts, is_index & is_value, "is not index:value")

        counts = np.diff(np.searchsorted(fields.starts, self.line_ends), prepend=0)
        lines = np.flatnonzero(counts)
        counts = counts[lines]
        firsts = np.cumsum(counts) - counts
        is_lead = np.arange(len(fields)) - np.repeat(firsts, counts) < leads
        self._refuse(fields.starts, ~(is_lead | is_index | is_value), "is not index:value")
        self._refuse(fields.starts, is_lead & is_index, "stands where the label should be")
        self._refuse(fields.starts[firsts], counts < leads, "opens a line that is cut short")

        pairs = np.flatnonzero(is_index)
        indices, at = self._numbers(fields.take(pairs)), fields.starts[pairs]
        self._refuse(
            at, (indices < 0) | (indices != np.rint(indices)), "needs a whole index from 0"
        )
        limit = limits.MAX_LIBSVM_INDEX
        self._refuse(at, indices > limit, f"has an index past the limit of {limit:,}")
        values, sizes = self._numbers(fields.take(np.flatnonzero(is_value))), (counts - leads) // 2
        keys = np.repeat(lines, sizes) * (limit + 1.0) + indices
        if np.any(np.diff(keys) <= 0):
            order = np.argsort(keys, kind="stable")
            self._refuse(at[order][1:], np.diff(keys[order]) == 0, "repeats an index")
            indices, values = indices[order], values[order]
        starts, lengths = fields.starts[is_lead], fields.lengths[is_lead]
        return lines + self.first_line, starts, lengths, sizes, indices.astype(np.int32), values

    def _numbers(self, cells: Cells) -> Floats:
        values, marks = plain_numbers(cells)
        has_comma = (marks == COMMA) | (marks == MAYBE_COMMA)
        self._refuse(cells.starts, has_comma, "has a comma; write the number with a point")
        rest = np.isnan(values)
        values[rest] = [
            float(t) if _NUMBER.fullmatch(t) else np.nan for t in cells.take(rest).texts()
        ]
        self._refuse(cells.starts, ~np.isfinite(values), "is not a pair of finite numbers")
        return values

    def _refuse(self, offsets: Indices, wrong: Flags, problem: str) -> None:
        if wrong.any():
            self._fail(int(offsets[wrong.argmax()]), problem)

    def _fail(self, offset: int, problem: str) -> NoReturn:
        buffer = self.fields.buffer
        start = buffer.rfind(b"\n", 0, offset) + 1
        column = len(buffer[start : offset + 1].split())
        token = buffer[start : buffer.find(b"\n", offset)].split()[column - 1].decode()
        line = self.first_line + np.searchsorted(self.line_ends, offset)
        raise InputError(f"Line {line}, column {column}: {quoted(token)} {problem}.")
