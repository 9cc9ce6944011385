"""Scores of predictions against the truth, with 95% intervals and trivial baselines."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pysvm.arrays import Flags, Floats, Indices, sums_by

Z_95 = 1.959963984540054

Scorer = Callable[[np.ndarray, np.ndarray], float]


def accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(truth == predicted))


def balanced_accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    """The mean of the recalls of the classes that occur in `truth`."""
    right, total = _right_by_class(truth, predicted)
    return float(np.mean(right / total))


def r2(truth: Floats, predicted: Floats) -> float:
    """The share of the variance explained. A constant truth gives 1 if met exactly, else 0."""
    error = float(np.sum((truth - predicted) ** 2))
    if truth.min() == truth.max():
        return float(error == 0)
    return 1 - error / float(np.sum((truth - truth.mean()) ** 2))


SCORERS: dict[str, Scorer] = {
    "accuracy": accuracy,
    "balanced_accuracy": balanced_accuracy,
    "r2": r2,
    "neg_mean_squared_error": lambda truth, predicted: -float(np.mean((truth - predicted) ** 2)),
    "neg_mean_absolute_error": lambda truth, predicted: -float(np.mean(abs(truth - predicted))),
}


@dataclass(frozen=True)
class Score:
    """A score on `rows` held-out rows, its 95% interval, and what a trivial rule gets there."""

    name: str
    value: float
    low: float
    high: float
    baseline: float
    baseline_rule: str
    rows: int

    def show(self, value: float) -> str:
        return f"{value:z.3f}" if self.name == "R²" else f"{value:.1%}"

    def __str__(self) -> str:
        return (
            f"{self.name} {self.show(self.value)} on {self.rows:,} held-out rows "
            f"(95% interval {self.show(self.low)} to {self.show(self.high)}); "
            f"baseline {self.show(self.baseline)} ({self.baseline_rule})"
        )


def wilson_interval(right: float, total: float) -> tuple[float, float]:
    """Wilson's interval for a proportion, which stays sensible at 0%, 100% and on few rows."""
    middle = (right + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * (right * (total - right) / total + Z_95**2 / 4) ** 0.5 / (total + Z_95**2)
    return max(0.0, float(middle - half)), min(1.0, float(middle + half))


def independent_share(values: np.ndarray, subjects: Indices | None) -> float:
    """How much of an independent row each row is worth, when a subject's rows tend to agree.

    This is the reciprocal of Kish's design effect for the mean of the values.
    """
    if subjects is None:
        return 1.0
    _, subject, sizes = np.unique(subjects, return_inverse=True, return_counts=True)
    count, deviations = len(sizes), values - values.mean()
    least = len(values) / float(np.sum(sizes.astype(float) ** 2))
    between = float(np.sum(sums_by(subject, deviations) ** 2))
    if count < 2 or not deviations.any():
        return least
    measured = float(deviations @ deviations) * (count - 1) / count / between if between else 1.0
    return min(max(measured, least), 1.0)


def accuracy_score(
    truth: np.ndarray,
    predicted: np.ndarray,
    trained_on: np.ndarray,
    subjects: Indices | None = None,
) -> Score:
    """Accuracy, beside always answering the commonest label of `trained_on`."""
    labels, counts = np.unique(trained_on, return_counts=True)
    commonest = labels[counts.argmax()]
    right = int(np.sum(truth == predicted))
    worth = independent_share(truth == predicted, subjects)
    low, high = wilson_interval(worth * right, worth * len(truth))
    baseline = float(np.mean(truth == commonest))
    rule = f"always answering “{commonest}”"
    return Score("Accuracy", right / len(truth), low, high, baseline, rule, len(truth))


def balanced_accuracy_score(
    truth: np.ndarray, predicted: np.ndarray, subjects: Indices | None = None
) -> Score:
    """Mean recall. The classes' Wilson intervals are combined in quadrature."""
    right, total = _right_by_class(truth, predicted)
    recall = right / total
    worth = independent_share(truth == predicted, subjects)
    ends = np.array(list(map(wilson_interval, worth * right, worth * total)))
    below, above = np.linalg.norm(ends - recall[:, None], axis=0) / len(recall)
    value, rule = float(recall.mean()), "always answering one class"
    low, high = value - float(below), value + float(above)
    return Score("Balanced accuracy", value, low, high, 1 / len(recall), rule, len(truth))


def r2_score(
    truth: Floats, predicted: Floats, trained_on: Floats, subjects: Indices | None = None
) -> Score:
    """R², beside always answering the mean of `trained_on`.

    The interval is the delta method's for log(1 − R²), which cannot pass 1 and needs one pass.
    """
    value = low = high = r2(truth, predicted)
    if value < 1 and truth.min() < truth.max():
        error, spread = (truth - predicted) ** 2, (truth - truth.mean()) ** 2
        influence = error / error.mean() - spread / spread.mean()
        rows = len(truth) * independent_share(influence, subjects)
        factor = float(np.exp(Z_95 * influence.std(ddof=1) / rows**0.5))
        low, high = 1 - (1 - value) * factor, 1 - (1 - value) / factor
    baseline = r2(truth, np.full(len(truth), trained_on.mean()))
    return Score("R²", value, low, high, baseline, "always answering the mean", len(truth))


def inlier_score(predicted: np.ndarray, nu: float, subjects: Indices | None = None) -> Score:
    """The share of unseen rows that a novelty detector accepts, beside the share it aims for."""
    inside, total = int(np.sum(predicted > 0)), len(predicted)
    worth = independent_share(predicted > 0, subjects)
    low, high = wilson_interval(worth * inside, worth * total)
    return Score("Share called normal", inside / total, low, high, 1 - nu, "the aim, 1 − ν", total)


class Confusion(NamedTuple):
    """`counts[i, j]` rows of class `labels[i]` were called `labels[j]`. 0/0 is NaN."""

    labels: np.ndarray
    counts: Indices
    precision: Floats
    recall: Floats


def confusion(truth: np.ndarray, predicted: np.ndarray, classes: np.ndarray) -> Confusion:
    """The confusion matrix over `classes` and any other label in `truth`."""
    labels = np.union1d(classes, truth)
    cells = np.searchsorted(labels, truth) * len(labels) + np.searchsorted(labels, predicted)
    counts = np.bincount(cells, minlength=len(labels) ** 2).reshape(len(labels), -1)
    precision, recall = (
        np.where(total > 0, counts.diagonal() / np.maximum(total, 1), np.nan)
        for total in (counts.sum(axis=0), counts.sum(axis=1))
    )
    return Confusion(labels, counts, precision, recall)


class Curves(NamedTuple):
    """ROC and precision-recall curves, one point a threshold, strictest first."""

    false_positive_rate: Floats
    recall: Floats
    precision: Floats
    roc_area: float
    average_precision: float


def ranking_curves(positive: Flags, values: Floats) -> Curves:
    """How well `values` rank the `positive` rows first. Both kinds of row must occur."""
    order = np.argsort(-values, kind="stable")
    last_of_tie = np.flatnonzero(np.append(np.diff(values[order]) != 0, True))
    hits = np.cumsum(positive[order])[last_of_tie]
    alarms = last_of_tie + 1 - hits
    recall = np.append(0.0, hits / hits[-1])
    false_rate = np.append(0.0, alarms / alarms[-1])
    precision = np.append(1.0, hits / (last_of_tie + 1))
    area = float(np.trapezoid(recall, false_rate))
    return Curves(false_rate, recall, precision, area, float(np.diff(recall) @ precision[1:]))


def _right_by_class(truth: np.ndarray, predicted: np.ndarray) -> tuple[Floats, Floats]:
    _, codes, total = np.unique(truth, return_inverse=True, return_counts=True)
    return np.bincount(codes, truth == predicted).astype(float), total.astype(float)
