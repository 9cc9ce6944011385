"""A dual problem whose K is factor·factorᵀ, in the terms of the interior-point method.

A line is w followed by each group's offset.
"""

from typing import NamedTuple, Self

import numpy as np

from pysvm.arrays import Flags, Floats, Indices
from pysvm.solver.feasible import group_sums
from pysvm.solver.problem import Dual


class FeatureProblem(NamedTuple):
    factor: Floats
    linear: Floats
    lower: Floats
    upper: Floats
    second_group: Flags | None
    totals: Floats
    """What β must add to each feature, beyond w; and then to each group's sum."""

    @classmethod
    def of(cls, dual: Dual, factor: Floats, linear: Floats) -> Self:
        totals = np.append(np.zeros(factor.shape[1]), group_sums(dual.start, dual.second_group))
        return cls(factor, linear, dual.lower, dual.upper, dual.second_group, totals)

    @property
    def rank(self) -> int:
        return int(self.factor.shape[1])

    def design(self) -> Floats:
        """The features as rows, then a row that marks each group. A line times it predicts."""
        design, second = np.ones((len(self.totals), len(self.linear))), self.second_group
        design[: self.rank] = self.factor.T
        if second is not None:
            design[self.rank :] = ~second, second
        return design

    def errors(self, line: Floats) -> Floats:
        """Each variable's score less its offset."""
        weights, offsets = line[: self.rank], line[self.rank :]
        own = offsets if self.second_group is None else offsets.take(self.second_group)
        return self.linear - self.factor @ weights - own

    def at_bounds(self, errors: Floats) -> Floats:
        return np.where(errors > 0, self.upper, self.lower)

    def part(self, chosen: Indices, held: Floats | None = None) -> "FeatureProblem":
        """The problem on some variables, to which those that are `held` contribute."""
        second, totals = self.second_group, self.totals
        if held is not None:
            totals = totals - np.append(held @ self.factor, group_sums(held, second))
        factor, linear, lower, upper = (values[chosen] for values in self[:4])
        return FeatureProblem(
            factor, linear, lower, upper, None if second is None else second[chosen], totals
        )

    def has_room(self) -> bool:
        """Whether the sums can be met with every variable off its bounds."""
        least, most = (group_sums(bound, self.second_group) for bound in (self.lower, self.upper))
        sums = self.totals[self.rank :]
        return bool(((least < sums) & (sums < most)).all())
