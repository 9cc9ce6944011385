"""Choosing each round's method and working set from how the last rounds went.

Pair steps are the default. Conjugate gradients take over when many variables are free and the
block is well conditioned; Newton steps cut in once zigzagging has cost a good part of what they
would. No choice here can change the optimum, only the time to reach it.
"""

import math
from typing import NamedTuple

import numpy as np

from pysvm.arrays import Indices
from pysvm.products import IN_BROWSER
from pysvm.solver.active_set import ActiveSet
from pysvm.solver.conjugate_gradient import WELL_CONDITIONED, iteration_cost, likely_pace
from pysvm.solver.every_row import nearly_every_row
from pysvm.solver.newton import likely_pivots, newton_cost
from pysvm.solver.rounds import Round, gradient_round, newton_round, newton_round_cost, pair_round
from pysvm.solver.row_cache import RowCache
from pysvm.solver.run import Run
from pysvm.solver.survey import Survey
from pysvm.solver.tasks import Request, Task
from pysvm.solver.working_set import WIDE_BLUR, choose, reach_for


class Sizes(NamedTuple):
    newcomers: int
    """Violators added to a working set."""
    free_for_pairs: int
    """The most free variables in a block for pair steps."""
    free_for_gradients: int
    """The fewest for which conjugate gradients beat them."""

    @classmethod
    def of(cls, variables: int, together: bool) -> "Sizes":
        # A lone step costs the same on any small block. In lockstep it grows with the size.
        if together:
            return cls(128, 256, 160)
        # A block should not outweigh the rows that it moves, nor be dwarfed by a survey of them.
        root = math.sqrt(variables)
        if IN_BROWSER:
            return cls(min(max(int(4.5 * root), 190), 450), 768, 220)
        return cls(min(max(int(3 * root), 320), 1000), 768, 90)


# A problem this small is one block.
WHOLE = 256
# Conjugate gradients need the block to stay in the processor's cache.
MAX_GRADIENT_BLOCK = 1500 if IN_BROWSER else 2500
FREE_FOR_GRADIENTS_IF_FLAT = 500
FREE_FOR_GRADIENTS_ALWAYS = 700
# A block is solved to this share of the whole problem's violation, which the other rows will undo.
PAIR_SHARE, GRADIENT_SHARE, NEWTON_SHARE = 0.28, 0.2, 0.01
# Once few variables wake, it goes further, since a restart loses the block and its directions.
SETTLED_SHARE = 0.01
LEAST_BLUR, NEWTON_BLUR = 0.05 if IN_BROWSER else 0.15, 0.05
# The share of a Newton round's price that zigzagging must have cost before one is tried.
ZIGZAG_SHARE = 0.45


class Planner:
    def __init__(self, active: ActiveSet, run: Run) -> None:
        self._active, self._run = active, run
        self._sizes = Sizes.of(len(active.beta), run.together)
        self._whole = len(active.beta) <= WHOLE
        if self._whole:
            active.cache = RowCache(active.cache.gram.stored(), 0)
        self._last: Round | None = None
        """The last round, other than of Newton steps, that gained anything."""
        self._largest_block = run.largest_block(16 if active.cache.gram.dtype == np.float64 else 8)
        self._blur = LEAST_BLUR
        self.idle_rounds = 0

    def take_round(self, survey: Survey, target: float) -> Task[None]:
        run = self._run
        if self._last and run.newton_credit and survey.free_count > 2:
            price = newton_round_cost(self._active, survey, run, likely_pivots(survey.free_count))
            if run.newton_credit > ZIGZAG_SHARE * run.newton_patience * price:
                return self._newton(survey, target, self._last)
        return self._on_working_set(survey, target)

    def worth_polishing(self, survey: Survey, target: float) -> bool:
        """A last Newton step usually lands on the exact optimum, whatever path led near it."""
        if survey.free_count < 2 or survey.violation < 1e-4 * target:
            return False
        price = newton_round_cost(self._active, survey, self._run, pivots=0)
        return len(survey.free) <= 80 or price <= self._run.cost / 8

    def polish(self, survey: Survey, target: float) -> Task[Round]:
        return newton_round(self._active, survey, 1e-4 * target, self._run, Request(), NEWTON_BLUR)

    def _news(self, survey: Survey, target: float) -> Request:
        return Request((), survey.violation, self._run.fraction(survey.violation, target))

    def _newton(self, survey: Survey, target: float, last: Round) -> Task[None]:
        run, block_target = self._run, max(0.7 * target, NEWTON_SHARE * survey.violation)
        news, most_blur = self._news(survey, target), self._most_blur(survey)
        blur = most_blur if most_blur > WIDE_BLUR else NEWTON_BLUR
        done = yield from newton_round(self._active, survey, block_target, run, news, blur)
        run.steps += done.steps
        run.cost += done.cost
        if run.newton_credit < math.inf:
            run.flat = bool(np.count_nonzero(self._active.free) < 0.85 * survey.free_count)
        # Newton steps come sooner while they gain more for their cost than the other rounds do.
        advantage = done.gain / done.cost / (last.gain / last.cost)
        patience = run.newton_patience * (0.5 if advantage > 1 else 2)
        run.newton_patience = min(max(patience, 1 / 16), 2)
        # Gains dwindle near the end, but while many variables wake the other rounds do it cheaply.
        carry_on = done.woken and advantage > (0.7 if done.woken > 50 else 0.1)
        run.newton_credit = math.inf if carry_on else 0.0

    def _on_working_set(self, survey: Survey, target: float) -> Task[None]:
        run, gradients = self._run, self._gradients_will_pay(survey)
        chosen, block_target = self._block(survey, target, gradients)
        method = gradient_round if gradients else pair_round
        done = yield from method(
            self._active, chosen, block_target, run, self._news(survey, target)
        )
        run.rounds += 1
        run.steps += max(done.steps, 1)
        run.cost += done.cost
        self.idle_rounds += 1
        if done.gain > 0:
            self._last, self.idle_rounds = done, 0
            run.settled = 20 * done.woken < survey.free_count
            # Work that wakes new variables is no zigzag, and a Newton step would not save it.
            waking = done.woken / (survey.free_count if gradients else max(done.steps, 1))
            if not gradients or run.gradient_pace > WELL_CONDITIONED:
                run.newton_credit += done.cost * max(0.0, 1 - 3 * waking)
        elif gradients:
            run.gradient_failures += 1
            run.gradients_from = run.rounds + 4**run.gradient_failures

    def _block(self, survey: Survey, target: float, gradients: bool) -> tuple[Indices, float]:
        """The variables to work on, and the violation to reach among them."""
        run, size, last = self._run, len(survey.free), self._last
        spreading = gradients and last and last.woken > 0.9 * last.resting
        if spreading and (every := nearly_every_row(self._active, survey, run)) is not None:
            return every, 0.9 * target
        if self._whole or len(chosen := self._working_set(survey, gradients)) > 0.85 * size:
            return np.arange(size), 0.9 * target
        if gradients:
            share = SETTLED_SHARE if run.settled else GRADIENT_SHARE
        else:
            # With every violator in it, a block that comes easily would only be chosen again.
            complete = len(chosen) < survey.free_count + 0.9 * self._sizes.newcomers
            easy = last is not None and last.steps < 0.8 * len(chosen)
            share = SETTLED_SHARE if complete and easy else PAIR_SHARE
        return chosen, max(0.7 * target, share * survey.violation)

    def _gradients_will_pay(self, survey: Survey) -> bool:
        run, free = self._run, survey.free_count
        enough = FREE_FOR_GRADIENTS_IF_FLAT if run.flat else self._sizes.free_for_gradients
        allowed = run.rounds >= run.gradients_from and run.max_steps - run.steps > len(survey.free)
        if not allowed or free < enough:
            return False
        if free > FREE_FOR_GRADIENTS_ALWAYS:
            return True
        size = float(np.abs(self._active.beta[survey.free]).sum()) / free
        pace = max(run.gradient_pace, likely_pace(size * self._active.cache.gram.typical_curvature))
        by_newton = newton_cost(free, free + 100, likely_pivots(free))
        return 5 * pace * iteration_cost(free + 60) < by_newton

    def _working_set(self, survey: Survey, gradients: bool) -> Indices:
        run, last, newcomers = self._run, self._last, self._sizes.newcomers
        accepted = 0.5 if last is None else last.woken / max(last.resting, 1)
        if gradients:
            max_free = min(MAX_GRADIENT_BLOCK, int(0.8 * self._largest_block))
            # The set grows in proportion for as long as its newcomers turn out to be needed.
            newcomers = max(newcomers, int(0.45 * accepted * min(survey.free_count, max_free)))
            newcomers = min(newcomers, self._largest_block - min(survey.free_count, max_free))
            return choose(survey, newcomers, max_free, run.rounds, LEAST_BLUR, reach=0.1)
        # Early on, a block in which few newcomers moved was too alike, so the next is more varied.
        blur = self._blur * (1.5 if accepted < 0.5 else 1 / 1.5)
        self._blur = min(max(blur, LEAST_BLUR), self._most_blur(survey))
        most_free, reach = self._sizes.free_for_pairs, reach_for(self._blur)
        return choose(survey, newcomers, most_free, run.rounds, self._blur, reach)

    def _most_blur(self, survey: Survey) -> float:
        """The more rows there are, the more near neighbours crowd the top of the ranking."""
        early = survey.violation > 0.2 * self._run.first_violation
        return max(WIDE_BLUR, len(survey.free) / 1000) if early else LEAST_BLUR
