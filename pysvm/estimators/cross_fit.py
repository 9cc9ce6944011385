"""Held-out predictions for many settings at once, which is all that a search needs."""

import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pysvm.arrays import Rows
from pysvm.errors import InputError
from pysvm.estimators.base import SupportVectorMachine
from pysvm.estimators.fitted import expansion_of, in_public_order
from pysvm.estimators.formulations import Answer
from pysvm.estimators.job import Job
from pysvm.estimators.kernel_choice import Precomputed
from pysvm.estimators.lockstep import Budget
from pysvm.estimators.parameters import check_parameters
from pysvm.estimators.starts import Hint
from pysvm.estimators.training_set import TrainingSet
from pysvm.kernels import row_tiles
from pysvm.solver import PAUSE, Memory, Progress, Task, drive, gather
from pysvm.solver.gram import FactorGram

# Candidates that differ only in these have the same Gram matrix and start from one another.
PATH_PARAMETERS = ("C", "nu", "epsilon")
Path = list[tuple[int, SupportVectorMachine]]


class Fold(NamedTuple):
    X_train: Any
    y_train: Any
    X_test: Any
    sample_weight: Any = None


class Outcome(NamedTuple):
    """One candidate's predictions for each fold's X_test, or why it could not be fitted."""

    index: int  # type: ignore[assignment]
    predictions: list[NDArray[Any]] | None
    error: InputError | None = None


def held_out_predictions(
    estimator: SupportVectorMachine, candidates: Sequence[Mapping[str, Any]], folds: Sequence[Fold]
) -> Generator[Progress | Outcome, None, None]:
    """Fit each candidate's parameters on each fold, yielding at pauses and as each one finishes."""
    fixed = estimator.get_params(deep=False)
    models = {}
    for index, candidate in enumerate(candidates):
        try:
            model = type(estimator)(**fixed).set_params(**candidate)
            check_parameters(model)
        except InputError as error:
            yield Outcome(index, None, error)
            continue
        models[index] = model
    search = _Search(folds)
    paths = list(_paths(models))
    if not paths:
        return
    first = paths[0][0][1]
    try:
        gram = first._job(search.training_set(first, 0), Budget(first._settings())).gram
        size, row_bytes = gram.size, gram.row_bytes
        if gram.is_dear and Budget(first._settings()).less(size**2):
            # Room to keep every entry is then worth more than a wide lockstep.
            row_bytes = 16 * size
    except InputError:
        # The chains meet the same error, and report it for the candidates that it affects.
        size, row_bytes = 1, sys.maxsize
    width, budget = Budget(first._settings()).divide(len(paths) * len(folds), size, row_bytes)
    chains = [search.follow(path, at, budget) for path in paths for at in range(len(folds))]
    for progress in drive(gather(chains, width)):
        yield from search.news()
        yield progress
    yield from search.news()


def _paths(models: Mapping[int, Any]) -> Iterator[Path]:
    """The candidates in groups that share a kernel, each from the softest margin upwards."""
    groups: dict[str, list[int]] = {}
    for index, model in models.items():
        others = [item for item in vars(model).items() if item[0] not in PATH_PARAMETERS]
        groups.setdefault(repr(others), []).append(index)

    def hardness(index: int) -> tuple[float, ...]:
        epsilon, nu, C = (getattr(models[index], name, 0) for name in ("epsilon", "nu", "C"))
        return -epsilon, -nu, C

    for group in groups.values():
        yield [(index, models[index]) for index in sorted(group, key=hardness)]


class _TestRows:
    """One fold's rows to predict, as kernel values against its training rows if those fit."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self._is_block = rows, False

    def keep_block(self, job: Job) -> Task[Job]:
        """Compute the kernel values once for a whole path. Returns the job with what is left."""
        count = self._rows.shape[0]
        left = job.budget.less(count * job.gram.size)
        if left is None or job.data.matrix is not None or isinstance(job.gram, FactorGram):
            return job
        against, block = job.kernel.against(job.data.rows), np.empty((job.gram.size, count)).T
        for tile in row_tiles(self._rows, job.gram.size):
            with np.errstate(over="ignore", invalid="ignore"):
                block[tile] = against(self._rows[tile])
            yield PAUSE
        self._rows, self._is_block = block, True
        return replace(job, budget=left)

    def predict(
        self, model: SupportVectorMachine, job: Job, answers: Sequence[Answer]
    ) -> Task[NDArray[Any]]:
        kernel, rows = job.kernel, job.data.rows
        if self._is_block:
            kernel, rows = Precomputed(), np.arange(job.gram.size)
        expansion, _ = expansion_of(job.data, kernel, rows, in_public_order(job.parts, answers))
        pieces = []
        for values in expansion.checked_values(self._rows, for_labels=job.data.classes is not None):
            pieces.append(model._predictions(job.data.classes, expansion, values))
            yield PAUSE
        return np.concatenate(pieces)


class _Search:
    """Folds that have been read, and predictions that wait for the other folds'."""

    def __init__(self, folds: Sequence[Fold]) -> None:
        self._folds = folds
        self._sets: dict[tuple[int, str], TrainingSet] = {}
        self._partial: dict[int, dict[int, NDArray[Any]]] = {}
        self._failed: set[int] = set()
        self._ready: list[Outcome] = []

    def news(self) -> list[Outcome]:
        ready, self._ready = self._ready, []
        return ready

    def training_set(self, model: SupportVectorMachine, at: int) -> TrainingSet:
        special = callable(model.kernel) or model.kernel == "precomputed"
        key = at, repr((special and model.kernel, getattr(model, "class_weight", None)))
        if key not in self._sets:
            fold = self._folds[at]
            self._sets[key] = model._read(fold.X_train, fold.y_train, fold.sample_weight)
        return self._sets[key]

    def follow(self, path: Path, at: int, share: Budget) -> Task[None]:
        """Fit one fold with each candidate of a path, each starting from the last."""
        first = path[0][1]
        budget = Budget(first._settings(), share.together).with_cache(share.settings.cache_bytes)
        try:
            job = first._job(self.training_set(first, at), budget)
            tests = _TestRows(first._query(job.data.layout, job.kernel, self._folds[at].X_test))
            if len(path) > 1:
                if job.gram.is_dear:
                    job = yield from tests.keep_block((yield from job.stored()))
                job = replace(job, memories=[Memory() for _ in job.parts])
        except InputError as error:
            for index, _ in path:
                self._fail(index, error)
            return
        hints: list[Hint | None] = [None] * len(job.parts)
        for index, model in path:
            if index in self._failed:
                continue
            try:
                answers = yield from model._answers(job, hints)
                hints = [answer.hint for answer in answers]
                self._record(index, at, (yield from tests.predict(model, job, answers)))
            except InputError as error:
                self._fail(index, error)

    def _record(self, index: int, at: int, predictions: NDArray[Any]) -> None:
        done = self._partial.setdefault(index, {})
        done[at] = predictions
        if len(done) == len(self._folds):
            self._ready.append(Outcome(index, [done[fold] for fold in sorted(done)]))
            del self._partial[index]

    def _fail(self, index: int, error: InputError) -> None:
        if index not in self._failed:
            self._failed.add(index)
            self._ready.append(Outcome(index, None, error))
