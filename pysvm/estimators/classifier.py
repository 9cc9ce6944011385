"""What SVC and NuSVC share: splitting classes into machines and reading them together."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from pysvm.arrays import Floats, Indices
from pysvm.errors import NotFittedError
from pysvm.estimators import inputs, probability, targets, voting
from pysvm.estimators.base import SupportVectorMachine
from pysvm.estimators.calibration import calibrate
from pysvm.estimators.fitted import Fitted, in_public_order
from pysvm.estimators.formulations import Answer
from pysvm.estimators.job import Job
from pysvm.estimators.training_set import (
    Classes,
    Part,
    Samples,
    TrainingSet,
    class_runs,
    labelled_set,
)
from pysvm.solver import Task


def _classes(fitted: Fitted) -> Classes:
    assert fitted.classes is not None
    return fitted.classes


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(SupportVectorMachine):
    """The base of SVC and NuSVC."""

    _estimator_type: ClassVar[str] = "classifier"

    class_weight: Mapping[Any, float] | str | None = None
    multi_class: str = "ovo"
    decision_function_shape: str = "ovr"
    break_ties: bool = True
    probability: bool = False
    random_state: Any = None

    @property
    def _calibrates(self) -> bool:
        return bool(self.probability) and not isinstance(self.probability, str)

    def _training_set(self, samples: Samples, y: Any, weights: Floats) -> TrainingSet:
        return labelled_set(samples, y, weights, self.class_weight)

    def _parts(self, data: TrainingSet) -> list[Part]:
        runs = [(int(data.targets[run.start]), run) for run in class_runs(data.targets)]
        if self.multi_class == "ovr" and len(runs) > 2:
            everything = (slice(0, len(data.targets)),)
            return [Part(everything, np.where(data.targets == c, 1.0, -1.0), c) for c, _ in runs]
        parts = []
        for (low, below), (high, above) in combinations(runs, 2):
            signs = np.ones(below.stop - below.start + above.stop - above.start)
            signs[: below.stop - below.start] = -1
            # scikit-learn's f favours the later class of two, but the earlier in a pair of many.
            positive, negative = sorted((low, high), reverse=len(runs) == 2)
            sign = 1.0 if positive == high else -1.0
            parts.append(Part((below, above), signs, positive, negative, sign))
        return parts

    def _finish(self, job: Job, answers: list[Answer]) -> Task[Fitted]:
        fitted = yield from super()._finish(job, answers)
        if not self._calibrates:
            return fitted
        sigmoids = yield from calibrate(job, answers, self._solve)
        ordered = [sigmoid for _, sigmoid in in_public_order(job.parts, sigmoids)]
        return replace(fitted, sigmoids=np.array(ordered))

    def _adopt(self, fitted: Fitted) -> None:
        super()._adopt(fitted)
        self.classes_ = _classes(fitted).labels
        self.class_weight_ = _classes(fitted).weights

    def class_scores(self, values: Floats) -> Floats:
        """From (rows, machines) values to (rows, classes) scores. The highest score wins."""
        if len(self.machines_) == 1:
            return np.hstack([-values, values])
        if not self.expansion_.one_vs_one:
            return values
        return voting.one_vs_one_scores(values, len(self.classes_))

    def class_indices(self, values: Floats) -> Indices:
        """From (rows, machines) values to each row's predicted position in `classes_`."""
        return self._winners(_classes(self._require_fit()), self.expansion_.one_vs_one, values)

    def _winners(self, classes: Classes, one_vs_one: bool, values: Floats) -> Indices:
        precedence = classes.precedence
        if len(precedence) == 2:
            return (values[:, 0] >= 0 if precedence[0] else values[:, 0] > 0).astype(np.intp)
        if not one_vs_one:
            return voting.best_class(values, precedence)
        scores = voting.one_vs_one_scores(values, len(precedence))
        if self.break_ties:
            return voting.best_class(scores, precedence)
        return np.asarray(np.rint(scores).argmax(axis=1))

    def _predictions(
        self, classes: Classes | None, one_vs_one: bool, values: Floats
    ) -> NDArray[Any]:
        assert classes is not None
        return classes.labels[self._winners(classes, one_vs_one, values)]

    def decision_function(self, X: Any) -> Floats:
        """f for two classes; for more, a score a class, or f a pair with the "ovo" shape."""
        fitted = self._require_fit()
        if len(self.classes_) == 2:
            return self.machine_values(X)[:, 0]
        if self.decision_function_shape == "ovo":
            return self.machine_values(X)
        return self._evaluate(fitted, X, self.class_scores)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The weighted share of rows that are predicted correctly."""
        predicted = self.predict(X)
        right = predicted == targets.as_labels(y, len(predicted))
        return float(np.average(right, weights=inputs.as_weights(sample_weight, len(right))))

    # These are properties so that `hasattr` tells scikit-learn whether there are probabilities.
    @property
    def predict_proba(self) -> Callable[[Any], Floats]:
        """X ↦ each class's probability, in the order of `classes_`. The likeliest is predicted."""
        self._require_probability()
        return self._predict_proba

    @property
    def predict_log_proba(self) -> Callable[[Any], Floats]:
        """X ↦ the logarithm of `predict_proba`."""
        self._require_probability()
        return self._predict_log_proba

    def _require_probability(self) -> None:
        if not self._calibrates:
            raise AttributeError("predict_proba is not available when probability=False")

    def _predict_proba(self, X: Any) -> Floats:
        fitted = self._require_fit()
        sigmoids, pairs = fitted.sigmoids, fitted.expansion_.one_vs_one
        if sigmoids is None:
            raise NotFittedError("This model was fitted with probability=False. Call fit again.")

        def reduce(values: Floats) -> Floats:
            chances = probability.probabilities(values, sigmoids, len(self.classes_), pairs)
            return probability.led_by(chances, self.class_indices(values))

        return self._evaluate(fitted, X, reduce)

    def _predict_log_proba(self, X: Any) -> Floats:
        return np.log(self._predict_proba(X))

    # scikit-learn's scorers choose how to read a method's output by its name.
    _predict_proba.__name__ = "predict_proba"
    _predict_log_proba.__name__ = "predict_log_proba"
