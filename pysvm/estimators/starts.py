"""Feasible starting points for the dual, from nothing or from an earlier answer."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from pysvm.arrays import Floats
from pysvm.solver import feasible_start

_TINY = np.finfo(np.float64).tiny
_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(slots=True)
class Hint:
    """An earlier machine's coefficients on the present rows."""

    coefficients: Floats
    C: float
    growth: float
    """The multiple of the coefficients that would be best if they had no bounds."""

    @classmethod
    def of(cls, coefficients: Floats, C: float, dual: float, squared_norm: float) -> Self:
        growth = dual / squared_norm + 0.5 if squared_norm > 0 else 1.0
        return cls(coefficients, C, max(growth, 1.0))

    @property
    def relative(self) -> Floats:
        """The coefficients for bounds of one weight each."""
        return self.coefficients / self.C


def _snapped(beta: Floats, lower: Floats, upper: Floats) -> Floats:
    """Within the bounds, and on them where only rounding kept it off."""
    nudged = beta * (1 + 1e-12)
    return np.where(nudged >= upper, upper, np.where(nudged <= lower, lower, beta))


def start_within(hint: Hint | None, lower: Floats, upper: Floats) -> Floats:
    """A start that sums to 0: the multiple of the hint that should need the fewest changes."""
    if hint is None:
        return np.zeros(lower.shape)
    beta = np.where(upper > 0, np.maximum(hint.coefficients, 0), np.minimum(hint.coefficients, 0))
    fullness = np.abs(beta) / np.maximum(upper - lower, _TINY)
    fullest = fullness.max(axis=-1, keepdims=True)
    # Where most support vectors sat at their bounds, most will again.
    at_bound = fullness > fullest * (1 - 1e-9)
    bounded = 2 * at_bound.sum(axis=-1, keepdims=True) > (beta != 0).sum(axis=-1, keepdims=True)
    multiple = 1 / np.maximum(fullest, ~bounded / hint.growth)
    return feasible_start(_snapped(multiple * beta, lower, upper), lower, upper, 0.0)


def start_with_sum(hinted: Floats | None, bounds: Floats, total: float) -> Floats:
    """A start between 0 and `bounds` that sums to `total`."""
    zeros = np.zeros(len(bounds))
    if total >= bounds.sum() * (1 - 1e-12):
        return bounds.copy()
    if hinted is not None and hinted.max() > 0:
        return feasible_start(_snapped(hinted, zeros, bounds), zeros, bounds, total)
    # Rows are sorted by position, so filling them in order would start from one corner.
    order = (np.arange(len(bounds)) * _GOLDEN % 1).argsort()
    room = bounds[order]
    zeros[order] = np.clip(total - (room.cumsum() - room), 0, room)
    return zeros
