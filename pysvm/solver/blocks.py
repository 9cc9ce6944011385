"""Running pair steps on small dense blocks: one at a time, or many in lockstep.

A step on a small block costs little more than its NumPy calls, so stacking the blocks of many
problems as rows of one array pays for each call once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from pysvm.arrays import Flags, Floats, Indices, padded
from pysvm.solver import costs
from pysvm.solver.feasible import snapped
from pysvm.solver.pair_step import PairStep, PerProblem

MIN_BATCH = 6
MAX_BATCH_VARIABLES = 14_000
MAX_PADDING = 240
# A batch ends when only this share of it is unfinished.
STRAGGLERS = 0.22
MAX_WAIT = 3
STEPS_BETWEEN_CHECKS = 12
# Going a little past each pair's optimum damps the zigzag, as in successive over-relaxation.
STRETCH = 1.25


@dataclass(slots=True, eq=False)
class Block:
    """A few variables of one problem. Solving it updates `beta`, `scores`, `steps` and `cost`."""

    matrix: Floats
    """The kernel block or, for pair steps, its `half_curvatures`."""
    scores: Floats
    """Up to a constant, and in the type that the steps are to work in."""
    beta: Floats
    lower: Floats
    upper: Floats
    second_group: Flags | None
    target: float
    max_steps: int = 0
    steps: int = 0
    cost: float = 0.0
    done: bool = False
    waited: int = 0
    """Calls to `advance` since it last took a step."""


def step_type(largest_entry: float) -> type[np.floating[Any]]:
    """Steps only propose values, so they can use float32 even where the scores cannot."""
    return np.float32 if 1e-6 < largest_entry < 1e6 else np.float64


def advance(blocks: list[Block]) -> Iterator[None]:
    """Finish at least one of the blocks, pausing between batches.

    Stragglers are left unfinished. They come back with the next blocks of the problems that have
    moved on, which keeps the batches full.
    """
    batches = _batches(blocks) if len(blocks) >= MIN_BATCH else []
    for batch in batches:
        _run_together(batch)
        yield
    for block in blocks:
        if not block.done:
            block.waited += 1
            if not batches or block.waited > MAX_WAIT:
                _run_alone(block)
                yield


def _batches(blocks: list[Block]) -> list[list[Block]]:
    """Sets of blocks that are alike enough, and many enough, to gain from lockstep."""
    alike: dict[object, list[list[Block]]] = defaultdict(lambda: [[]])
    for block in sorted(blocks, key=lambda block: -len(block.beta)):
        batches = alike[block.scores.dtype, block.second_group is None]
        if batch := batches[-1]:
            size = len(batch[0].beta)
            unlike = len(batch) >= MIN_BATCH and size - len(block.beta) > MAX_PADDING
            if size * len(batch) >= MAX_BATCH_VARIABLES or unlike:
                batches.append([])
        batches[-1].append(block)
    return [batch for batches in alike.values() for batch in batches if len(batch) >= MIN_BATCH]


def _run_alone(block: Block) -> None:
    steppers = _steppers(block, block.matrix.astype(block.scores.dtype, copy=False).__getitem__)
    burst = 1
    while block.steps < block.max_steps and max([s.violation() for s in steppers]) > block.target:
        burst = min(2 * burst, STEPS_BETWEEN_CHECKS, block.max_steps - block.steps)
        _take_turns(steppers, block.steps, burst)
        block.steps += burst
        block.cost += burst * costs.PAIR_STEP
    block.beta, block.done = _merged_beta(block, steppers), True


def _run_together(blocks: list[Block]) -> None:
    """Step in lockstep until most of the blocks are done."""
    stack, rows = _stacked(blocks)
    steppers = _steppers(stack, rows)
    targets = np.array([block.target for block in blocks])
    while True:
        burst = min(STEPS_BETWEEN_CHECKS // 2, stack.max_steps - stack.steps)
        _take_turns(steppers, stack.steps, burst)
        stack.steps += burst
        # Blocks that are done ride along, which only improves them.
        unfinished = reduce(np.maximum, [s.violation() for s in steppers]) > targets
        few_left = np.count_nonzero(unfinished) <= STRAGGLERS * len(blocks)
        if few_left or stack.steps == stack.max_steps:
            break
    step_cost = 5 * costs.PAIR_STEP / len(blocks) + 12 * costs.ELEMENT * stack.beta.shape[1]
    betas, more = _merged_beta(stack, steppers), unfinished.tolist()
    for row, block in enumerate(blocks):
        size = len(block.beta)
        block.beta, block.scores = betas[row, :size], stack.scores[row, :size]
        block.steps += stack.steps
        block.cost += stack.steps * step_cost
        block.done, block.waited = not more[row] or block.steps >= block.max_steps, 0


def _stacked(blocks: list[Block]) -> tuple[Block, Callable[[Indices], Floats]]:
    """One block with a leading axis, padded with variables that cannot move; and its rows."""
    sizes = np.array([[len(block.beta)] for block in blocks])
    places = np.arange(sizes.max())
    used = places < sizes

    def table(name: str) -> Any:
        return padded([getattr(block, name) for block in blocks], used)

    curvatures = np.empty((*used.shape, len(places)), blocks[0].scores.dtype)
    for own, block in zip(curvatures, blocks, strict=True):
        size = len(block.beta)
        # The padding's own rows are never read.
        own[:size, :size], own[:size, size:] = block.matrix, 0
    second_group = None if blocks[0].second_group is None else table("second_group")
    max_steps = min(block.max_steps - block.steps for block in blocks)
    scores, beta, lower, upper = map(table, ("scores", "beta", "lower", "upper"))
    stack = Block(curvatures, scores, beta, lower, upper, second_group, 0.0, max_steps)
    rows = curvatures.reshape(-1, len(places))
    return stack, lambda at: rows.take(at, axis=0)


def _steppers(block: Block, rows: Callable[[PerProblem], Floats]) -> list[PairStep]:
    """One for each group; they share the scores."""
    bounds = [(block.lower, block.upper)]
    if block.second_group is not None:
        bounds = [
            (np.where(member, block.lower, block.beta), np.where(member, block.upper, block.beta))
            for member in (~block.second_group, block.second_group)
        ]
    return [PairStep(rows, block.scores, block.beta, *pair, STRETCH) for pair in bounds]


def _take_turns(steppers: list[PairStep], done: int, count: int) -> None:
    groups = len(steppers)
    for turn in range(done, done + count):
        steppers[turn % groups].step()


def _merged_beta(block: Block, steppers: list[PairStep]) -> Floats:
    beta = steppers[0].beta
    if block.second_group is not None:
        beta = np.where(block.second_group, steppers[1].beta, beta)
    return snapped(beta, block.lower, block.upper)
