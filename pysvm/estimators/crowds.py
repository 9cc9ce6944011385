"""Gathering the small pairs of classes into crowds, each stated and solved as one table.

Stating a problem, and reading its answer, takes dozens of NumPy calls. With hundreds of pairs of a
hundred rows each, those calls are most of the fit unless the pairs share them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import chain, repeat
from typing import Any

import numpy as np

from pysvm.arrays import Floats, padded
from pysvm.estimators.formulations import Answer, Problem, Solver
from pysvm.estimators.lockstep import Budget
from pysvm.estimators.pair_matrices import PairMatrices
from pysvm.estimators.small_pairs import SmallPairs
from pysvm.estimators.starts import Hint
from pysvm.estimators.training_set import Part
from pysvm.products import IN_BROWSER
from pysvm.solver import Gram, Task, gather
from pysvm.solver.crowd_grams import CrowdGram, Factors, Squares, worst_rounding
from pysvm.solver.gram import ROUNDING, FactorGram

# Fewer matrices than this, with no other job's beside them, are too few for lockstep.
FEWEST_PAIRS = 8
MOST_ENTRIES, MOST_AT_ONCE = 1 << 20, 5
# A hopeful guess at how full the box is, for choosing a precision. The answers are checked.
LIKELY_FULLNESS = 0.01

Source = FactorGram | PairMatrices


class Crowds:
    """Every small pair of a job. With `keep`, their matrices are kept for the next C."""

    def __init__(
        self, parts: Sequence[Part], weights: Floats, gram: Gram, budget: Budget, *, keep: bool
    ) -> None:
        small = SmallPairs(parts, gram, budget.settings.max_steps)
        self._gram, self._features, self._keep = gram, small.features, keep
        # A third of the memory, at 8 bytes an entry and 4 more for the copy that is stepped.
        affordable = max(budget.settings.cache_bytes // 3 // 12, 1)
        most_entries = min(MOST_ENTRIES, affordable)
        self._at_once = min(affordable // most_entries, MOST_AT_ONCE)
        enough = small.features or budget.together or len(small.sizes) >= FEWEST_PAIRS
        tables = small.tables(most_entries) if enough else []
        self._crowds = [_Crowd(parts, members, weights) for members in tables]
        self.cover_all = sum(map(len, tables)) == len(parts)
        for crowd in self._crowds if keep and small.entries else ():
            if left := budget.less(crowd.entries):
                crowd.keeps, budget = True, left
        self.budget = budget
        """What is left beside the kept matrices."""

    def answers(
        self, solve: Solver, C: float, hints: Sequence[Hint | None]
    ) -> Task[dict[int, Answer]]:
        """An answer, which may be unfinished, by the position of each part that was tried."""
        if not self._crowds:
            return {}
        # Where float64 itself may fall short, only the descent can tell how far it got.
        rounding, tol = C * worst_rounding(self._gram), self.budget.settings.tol
        safe = [crowd for crowd in self._crowds if rounding * crowd.heaviest < tol / 20]
        source = self._features or PairMatrices(self._quickest_gram(C))
        tasks = [self._solved(crowd, source, solve, hints) for crowd in safe]
        # Larger pairs are most of the work, so beside them these count for little of the progress.
        count = len(tasks) * (1 if self.cover_all else 10)
        return dict(chain(*(yield from gather(tasks, self._at_once, count))))

    def _quickest_gram(self, C: float) -> Gram:
        """In float32 if that will probably do, and the matrices are for this C alone."""
        size = LIKELY_FULLNESS * C * max(crowd.heaviest for crowd in self._crowds)
        noise = ROUNDING[np.float32] * size * float(self._gram.roughness.mean())
        narrow = noise < self.budget.settings.tol / 4 and not (self._keep or IN_BROWSER)
        return (narrow and self._gram.single()) or self._gram

    def _solved(
        self, crowd: "_Crowd", source: Source, solve: Solver, hints: Sequence[Hint | None]
    ) -> Task[Iterable[tuple[int, Answer]]]:
        grams = yield from crowd.grams(source)
        hint = crowd.joint_hint(hints) if isinstance(grams, Squares) else None
        problem = Problem(self._gram, crowd.signs, crowd.weights, self.budget, hint, grams)
        return crowd.split((yield from solve(problem)))


class _Crowd:
    """Parts of like size, each padded with rows of no weight."""

    def __init__(self, parts: Sequence[Part], members: list[int], weights: Floats) -> None:
        self._members, self._parts = members, [parts[at] for at in members]
        self._sizes = [len(part.targets) for part in self._parts]
        self._used = used = np.arange(self._sizes[0]) < np.array(self._sizes)[:, None]
        self._rows = padded([part.rows for part in self._parts], used)
        self.signs = padded([part.targets for part in self._parts], used)
        self.weights = weights[self._rows] * used
        self.heaviest = float(self.weights.sum(axis=1).max())
        self.entries = used.size * used.shape[1]
        self.keeps = False
        self._kept: Squares | None = None

    def grams(self, source: Source) -> Task[CrowdGram]:
        if isinstance(source, FactorGram):
            return Factors(source, self._rows, self._used)
        if self._kept:
            return self._kept
        squares = Squares(source.gram, self._rows, self._used)
        for at, part in enumerate(self._parts):
            squares.put(at, (yield from source.of(part)))
        self._kept = squares if self.keeps else None
        return squares

    def joint_hint(self, every_hint: Sequence[Hint | None]) -> Hint | None:
        if not any(hints := [every_hint[at] for at in self._members]):
            return None
        pairs = zip(hints, self._sizes, strict=True)
        known = [hint or Hint(np.zeros(size), 1.0, 1.0) for hint, size in pairs]
        C, growth = np.array([(hint.C, hint.growth) for hint in known]).T[..., None]
        return Hint(padded([hint.coefficients for hint in known], self._used), C, growth)

    def split(self, joint: Answer) -> Iterable[tuple[int, Answer]]:
        columns = [self._by_member(joint, field.name) for field in fields(joint)]
        return zip(self._members, map(Answer, *columns), strict=True)

    def _by_member(self, joint: Answer, name: str) -> Iterable[Any]:
        value = getattr(joint, name)
        if not isinstance(value, np.ndarray):
            return repeat(value)
        if value.ndim == 1:
            return list(value.tolist())
        if name == "primal_weights":
            return list(value)
        return [row[:size] for row, size in zip(value, self._sizes, strict=True)]
