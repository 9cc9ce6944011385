"""A 7 × 7 grid over 5 folds, beside GridSearchCV."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV, StratifiedKFold

import pysvm
from scripts.bench import datasets as data
from scripts.bench.cases import Case, Loaded, load
from scripts.bench.job import Goal, Job, Options, Row
from scripts.bench.workers import PYSVM, SKLEARN, Workers, best_time, build

# A test row within `tol` of the boundary may fall on either side of it.
ROWS_THAT_MAY_DIFFER = 2
LARGEST_SCORE_GAP = 0.002

# LIBSVM gives a tied vote to the first class, so the scores are comparable only if both do.
LIKE_LIBSVM = {"break_ties": False}

# Seconds, and each candidate's mean score.
Scored = tuple[float, Any]

CASES = [
    Case(data.clusters(500, 10)),
    Case(data.clusters(1_500, 20)),
    Case(data.clusters(1_000, 16, 10)),
    Case(data.moons(5_000)),
    Case(data.pima(scaled=True)),
    Case(data.libsvm("svmguide1", "range")),
]


def grid_around(gamma: float) -> dict[str, list[float]]:
    return {
        "C": [4.0**power for power in range(-2, 5)],
        "gamma": [gamma * 4.0**power for power in range(-4, 3)],
    }


def folds_of(case: Loaded) -> list[tuple[Any, Any]]:
    return list(StratifiedKFold(5, shuffle=True, random_state=0).split(case.X, case.y))


def _search(library: str, case: Loaded) -> Scored:
    model, grid = build(library, "SVC", LIKE_LIBSVM), grid_around(case.params["gamma"])
    folds = folds_of(case)
    cores = int(os.environ["OMP_NUM_THREADS"])
    if library == PYSVM:
        run = partial(pysvm.grid_search, model, grid, cv=folds, refit=False, n_jobs=cores)
        # joblib keeps its processes, so only a program's first search waits for them.
        pysvm.grid_search(model, grid, case.X[::20], case.y[::20], cv=2, n_jobs=cores)
    else:
        from joblib import parallel_config

        # LIBSVM releases the interpreter lock, so threads serve and nothing is spent on start-up.
        parallel_config(backend="threading")
        run = GridSearchCV(model, grid, cv=folds, refit=False, n_jobs=cores).fit
    return best_time(lambda: run(case.X, case.y).cv_results_["mean_test_score"])


def search_row(case: Loaded, ours: Scored, theirs: Scored | None, peer: str, cap: float) -> Row:
    gap = np.abs(ours[1] - theirs[1]).max() if theirs else 0.0
    allowed = max(LARGEST_SCORE_GAP, (ROWS_THAT_MAY_DIFFER + 0.5) / len(case.y))
    return Row(
        case.name,
        ours[0],
        {peer: theirs[0] if theirs else cap},
        [] if theirs else [peer],
        "" if gap <= allowed else "scores differ",
        {"Largest score gap": f"{gap:.4f}" if theirs else "–"},
    )


def _compare(options: Options) -> Iterator[Row]:
    cap = 3 * options.cap
    with Workers() as workers:
        for case in load(CASES, options):
            for threads in options.threads:
                ours = workers.ours(threads, partial(_search, PYSVM, case))
                theirs = workers.run(SKLEARN, threads, partial(_search, SKLEARN, case), cap)
                yield replace(search_row(case, ours, theirs, SKLEARN, cap), threads=threads)


JOBS = [
    Job(
        "grid",
        "7 × 7 grid, 5 folds",
        "`pysvm.grid_search` beside `GridSearchCV(SVC())` on the same folds, with C from 1/16 to "
        '256 and γ from 1/256 to 16 times "scale". On all cores both have a job a core: threads '
        "for GridSearchCV, and for pysvm processes that have been started already.",
        _compare,
        (Goal((SKLEARN,), 5),),
    )
]
