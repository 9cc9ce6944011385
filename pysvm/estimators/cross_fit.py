"""Held-out predictions for many settings at once, which is all that a search needs."""

import sys
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from pysvm.errors import InputError
from pysvm.estimators.base import SupportVectorMachine
from pysvm.estimators.joint_prediction import models_at_once, predict_jointly
from pysvm.estimators.lockstep import Budget
from pysvm.estimators.parameters import check_parameters
from pysvm.estimators.small_pairs import SmallPairs
from pysvm.estimators.starts import Hint
from pysvm.estimators.training_set import TrainingSet
from pysvm.lifting import spans
from pysvm.solver import Progress, Task, drive, gather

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
        job = first._job(search.training_set(first, 0), Budget(first._settings()))
        size, row_bytes = job.gram.size, job.gram.row_bytes
        pairs = () if first._crowd_C is None else job.parts
        small = SmallPairs(pairs, job.gram, job.budget.settings.max_steps)
        if job.gram.is_dear and job.budget.less(size**2) and len(small.sizes) < len(job.parts):
            # Room to keep every entry is then worth more than a wide lockstep.
            row_bytes = 16 * size
        row_bytes += 10 * small.entries // size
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
            tests = first._query(job.data.layout, job.kernel, self._folds[at].X_test)
            at_once = models_at_once(job)
            job = yield from job.prepared(
                in_crowds=first._crowd_C is not None, repeated=len(path) > 1
            )
        except InputError as error:
            self._fail([index for index, _ in path], error)
            return
        hints: list[Hint | None] = [None] * len(job.parts)
        for stretch in spans(len(path), at_once):
            fits = {}
            for index, model in path[stretch]:
                if index in self._failed:
                    continue
                try:
                    fits[index] = yield from model._answers(job, hints)
                    hints = [answer.hint for answer in fits[index]]
                except InputError as error:
                    self._fail([index], error)
            if not fits:
                continue
            try:
                predictions = yield from predict_jointly(first, job, list(fits.values()), tests)
            except InputError as error:
                self._fail(fits, error)
                continue
            for index, own in zip(fits, predictions, strict=True):
                self._record(index, at, own)

    def _record(self, index: int, at: int, predictions: NDArray[Any]) -> None:
        done = self._partial.setdefault(index, {})
        done[at] = predictions
        if len(done) == len(self._folds):
            self._ready.append(Outcome(index, [done[fold] for fold in sorted(done)]))
            del self._partial[index]

    def _fail(self, indices: Collection[int], error: InputError) -> None:
        self._ready += [Outcome(at, None, error) for at in indices if at not in self._failed]
        self._failed.update(indices)
