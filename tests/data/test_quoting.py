"""Our reading of quotes, against Python's csv module."""

import csv
import io
import random

import pytest

from pysvm import InputError, read_table
from pysvm.data import grid
from pysvm.data.delimited import split_text


def by_the_csv_module(text, separator, *, strict):
    """The rows by their first line, or the line of the row at which it gives up."""
    lines = io.StringIO(text)
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    rows, line = {}, 1
    try:
        for row in reader:
            rows[line], line = row or [""], reader.line_num + 1
    except csv.Error:
        return line
    return rows


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("block", [1, 1 << 18])
def test_any_text_is_cut_as_the_csv_module_cuts_it(separator, block, monkeypatch):
    monkeypatch.setattr(grid, "_BLOCK", block)
    generator, refused = random.Random(0), 0
    pieces = ['"', '""', f'"{separator}"', '"\n', separator, " ", "\n", "a", "é"]
    for _ in range(250):
        text = "".join(generator.sample(['"', *generator.choices(pieces, k=14)], 15)) + "\n"
        expected = by_the_csv_module(text, separator, strict=True)
        lenient = by_the_csv_module(text, separator, strict=False)
        if isinstance(expected, int) and any("\n" in "".join(row) for row in lenient.values()):
            refused += 1
            with pytest.raises(InputError, match=f"Line {expected}, column"):
                split_text(text.encode(), separator)
        else:
            found = split_text(text.encode(), separator)
            assert dict(zip(found.lines.tolist(), found.rows(), strict=True)) == lenient
    assert 25 < refused < 225


def test_the_limit_on_a_quoted_cell_is_in_characters():
    def read(size):
        return read_table(f'a,b\n1,x\n2,"{"é" * size}"\n'.encode(), separator=",")

    assert len(read(131_072)["b"].texts()[1]) == 131_072
    with pytest.raises(InputError, match=r"Line 3, column 2: .* longer than 131,072"):
        read(131_073)
