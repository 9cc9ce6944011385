"""The variables being optimised, with their scores kept up to date."""

from dataclasses import dataclass

import numpy as np

from pysvm.arrays import Flags, Floats, Indices, sums_by
from pysvm.solver.row_cache import RowCache
from pysvm.solver.survey import Survey, barriers_of
from pysvm.solver.tasks import Task


@dataclass
class ActiveSet:
    cache: RowCache
    rows: Indices | None
    beta: Floats
    scores: Floats
    lower: Floats
    upper: Floats
    second_group: Flags | None
    roughness: Floats

    def __post_init__(self) -> None:
        self._barriers, self.free = barriers_of(
            self.beta, self.lower, self.upper, self.second_group
        )

    def survey(self) -> Survey:
        return Survey(self.scores, self._barriers, self.free)

    def _set(self, variables: Indices, values: Floats, lower: Floats, upper: Floats) -> None:
        self.beta[variables] = values
        barriers, self.free[variables] = barriers_of(
            values, lower, upper, self.groups_of(variables)
        )
        # Row by row is quicker than NumPy's indexing in two dimensions.
        for row in range(len(barriers)):
            self._barriers[row][variables] = barriers[row]

    def square(self, variables: Indices) -> Task[Floats]:
        return self.cache.square(variables if self.rows is None else self.rows[variables])

    def groups_of(self, variables: Indices) -> Flags | None:
        return None if self.second_group is None else self.second_group[variables]

    def effect(self, variables: Indices, change: Floats, on: Indices | None = None) -> Task[Floats]:
        """K @ change, for the variables `on` or for all."""
        if self.rows is None:
            return (yield from self.cache.product(variables, change, on))
        per_row = sums_by(self.rows[variables], change, self.cache.gram.size)
        moved = np.flatnonzero(per_row)
        columns, places = (None, self.rows) if on is None else self._distinct_rows(on)
        values = yield from self.cache.product(moved, per_row[moved], columns)
        return values[places]

    def move(
        self, variables: Indices, values: Floats, lower: Floats, upper: Floats
    ) -> Task[tuple[Indices, float]]:
        """Give the variables new values. Returns which of them moved, and the objective's fall."""
        change = values - self.beta[variables]
        self._set(variables, values, lower, upper)
        moved = change.nonzero()[0]
        variables, change = variables[moved], change[moved]
        effect = yield from self.effect(variables, change)
        gain = change.dot(self.scores[variables]) - change.dot(effect[variables]) / 2
        self.scores -= effect
        return moved, float(gain)

    def subset(self, keep: Indices) -> "ActiveSet":
        free = self.free
        if self.rows is None:
            cache, rows = self.cache.subset(keep, free[keep]), None
        else:
            distinct, rows = self._distinct_rows(keep)
            cache = self.cache.subset(distinct, sums_by(rows, free[keep]) > 0)
            if len(distinct) == len(keep) and (rows == np.arange(len(keep))).all():
                rows = None
        beta, scores, lower, upper = (
            values[keep] for values in (self.beta, self.scores, self.lower, self.upper)
        )
        return ActiveSet(
            cache, rows, beta, scores, lower, upper, self.groups_of(keep), self.roughness[keep]
        )

    def absorb(self, child: "ActiveSet", keep: Indices) -> Task[None]:
        """Take over a subset's answer, and bring the other variables' scores up to date."""
        change = child.beta - self.beta[keep]
        moved = change.nonzero()[0]
        left_out = np.ones(len(self.beta), bool)
        left_out[keep] = False
        others = left_out.nonzero()[0]
        self._set(keep, child.beta, child.lower, child.upper)
        self.scores[keep] = child.scores
        child.cache = self.cache  # frees the subset's rows
        self.scores[others] -= yield from self.effect(keep[moved], change[moved], others)

    def _distinct_rows(self, variables: Indices) -> tuple[Indices, Indices]:
        """The rows that these variables use, and each variable's place among them."""
        assert self.rows is not None
        rows = self.rows[variables]
        used = np.zeros(self.cache.gram.size, bool)
        used[rows] = True
        return used.nonzero()[0], (used.cumsum() - 1)[rows]
