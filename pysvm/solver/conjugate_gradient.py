"""Conjugate gradients, bent at the bounds.

Pair steps need dozens of visits to each free variable. When there are hundreds of those, one
matrix-vector product moves them all for the price of a few steps. A step that would leave the
bounds is clipped and the recurrence carries on regardless, which is not guaranteed to descend, so
the result is only used if it did.
"""

from typing import Any

import numpy as np

from pysvm.arrays import Flags, Floats
from pysvm.products import IN_BROWSER, weighted_sum
from pysvm.solver import costs
from pysvm.solver.blocks import Block, step_type
from pysvm.solver.feasible import snapped, with_sums_of
from pysvm.solver.sharing import shared_sum
from pysvm.solver.tasks import PAUSE, Task

# A pace, in products to cut the violation by e, at which the method needs no help.
WELL_CONDITIONED = 6


def iteration_cost(size: int) -> float:
    return 3 * costs.PAIR_STEP + size**2 * costs.READ


def likely_pace(stiffness: float) -> float:
    """Products to cut the violation by e, from a free variable's size times a pair's curvature.

    Large values that only hold the scores near 1 must nearly cancel, which is bad conditioning.
    """
    return float(8 * stiffness**0.6)


class _Moving:
    """The variables that may move in one iteration, and averages over those of each group."""

    def __init__(self, flags: Flags, second_group: Flags | None, dtype: np.dtype[Any]) -> None:
        self.mask, self._second = flags.astype(dtype), second_group
        self._count = int(np.count_nonzero(flags))
        if second_group is not None:
            self._count_in_second = int(np.count_nonzero(flags & second_group))

    def mean(self, values: Floats) -> Floats | float:
        if self._second is None:
            return float(np.dot(values, self.mask)) / (self._count or 1)
        return self.share_of_sum(values * self.mask)

    def share_of_sum(self, values: Floats) -> Floats | float:
        """Each group's sum over all of its variables, divided among those that move."""
        total = float(np.add.reduce(values))
        if self._second is None:
            return total / (self._count or 1)
        in_second = float(np.add.reduce(values * self._second))
        first = (total - in_second) / (self._count - self._count_in_second or 1)
        second = in_second / (self._count_in_second or 1)
        return np.where(self._second, second, first).astype(values.dtype)


def conjugate_gradients(block: Block) -> Task[float]:
    """Improve `block.beta`, in at most `block.max_steps` products.

    Returns the factor by which the violation fell.
    """
    K, size = _centred(block.matrix), len(block.beta)
    dtype, second = K.dtype, block.second_group
    scores = block.scores.astype(dtype)
    up = np.minimum(block.upper - block.beta, 1e30).astype(dtype)
    down = np.maximum(block.lower - block.beta, -1e30).astype(dtype)
    change, step, previous = np.zeros((3, size), dtype)
    # Scores are kept relative to each group's offset, for which this is the first guess.
    scores -= _Moving((up > 0) & (down < 0), second, dtype).mean(scores)
    previous_norm, length, typical_length = np.inf, 1.0, 0.0
    first_violation, least_violation = 0.0, np.inf
    between_pauses = max(1, int(costs.SLICE / iteration_cost(size)))

    while block.steps < block.max_steps:
        moving = _Moving(np.maximum(np.minimum(scores, up), down) != 0, second, dtype)
        scores -= moving.mean(scores)
        residual = scores * moving.mask
        violation = residual.item(residual.argmax()) - residual.item(residual.argmin())
        first_violation, least_violation = (
            first_violation or violation,
            min(least_violation, violation),
        )
        if violation <= block.target:
            break

        # Polak and Ribière's direction, built on the step that was really taken.
        norm = float(np.dot(residual, residual))
        memory = max(0.0, (norm - float(np.dot(residual, previous))) / previous_norm)
        previous, previous_norm = residual, norm
        direction = step * (memory / length)
        direction += residual
        # Clipping lets the sums drift, so each direction leans back by about half the drift.
        lean = 0.5 / typical_length if typical_length else 0.0
        direction -= moving.mean(direction) + lean * moving.share_of_sum(change)
        direction *= moving.mask

        effect = shared_sum(direction, K)
        effect -= moving.mean(effect)
        slope, curvature = float(np.dot(residual, direction)), float(np.dot(effect, direction))
        block.steps += 1
        if not (slope > 0 and curvature > 1e-20 * slope):
            if not typical_length:
                break
            previous_norm, typical_length = np.inf, 0.0  # start afresh from the residual
            continue
        length = slope / curvature
        typical_length = max(length, 0.8 * typical_length)
        direction *= length
        step = np.maximum(np.minimum(direction, up), down)
        direction -= step
        clipped = (direction != 0).nonzero()[0]
        if 4 * len(clipped) > size:
            effect = shared_sum(step, K)
        else:
            effect *= length
            if len(clipped):
                effect -= weighted_sum(direction[clipped], K.take(clipped, axis=0))
        scores -= effect
        change += step
        up -= step
        down -= step
        if block.steps % between_pauses == 0:
            yield PAUSE

    # On a badly conditioned block the method only wakes many variables for little gain.
    fall = first_violation / least_violation if 0 < least_violation < np.inf else 1e3
    if least_violation > max(0.7 * first_violation, block.target):
        return fall
    beta = np.where(up == 0, block.upper, np.where(down == 0, block.lower, block.beta + change))
    beta = with_sums_of(block.beta, beta, block.lower, block.upper, second)
    change = (beta - block.beta).astype(dtype)
    if np.dot(change, block.scores - weighted_sum(change, K) / 2) > 0:
        block.beta = snapped(beta, block.lower, block.upper)
    return fall


def _centred(K: Floats) -> Floats:
    """Rows of K less a typical row, so that a drift in Σβ disturbs the scores least.

    The result is in float32 where that is quicker. It only has to point the way: the scores that
    judge the result are not computed from it.
    """
    sample = K[:: len(K) // 64 + 1]
    typical = weighted_sum(np.full(len(sample), 1 / len(sample), K.dtype), sample)
    narrow = K.dtype == np.float64 and len(K) > 200 and step_type(K.diagonal().max()) is np.float32
    centred = np.empty(K.shape, np.float32) if narrow and not IN_BROWSER else K
    return np.subtract(K, typical, out=centred, casting="same_kind")
