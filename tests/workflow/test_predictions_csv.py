import csv
import io

import numpy as np
import pytest
from support.files import as_csv

from pysvm import read_table
from pysvm.workflow.predictions_csv import predictions_csv


def written(table, predictions, separator=","):
    text = "".join(predictions_csv(table, {"prediction": np.array(predictions)}))
    return list(csv.reader(io.StringIO(text), delimiter=separator))


def table_holding(text):
    return read_table(
        as_csv([[text, "x"], [text, 1], ["", 2]], quoting=csv.QUOTE_ALL), header=True, separator=","
    )


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "＝1", "+1-555-0100", '=X("a","b")']
)
def test_a_formula_stays_text_in_a_header_a_cell_and_a_label(text):
    header, row, _ = written(table_holding(text), [text, "b"])
    assert header[0] == row[0] == row[2] == f"'{text}"


@pytest.mark.parametrize("separator", ";\t")
def test_nor_does_one_appear_where_a_spreadsheet_splits_differently(separator):
    text = f"a{separator}=1+1{separator}-A1"
    rows = written(table_holding(text), [text, "b"], separator)
    assert not any(cell.startswith(("=", "-")) for row in rows for cell in row)


@pytest.mark.parametrize(
    "text", ["-5", "-1,5", "+1e-7", "-", "007", "1" * 25, 'say "hi", é', "<b>x</b>", "a-b"]
)
def test_everything_else_is_written_as_it_was(text):
    assert written(table_holding(text), [-1, 2.5])[1:] == [[text, "1", "-1.0"], ["", "2", "2.5"]]


def test_an_input_column_called_prediction_is_kept_under_another_name():
    assert written(read_table(b"x,Prediction\n1,a\n"), ["b"]) == [
        ["x", "Prediction (input)", "prediction"],
        ["1", "a", "b"],
    ]


def test_long_tables_keep_their_rows_in_order():
    table = read_table(b"".join(b"%d 1:1\n" % row for row in range(110_000)))
    rows = written(table, range(110_000))
    assert rows == [["label", "prediction"], *([str(row)] * 2 for row in range(110_000))]


def test_columns_of_numbers_keep_their_cells_whatever_else_is_among_them():
    rows = [[f"{n},5", f"-{n}e-3", f"{n}.25", f"{n}.5", f"{n}.5"] for n in range(30)]
    rows[3] = ["", "NA", "=1+1", "x" * 40, "-"]
    table = read_table("\n".join(map(" ;".join, [list("abcde"), *rows])).encode())
    assert {column.kind for column in table.columns} == {"number"}
    rows[3][2] = "'=1+1"
    assert written(table, ["p"] * 30)[1:] == [[*row, "p"] for row in rows]
    assert written(table.take(slice(3, 5)), ["p"] * 2)[1:] == [[*row, "p"] for row in rows[3:5]]
