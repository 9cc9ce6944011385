"""Fits, searches and drags in Chromium beside libsvm-js."""

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pysvm.app.workbench_training import pieces_for_pool
from pysvm.workflow.search import expand
from scripts.bench import cold_start
from scripts.bench import datasets as data
from scripts.bench.cases import Case, Loaded, load
from scripts.bench.chromium import DIST, LIBSVM_JS, contest
from scripts.bench.fits import Fit, fit_row, objective_of
from scripts.bench.job import ALL_CORES, ONE_THREAD, Goal, Job, Options, Row
from scripts.bench.searches import LIKE_LIBSVM, folds_of, grid_around, search_row
from scripts.bench.workers import REPEAT_SECONDS

STOCK = "stock Pyodide"
FIELD_SIDE = 160
MOVES = 21

FITS = [
    Case(data.moons(3_000), C=1000),
    Case(data.moons(20_000), C=1),
    Case(data.clusters(10_000, 20), C=1),
    Case(data.clusters(5_000, 20), C=100),
    Case(data.clusters(3_000, 100), C=10),
    Case(data.clusters(6_000, 10), kernel="poly", coef0=1, C=1),
    Case(data.clusters(3_000, 10), kernel="linear", C=1),
    Case(data.friedman(5_000), "SVR", C=1),
    Case(data.libsvm("a9a", rows=8_000), C=1, gamma=0.05),
    Case(data.letter(2), C=10),
    Case(data.libsvm("splice_all", "standard"), C=10),
    Case(data.libsvm("svmguide1", "range"), C=2, gamma=2),
    Case(data.libsvm("abalone_scale"), "SVR", C=10),
]
SEARCHES = [
    Case(data.clusters(500, 10)),
    Case(data.clusters(1_500, 20)),
    Case(data.clusters(1_000, 16, 10)),
    Case(data.pima(scaled=True)),
    Case(data.libsvm("svmguide1", "range")),
]
DRAGS = [Case(data.moons(300), C=10), Case(data.moons(2_000), C=10)]


def _problem(case: Loaded) -> dict[str, Any]:
    return {"X": case.X, "y": case.y, "estimator": case.estimator, "params": case.params}


def _shrunk(case: Loaded, rows: int) -> Loaded:
    step = max(1, len(case.y) // rows)
    return case._replace(X=case.X[::step], y=case.y[::step])


def _as_fit(result: dict[str, Any]) -> Fit:
    return Fit(result["seconds"], True, np.array(result["support"]), [result["coefficients"]])


def _row(case: Loaded, ours: dict[str, Any], theirs: dict[str, Any] | None, cap: float) -> Row:
    peer = (theirs["seconds"], objective_of(case, _as_fit(theirs))) if theirs else (cap, None)
    return fit_row(case, _as_fit(ours), {LIBSVM_JS: peer}, ONE_THREAD)


def _fits(options: Options) -> Iterator[Row]:
    with contest() as pages:
        for case in load(FITS, options):
            args, warm_up = (
                {"problem": _problem(each), "repeatSeconds": REPEAT_SECONDS}
                for each in (case, _shrunk(case, 600))
            )
            ours = pages.run(False, "fit", args, warm_up)
            theirs = pages.run(True, "fit", args, warm_up, options.cap + 2 * REPEAT_SECONDS)
            yield _row(case, ours, theirs, options.cap)


def _drags(options: Options) -> Iterator[Row]:
    with contest() as pages:
        for case in load(DRAGS, options):
            # From the middle of one moon to the middle of the other, across the boundary.
            row, path = int(case.y.argmin()), np.linspace([0, 0.9], [1, -0.4], MOVES)
            axis = np.linspace(-2, 3, FIELD_SIDE)
            args = {"problem": _problem(case), "row": row, "path": path.tolist(), "axis": axis}
            ours, theirs = (pages.run(peer, "drag", args, args) for peer in (False, True))
            case.X[row] = path[-1]
            yield _row(case, ours, theirs, math.inf)


def _fold(case: Loaded, train: Any, test: Any) -> dict[str, Any]:
    """Classes are numbered as they appear, since that is LIBSVM's order for a tied vote."""
    labels, firsts = np.unique(case.y[train], return_index=True)
    y = firsts.argsort().argsort()[labels.searchsorted(case.y)]
    training = {"X_train": case.X[train], "y_train": y[train], "centre": 0, "scale": 1}
    return {**training, "X_test": case.X[test], "y_test": y[test]}


def _search(case: Loaded, workers: int) -> dict[str, Any]:
    """The arguments of `pysvm.app.workbench_search.join`, with no candidate skipped as costly."""
    candidates = expand(grid_around(case.params["gamma"]))
    folds = [_fold(case, *split) for split in folds_of(case)]
    recipe = {"task": "classification", "params": LIKE_LIBSVM}
    shared = {"recipe": recipe, "candidates": candidates, "folds": folds, "costly_C": math.inf}
    pieces = pieces_for_pool(candidates, len(case.y))
    return {"shared": shared, "pieces": pieces, "workers": workers}


def _searches(options: Options) -> Iterator[Row]:
    with contest() as pages:
        for case in load(SEARCHES, options):
            for threads in options.threads:
                workers = 1 if threads == ONE_THREAD else os.cpu_count() or 1
                args, warm_up = _search(case, workers), _search(_shrunk(case, 100), 1)
                cap = 3 * options.cap
                ours = pages.run(False, "search", args, warm_up)
                theirs = pages.run(True, "search", args, warm_up, cap)
                found = [r and (r["seconds"], np.array(r["scores"])) for r in (ours, theirs)]
                yield replace(search_row(case, *found, LIBSVM_JS, cap), threads=threads)


def _cold_start(options: Options) -> Iterator[Row]:
    found = cold_start.measure(DIST, visits=1 if options.smoke else 7)
    details = {f"Gzipped, {name}": f"{side['megabytes']:.1f} MB" for name, side in found.items()}
    seconds = {STOCK: found["stock"]["seconds"]}
    yield Row("First visit", found["pysvm"]["seconds"], seconds, details=details, threads=ALL_CORES)


JOBS = [
    Job(
        "browser-fit",
        "Fit in Chromium, 3,000 rows or more",
        "pysvm in the built site's own worker, pausing as it does for a user, beside LIBSVM "
        "compiled to wasm in another. Each is timed from the page, after a warm-up on 600 rows.",
        _fits,
        (Goal((LIBSVM_JS,), 2, 1),),
    ),
    Job(
        "browser-grid",
        "7 × 7 grid in Chromium",
        "The native job's grid and folds, through the calls that the page's pool makes. On all "
        "cores both sides have a worker a core, started beforehand, as the page starts up to "
        "three while the user reads the preview.",
        _searches,
        (Goal((LIBSVM_JS,), 5),),
    ),
    Job(
        "drag",
        f"Drag one point: refit and a {FIELD_SIDE} × {FIELD_SIDE} field",
        f"The median of {MOVES} moves across the boundary, from the request to the field's arrival "
        "in the page. pysvm starts from its last answer and runs to `tol`. libsvm-js has no warm "
        "start, and gives labels where pysvm gives f(x).",
        _drags,
        (Goal((LIBSVM_JS,), 5),),
    ),
    Job(
        "cold-start",
        "Cold start in Chromium",
        'A first visit, up to `data-state="ready"`, beside a bare page that loads stock Pyodide '
        "and NumPy's stock wheel up to `import numpy`. The median of seven visits over loopback. "
        "Sizes are of the files requested by then, and the goal is at most 10 MB.",
        _cold_start,
        (Goal((STOCK,), 2),),
    ),
]
