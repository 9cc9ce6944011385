"""Fitting each machine's sigmoid to values that it gave on rows it had not seen."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysvm.arrays import Floats, sums_by
from pysvm.errors import CalibrationWarning, warn
from pysvm.estimators.formulations import Answer, Problem, Solver
from pysvm.estimators.job import Job
from pysvm.estimators.probability import fit_sigmoid
from pysvm.estimators.training_set import Part, TrainingSet
from pysvm.solver import Task, gather

FOLDS = 5
# Where the best w is 0, a solver leaves an f that varies by up to this share of what it could.
NOISE = 1e-5


def _copy_counts(sample_weights: Floats) -> Floats:
    """A whole-number weight is that many copies of the row; any other weight is one."""
    return np.where(sample_weights % 1 == 0, sample_weights, 1.0)


def _held_shares(copies: Floats) -> Floats:
    """The (folds, rows) share of each row that a fold holds out.

    Copies are dealt in turn. Rows are sorted by class and position, so every fold is a stratified,
    evenly spread sample, and no random numbers are needed.
    """
    ends = copies.cumsum()
    ahead = FOLDS - 1 - np.arange(FOLDS)[:, None]
    return np.asarray(((ends + ahead) // FOLDS - (ends - copies + ahead) // FOLDS) / copies)


def _held_shares_by_group(data: TrainingSet, ids: NDArray[Any]) -> Floats:
    """`_held_shares` where whole groups are dealt, in the order of their first rows."""
    size = len(data.source)
    given, rows, shares = data.copies.of(np.arange(size))
    order = rows.argsort(kind="stable")
    _, firsts, groups = np.unique(ids[given[order]], return_index=True, return_inverse=True)
    folds = (firsts.argsort().argsort() % FOLDS)[groups]
    held = sums_by(folds * size + rows[order], shares[order], FOLDS * size).reshape(FOLDS, size)
    # Rounding must not leave a trace of a row in the fit that is tested on it.
    return np.asarray(held / held.sum(axis=0))


def _warn_of_small_classes(data: TrainingSet, copies: Floats) -> None:
    assert data.classes is not None
    counts = np.bincount(data.targets, copies)
    if counts.min() < FOLDS:
        label = data.classes.labels.tolist()[counts.argmin()]
        warn(
            CalibrationWarning(
                f"Class {label!r} has {counts.min():g} row(s), too few to calibrate on {FOLDS} "
                f"held-out folds, so its probabilities are rough. Give each class {FOLDS} or more."
            )
        )


def calibrate(
    job: Job, answers: Sequence[Answer], solve: Solver
) -> Task[list[tuple[float, float]]]:
    """Each part's slope and offset, for its machine's public sign."""
    data = job.data
    copies = _copy_counts(data.sample_weights)
    _warn_of_small_classes(data, copies)
    held = _held_shares(copies) if data.groups is None else _held_shares_by_group(data, data.groups)
    n_classes = int(data.targets.max()) + 1
    sharers = 1 if job.parts[0].negative is None else 2 * n_classes - 3
    known: dict[int, Sequence[Floats | None]] = {}
    if job.crowds:
        hints = [answer.hint for answer in answers]
        known = yield from job.crowds.held_out_values(solve, answers[0].C, hints, held)
    if len(known) < len(job.parts):
        job = yield from job.stored()
    gram, (width, budget) = job.gram, job.divide(FOLDS)

    def refitted(part: Part, full: Answer, shares: Floats) -> Task[Floats]:
        """The f at the held-out rows."""
        rows, left = part.rows, 1 - shares
        kept, tested = left.nonzero()[0], shares.nonzero()[0]
        answer, seen = full, rows
        # A class of one row cannot be held out, so the full machine speaks for it.
        if len(tested) and len(kept) and np.ptp(part.targets[kept]):
            hint = replace(full.hint, coefficients=(full.coefficients * left)[kept])
            weights = (data.weights[rows] * left)[kept]
            seen, signs = rows[kept], part.targets[kept]
            answer = yield from solve(Problem(gram.subset(seen), signs, weights, budget, hint))
        return (yield from job.values(answer, seen, rows[tested]))

    def sigmoid(at: int, part: Part) -> Task[tuple[float, float]]:
        shares, given = held[:, part.rows], known.get(at, [None] * FOLDS)
        tested = shares > 0
        values = np.array([np.zeros(len(part.rows)) if own is None else own for own in given])
        missing = [fold for fold, own in enumerate(given) if own is None]
        tasks = [refitted(part, answers[at], shares[fold]) for fold in missing]
        for fold, own in zip(missing, (yield from gather(tasks, width)), strict=True):
            values[fold, tested[fold]] = own
        rows = tested.nonzero()[1]
        weights = shares[tested] * data.sample_weights[part.rows[rows]]
        reach = float(np.abs(answers[at].coefficients).sum()) * gram.typical_curvature
        positive, noise = (part.targets[rows] + 1) / 2, NOISE * min(reach, 1.0)
        slope, offset = fit_sigmoid(values[tested], positive, weights, sharers, noise)
        return slope, part.sign * offset

    return (yield from gather(starmap(sigmoid, enumerate(job.parts)), max(1, width // FOLDS)))
