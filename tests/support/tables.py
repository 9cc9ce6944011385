"""Small tables with a known structure, made without NumPy's random module."""

import random

from pysvm import read_table


def csv_of(rows):
    """Rows, given as dictionaries, as the bytes of a CSV file."""
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines).encode()


def table_of(rows, **options):
    return read_table(csv_of(rows), **options)


def customers(count=200, seed=0):
    """`outcome` follows `spend`, and `plan` a little; `noise` is unrelated."""
    chance = random.Random(seed)
    rows = []
    for _ in range(count):
        spend, plan = chance.gauss(0, 1), chance.choice(["basic", "plus", "pro"])
        stays = spend + 0.5 * (plan == "pro") + chance.gauss(0, 0.4) > 0
        rows.append(
            {
                "spend": round(5000 + 1000 * spend, 2),
                "noise": round(chance.random(), 5),
                "plan": plan,
                "outcome": "stays" if stays else "leaves",
            }
        )
    return rows


def houses(count=200, seed=0):
    """`price` is in the hundreds of thousands, and bends with `area`."""
    chance = random.Random(seed)
    rows = []
    for _ in range(count):
        area, age = round(chance.uniform(30, 200), 2), round(chance.uniform(0, 80), 2)
        price = 100_000 + 12 * area**2 - 800 * age + chance.gauss(0, 15_000)
        rows.append({"area": area, "age": age, "price": round(price)})
    return rows


def visits(patients=40, each=6, seed=0, name="patient_id"):
    """A patient's readings are alike, and say nothing about anyone else's `outcome`."""
    chance = random.Random(seed)
    rows = []
    for patient in range(patients):
        usual = [chance.gauss(0, 1) for _ in "abcdef"]
        for _ in range(each):
            readings = [round(chance.gauss(mean, 0.1), 3) for mean in usual]
            outcome = "ill" if patient % 2 else "well"
            own = dict(zip("abcdef", readings, strict=True))
            rows.append({name: f"P{seed}{patient:03}", **own, "outcome": outcome})
    chance.shuffle(rows)
    return rows
