"""How a model does on the held-out rows, and what the user should be told about that."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from pysvm.arrays import Floats, Indices, Rows
from pysvm.data.categories import listed
from pysvm.kernels import KERNELS, parameter_names
from pysvm.solver import finish
from pysvm.workflow import metrics
from pysvm.workflow.experiment import Experiment
from pysvm.workflow.importance import Importance, importance_steps
from pysvm.workflow.leaks import leaking_columns
from pysvm.workflow.search import Cell, best_cell
from pysvm.workflow.table_model import TableModel

FEW_HELD_OUT = 20


@dataclass(frozen=True, repr=False)
class TrainingResult:
    """What `train` returns. `values` has a held-out row's score for each class, or else its f."""

    experiment: Experiment
    model: TableModel
    cells: Sequence[Cell]
    predicted: np.ndarray
    values: Floats

    @classmethod
    def assess_steps(
        cls, experiment: Experiment, model: TableModel, cells: Sequence[Cell]
    ) -> Generator[float, None, Self]:
        """Predict the held-out rows, yielding the share done."""
        estimator, held_out = model.estimator, experiment.held_out

        def winners_and_scores(X: Rows) -> Floats:
            values = estimator.machine_values(X)
            return np.column_stack(
                [estimator.class_indices(values), estimator.class_scores(values)]
            )

        method = {"classification": winners_and_scores, "regression": model.predict_encoded}.get(
            model.task, estimator.machine_values
        )
        values = yield from model.apply_steps(method, held_out.table, held_out.rows)
        if model.task == "classification":
            predicted, values = estimator.classes_[values[:, 0].astype(np.intp)], values[:, 1:]
        elif model.task == "novelty":
            predicted, values = np.where(values[:, 0] >= 0, 1, -1), values[:, 0]
        else:
            predicted = values
        return cls(experiment, model, cells, predicted, values)

    @property
    def actual(self) -> np.ndarray:
        return self.experiment.held_out.y

    @cached_property
    def score(self) -> metrics.Score:
        pair, trained_on = (self.actual, self.predicted), self.experiment.training.y
        subjects = self.experiment.held_out.subjects
        if self.model.task == "novelty":
            return metrics.inlier_score(self.predicted, self.model.estimator.nu, subjects)
        if self.model.task == "regression":
            return metrics.r2_score(*pair, trained_on, subjects)
        if self.experiment.recipe.scoring == "balanced_accuracy":
            return metrics.balanced_accuracy_score(*pair, subjects)
        return metrics.accuracy_score(*pair, trained_on, subjects)

    @property
    def params(self) -> dict[str, Any]:
        return main_params(self.model.estimator)

    @property
    def cv_score(self) -> float | None:
        """The winner's cross-validated score. It was picked for being high, so it flatters."""
        return best_cell(self.cells).score if self.cells else None

    @property
    def notes(self) -> list[str]:
        experiment = self.experiment
        notes = experiment.notes + experiment.class_notes()
        if self.cells and len(experiment.tuning_sample) < len(experiment.training):
            notes.append(
                f"Tuned on a random {len(experiment.tuning_sample):,} of the training rows, then "
                f"fitted on all {len(experiment.training):,}."
            )
        if experiment.recipe.tune and not experiment.recipe.tuning:
            notes.append("Nothing was tuned: a novelty detector has no target to be tuned on.")
        return notes

    @cached_property
    def warnings(self) -> list[str]:
        warnings, score = list(self.experiment.warnings), self.score
        if leaks := leaking_columns(self.experiment.training):
            warnings.append(
                f"{'Column' if len(leaks) == 1 else 'Each of the columns'} {listed(leaks)} gives "
                "the target away: alone, it predicts it almost perfectly. If it is filled in after "
                "the outcome is known, or derived from it, ignore it and train again."
            )
        if self.model.task != "novelty" and score.low <= score.baseline:
            verdict = "no better" if score.value <= score.baseline else "not clearly better"
            warnings.append(
                f"The model is {verdict} than the baseline: {score.baseline_rule} scores "
                f"{score.show(score.baseline)}, and the model {score.show(score.value)}. "
                + self._remedy()
            )
        if self.model.task == "novelty" and score.high < score.baseline:
            warnings.append(
                f"The model calls {score.show(1 - score.value)} of held-out rows unusual, where "
                f"ν aims for {score.show(1 - score.baseline)}. If they are as normal as the "
                "training rows, it fits those too closely: lower gamma."
            )
        if self.model.estimator.fit_status_:
            warnings.append(
                "The solver stopped short of the optimum. Scale the columns or lower C."
            )
        return warnings

    def _remedy(self) -> str:
        if self.score.rows < FEW_HELD_OUT:
            return f"With {self.score.rows} held out, there are too few rows to tell."
        if self.score.name == "Accuracy" and self.score.baseline > 0.8:
            return "One class dominates: try giving the classes equal (balanced) weight."
        return "The columns may say little about the target."

    def confusion(self) -> metrics.Confusion:
        return metrics.confusion(self.actual, self.predicted, self.model.estimator.classes_)

    def curves(self) -> dict[Any, metrics.Curves]:
        """ROC and precision-recall curves of each class against the rest, where both occur."""
        return {
            label: metrics.ranking_curves(positive, self.values[:, index])
            for index, label in enumerate(self.model.classes or [])
            if (positive := self.actual == label).any() and not positive.all()
        }

    def worst(self, count: int = 20) -> tuple[Indices, Floats]:
        """The worst-predicted rows, as positions in `predicted`, and how far off each one is.

        That is the residual; or the wrong class's lead over the right one; or, for novelty, f.
        """
        if self.model.task == "classification":
            right = self.actual[:, None] == self.model.estimator.classes_
            own = np.where(right, self.values, self.values.min(axis=1, keepdims=True)).max(axis=1)
            error = self.values.max(axis=1) - own
            wrong = np.flatnonzero(self.actual != self.predicted)
            order = wrong[np.argsort(-error[wrong], kind="stable")]
        elif self.model.task == "regression":
            error = self.actual - self.predicted
            order = np.argsort(-np.abs(error), kind="stable")
        else:
            error = self.values
            order = np.argsort(error, kind="stable")
        return order[:count], error[order[:count]]

    def importance(self, rows: int | None = None, repeats: int | None = None) -> Importance:
        """How far the score falls when each column is shuffled among the held-out rows."""
        return finish(importance_steps(self.experiment, self.model, rows, repeats))

    def summary(self) -> dict[str, Any]:
        """The main facts, ready for `json.dumps`."""
        model, score = self.model, self.score
        return {
            "rows": len(self.experiment.training.table),
            "train_rows": len(self.experiment.training),
            "test_rows": score.rows,
            "target": model.target,
            "task": model.task,
            "features": model.features,
            "classes": model.classes,
            "estimator": type(model.estimator).__name__,
            "params": {name: "inf" if v == np.inf else v for name, v in self.params.items()},
            "metric": score.name,
            "test_score": score.value,
            "interval": [score.low, score.high],
            "baseline": score.baseline,
            "cv_score": self.cv_score,
            "warnings": self.warnings,
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        warnings = [f"Warning: {warning}" for warning in self.warnings]
        return "\n".join([str(self.score), describe(self.model), *self.notes, *warnings])


def main_params(estimator: Any) -> dict[str, Any]:
    """The kernel and the parameters that shape the model, with γ as the number that was used."""
    kernel, given = estimator.kernel_, estimator.get_params()
    used = parameter_names(kernel.name) if kernel.name in KERNELS else ()
    own = {name: float(given[name]) for name in ("C", "nu", "epsilon") if name in given}
    return {"kernel": kernel.name, **own, **{name: getattr(kernel, name) for name in used}}


def describe(model: TableModel) -> str:
    """The model in one sentence."""
    params = main_params(model.estimator)
    kernel = params.pop("kernel")
    settings = ", ".join(f"{name} = {value:.4g}" for name, value in params.items())
    what = f"“{model.target}”" if model.target else "a class" if model.classes else "a number"
    goal = "finds unusual rows" if model.task == "novelty" else f"predicts {what}"
    count = len(model.features)
    return (
        f"{type(model.estimator).__name__} ({kernel} kernel, {settings}) {goal} from {count:,} "
        f"{'column' if count == 1 else 'columns'}, with "
        f"{len(model.estimator.support_):,} support vectors."
    )
