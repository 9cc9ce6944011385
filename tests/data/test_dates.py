import random
from datetime import datetime, timedelta

import numpy as np
import pytest

from pysvm import read_table
from pysvm.data.dates import Dates, parse_date
from pysvm.data.grid import Grid


def read_dates(*texts, name="seen"):
    table = read_table("\n".join([f"{name}\tx", *(f"{text}\t1" for text in texts)]).encode())
    assert table[name].kind == "date"
    return [
        datetime(1970, 1, 1) + timedelta(seconds=round(d * 86_400)) for d in table[name].numbers()
    ]


@pytest.mark.parametrize(
    "text",
    [
        *["2024-01-31", "2024/1/31", "31.01.2024", "31/1/24", "1/31/2024", "31-Jan-24"],
        *["January 31st, 2024", "Wed, 31 Jan 2024", "31. Januar 2024", "2024年1月31日"],
    ],
)
def test_days(text):
    assert read_dates(text) == [datetime(2024, 1, 31)]


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31 13:05",
        "2024-01-31T13:05:00.0Z",
        "2024-01-31T15:05:00+02:00",
        "1/31/2024 1:05 PM",
    ],
)
def test_times(text):
    assert read_dates(text) == [datetime(2024, 1, 31, 13, 5)]


def test_one_cell_settles_the_order_for_its_column():
    assert read_dates("01/02/2024", "13/02/2024")[0] == datetime(2024, 2, 1)
    assert read_dates("01/02/2024", "02/13/2024")[0] == datetime(2024, 1, 2)


@pytest.mark.parametrize("text", ["45322", "20240131"])
def test_numbers_under_a_name_that_says_date(text):
    assert read_dates(text, name="order_date") == [datetime(2024, 1, 31)]


def test_an_impossible_date_is_reported_and_spoils_no_other():
    table = read_table(b"d,x\n2024-01-31,1\n2024-02-30,2\n2024-03-01,3\n2024-03-02,3\n")
    assert table["d"].missing().tolist() == [False, True, False, False]
    assert 'Line 3, column 1 ("d"): "2024-02-30" is not a date' in table.notes[0]


@pytest.mark.parametrize(
    "style",
    [
        "2024-{month:02}-{day:02}",
        "2024-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}",
        "2024-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{day:03}Z",
        "{day}/{month}/2024 {hour}:{minute:02} PM",
        "{day:02}.{month:02}.24, {hour:02}:{minute:02} -{month:02}:30",
        "{day} März 2024  {hour}:{minute:02}",
        "{hour}:{minute:02}:{second:02}",
    ],
)
def test_many_dates_are_read_as_each_is_alone_impossible_ones_too(style):
    generator = random.Random(0)
    highest = {"month": 13, "day": 32, "hour": 25, "minute": 62, "second": 62}
    texts = [
        style.format(**{part: generator.randint(0, most) for part, most in highest.items()})
        for _ in range(600)
    ]
    dates = Dates.read(Grid.of([text] for text in texts).column(0))
    found = np.column_stack([dates.day_first, dates.month_first])
    np.testing.assert_array_equal(found, list(map(parse_date, texts)))
    assert 0 < len(dates.bad) < 300
