"""The main loop: survey, then stop, shrink, or take the kind of round that should pay best."""

import math

import numpy as np

from pysvm.solver.active_set import ActiveSet
from pysvm.solver.gram import ROUNDING
from pysvm.solver.planner import Planner
from pysvm.solver.problem import Stop
from pysvm.solver.run import Run
from pysvm.solver.shrinking import worth_keeping
from pysvm.solver.survey import Survey
from pysvm.solver.tasks import Task

ROUNDS_WITHOUT_PROGRESS = 12
# More steps than this for each support vector is a sign of bad conditioning.
CRAWL = 3


class Descent:
    """Lowers the objective until the KKT conditions hold on some variables, or a limit is met."""

    def __init__(self, active: ActiveSet, run: Run, parent: "Descent | None" = None) -> None:
        self._active, self._run = active, run
        self._planner = Planner(active, run)
        self._dtype = active.cache.gram.dtype
        # What the variables that were set aside add to the noise and to the support.
        self._outside_size, self._outside_support = 0.0, 0
        if parent is not None:
            self._outside_size = max(parent._squared_size() - self._squared_size(), 0.0)
            self._outside_support = parent._support() - self._support()
        # A subset always takes one round, or its parent could choose it again for ever.
        self._may_stop = parent is None
        self._may_polish = parent is None and self._dtype == np.float64 and not run.together
        self._least_violation, self._noisy_rounds = math.inf, 0

    def to_end(self) -> Task[Stop]:
        """Afterwards `survey` describes the last point, if the descent converged."""
        active, run, planner = self._active, self._run, self._planner
        while True:
            self.survey = survey = active.survey()
            run.noise = max(run.noise, ROUNDING[self._dtype] * math.sqrt(self._squared_size()))
            run.first_violation = run.first_violation or survey.violation
            run.largest_violation = max(run.largest_violation, survey.violation)
            target, support = run.target(survey), self._support()

            stop = self._verdict(survey, target)
            if (
                stop is Stop.CONVERGED
                and self._may_polish
                and planner.worth_polishing(survey, target)
            ):
                self._may_polish = False
                yield from planner.polish(survey, target)
                continue
            if stop is not None:
                return stop
            if run.steps > CRAWL * support and (yield from self._found_low_rank(target, support)):
                return Stop.STEP_LIMIT

            self._may_stop = True
            keep = (
                worth_keeping(survey, run.together) if support and run.settings.shrinking else None
            )
            if keep is None:
                yield from planner.take_round(survey, target)
                continue
            child = active.subset(keep)
            stop = yield from Descent(child, run, self).to_end()
            if run.low_rank and run.low_rank.complete:
                return stop
            yield from active.absorb(child, keep)
            if stop is not Stop.CONVERGED:
                return stop

    def _squared_size(self) -> float:
        sizes = self._active.beta * self._active.roughness
        return float(np.dot(sizes, sizes)) + self._outside_size

    def _support(self) -> int:
        return int(np.count_nonzero(self._active.beta != 0)) + self._outside_support

    def _verdict(self, survey: Survey, target: float) -> Stop | None:
        run, violation = self._run, survey.violation
        if not math.isfinite(violation + run.noise):
            return Stop.OVERFLOW
        if run.runaway < math.inf and np.abs(self._active.beta).max() >= run.runaway:
            return Stop.UNBOUNDED
        if self._dtype == np.float32 and run.noise > target / 4:
            # Moving to float64 costs a pass over the support, so it is best done at once, unless
            # many variables are free: their rounds gain more than that from float32.
            if survey.free_count < 300 or violation < 10 * run.noise + target:
                return Stop.PRECISION
        elif violation <= target and self._may_stop:
            return Stop.CONVERGED

        # The noise is only an estimate, so the descent goes on below it for as long as it gains.
        if violation < self._least_violation / 2 or violation > run.noise:
            self._least_violation, self._noisy_rounds = violation, 0
        self._noisy_rounds += 1
        if max(self._planner.idle_rounds, self._noisy_rounds) >= ROUNDS_WITHOUT_PROGRESS:
            return Stop.PRECISION
        if run.steps >= run.max_steps or run.cost >= run.max_cost:
            return Stop.STEP_LIMIT
        return None

    def _found_low_rank(self, target: float, support: int) -> Task[bool]:
        """Spend on a factor according to how badly the descent crawls and how far it has to go."""
        run = self._run
        if run.low_rank is None:
            return False
        far_to_go = self.survey.violation > 0.3 * run.first_violation
        crawl = run.steps / (support + 1)
        multiple = min(0.5 * crawl, 4.0) if far_to_go else min(0.2 * crawl, 0.7)
        found = yield from run.low_rank.grow(multiple * run.cost, target)
        if run.low_rank.indefinite and run.settings.max_steps is None:
            # There is no one optimum to wait for.
            run.max_steps = min(run.max_steps, 20_000 + 20 * run.size)
        return found
