"""Rows of a table with their targets: what is split, searched and fitted."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from pysvm.arrays import Floats, Indices
from pysvm.data.categories import quoted
from pysvm.data.column import Column
from pysvm.data.layout import Layout
from pysvm.data.preprocessing import Preprocessor
from pysvm.data.table import Table
from pysvm.errors import InputError
from pysvm.solver import Progress
from pysvm.workflow.copies import copy_groups, sparse_digests
from pysvm.workflow.search import ScoredFold, make_splits
from pysvm.workflow.splits import group_strata, quantile_strata, stratified_sample
from pysvm.workflow.subjects import joined, subject_columns, subjects_of
from pysvm.workflow.table_model import TableModel, standardised, target_scaling
from pysvm.workflow.targets import Task, read_like, read_target

# A LIBSVM file with more features than this is compared by digests, not column by column.
MOST_COLUMNS_COMPARED = 200
FEWEST_SUBJECTS = 5


@dataclass(frozen=True)
class Sample:
    """`y[i]` is the target of the table's row `rows[i]`. Copies share a number in `groups`."""

    table: Table
    task: Task
    rows: Indices
    y: np.ndarray
    groups: Indices
    subject: str | None = None
    """The column of ids whose rows a split keeps together."""
    subjects: Indices | None = None
    """A number that the rows of one subject, and their copies, share."""

    @classmethod
    def of(cls, table: Table, task: Task, group: str | bool = True) -> Self:
        """Every row that has a target. `group` is a column of subjects, or whether to seek one."""
        values, known = read_target(table, task)
        rows = np.flatnonzero(known)
        plain = cls(table, task, rows, values[rows], rows)
        plain = replace(plain, groups=plain.find_copies())
        if isinstance(group, str):
            sample = plain._by_subject(table[group])
            if obstacle := sample._obstacle():
                raise InputError(f"Rows cannot be kept together by {quoted(group)}: {obstacle}.")
            return sample
        options = [plain._by_subject(column) for column in subject_columns(table) if group]
        usable = [sample for sample in options if not sample._obstacle()]
        return min([plain, *usable], key=lambda sample: sample.unit_count)

    def _by_subject(self, column: Column) -> Self:
        subjects = joined(subjects_of(column, self.rows), self.groups)
        # A new subject's id is one that the model has never seen.
        table = self.table.with_kinds({column.name: "ignored"})
        return replace(self, table=table, subject=column.name, subjects=subjects)

    def _obstacle(self) -> str | None:
        """Why a split by subject could not score a model."""
        if self.subject == self.table.target:
            return "it is the target"
        if not self.table.features:
            return "no other column is left to learn from"
        if self.unit_count < FEWEST_SUBJECTS:
            return f"it needs {FEWEST_SUBJECTS} different values, and has {self.unit_count}"
        leaders = np.unique(self.units, return_index=True)[1]
        if 2 * len(np.unique(self.strata[leaders])) > len(leaders):
            return "it has too few different values for each class"
        return None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def units(self) -> Indices:
        """Rows that share a number here stay on one side of every split."""
        return self.groups if self.subjects is None else self.subjects

    @property
    def unit_count(self) -> int:
        return len(np.unique(self.units))

    @property
    def strata(self) -> np.ndarray:
        """What a split keeps in proportion. The rows of a unit share theirs."""
        if self.subjects is None:
            return self._row_strata
        return group_strata(self.y, self.subjects, numeric=self.task == "regression")

    @property
    def _row_strata(self) -> np.ndarray:
        return quantile_strata(self.y) if self.task == "regression" else self.y

    def take(self, chosen: Indices) -> Self:
        subjects = None if self.subjects is None else self.subjects[chosen]
        rows, y, groups = self.rows[chosen], self.y[chosen], self.groups[chosen]
        return replace(self, rows=rows, y=y, groups=groups, subjects=subjects)

    def at_most(self, count: int, seed: int, of_each_class: int = 5) -> Self:
        return self.take(stratified_sample(self._row_strata, count, seed, of_each_class))

    def find_copies(self, *others: Self) -> Indices:
        """`copy_groups` of these rows followed by the others', which may be of other files."""
        samples = (self, *others)
        by_sample = [sample.comparable(self.table) for sample in samples]
        columns = map(np.concatenate, zip(*by_sample, strict=True))
        y = np.concatenate([sample.y for sample in samples])
        return copy_groups(columns, y, added=len(y) - len(self))

    def comparable(self, like: Table) -> Iterator[np.ndarray]:
        """The features, as columns that line up with those of other samples."""
        entries = self.table.entries
        if entries is not None and len(like.features) > MOST_COLUMNS_COMPARED:
            digests = sparse_digests(entries.starts, entries.indices, entries.values)
            yield from digests[:, self.rows]
            return
        layout = Layout(tuple(like.names), tuple(like.features), like.target, entries is not None)
        for name, column in zip(like.features, layout.feature_columns(self.table), strict=True):
            if self.table is like:
                yield comparable_values(column)[self.rows]
            elif like[name].kind == "category":
                yield column.codes_in(like[name].categories()[1], self.rows)
            else:
                yield read_like(column, like[name]).numbers()[self.rows]

    def folds(self, cv: Any, seed: int, scale: bool) -> list[ScoredFold]:
        """Folds whose imputing, encoding and scaling have seen only their own training rows."""
        folds, table = [], self.table
        classifying = self.task == "classification"
        strata = None if self.subjects is None else self.strata
        for train, test in make_splits(cv, self.y, classifying, seed, self.units, strata):
            preprocessor = Preprocessor.fit(table, self.rows[train], scale=scale)
            X, scaling = preprocessor.transform(table, self.rows), self.take(train)._scaling()
            y_train = standardised(self.y[train], *scaling)
            folds.append(ScoredFold(X[train], y_train, X[test], self.y[test], *scaling))
        return folds

    def fit_steps(self, estimator: Any, scale: bool) -> Generator[Progress, None, TableModel]:
        """Fit the preprocessing and then `estimator` on these rows."""
        preprocessor = Preprocessor.fit(self.table, self.rows, scale=scale)
        X, scaling = preprocessor.transform(self.table, self.rows), self._scaling()
        groups = self.units if self.unit_count < len(self) else None
        yield from estimator.fit_steps(X, standardised(self.y, *scaling), groups=groups)
        target = None if self.task == "novelty" else self.table.target
        return TableModel(estimator, preprocessor, target, *scaling)

    def _scaling(self) -> tuple[float, float]:
        return target_scaling(self.y, self.task)


def comparable_values(column: Column) -> Floats:
    """A column as numbers that are equal where its cells mean the same."""
    return column.categories()[0].astype(float) if column.kind == "category" else column.numbers()
