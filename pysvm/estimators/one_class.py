"""Novelty detection."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from pysvm.arrays import Floats
from pysvm.estimators import formulations
from pysvm.estimators.base import SupportVectorMachine
from pysvm.estimators.formulations import EPSILON, Answer, Problem
from pysvm.estimators.job import Job
from pysvm.estimators.starts import Hint
from pysvm.estimators.training_set import Classes, Samples, TrainingSet, training_set
from pysvm.solver import Task


@dataclass(kw_only=True, eq=False, repr=False)
class OneClassSVM(SupportVectorMachine):
    """A boundary round the training rows that leaves at most a share `nu` of them outside."""

    _estimator_type: ClassVar[str] = "outlier_detector"

    nu: float = 0.5

    def _training_set(self, samples: Samples, y: Any, weights: Floats) -> TrainingSet:
        return training_set(samples, np.zeros(len(weights)), weights)

    def _solve(self, problem: Problem) -> Task[Answer]:
        return formulations.enclose(problem, float(self.nu))

    def _answers(self, job: Job, hints: Sequence[Hint | None]) -> Task[list[Answer]]:
        (answer,) = yield from super()._answers(job, hints)
        intercept = answer.intercept + (yield from _rounding_allowance(job, answer))
        return [replace(answer, intercept=intercept)]

    def _predictions(
        self, classes: Classes | None, one_vs_one: bool, values: Floats
    ) -> NDArray[Any]:
        return np.where(values[:, 0] >= 0, 1, -1)

    @property
    def offset_(self) -> Floats:
        """What `decision_function` subtracts from `score_samples`."""
        return -self.intercept_

    def decision_function(self, X: Any) -> Floats:
        """f at each row: negative for an outlier."""
        return self.machine_values(X)[:, 0]

    def score_samples(self, X: Any) -> Floats:
        """f without its intercept: the lower, the more unusual."""
        return self.decision_function(X) + self.offset_

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> NDArray[Any]:
        """Fit, then label each training row: +1 for an inlier, -1 for an outlier."""
        return self.fit(X, y, sample_weight).predict(X)


def _rounding_allowance(job: Job, answer: Answer) -> Task[float]:
    """How far to raise f so that rounding in `predict` puts no boundary row outside."""
    rows = np.arange(len(answer.coefficients))
    free = rows[(answer.coefficients > 0) & (answer.slack == 0)]
    # The solver's own values may come from float32, so those that matter are computed again.
    values = yield from job.values(answer, rows, free)
    lowest = float(values.min(initial=0.0))
    size = float(job.gram.roughness.max() * np.linalg.norm(answer.coefficients))
    return 64 * EPSILON * (abs(answer.intercept) + size) - lowest
