"""One training run in stages: set rows aside, search on the rest, fit the winner."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from pysvm.arrays import is_sparse
from pysvm.data.categories import listed, quoted
from pysvm.data.preprocessing import Preprocessor
from pysvm.data.table import Table
from pysvm.errors import InputError
from pysvm.solver import Progress
from pysvm.workflow.default_grid import COSTLY_C, DEFAULT_KERNELS, default_grid
from pysvm.workflow.recipe import Recipe
from pysvm.workflow.sample import Sample
from pysvm.workflow.search import Cell, Search, best_cell, expand
from pysvm.workflow.splits import held_out_split
from pysvm.workflow.subjects import subjects_of
from pysvm.workflow.table_model import TableModel
from pysvm.workflow.targets import read_test_target, suggest_task

FEWEST_ROWS = 4
# The best settings hardly move beyond this many rows, while the cost grows with their square.
MOST_TUNING_ROWS = 2500
MOST_TUNING_VALUES = 1_000_000
FEWEST_TUNING_ROWS = 1000
# With a subsample to train on, scoring more rows than this would be most of the wait.
ENOUGH_HELD_OUT = 10_000
MOST_WIDENINGS = 5


class Experiment:
    """The `training` and `held_out` rows of a run. Nothing that is fitted sees the second."""

    def __init__(self, table: Table, test: Table | None, recipe: Recipe) -> None:
        self.recipe = recipe
        self.notes: list[str] = []
        self.warnings: list[str] = []
        if not table.features:
            raise InputError("No column is left to learn from. Mark one as a number or a category.")
        usable = Sample.of(table, recipe.task, recipe.group)
        self.row_count = len(usable)
        self._note_missing_targets(usable, "")
        if recipe.task == "novelty" and table.target and suggest_task(table) == "novelty":
            self.notes.append(
                f"Column {quoted(table.target)} has only one value, so the model finds unusual "
                "rows. If its empty cells are a second class, fill them in."
            )
        if usable.subject:
            self.notes.append(
                f"Rows with the same {quoted(usable.subject)} stay on one side of every split, and "
                "the model does not see that column, so it is not judged on ids that it knows."
            )
        if test is None:
            self.training, self.held_out = self._split(usable)
        else:
            self.training = usable
            self.held_out = self._second_file(test)
        if recipe.max_rows is not None and recipe.max_rows < len(self.training):
            available = len(self.training)
            self.training = self.training.at_most(recipe.max_rows, recipe.seed)
            if test is None:
                enough = max(recipe.max_rows, ENOUGH_HELD_OUT)
                self.held_out = self.held_out.at_most(enough, recipe.seed, 0)
            self.notes.append(
                f"Trained on a random {len(self.training):,} of the {available:,} training rows."
            )

    def _split(self, usable: Sample) -> tuple[Sample, Sample]:
        distinct = len(np.unique(usable.groups))
        if distinct < FEWEST_ROWS:
            raise InputError(
                f"There are only {distinct} different rows with a target. At least {FEWEST_ROWS} "
                "are needed, so that some can be held out to score the model."
            )
        if copies := len(usable) - distinct:
            self.notes.append(
                f"{_rows(copies)} another row exactly. Copies stay on one side of every split, so "
                "the model is not scored on rows that it has memorised."
            )
        recipe = self.recipe
        split = held_out_split(usable.strata, recipe.test_fraction, recipe.seed, usable.units)
        return usable.take(split.train), usable.take(split.test)

    def _second_file(self, test: Table) -> Sample:
        training, table = self.training, self.training.table
        preprocessor = Preprocessor.fit(table, training.rows, scale=False)
        # Raises now, rather than after the search, if the file does not match.
        test = preprocessor.layout.align(test)
        self.notes += [f"Test file: {note}" for note in preprocessor.notes(test)]
        values, known = np.zeros(len(test)), np.ones(len(test), dtype=bool)
        if training.task != "novelty" and table.target:
            classes = np.unique(training.y)
            values, known = read_test_target(test, table[table.target], training.task, classes)
        rows = np.flatnonzero(known)
        held_out = Sample(test, training.task, rows, values[rows], rows)
        self._note_missing_targets(held_out, " of the test file")
        held_out = self._with_subjects(held_out)
        fresh = np.flatnonzero(training.find_copies(held_out)[len(training) :] >= len(training))
        # The same file twice leaves only the rows that are too ordinary to be known as copies.
        if len(fresh) == 0 or _same_rows(training, held_out):
            self.warnings.append(
                "Every row of the test file is in the training file too, so this score measures "
                "memory, not prediction. Use other rows, or leave the test file out."
            )
            return held_out
        if copies := len(held_out) - len(fresh):
            self.notes.append(
                f"In the test file, {_rows(copies)} a training row exactly. The score leaves "
                "such copies out."
            )
        return held_out.take(fresh)

    def _with_subjects(self, held_out: Sample) -> Sample:
        name = self.training.subject
        if not name or not (column := held_out.table.find(name)):
            return held_out
        known = self.training.table[name].categories()[1]
        if shared := np.count_nonzero(column.codes_in(known, held_out.rows) >= 0):
            self.warnings.append(
                f"The {quoted(name)} of {shared:,} of the {len(held_out):,} test rows is in the "
                "training file too, so the score may be higher than for new ones."
            )
        return replace(held_out, subject=name, subjects=subjects_of(column, held_out.rows))

    def _note_missing_targets(self, sample: Sample, where: str) -> None:
        if missing := len(sample.table) - len(sample):
            self.notes.append(
                f"Left out {missing:,} {'row' if missing == 1 else 'rows'}{where} with no value "
                f"for {quoted(sample.table.target or '')}."
            )

    @cached_property
    def tuning_sample(self) -> Sample:
        width = len(self.training.table.features)
        most = min(MOST_TUNING_ROWS, max(FEWEST_TUNING_ROWS, MOST_TUNING_VALUES // width))
        if len(self.training) < 1.4 * most:
            # Leaving out so few would cost accuracy and save little.
            return self.training
        return self.training.at_most(most, self.recipe.seed, 2 * self.recipe.folds)

    @cached_property
    def candidates(self) -> list[dict[str, Any]]:
        """The settings that the search tries; none if the run is not tuned."""
        recipe, sample = self.recipe, self.tuning_sample
        if not recipe.tuning:
            return []
        preprocessor = Preprocessor.fit(sample.table, sample.rows, scale=recipe.scale)
        X = preprocessor.transform(sample.table, sample.rows)
        variance = X.power(2).sum() / len(sample) if is_sparse(X) else X.var(axis=0).sum()
        kernels = recipe.kernels or DEFAULT_KERNELS
        has_C = hasattr(recipe.estimator(), "C")
        return expand(default_grid(kernels, float(variance), X.shape[1], recipe.params, has_C))

    def search(self) -> Search:
        recipe = self.recipe
        folds = self.tuning_sample.folds(recipe.folds, recipe.seed, recipe.scale)
        costly_C = COSTLY_C if len(self.tuning_sample) >= FEWEST_TUNING_ROWS else np.inf
        return Search(recipe.estimator(), self.candidates, folds, recipe.scoring, costly_C)

    def fit_steps(self, cells: Sequence[Cell]) -> Generator[Progress, None, TableModel]:
        """Fit on all the training rows, with the best of `cells` if there are any."""
        tuned = self.candidates[best_cell(cells).candidate] if cells else {}
        recipe = self.recipe
        model = yield from self.training.fit_steps(recipe.estimator(**tuned), recipe.scale)
        for _ in range(MOST_WIDENINGS):
            if recipe.task != "novelty" or "gamma" in recipe.params or not _too_tight(model):
                break
            wider = recipe.estimator(gamma=model.estimator.kernel_.gamma / 2)
            model = yield from self.training.fit_steps(wider, recipe.scale)
        return model

    def class_notes(self) -> list[str]:
        """Which classes the score says nothing about, and which the model cannot know."""
        if self.recipe.task != "classification":
            return []
        trained, scored = np.unique(self.training.y), np.unique(self.held_out.y)
        sentences = {
            "No held-out row has the class {}, so the score does not cover it.": (trained, scored),
            "Training never saw the class {}, so those rows count as wrong.": (scored, trained),
        }
        return [
            sentence.format(listed([str(label) for label in absent]))
            for sentence, pair in sentences.items()
            if len(absent := np.setdiff1d(*pair))
        ]


def _too_tight(model: TableModel) -> bool:
    """Whether a detector would flag far more than ν of new rows like its own.

    Left out, any support vector would fall outside, so their share is the share to expect.
    """
    detector = model.estimator
    (proof,) = detector.certificates_
    aim = detector.nu * len(proof.alpha)
    by_distance = hasattr(detector.kernel_, "gamma") and not hasattr(detector.kernel_, "coef0")
    return by_distance and bool(np.count_nonzero(proof.alpha) > aim + max(aim / 2, 4))


def _rows(count: int) -> str:
    return "1 row repeats" if count == 1 else f"{count:,} rows repeat"


def _same_rows(a: Sample, b: Sample) -> bool:
    pairs = zip(a.comparable(a.table), b.comparable(a.table), strict=True)
    return len(a) == len(b) and all(
        np.array_equal(ours, theirs, equal_nan=ours.dtype.kind == "f") for ours, theirs in pairs
    )
