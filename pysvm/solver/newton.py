"""Solving a block exactly, by Newton steps that change the set of free variables one at a time.

With a large C the free variables' block is badly conditioned, and pair steps zigzag for millions
of steps along a valley that one linear solve crosses at once. This is the active-set method for
SVMs (Cauwenberghs and Poggio, 2001; Scheinberg, 2006).
"""

import math

import numpy as np

from pysvm.arrays import Floats
from pysvm.products import weighted_sum
from pysvm.solver import costs
from pysvm.solver.blocks import Block
from pysvm.solver.feasible import snapped, with_sums_of
from pysvm.solver.survey import Survey
from pysvm.solver.tableau import PANEL, Tableau
from pysvm.solver.tasks import PAUSE, Task

# Larger systems would hold up a pause for too long.
MAX_FREE = int((0.15 / costs.FACTORISATION_FLOP) ** (1 / 3))
# The sums give way by this much, so that a group can be left with no free variable.
GIVE = 1e-4


def newton_cost(free: int, size: int, pivots: float) -> float:
    setting_up = (25 + 15 * free / PANEL) * costs.PAIR_STEP
    products = free * (free + 2 * PANEL) * size * costs.FACTORISATION_FLOP
    return setting_up + products + pivots * _pivot_cost(free + pivots / 2, size)


def likely_pivots(free: int) -> float:
    return 10 + 0.4 * free


def _pivot_cost(terms: float, size: int) -> float:
    return 2.5 * costs.PAIR_STEP + 2 * terms * size * costs.READ


def newton_steps(block: Block, free: int) -> Task[None]:
    """Improve `block.beta`, whose first `free` values are off their bounds."""
    start, basis = block.beta, _Basis(block, free)
    size = len(start)
    between_pauses = max(1, int(costs.SLICE / _pivot_cost(size, size)))
    yield PAUSE
    with np.errstate(all="ignore"):
        going = basis.level()
    while going:
        with np.errstate(all="ignore"):
            for _ in range(between_pauses):
                if not (going := block.steps < block.max_steps and basis.admit(block.target / 2)):
                    break
                block.steps += 1
        yield PAUSE
    block.cost = newton_cost(free, size, basis.pivots)

    beta = with_sums_of(start, basis.beta(), block.lower, block.upper, block.second_group)
    change = beta - start
    # Rounding can spoil a nearly singular solve, so the result is used only if it is better.
    if np.dot(change, block.scores - weighted_sum(change, block.matrix) / 2) > 0:
        block.beta = snapped(beta, block.lower, block.upper)


class _Basis:
    """Basic variables follow the others so that their scores stay level with their group's offset.

    `_state` holds β for a basic variable, the score above the offset for any other, and then the
    offsets, which are always basic. These are the tableau's outputs.
    """

    def __init__(self, block: Block, free: int) -> None:
        size, second = len(block.beta), block.second_group
        members = np.ones((1, size)) if second is None else np.array([~second, second], float)
        offsets = Survey.at(block.beta, block.scores, block.lower, block.upper, second).offsets()
        scores, total = block.scores - np.dot(offsets, members), size + len(members)
        self._unit, ridge = _unit_and_ridge(block, scores)

        matrix = np.zeros((total, total))
        np.multiply(block.matrix, np.float64(1 / self._unit), out=matrix[:size, :size])
        matrix[size:, :size], matrix[:size, size:] = members, members.T
        diagonal = matrix.reshape(-1)[:: total + 1]
        diagonal[:size] += ridge
        diagonal[size:] = -GIVE
        self._tableau = tableau = Tableau(matrix, 2 * total + 100)
        for offset in range(size, total):
            # Where the sums are fixed this changes nothing, but it makes the block definite.
            tableau.subtract(matrix[offset] * (diagonal >= 0), -1.0)
        basic = tableau.sweep_leading(free)
        for offset in range(size, total):
            tableau.sweep(offset, tableau.column(offset), 1)

        self._beta, self._lower, self._upper = block.beta.copy(), block.lower, block.upper
        self._state = np.zeros(total)
        self._state[:size] = scores / self._unit
        self._to_level = tableau.product(-self._state[:basic])
        self._state[:basic] = block.beta[:basic]
        # For each entry of the state: the range it must stay in, and the range it can act on.
        self._limits = np.full((2, total), [[-np.inf], [np.inf]])
        self._limits[:, :basic] = block.lower[:basic], block.upper[:basic]
        self._urges = np.zeros((2, total))
        self._urges[0, basic:size][block.beta[basic:] > block.lower[basic:]] = -np.inf
        self._urges[1, basic:size][block.beta[basic:] < block.upper[basic:]] = np.inf
        self._curvatures, self._least_curvature = tableau.diagonal(), ridge
        self.pivots = 0

    def beta(self) -> Floats:
        size = len(self._beta)
        return np.where(self._limits[0, :size] > -np.inf, self._state[:size], self._beta)

    def level(self) -> bool:
        """Head for the minimum over the basic variables, pinning each that meets a bound."""
        direction = self._to_level
        while True:
            blocker, length = self._first_blocker(direction)
            if not length < 1:
                self._state += direction
                return length >= 1
            self._state += length * direction
            direction *= 1 - length
            if not self._pin(blocker, direction):
                return False

    def admit(self, tolerance: float) -> bool:
        """Move the variable that promises most until it is level too, or meets its other bound."""
        state, beta = self._state, self._beta
        urges = np.minimum(np.maximum(state, self._urges[0]), self._urges[1])
        urges *= urges
        content = not urges.item(urges.argmax()) > (tolerance / self._unit) ** 2
        if content or self._tableau.full:
            return False
        urges /= np.maximum(self._curvatures, self._least_curvature)
        k = int(urges.argmax())
        sign, bound = (1, self._upper.item(k)) if state.item(k) > 0 else (-1, self._lower.item(k))
        direction = self._tableau.column(k)
        direction *= -sign
        self.pivots += 1
        while True:
            blocker, blocked = self._first_blocker(direction)
            curvature, room = -sign * direction.item(k), abs(bound - beta.item(k))
            level = abs(state.item(k)) / curvature if curvature > 0 else math.inf
            length = min(blocked, level, room)
            if not length >= 0:
                return False
            state += length * direction
            beta[k] += sign * length
            if length == room:
                self._rest(k, at_upper=sign > 0)
                return True
            if self._tableau.full:
                return False
            if length == level:
                direction *= -sign
                self._curvatures -= direction * self._tableau.sweep(k, direction, 1)
                self._limits[0, k], self._limits[1, k] = self._lower.item(k), self._upper.item(k)
                state[k], self._urges[:, k] = beta.item(k), 0
                return True
            if not self._pin(blocker, direction):
                return False

    def _first_blocker(self, direction: Floats) -> tuple[int, float]:
        """The basic variable that meets a bound first, and after what length."""
        lengths = self._limits - self._state
        lengths /= direction
        ahead = np.fmax(lengths[0], lengths[1])
        first = int(ahead.argmin())
        return first, max(ahead.item(first), 0.0)

    def _pin(self, k: int, direction: Floats) -> bool:
        """Take k out of the basis at the bound that it has met, and turn `direction` to suit."""
        column, speed = self._tableau.column(k), direction.item(k)
        if not (pivot := column.item(k)) < 0:
            return False
        self._rest(k, at_upper=speed > 0)
        self._state[k], self._limits[0, k], self._limits[1, k] = 0, -np.inf, np.inf
        share = self._tableau.sweep(k, column, -1)
        self._curvatures -= share * column
        self._curvatures[k] = -1 / pivot
        direction -= speed * share
        self.pivots += 1
        return True

    def _rest(self, k: int, at_upper: bool) -> None:
        self._beta[k] = (self._upper if at_upper else self._lower).item(k)
        self._urges[0, k], self._urges[1, k] = (-np.inf, 0) if at_upper else (0, np.inf)


def _unit_and_ridge(block: Block, scores: Floats) -> tuple[float, float]:
    """The curvature that counts as 1, and in that unit a ridge that keeps the sweeps accurate.

    The ridge is small enough to let a flat direction run far.
    """
    scale = float(np.abs(block.matrix.diagonal()).max())
    rounding = float(np.finfo(block.matrix.dtype).eps) * 4 * len(scores) ** 0.5
    far = min(float((block.upper - block.lower).max()), 10 * float(np.abs(block.beta).max()))
    bend = float(np.abs(scores).max()) / far if far else 0.0
    unit = max(scale, 1e-2 * bend, 1e-300)
    return unit, max(rounding, min(1e-4 * bend / unit, 1e-8))
