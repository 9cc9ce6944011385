"""From bytes to a grid of cells, for CSV, TSV, pasted cells and text separated by spaces."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np

from pysvm.data import limits
from pysvm.data.grid import Grid, cut, occurrences
from pysvm.data.numbers import parse_number
from pysvm.data.quoting import Unquoter
from pysvm.errors import InputError

# What spreadsheets save. Big5 and cp1250 are left out: Western text often passes for them.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "ascii"),
    *("cp1252", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("gb18030", "cp932", "cp949"),
)
SPACES = " "
ONE_COLUMN = "\x1f"

_SEPARATORS = ("\t", ";", "|", ",", SPACES)
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_WRAPPED = re.compile(r'"(?:[^"]|"")*+"')
_OTHER_FORMAT = re.compile(
    rb'\s*(?:(?P<JSON>(?:\[\s*)?\{\s*")|(?P<HTML><!doctype|<html|<table)|(?P<XML><\?xml)|(?P<PDF>%PDF))',
    re.IGNORECASE,
)
_SEPARATOR_LINE = re.compile(rb'"?sep=([^\n])"?[,;\t]*\n', re.IGNORECASE)


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8 with every line ended by \\n, and the encoding that it came in."""
    import chardet

    encoding = (
        encoding
        or chardet.detect(
            data, max_bytes=max(len(data), 1), include_encodings=ENCODINGS, compat_names=False
        )["encoding"]
    )
    if encoding is None:
        raise InputError(
            "This is not a text file or an .xlsx workbook. If it is text with control characters "
            "in it, name its encoding."
        )
    try:
        text = data.decode(encoding)
        if encoding not in ("ascii", "utf-8") or text.startswith("\ufeff"):
            data = text.removeprefix("\ufeff").encode()
        del text
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"Line {line} is not {encoding} text. Choose another encoding.") from None
    if b"\r" in data:
        # Finding one byte is several times quicker than finding the pair.
        data = _LONE_RETURN.sub(b"\n", data).replace(b"\r", b"")
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    return (data if data.endswith(b"\n") else data + b"\n"), encoding


def first_lines(text: bytes) -> list[str]:
    """Up to 200 lines with something on them, fewer where they are very long."""
    lines = text[: text.find(b"\n", 200_000) + 1 or None][:2_000_000].decode(errors="ignore")
    return list(islice(filter(str.strip, lines.split("\n")), 200))


def refuse_other_formats(text: bytes) -> None:
    if found := _OTHER_FORMAT.match(text[:1000]):
        raise InputError(f"This is {found.lastgroup}, not a table. Export the data as CSV.")


def unwrapped(text: bytes) -> bytes:
    """Undo the quotes that a spreadsheet puts around whole lines that it failed to split."""
    lines = first_lines(text) if text.startswith(b'"') else []
    if len(lines) < 2 or not all(_WRAPPED.fullmatch(line) and "," in line for line in lines):
        return text
    return (b"\n" + text).replace(b'\n"', b"\n").replace(b'"\n', b"\n").replace(b'""', b'"')[1:]


def find_separator(text: bytes) -> str:
    """The separator that cuts the first lines most evenly, into the cleanest cells."""
    if declared := _SEPARATOR_LINE.match(text):
        return declared[1].decode()
    lines = [line for line in first_lines(text) if not line.startswith("```")]
    merits = {separator: _merit(lines, separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] > 0 else ONE_COLUMN


def _merit(lines: list[str], separator: str) -> float:
    text = "".join(line + "\n" for line in lines).encode()
    if separator != SPACES and separator.encode() not in text:
        return 0
    grid, _ = _unquoted(text, separator)
    rows = [line.split(separator) for line in lines] if _overlong_line(grid) else grid.rows()
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, uses = widths.most_common(1)[0]
    evenness = (uses + widths.total()) / (2 * len(rows))
    cells = [cell for row in rows[-12:] if len(row) == width for cell in row[:30]] or [""]
    numbers = [bool(parse_number(cell)) for cell in cells]
    others = "\t;|," if separator in (",", SPACES) else "\t"
    uncut = sum(
        any(s in c for s in others if s != separator)
        for c, n in zip(cells, numbers, strict=True)
        if not n
    )
    if separator == SPACES:
        # Any prose has spaces, so they must do clearly better than a real separator.
        evenness = evenness - 0.1 if evenness > 0.6 else -1
    elif widths.total() <= len(rows) / 4:
        return 0
    elif separator == "\t" and any(any(row[width:]) and "" in row[:width] for row in rows):
        # Doubled tabs that push cells past the last column are there to line things up.
        evenness -= 0.2
    return evenness + (0.3 * sum(numbers) - 0.4 * uncut) / len(cells) + 0.01


def split_text(text: bytes, separator: str) -> Grid:
    if len(separator) != 1 or not separator.isascii() or separator in '"\n\r\0':
        raise InputError(
            f"{separator!r} cannot separate cells. Use one character, such as a comma."
        )
    if declared := _SEPARATOR_LINE.match(text):
        text = text[declared.end() - 1 :]
    if b'"' in text:
        return _split_quoted(text, separator)
    if separator == SPACES:
        text = _single_spaced(text)
    return Grid.split(text, separator)


def _single_spaced(text: bytes) -> bytes:
    text = b"\n" + text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    # NumPy's savetxt and gnuplot put "# " before the header, where it is not a cell.
    return text.replace(b"\n ", b"\n").replace(b" \n", b"\n").replace(b"\n# ", b"\n")[1:]


def _split_quoted(text: bytes, separator: str) -> Grid:
    grid, quotes = _unquoted(text, separator)
    overlong = _overlong_line(grid)
    # Text after a closing quote is harmless within a line. Across lines it means that a stray
    # quote has swallowed rows.
    if not (overlong or (quotes.stray and any(map(len, quotes.run_on)))):
        return grid
    first_fault = min(filter(None, (overlong, quotes.stray)))
    line = grid.lines[grid.lines.searchsorted(first_fault, side="right") - 1]
    culprit = next(islice(io.BytesIO(text), line - 1, None)).decode()[: csv.field_size_limit()]
    column = _unquoted(culprit.encode() + b"\n", separator)[0].widths[0]
    raise InputError(
        f"Line {line}, column {column}: a quote is not closed where the cell ends, or the cell is "
        f'longer than {csv.field_size_limit():,} characters. Write a quote inside a cell as "".'
    )


def _unquoted(text: bytes, separator: str) -> tuple[Grid, Unquoter]:
    """The cells of text that may have quotes, however ill-formed, and what became of the quotes."""
    line_count, separators = occurrences(text, "\n"), occurrences(text, separator)
    limits.check_shape(line_count, 1)
    limits.check(separators, 2 * limits.MAX_CELLS, "The file has {} separators")
    if separator == SPACES:
        separators += occurrences(text, "\t")
        lines = io.TextIOWrapper(io.BytesIO(text), "utf-8")
        text = "".join(line.replace("\t", " ").strip() + "\n" for line in lines).encode()
    quotes = Unquoter(separator)
    blocks = quotes.blocks(cut(text, separator))
    grid = Grid.joined(blocks, line_count + separators, len(text))
    starts_row = np.ones(line_count + 1, bool)
    starts_row[np.concatenate(quotes.run_on)] = False
    return replace(grid, lines=np.flatnonzero(starts_row[:-1]).astype(np.int32) + 1), quotes


def _overlong_line(grid: Grid) -> int | None:
    """The first line with a cell so long that a quote has probably been left open."""
    limit = csv.field_size_limit()
    for row in np.flatnonzero(grid.sizes() > limit).tolist():
        cells = grid.untrimmed_row(row)
        if any(len(text) > limit for text in cells.take(cells.lengths > limit).texts()):
            return int(grid.lines[row])
    return None
