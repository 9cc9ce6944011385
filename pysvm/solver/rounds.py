"""The three ways to improve a working set, each reporting what it gained and what it cost."""

import math
from typing import NamedTuple

import numpy as np

from pysvm.arrays import Indices
from pysvm.solver import costs
from pysvm.solver.active_set import ActiveSet
from pysvm.solver.blocks import Block, step_type
from pysvm.solver.conjugate_gradient import conjugate_gradients, iteration_cost
from pysvm.solver.gram import ROUNDING
from pysvm.solver.newton import MAX_FREE, likely_pivots, newton_cost, newton_steps
from pysvm.solver.pair_step import half_curvatures
from pysvm.solver.run import Run
from pysvm.solver.survey import Survey
from pysvm.solver.tasks import Request, Task
from pysvm.solver.working_set import choose, reach_for

ROUND_COST = 25 * costs.PAIR_STEP
MAX_PRODUCTS = 100
NEWTON_NEWCOMERS = 120
# Admitting a variable to a Newton step costs about this many pair steps, and counts as them.
ADMISSION_STEPS = 4


class Round(NamedTuple):
    gain: float
    """The fall in the objective."""
    cost: float
    steps: int
    woken: int
    """How many variables left a bound."""
    resting: int
    """How many began at one."""


def pair_round(
    active: ActiveSet, chosen: Indices, target: float, run: Run, news: Request
) -> Task[Round]:
    block = yield from _block(active, chosen, target)
    # A block that takes longer is zigzagging, and the planner may know better than to go on.
    burst = int((3.6 if run.together else 1.2) * max(len(chosen), 32))
    block.max_steps = min(burst, run.max_steps - run.steps)
    K = out = block.matrix
    if run.together and K.dtype == np.float64 and _single_will_do(block, run):
        block.scores, out = block.scores.astype(np.float32), np.empty(K.shape, np.float32)
    block.matrix = half_curvatures(K, out)
    del K, out
    while not block.done:
        yield Request([block], news.violation, news.fraction)
    return (yield from _apply(active, chosen, block, block.steps, block.cost))


def _single_will_do(block: Block, run: Run) -> bool:
    noise = run.noise * (ROUNDING[np.float32] / ROUNDING[np.float64])
    return noise < 4 * block.target and step_type(block.matrix.diagonal().max()) is np.float32


def gradient_round(
    active: ActiveSet, chosen: Indices, target: float, run: Run, news: Request
) -> Task[Round]:
    block = yield from _block(active, chosen, target)
    # One product does about as much good as this many pair steps, and counts as them.
    worth = len(chosen) // 32 + 1
    most = MAX_PRODUCTS * (3 if run.settled or len(chosen) == len(active.beta) else 1)
    # Past the price of a Newton step, that would have been the better buy.
    free = int(np.count_nonzero(active.free[chosen]))
    fair = int(newton_cost(free, len(chosen), likely_pivots(free)) / iteration_cost(len(chosen)))
    block.max_steps = min(most, max(fair, 15), (run.max_steps - run.steps) // worth)
    yield news
    fall = yield from conjugate_gradients(block)
    run.gradient_pace = block.steps / max(math.log(fall), 0.5)
    cost = (block.steps + 10) * iteration_cost(len(chosen))
    return (yield from _apply(active, chosen, block, block.steps * worth, cost))


def _newton_size(survey: Survey, run: Run) -> int:
    return min(survey.free_count, MAX_FREE, run.largest_block(32) - NEWTON_NEWCOMERS)


def newton_round_cost(active: ActiveSet, survey: Survey, run: Run, pivots: float) -> float:
    free = _newton_size(survey, run)
    size = min(free + NEWTON_NEWCOMERS, len(survey.free))
    return ROUND_COST + newton_cost(free, size, pivots) + active.cache.product_cost(free)


def newton_round(
    active: ActiveSet, survey: Survey, target: float, run: Run, news: Request, blur: float
) -> Task[Round]:
    most = _newton_size(survey, run)
    chosen = choose(survey, NEWTON_NEWCOMERS, most, run.rounds, blur, reach_for(blur))
    free = survey.free[chosen]
    chosen = np.concatenate([chosen[free], chosen[~free]])
    block = yield from _block(active, chosen, target)
    block.max_steps = (run.max_steps - run.steps) // ADMISSION_STEPS
    yield news
    yield from newton_steps(block, int(np.count_nonzero(free)))
    return (yield from _apply(active, chosen, block, block.steps * ADMISSION_STEPS, block.cost))


def _block(active: ActiveSet, chosen: Indices, target: float) -> Task[Block]:
    matrix, scores = (yield from active.square(chosen)), active.scores[chosen]
    # Only differences matter, and float32 would lose them beside a large common part.
    scores -= scores.item(0)
    return Block(
        matrix,
        scores.astype(matrix.dtype, copy=False),
        active.beta[chosen],
        active.lower[chosen],
        active.upper[chosen],
        active.groups_of(chosen),
        target,
    )


def _apply(
    active: ActiveSet, chosen: Indices, block: Block, steps: int, cost: float
) -> Task[Round]:
    was_free = active.free[chosen]
    del block.matrix
    moved, gain = yield from active.move(chosen, block.beta, block.lower, block.upper)
    woken = len(moved) - int(np.count_nonzero(was_free[moved]))
    resting = len(chosen) - int(np.count_nonzero(was_free))
    gram = active.cache.gram
    fresh_entries = woken * gram.size + len(chosen) ** 2
    cost += ROUND_COST + active.cache.product_cost(len(moved) - woken)
    cost += fresh_entries * gram.entry_cost
    return Round(gain, cost, steps, woken, resting)
