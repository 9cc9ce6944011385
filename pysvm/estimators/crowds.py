"""Stating and solving the small pairs of classes in crowds.

Stating a problem, and reading its answer, takes dozens of NumPy calls. With hundreds of pairs of a
hundred rows each, those calls are most of the fit unless the pairs share them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import numpy as np

from pysvm.arrays import Floats
from pysvm.estimators.formulations import Answer, Problem, Solver
from pysvm.estimators.lockstep import Budget
from pysvm.estimators.pair_matrices import PairMatrices
from pysvm.estimators.pair_table import PairTable
from pysvm.estimators.small_pairs import SmallPairs
from pysvm.estimators.starts import Hint
from pysvm.estimators.training_set import Part
from pysvm.products import IN_BROWSER
from pysvm.solver import Gram, Stop, Task, gather
from pysvm.solver.crowd_grams import worst_rounding
from pysvm.solver.gram import ROUNDING

# Fewer matrices than this, with no other job's beside them, are too few for lockstep.
FEWEST_PAIRS = 8
MOST_ENTRIES, MOST_AT_ONCE = 1 << 20, 5
# A hopeful guess at how full the box is, for choosing a precision. The answers are checked.
LIKELY_FULLNESS = 0.01

T = TypeVar("T")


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
        groups = small.groups(most_entries) if enough else []
        self._tables = [PairTable(parts, members, weights) for members in groups]
        self.cover_all = sum(map(len, groups)) == len(parts)
        spare = budget.settings.cache_bytes
        least = spare // 2
        for table in self._tables if keep and small.entries else ():
            if spare - 8 * table.entries >= least:
                table.keeps, spare = True, spare - 8 * table.entries
        self.budget = budget.with_cache(spare)
        """What is left beside the kept matrices, which take up to half."""

    def answers(
        self, solve: Solver, C: float, hints: Sequence[Hint | None]
    ) -> Task[dict[int, Answer]]:
        """An answer, which may be unfinished, by the position of each part that was tried."""

        def solved(table: PairTable, problem: Problem) -> Task[Iterable[Answer]]:
            return table.split((yield from solve(problem)))

        return self._by_part(solved, C, hints, self._at_once)

    def held_out_values(
        self, solve: Solver, C: float, hints: Sequence[Hint], held: Floats
    ) -> Task[dict[int, Sequence[Floats | None]]]:
        """For each part and each fold, the f at the part's rows without the share that is `held`.

        None stands for a machine that was not finished.
        """

        def fold(table: PairTable, whole: Problem, shares: Floats) -> Task[list[Floats | None]]:
            left = 1 - shares[table.rows]
            kept = table.signs * (left > 0)
            # A class that is held out whole leaves nothing to train on.
            sound = (kept.max(axis=1) > 0) & (kept.min(axis=1) < 0)
            left[~sound] = 1
            hint = whole.hint and replace(whole.hint, coefficients=whole.hint.coefficients * left)
            joint = yield from solve(replace(whole, weights=whole.weights * left, hint=hint))
            assert whole.crowd is not None
            values = whole.crowd.effect(joint.coefficients) + np.asarray(joint.intercept)[:, None]
            done = sound & (joint.stop == Stop.CONVERGED)
            return [f if ok else None for f, ok in zip(table.unpadded(values), done, strict=True)]

        def folds(table: PairTable, whole: Problem) -> Task[Iterable[Sequence[Floats | None]]]:
            tasks = [fold(table, whole, shares) for shares in held]
            return zip(*(yield from gather(tasks, self._at_once)), strict=True)

        return self._by_part(folds, C, hints, 1)

    def _by_part(
        self,
        work: Callable[[PairTable, Problem], Task[Iterable[T]]],
        C: float,
        hints: Sequence[Hint | None],
        width: int,
    ) -> Task[dict[int, T]]:
        """Do the work on each table's problem, which gives a result for each of its members."""
        if not self._tables:
            return {}
        source = self._features or PairMatrices(self._quickest_gram(C))

        def results(table: PairTable) -> Task[Iterable[tuple[int, T]]]:
            grams = yield from table.grams(source)
            hint = None if self._features else table.joint_hint(hints)
            problem = Problem(self._gram, table.signs, table.weights, self.budget, hint, grams)
            return zip(table.members, (yield from work(table, problem)), strict=True)

        # Where float64 itself may fall short, only the descent can tell how far it got.
        rounding, tol = C * worst_rounding(self._gram), self.budget.settings.tol
        safe = [table for table in self._tables if rounding * table.heaviest < tol / 20]
        # Larger pairs are most of the work, so beside them these count for little of the progress.
        count = len(safe) * (1 if self.cover_all else 10)
        return dict(chain(*(yield from gather(map(results, safe), width, count))))

    def _quickest_gram(self, C: float) -> Gram:
        """In float32 if that will probably do, and the matrices are for this C alone."""
        size = LIKELY_FULLNESS * C * max(table.heaviest for table in self._tables)
        noise = ROUNDING[np.float32] * size * float(self._gram.roughness.mean())
        narrow = noise < self.budget.settings.tol / 4 and not (self._keep or IN_BROWSER)
        return (narrow and self._gram.single()) or self._gram
