"""The rest of a user's wait: reading, preprocessing, files and start-up, by library and command."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas

import pysvm
from pysvm.app.stepper.problem import Problem
from pysvm.app.stepper.rules import platt
from pysvm.app.stepper.run import Run
from pysvm.kernels import make_kernel
from scripts.bench import datasets as data
from scripts.bench.job import ONE_THREAD, Job, Options, Row
from scripts.bench.workers import Workers, best_time, thread_environment

ROOT = Path(__file__).parents[2]
TOWNS = np.array(["Lyon", "Málaga", "Oslo", '"Washington, D.C."', "Kraków", ""])
COMMAND = "from pysvm.cli import main; raise SystemExit(main())"


def write_table(path: Path, rows: int) -> None:
    """About 200 bytes a row: an id, 21 numbers, a date, a category with gaps, and a class."""
    X, y = data.clusters(rows, 21).load(Options(None, smoke=False, cap=0))
    random = np.random.default_rng(0)
    towns = TOWNS[random.integers(0, len(TOWNS), rows)].tolist()
    days = (np.datetime64("2020-01-01") + random.integers(0, 1500, rows)).astype(str).tolist()
    line = "%d," + "%.5f," * X.shape[1] + "%s,%s,%s\n"
    with path.open("w", encoding="utf-8") as file:
        file.write(
            ",".join(["id", *(f"x{i}" for i in range(X.shape[1])), "day", "town", "class\n"])
        )
        for row, cells in enumerate(X):
            file.write(line % (row, *cells.tolist(), days[row], towns[row], ("no", "yes")[y[row]]))


def _timed(case: str, action: Callable[[], object]) -> Row:
    return Row(case, best_time(action)[0])


def file_size(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:,.3g} MB"


def _through_the_library(small: Path, large: Path, options: Options) -> list[Row]:
    seconds, table = best_time(partial(pysvm.read_table, large))
    peers = {"pandas.read_csv": best_time(partial(pandas.read_csv, large))[0]}
    rows = [Row(f"`read_table`, {file_size(large)} of CSV, {len(table):,} rows", seconds, peers)]
    rows.append(_timed("`Preprocessor`, fit and transform those rows", partial(_preprocess, table)))
    training = pysvm.read_table(small)
    seconds, result = best_time(partial(pysvm.train, training))
    rows.append(Row(f"`train` on a table of {len(training):,} rows", seconds))
    model, stored = result.model, small.with_suffix(".json")
    seconds, _ = best_time(partial(pysvm.save, model, stored))
    rows.append(Row(f"`save` that model, {file_size(stored)}", seconds))
    rows.append(_timed("`load` it", partial(pysvm.load, stored)))
    rows.append(_timed("Predict one row of a table", partial(model.predict, table.take(slice(1)))))

    for classes in (2, 10):
        X, y = data.clusters(5_000, 20, classes).load(options)
        size = f"{len(X):,} × 20, {classes} classes"
        plain, calibrated = pysvm.SVC(), pysvm.SVC(probability=True)
        rows += [
            _timed(f"`SVC().fit`, {size}", partial(plain.fit, X, y)),
            _timed("… with `probability=True`", partial(calibrated.fit, X, y)),
            _timed("… `predict_proba` on those rows", partial(calibrated.predict_proba, X)),
            _timed("… `predict` on one row", partial(plain.predict, X[:1])),
        ]
    return [*rows, _scrubbing(options)]


def _preprocess(table: pysvm.Table) -> object:
    return pysvm.Preprocessor.fit(table).transform(table)


def _scrubbing(options: Options) -> Row:
    X, y = data.moons(300).load(options)
    run = Run(Problem(make_kernel("rbf"), X, 2.0 * y - 1, np.full(len(y), 1000.0)), platt)
    for _ in run.extend(options.rows(50_000)):
        pass
    jumps = np.linspace(1, run.length, 23).astype(int).tolist()
    seconds, _ = best_time(lambda: [run.around(step) for step in jumps])
    return Row(f"Jump to any step of an SMO run of {run.length:,} steps", seconds / len(jumps))


def _python(program: str, *arguments: object) -> Callable[[], object]:
    return partial(
        subprocess.run,
        [sys.executable, "-c", program, *map(str, arguments)],
        cwd=ROOT,
        # An installed package has its bytecode, so compiling it must not be timed.
        env=os.environ | thread_environment(ONE_THREAD) | {"PYTHONDONTWRITEBYTECODE": ""},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )


def _through_commands(small: Path, large: Path) -> Iterator[Row]:
    for program in ("import numpy", "import pysvm", "from pysvm import SVC", "import sklearn.svm"):
        yield _timed(f'`python -c "{program}"`', _python(program))
    model, single = small.with_name("trained.json"), small.with_name("single.csv")
    single.write_bytes(b"".join(small.read_bytes().splitlines(keepends=True)[:2]))
    commands = {
        f"`pysvm train`, {file_size(small)} of CSV": ("train", small, "--out", model),
        "… with `--tune`": ("train", small, "--tune"),
        "`pysvm predict`, one row": ("predict", model, single),
        f"`pysvm predict`, {file_size(large)} of CSV": ("predict", model, large),
    }
    for case, arguments in commands.items():
        yield _timed(case, _python(COMMAND, *arguments))


def _run(options: Options) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, Workers() as workers:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        write_table(small, options.rows(5_000))
        write_table(large, options.rows(500_000))
        yield from workers.ours(ONE_THREAD, partial(_through_the_library, small, large, options))
        yield from _through_commands(small, large)


JOBS = [
    Job(
        "everyday",
        "Reading, files and start-up",
        "On one thread. A command's time includes starting Python.",
        _run,
    )
]
