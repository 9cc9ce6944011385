"""A training run in the page: how long it will take, how its search is laid out, its final fit."""

import time
from collections.abc import Callable, Generator
from itertools import chain
from typing import TypeVar

from pysvm.app.field import Plain
from pysvm.app.workbench_job import (
    MOST_TRAINING_ROWS,
    ONE_PIECE_ROWS,
    experiment_of,
    fingerprint,
    replayed,
)
from pysvm.app.workbench_model import with_progress
from pysvm.kernels import KERNELS
from pysvm.lifting import spans
from pysvm.workflow.default_grid import GAMMA_COUNT
from pysvm.workflow.experiment import Experiment
from pysvm.workflow.model_file import dumps
from pysvm.workflow.search import pieces_of

T = TypeVar("T")

PILOT_ROWS = (300, 1200)
SUBSAMPLES = (20_000, 10_000, 5000, 2000, 1000)
SUBSAMPLE_SECONDS = 90
# A fit computes a support vector's kernel row about this many times.
KERNEL_PASSES = 2
# Warm starts and shared kernel matrices make a fit within a search this much of one alone.
SHARE_IN_SEARCH = 0.4
# A search has few pieces, of unequal length.
MOST_SPEED_UP = 4
SCORE_NAMES = {"accuracy": "Accuracy (%)", "balanced_accuracy": "Balanced accuracy (%)", "r2": "R²"}


def estimate(job: Plain, cores: int = 1) -> Generator[None, None, Plain]:
    """Seconds for the search and for the final fit, scaled up from small fits on this device."""
    experiment = experiment_of(job)
    recipe, rows = experiment.recipe, len(experiment.training)
    seconds = yield from _fit_seconds(experiment)
    fits = len(experiment.candidates) * recipe.folds * SHARE_IN_SEARCH / min(cores, MOST_SPEED_UP)

    def searching(count: int) -> float:
        return fits * seconds(min(count, len(experiment.tuning_sample)) * (1 - 1 / recipe.folds))

    totals = {n: searching(n) + seconds(n) for n in SUBSAMPLES if n <= rows / 2}
    worthwhile = min((searching(rows) + seconds(rows)) / 2, SUBSAMPLE_SECONDS)
    offered = next((n for n in totals if totals[n] < worthwhile), min(totals, default=0))
    return {
        "rows": rows,
        "searchSeconds": searching(rows),
        "fitSeconds": seconds(rows),
        "refusal": _refusal(experiment),
        "subsample": {"rows": offered, "seconds": totals[offered]} if offered else None,
    }


def plan(job: Plain) -> Plain:
    """The search's heat maps, γ down and C across for each kernel, and its independent pieces."""
    experiment = experiment_of(job)
    recipe, candidates = experiment.recipe, experiment.candidates
    by_kernel: dict[str, dict[object, dict[float, int]]] = {}
    for index, candidate in enumerate(candidates):
        rows = by_kernel.setdefault(candidate["kernel"], {})
        rows.setdefault(candidate.get("gamma", "–"), {})[candidate["C"]] = index
    maps = [
        {
            "label": f"{KERNELS[kernel].label} kernel",
            "gammas": list(rows),
            "costs": list(next(iter(rows.values()))),
            "candidates": [list(row.values()) for row in rows.values()],
        }
        for kernel, rows in by_kernel.items()
    ]
    return {
        "fingerprint": fingerprint(experiment),
        "maps": maps,
        "pieces": pieces_for_pool(candidates, len(experiment.tuning_sample)),
        "method": f"{SCORE_NAMES[recipe.scoring]} by {recipe.folds}-fold cross-validation on "
        f"{len(experiment.tuning_sample):,} training rows.",
        "percent": recipe.scoring != "r2",
    }


def fit(origin: Plain) -> Generator[Plain | None, None, str]:
    """Fit with the best of the search's cells, and return the text of the model file."""
    experiment, cells = replayed(origin)
    return dumps((yield from with_progress(experiment.fit_steps(cells))))


def _fit_seconds(experiment: Experiment) -> Generator[None, None, Callable[[float], float]]:
    """A fit's time by its rows: a fixed cost, a cost a row, and kernel values for pairs of rows."""
    recipe = experiment.recipe
    typical = {"C": 10.0, "kernel": experiment.candidates[0]["kernel"]} if recipe.tuning else {}
    sizes, times = [], []
    for size in PILOT_ROWS:
        pilot = experiment.training.at_most(size, recipe.seed)
        model, took = yield from _timed(pilot.fit_steps(recipe.estimator(**typical), recipe.scale))
        sizes.append(len(pilot))
        times.append(took)
    X = model.preprocessor.transform(pilot.table, pilot.rows)
    _, predicting = yield from _timed(model.apply_encoded_steps(model.estimator.machine_values, X))
    per_row = (times[1] - times[0]) / max(1, sizes[1] - sizes[0])
    # Two short timings can be noise, so the slope is kept to what is plausible.
    per_row = min(max(per_row, 0.2 * took / len(pilot)), took / len(pilot))
    pairs = 0 if model.estimator.kernel_.name == "linear" else KERNEL_PASSES * predicting

    def seconds(count: float) -> float:
        ratio = count / len(pilot)
        return took + per_row * (count - len(pilot)) + pairs * max(0.0, ratio**2 - ratio)

    return seconds


def pieces_for_pool(candidates: list[Plain], rows: int) -> list[list[int]]:
    """What a worker takes at a time. On few rows that is several kernels, fitted in lockstep."""
    pieces = _likeliest_first(pieces_of(candidates))
    kernels = 8 if rows <= ONE_PIECE_ROWS else 3 if rows <= 1100 else 1
    return [list(chain(*pieces[span])) for span in spans(len(pieces), kernels)]


def _likeliest_first(pieces: list[list[int]]) -> list[list[int]]:
    """From the middle γ outwards, so that a search that is cut short has the best cells."""
    middle = (min(len(pieces), GAMMA_COUNT) - 1) / 2
    return [pieces[at] for at in sorted(range(len(pieces)), key=lambda at: abs(at - middle))]


def _refusal(experiment: Experiment) -> str | None:
    if len(experiment.training) <= MOST_TRAINING_ROWS:
        return None
    return (
        f"This page trains on at most {MOST_TRAINING_ROWS:,} rows, and there are "
        f"{len(experiment.training):,}. The pysvm command and Python have no such limit."
    )


def _timed(steps: Generator[object, None, T]) -> Generator[None, None, tuple[T, float]]:
    """A generator's result and its running time, not counting its pauses."""
    total = 0.0
    while True:
        began = time.perf_counter()
        try:
            next(steps)
        except StopIteration as end:
            return end.value, total + time.perf_counter() - began
        total += time.perf_counter() - began
        yield
