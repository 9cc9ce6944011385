"""Support vector regression, with the width of the tube set by ε or by ν."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pysvm.arrays import Floats
from pysvm.errors import InputError
from pysvm.estimators import formulations, inputs, targets
from pysvm.estimators.base import SupportVectorMachine
from pysvm.estimators.formulations import Answer, Problem
from pysvm.estimators.job import Job
from pysvm.estimators.training_set import Classes, Samples, TrainingSet, training_set
from pysvm.solver import Task


@dataclass(kw_only=True, eq=False, repr=False)
class Regressor(SupportVectorMachine):
    """The base of SVR and NuSVR."""

    _estimator_type: ClassVar[str] = "regressor"

    C: float = 1.0

    def _training_set(self, samples: Samples, y: Any, weights: Floats) -> TrainingSet:
        return training_set(samples, targets.as_values(y, len(weights)), weights)

    def _predictions(self, classes: Classes | None, one_vs_one: bool, values: Floats) -> Floats:
        return values[:, 0]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R²: the weighted share of the variance of y that the predictions explain."""
        predicted = self.predict(X)
        values = targets.as_values(y, len(predicted))
        weights = inputs.as_weights(sample_weight, len(values))
        missed = float(weights @ np.square(values - predicted))
        spread = float(weights @ np.square(values - np.average(values, weights=weights)))
        return 1 - missed / spread if spread else float(not missed)


@dataclass(kw_only=True, eq=False, repr=False)
class SVR(Regressor):
    """Support vector regression. Errors up to `epsilon` are free; beyond it they cost `C` each."""

    epsilon: float = 0.1

    def _solve(self, problem: Problem) -> Task[Answer]:
        return formulations.regress(problem, float(self.C), float(self.epsilon))


@dataclass(kw_only=True, eq=False, repr=False)
class NuSVR(Regressor):
    """Support vector regression in a tube that leaves at most a share `nu` of the rows outside."""

    nu: float = 0.5

    def _check_solvable(self, job: Job) -> None:
        if math.isinf(self.C):
            raise InputError("The 'C' parameter of NuSVR must be finite. Got inf instead.")

    def _solve(self, problem: Problem) -> Task[Answer]:
        return formulations.nu_regress(problem, float(self.C), float(self.nu))
