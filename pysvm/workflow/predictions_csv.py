"""A table's rows with predictions beside them, as CSV that a spreadsheet will not run."""

import re
from collections.abc import Generator, Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysvm.data.categories import name_key
from pysvm.data.column import Column
from pysvm.data.grid import SHORT
from pysvm.data.sparse import SparseContent
from pysvm.data.table import Table
from pysvm.workflow.table_model import TableModel

_CELLS_A_CHUNK = 200_000
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[-+]|[-+][0-9.,' ]+(?:[eE][-+]?[0-9]+)?%?")
# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell after one.
_INNER_FORMULA = re.compile(r"""([;\t\r\n]"*)(?=[=@]|[-+][^\s;]*[^\W\d_])""")
_NEEDS_QUOTES = re.compile(r'[,";\t\r\n]')
_SPECIAL = tuple(mark.encode() for mark in '";\t\r\n=@＝＋－＠')
_SIGNED_TEXT = re.compile(rb"\0(?:[^\w\0.+-][^\0]*?)?[-+](?![0-9.,]+(?:[eE][-+]?[0-9]+)?\0)")


def prediction_steps(
    model: TableModel, table: Table
) -> Generator[float, None, dict[str, NDArray[Any]]]:
    """The columns to add: the prediction, and any probabilities. Yields the share done."""
    if not getattr(model.estimator, "probability", False):
        return {"prediction": (yield from model.predict_steps(table))}
    chances = yield from model.apply_steps(model.estimator.predict_proba, table)
    classes = model.estimator.classes_
    by_class = {f"probability {name}": chances[:, at] for at, name in enumerate(classes.tolist())}
    return {"prediction": classes[chances.argmax(axis=1)], **by_class}


def predictions_csv(table: Table, added: Mapping[str, NDArray[Any]]) -> Iterator[str]:
    """The text in chunks of whole lines: the table's own cells, then the `added` columns.

    Of a LIBSVM file only the label is repeated. A cell that would be taken for a formula gets an
    apostrophe before it.
    """
    columns = [c for c in table.columns if not isinstance(c.content, SparseContent)]
    taken = set(map(name_key, added))
    names = [f"{c.name} (input)" if name_key(c.name) in taken else c.name for c in columns]
    yield ",".join(map(safe_cell, [*names, *added])) + "\n"
    step = max(_CELLS_A_CHUNK // (len(columns) + len(added)), 200)
    runs = [(bare, list(run)) for bare, run in groupby(columns, _is_bare)]
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        cells = []
        for bare, run in runs:
            if bare:
                cells.append(_bare_run(run, rows))
            else:
                cells += [_safe_column(column.content.cells(rows).encoded()) for column in run]
        for values in added.values():
            texts = map(str, np.asarray(values)[rows].tolist())
            cells.append(_safe_column(list(map(str.encode, texts))))
        yield (b"\n".join(map(b",".join, zip(*cells, strict=True))) + b"\n").decode()


def safe_cell(text: str) -> str:
    text = _INNER_FORMULA.sub(r"\1'", text)
    if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _is_bare(column: Column) -> bool:
    """Whether a column has only bare numbers and short, harmless words such as NA."""
    if column.kind != "number":
        return False
    others = column.content.cells(column.content.numbers.written)
    if others.lengths.max(initial=0) > SHORT:
        return False
    texts = others.take(others.groups()[1]).encoded()
    return b"\0" not in b"".join(texts) and _safe_column(texts) == texts


def _bare_run(columns: list[Column], rows: slice) -> list[bytes]:
    """Each row's cells in some bare columns, joined with no object for each cell."""
    grid = columns[0].content.grid.take(rows)
    cells = grid.column(np.array([column.content.index for column in columns]))
    by_column = cells.characters().reshape(len(columns), len(grid), -1)
    characters = by_column.swapaxes(0, 1)
    # Each cell has room for two quotes and a comma. What stays zero is then squeezed out.
    text = np.zeros((len(grid), len(columns), characters.shape[2] + 3), np.uint8)
    text[:, :, 1:-2], text[:, :, -1], text[:, -1, -1] = characters, ord(","), ord("\n")
    if b"," in by_column.tobytes():
        text[:, :, 0] = text[:, :, -2] = (characters == ord(",")).any(axis=2) * ord('"')
    return text.tobytes().translate(None, b"\0").splitlines()


def _safe_column(cells: list[bytes]) -> list[bytes]:
    """Most columns need no change, which shows in all their cells taken together."""
    joined = b"\0" + b"\0".join(cells) + b"\0"
    if any(mark in joined for mark in _SPECIAL) or _SIGNED_TEXT.search(joined):
        safe = {cell: safe_cell(cell.decode()).encode() for cell in set(cells)}
        return [safe[cell] for cell in cells]
    return [b'"%b"' % cell if b"," in cell else cell for cell in cells] if b"," in joined else cells
