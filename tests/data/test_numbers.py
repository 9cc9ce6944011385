import math
import random
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pysvm.data.grid import Grid
from pysvm.data.numbers import Numbers, parse_number
from pysvm.data.plain_numbers import plain_numbers

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def grid_of(texts):
    return Grid.of([text] for text in texts)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1234.5", 1234.5), ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\u202f234,5", 1234.5)],
        *[("1'234.5", 1234.5), ("12,34,567", 1234567), ("1.234.567", 1234567), ("0,125", 0.125)],
        *[("−5", -5), ("(5.25)", -5.25), ("5-", -5), ("+.5", 0.5), ("5.", 5), ("1,5E-3", 0.0015)],
        *[("-$1,200.00", -1200), ("$-3", -3), ("12,50 €", 12.5), ("7%", 0.07), ("１２", 12)],
        *[("3.5 kg", 3.5), ("20 °C", 20), ("9 km/h", 9), ("80 m²", 80)],
    ],
)
def test_written_numbers(text, value):
    assert Numbers.read(grid_of([text]), 0).values.tolist() == [value]


@pytest.mark.parametrize(
    "text",
    [
        "1_0",
        "inf",
        "1e999",
        "0x10",
        "1.2.3",
        "1,2,3",
        "2024-01-02",
        "1-2",
        "about 5",
        "<5",
        "5²",
        "½",
        "1 2",
    ],
)
def test_what_is_not_a_number(text):
    assert Numbers.read(grid_of(["1", text]), 0).bad.tolist() == [1]


def test_a_cell_in_another_unit_is_not_mixed_in():
    numbers = Numbers.read(grid_of(["3 kg", "4kg", "5", "9 lb", "2 KG"]), 0)
    assert (numbers.unit, numbers.bad.tolist()) == ("kg", [3])


@seeded
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.floats(-1e4, 1e4), min_size=1),
    st.sampled_from(["{!r}", "{:.3f}", "{:.0f}", "{:.9f}", "{:.14g}", "{:+.6E}"]),
)
def test_every_float_is_read_exactly_as_python_reads_it(values, style):
    texts = [text for text in map(style.format, values) if np.isfinite(float(text))] or ["0"]
    assert Numbers.read(grid_of(texts), 0).values.tolist() == list(map(float, texts))


@seeded
@given(st.lists(st.text("0123456789" * 2 + ".,-+e", max_size=8), min_size=1))
def test_the_fast_reader_agrees_with_the_careful_one(texts):
    values, marks = plain_numbers(grid_of(texts).column(0))
    for text, value, mark in zip(texts, values, marks, strict=True):
        if not np.isnan(value):
            assert parse_number(text) == (value, mark, "", "")


def test_long_numbers_are_rounded_correctly_even_at_and_beside_a_tie():
    generator, texts = random.Random(0), []
    for _ in range(3000):
        value = generator.uniform(1, 10) * 10.0 ** generator.randint(-8, 18)
        tie = (Decimal(value) + Decimal(math.nextafter(value, math.inf))) / 2
        texts += [f"{tie:.18e}", f"{tie:.17e}", f"{-tie:f}"[:21], f"{tie:f}"[:31], repr(value)]
    texts += ["9007199254740993", "9" * 19, "9" * 20, "1e22", "1e23", "1e-" + "0" * 20 + "5", "-0"]
    values, _ = plain_numbers(grid_of(texts).column(0))
    assert list(map(repr, values.tolist())) == [repr(float(text)) for text in texts]


def test_a_cell_that_is_no_number_does_not_change_how_its_neighbours_are_read():
    values, _ = plain_numbers(grid_of(["1e5", "1-2", "1e+", "1e1e1", "e5", "1e999"]).column(0))
    assert values[0] == 1e5
    assert np.isnan(values[1:]).all()


@pytest.mark.parametrize(
    "style",
    [
        "${:,.2f}",
        "({:,.3f})",
        "{:.3f}%",
        "{:.3f} kg",
        "{:.0f} m2",
        "{:.2e} s",
        "{:,.15f}-",
        "１{:.1f}",
    ],
)
def test_many_written_numbers_are_read_as_each_is_alone(style):
    generator = random.Random(0)
    texts = [style.format(generator.random() * 10 ** generator.randint(0, 7)) for _ in range(400)]
    numbers = Numbers.read(grid_of(texts), 0)
    found = zip(numbers.values.tolist(), numbers.marks.tolist(), strict=True)
    assert list(found) == [parse_number(text)[:2] for text in texts]
