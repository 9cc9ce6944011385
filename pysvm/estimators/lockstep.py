"""Sharing one memory budget among problems that are solved together."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pysvm.solver import Dual, Gram, Memory, Settings, Solution, Task, lockstep_width, solve
from pysvm.solver.gram import FactorGram, StoredGram
from pysvm.solver.row_cache import computed_square


class Budget(NamedTuple):
    """The settings for one problem, or for a group that will divide them further."""

    settings: Settings
    together: bool = False
    """Whether other problems advance in lockstep with this one."""
    memory: Memory | None = None

    def solve(self, dual: Dual) -> Task[Solution]:
        return solve(dual, self.settings, self.together, self.memory)

    def with_cache(self, cache_bytes: int) -> "Budget":
        return self._replace(settings=replace(self.settings, cache_bytes=cache_bytes))

    def after(self, steps: int) -> "Budget":
        """What is left once this many steps have been taken."""
        if (limit := self.settings.max_steps) is None:
            return self
        return self._replace(settings=replace(self.settings, max_steps=limit - steps))

    def divide(self, count: int, size: int, row_bytes: int) -> tuple[int, "Budget"]:
        """How many of `count` problems on `size` rows to run at once, and the budget of each."""
        if count == 1:
            return 1, self
        width = lockstep_width(size, count, self.settings, row_bytes)
        each = self.with_cache(self.settings.cache_bytes // width)
        return width, each._replace(together=self.together or width > 1)

    def less(self, entries: int) -> "Budget | None":
        """What is left after keeping this many kernel values, if they take under two thirds."""
        cache = self.settings.cache_bytes
        return self.with_cache(cache - 8 * entries) if 12 * entries <= cache else None

    def store(self, gram: Gram) -> Task[tuple[Gram, "Budget"]]:
        """For many problems on the same rows: compute each entry once, if that pays and fits."""
        left = self.less(gram.size**2)
        if left is None or isinstance(gram, FactorGram) or not gram.is_dear:
            return gram, self
        matrix = yield from computed_square(gram, np.arange(gram.size))
        return StoredGram(matrix, None, gram.roughness, gram.definite), left
