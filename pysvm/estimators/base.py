"""The steps that every estimator shares: check, state the duals, solve, keep the answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pysvm import threads
from pysvm.arrays import Floats, Indices, Rows, is_sparse
from pysvm.errors import InputError, NotFittedError
from pysvm.estimators import inputs, stops
from pysvm.estimators.certificate import Certificate
from pysvm.estimators.fitted import Fitted, FromFit, assemble
from pysvm.estimators.formulations import Answer, Problem
from pysvm.estimators.job import Job
from pysvm.estimators.kernel_choice import choose_kernel, gram_of
from pysvm.estimators.lockstep import Budget
from pysvm.estimators.machine_solving import solve_parts
from pysvm.estimators.machines import Expansion, Machine
from pysvm.estimators.parameters import check_parameters
from pysvm.estimators.progress import Callback, watch
from pysvm.estimators.sklearn_api import SklearnApi
from pysvm.estimators.starts import Hint
from pysvm.estimators.training_set import Classes, Layout, Part, Samples, TrainingSet, read_samples
from pysvm.estimators.warm_start import hints_from
from pysvm.kernels import Kernel
from pysvm.solver import Progress, Settings, Task, drive


@dataclass(kw_only=True, eq=False, repr=False)
class SupportVectorMachine(SklearnApi, ABC):
    """The base of the five estimators. docs/api.md describes the parameters and attributes."""

    kernel: str | Callable[[Any, Any], Any] = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0
    tol: float = 1e-3
    shrinking: bool = True
    cache_size: float = 200
    max_iter: int = -1
    warm_start: bool = False
    verbose: bool | int = False
    callback: Callback | None = None

    kernel_ = FromFit[Kernel]()
    expansion_ = FromFit[Expansion]()
    machines_ = FromFit[tuple[Machine, ...]]()
    certificates_ = FromFit[tuple[Certificate, ...]]()
    support_ = FromFit[Indices]()
    support_vectors_ = FromFit[Any]()
    n_support_ = FromFit[Indices]()
    dual_coef_ = FromFit[Any]()
    coef_ = FromFit[Any]()
    intercept_ = FromFit[Floats]()
    n_iter_ = FromFit[Any]()
    fit_status_ = FromFit[int]()
    shape_fit_ = FromFit[tuple[int, ...]]()

    @abstractmethod
    def _training_set(self, samples: Samples, y: Any, weights: Floats) -> TrainingSet: ...

    @abstractmethod
    def _solve(self, problem: Problem) -> Task[Answer]: ...

    @abstractmethod
    def _predictions(
        self, classes: Classes | None, one_vs_one: bool, values: Floats
    ) -> NDArray[Any]:
        """From (rows, machines) values to what `predict` returns."""

    @property
    def _crowd_C(self) -> float | None:
        """C, if `_solve` can take a crowd."""
        return None

    def _parts(self, data: TrainingSet) -> list[Part]:
        return [Part((slice(0, len(data.source)),), data.targets)]

    def _check_solvable(self, job: Job) -> None:
        """Refuse parameters that this data makes impossible."""

    def _finish(self, job: Job, answers: list[Answer]) -> Task[Fitted]:
        """Build the fitted state, solving whatever else it needs."""
        yield from ()
        return assemble(job.data, job.kernel, job.parts, answers)

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Train on X and y. A row of weight k counts as k copies of it.

        Rows that share an id in `groups` are held out together when probabilities are calibrated.
        """
        steps = self.fit_steps(X, y, sample_weight, groups=groups)
        with threads.allowed():
            watch(steps, type(self).__name__, self.callback, bool(self.verbose))
        return self

    def fit_steps(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, groups: Any = None
    ) -> Generator[Progress, None, None]:
        """`fit` as a generator that pauses often. Closed early, it leaves the model as it was."""
        check_parameters(self)
        data = self._read(X, y, sample_weight)
        if groups is not None:
            data = replace(data, groups=inputs.as_groups(groups, data.layout.shape[0]))
        job = self._job(data, Budget(self._settings()))
        stops.warn_if_not_convex(job.gram)
        hints: Sequence[Hint | None] = [None] * len(job.parts)
        if self.warm_start and self.__sklearn_is_fitted__():
            hints = hints_from(self._fitted, job.data, job.parts)
        fitted = yield from drive(self._train(job, hints))
        self._adopt(fitted)
        stops.warn_if_short(fitted, self)

    def _read(self, X: Any, y: Any, sample_weight: Any) -> TrainingSet:
        samples = read_samples(X, self.kernel)
        weights = inputs.as_weights(sample_weight, samples.layout.shape[0])
        return self._training_set(samples, y, weights)

    def _settings(self) -> Settings:
        limit = None if self.max_iter < 0 else int(self.max_iter)
        return Settings(float(self.tol), limit, int(self.cache_size * 2**20), bool(self.shrinking))

    def _job(self, data: TrainingSet, budget: Budget) -> Job:
        kernel = choose_kernel(self, data)
        return Job(data, self._parts(data), kernel, gram_of(kernel, data), budget)

    def _train(self, job: Job, hints: Sequence[Hint | None]) -> Task[Fitted]:
        job = yield from job.prepared(in_crowds=self._crowd_C is not None, repeated=False)
        return (yield from self._finish(job, (yield from self._answers(job, hints))))

    def _answers(self, job: Job, hints: Sequence[Hint | None]) -> Task[list[Answer]]:
        """Solve every part."""
        self._check_solvable(job)
        begun: dict[int, Answer] = {}
        if job.crowds and self._crowd_C is not None:
            begun = yield from job.crowds.answers(self._solve, self._crowd_C, hints)
        return (yield from solve_parts(job, self._solve, hints, begun))

    def _adopt(self, fitted: Fitted) -> None:
        self._fitted = fitted
        for name in ("n_features_in_", "feature_names_in_"):
            vars(self).pop(name, None)
        if len(fitted.layout.shape) == 2:
            self.n_features_in_ = fitted.layout.shape[1]
        if fitted.layout.feature_names is not None:
            self.feature_names_in_ = fitted.layout.feature_names

    def __sklearn_is_fitted__(self) -> bool:
        return "_fitted" in vars(self)

    def _require_fit(self) -> Fitted:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call fit first."
            )
        return self._fitted

    def predict(self, X: Any) -> NDArray[Any]:
        """The prediction for each row of X."""
        fitted = self._require_fit()
        reduce = partial(self._predictions, fitted.classes, fitted.expansion_.one_vs_one)
        return self._evaluate(fitted, X, reduce, for_labels=self._estimator_type != "regressor")

    def machine_values(self, X: Any) -> Floats:
        """The f of each of `machines_` at each row of X, as (rows, machines)."""
        return self._evaluate(self._require_fit(), X, lambda values: values)

    def grid_values(self, xs: Floats, ys: Floats) -> Floats:
        """`machine_values` at every point (x, y), as (len(ys), len(xs), machines)."""
        self._require_width(self._require_fit().layout, self.kernel_, 2)
        return self.expansion_.grid_values(xs, ys)

    def _evaluate(
        self,
        fitted: Fitted,
        X: Any,
        reduce: Callable[[Floats], NDArray[Any]],
        *,
        for_labels: bool = False,
    ) -> NDArray[Any]:
        """`reduce` of the machines' values, a bounded number of rows at a time."""
        rows = self._query(fitted.layout, fitted.kernel_, X)
        # On one row, even getting ready for threads would be a good part of the time.
        with threads.allowed() if rows.shape[0] > 1 else nullcontext():
            results = list(fitted.expansion_.checked_values(rows, reduce, for_labels=for_labels))
        return results[0] if len(results) == 1 else np.concatenate(results)

    def _query(self, layout: Layout, kernel: Kernel, X: Any) -> Rows:
        """Rows to predict, checked against the training data."""
        if len(layout.shape) == 1:
            return inputs.as_objects(X)
        inputs.require_same_names(layout.feature_names, inputs.column_names(X))
        rows = inputs.as_rows(X)
        self._require_width(layout, kernel, rows.shape[1])
        return rows.toarray() if is_sparse(rows) and kernel.name == "precomputed" else rows

    def _require_width(self, layout: Layout, kernel: Kernel, width: int) -> None:
        if width != layout.shape[-1]:
            precomputed = kernel.name == "precomputed"
            raise InputError(
                f"X has {width} features, but {type(self).__name__} is expecting "
                f"{layout.shape[-1]} features as input. Pass "
                + ("K(rows, training rows)." if precomputed else "the columns that fit was given.")
            )
