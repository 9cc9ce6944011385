"""`read_table`: any supported file, as people really save it, to a Table."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, TypeAlias, TypeGuard

import numpy as np

from pysvm.data import delimited, limits
from pysvm.data.body import Body, find_body
from pysvm.data.column import Column, Content
from pysvm.data.grid import Grid
from pysvm.data.header import column_names
from pysvm.data.kinds import as_kind, named_as_target, settle_doubts, suggest_target, understood
from pysvm.data.layout import Layout
from pysvm.data.libsvm_data import looks_like_libsvm, read_pairs
from pysvm.data.numbers import cell_text
from pysvm.data.plain_numbers import plain_columns
from pysvm.data.sparse import feature_column
from pysvm.data.table import Table
from pysvm.data.workbook import is_workbook, read_sheet
from pysvm.errors import InputError

# Up to this index, features that a LIBSVM file never mentions are columns too.
_NARROW = 2_000


class Frame(Protocol):
    """A pandas data frame."""

    def to_csv(self, *, index: bool) -> str: ...


Source: TypeAlias = str | os.PathLike[str] | bytes | IO[Any] | Frame


class _Options(NamedTuple):
    """The options that text and workbooks share."""

    header: bool | None = None
    decimal: str | None = None
    day_first: bool | None = None
    like: Layout | None = None

    @property
    def known(self) -> tuple[str, ...]:
        return self.like.names if self.like else ()


def read_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    target: str | int | None = None,
    kinds: Mapping[str, str] | None = None,
    like: Layout | None = None,
) -> Table:
    """Read CSV, TSV, text separated by spaces, an .xlsx workbook or a LIBSVM file.

    `source` is a path, an open file, a file's bytes or a data frame. Every option overrules what
    would be worked out from the content: `sheet` is a name or a number from 1, `separator` one
    character (a space for any run of spaces), `decimal` "." or ",", and `kinds` maps column names
    to "number", "category", "date" or "ignored". `like` is a fitted model's layout, for a file to
    test on or to predict.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal must be "." or ",", not {decimal!r}.')
    if isinstance(source, str | os.PathLike):
        data, name = limits.read_bytes(Path(source)), name or Path(source).name
    elif hasattr(source, "to_csv"):
        data = source.to_csv(index=False).encode()
        encoding, separator, header, decimal = "utf-8", ",", True, decimal or "."
    else:
        data, encoding = _in_memory(source, encoding)
    limits.check(len(data), limits.MAX_BYTES, "The file has {} bytes")
    options = _Options(header, decimal, day_first, like)
    if is_workbook(data):
        table = _workbook_table(data, sheet, options)
    else:
        table = _text_table(data, encoding, separator, options)
    table = replace(table, name=name or "")
    table = (like.align(table) if like else table).with_kinds(kinds or {})
    if target is None and like is None and table.entries is None:
        return _with_suggested_target(table)
    return table if target is None else table.with_target(target)


def is_source(data: object) -> TypeGuard[Source]:
    """Whether this is something for `read_table`, rather than rows or an array."""
    file = isinstance(data, str | bytes | os.PathLike)
    return file or hasattr(data, "to_csv") or hasattr(data, "read")


def _in_memory(source: object, encoding: str | None) -> tuple[bytes, str | None]:
    content = source.read(limits.MAX_BYTES + 1) if hasattr(source, "read") else source
    if isinstance(content, str):
        return content.encode(), "utf-8"
    if not isinstance(content, bytes | bytearray | memoryview):
        raise InputError(
            f"A table cannot be read from a {type(source).__name__}. Pass a path, an open file, "
            "bytes or a pandas data frame."
        )
    return bytes(content), encoding


def table_from_rows(rows: Iterable[Mapping[str, object]], *, like: Layout | None = None) -> Table:
    """A table of typed rows, each a mapping from column name to value. None is a missing cell."""
    records = list(rows)
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError("Each row must be a dictionary from column name to value.")
    names = list(dict.fromkeys(name for record in records for name in record))
    if not names:
        raise InputError("There are no rows of data.")
    cells = ([record.get(name) for name in names] for record in records)
    grid = Grid.of(["" if cell is None else cell_text(cell) for cell in row] for row in cells)
    table = _table(Body(grid, list(map(str, names)), len(names), []), None, _Options(like=like))
    return like.align(table) if like else _with_suggested_target(table)


def _with_suggested_target(table: Table) -> Table:
    name = suggest_target(table.columns)
    return replace(table.with_target(name), target_is_guess=not named_as_target(name or ""))


def _workbook_table(data: bytes, sheet: str | int | None, options: _Options) -> Table:
    found = read_sheet(data, sheet)
    body = find_body(found.grid, header=options.header, known=options.known, separator=None)
    table = _table(replace(body, remarks=found.remarks + body.remarks), None, options)
    columns = (replace(c, position=c.position + found.skipped_columns) for c in table.columns)
    return replace(
        table, columns=tuple(columns), format="workbook", sheet=found.name, sheets=found.names
    )


def _text_table(
    data: bytes, encoding: str | None, separator: str | None, options: _Options
) -> Table:
    guessed = encoding is None and not data.isascii()
    data, encoding = delimited.to_utf8(data, encoding)
    delimited.refuse_other_formats(data)
    data = delimited.unwrapped(data)
    if separator is None and _is_libsvm(data, options.like):
        table = _libsvm_table(data)
    else:
        separator = separator or _separator(data, options.like)
        grid = delimited.split_text(data, separator)
        del data
        body = find_body(grid, header=options.header, known=options.known, separator=separator)
        table = _table(body, separator, options)
    if guessed and not encoding.startswith("utf"):
        guess = f"The text was read as {encoding}. If any letters look wrong, set the encoding."
        table = replace(table, remarks=(guess, *table.remarks))
    return replace(table, encoding=encoding)


def _is_libsvm(text: bytes, like: Layout | None) -> bool:
    lines = delimited.first_lines(text)
    if looks_like_libsvm(lines):
        return True
    # Rows whose features are all zero are bare labels.
    bare = all(len(line.replace(",", " ").replace(";", " ").split()) == 1 for line in lines)
    return bool(like and like.libsvm and lines and bare and len(like.features) > 1)


def _separator(text: bytes, like: Layout | None) -> str:
    # One column of 1,5 or of New York would otherwise be cut in two.
    lines = [line.strip('" ').casefold() for line in delimited.first_lines(text)[:1]]
    if like and lines == [name.casefold() for name in like.features]:
        return delimited.ONE_COLUMN
    return delimited.find_separator(text)


def _table(body: Body, separator: str | None, options: _Options) -> Table:
    _, decimal, day_first, like = options
    header = body.header or [""] * body.width
    used = [i for i, text in enumerate(header) if text or body.grid.column(i).lengths.any()]
    if body.header is None and used:
        # With no header a column is known by its place, so an empty one must keep it.
        expected = like is not None and body.width in map(len, like.orders())
        used = list(range(body.width if expected else used[-1] + 1))
    names = column_names([header[index] for index in used])
    plain, columns = plain_columns(body.grid, np.array(used, np.intp)), []
    for name, index in zip(names, used, strict=True):
        column = Column(
            name,
            index + 1,
            Content(body.grid, index, plain.get(index)),
            decimal=decimal,
            day_first=day_first,
        )
        columns.append(understood(column, has_header=body.header is not None, among=len(used)))
    columns = settle_doubts(columns, separator, guess=like is None)
    has_header, remarks = body.header is not None, tuple(body.remarks)
    return Table(tuple(columns), body.grid.lines, has_header=has_header, remarks=remarks)


def _libsvm_table(text: bytes) -> Table:
    found = read_pairs(text)
    if not len(found.lines):
        raise InputError("The file is empty.")
    used = np.flatnonzero(np.bincount(found.entries.indices)).tolist()
    limits.check(
        len(used), limits.MAX_LIBSVM_FEATURES, "The file has {} features", "Leave some out"
    )
    if used and used[-1] <= _NARROW:
        used = list(range(min(used[0], 1), used[-1] + 1))
    columns = tuple(feature_column(found.entries, index) for index in used)
    table = Table(columns, found.lines, format="libsvm", entries=found.entries)
    if not len(found.leads):
        return table
    labels = Grid.split(b"\n".join(found.leads.encoded()) + b"\n", " ")
    label = Column("label", 1, Content(labels, 0), decimal=".")
    if 2 * len(label.bad_rows()) > len(labels):
        label = as_kind(label, "category", "text")
    table = replace(table, columns=(label, *columns), target=label.name)
    if (comma := labels.buffer.find(b",")) >= 0:
        cell = table.cell(label, labels.buffer.count(b"\n", 0, comma))
        raise InputError(
            f"{cell} has a comma. Give each row one label, with a decimal point if any."
        )
    return table
