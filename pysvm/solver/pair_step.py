"""The SMO step: choose two variables, and move them to their joint optimum.

The pair is chosen by second-order information (Fan, Chen and Lin, 2005). The same code steps one
problem, where an index is a Python int, or many in lockstep, where it is an array of flat indices.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

import numpy as np
from numpy import add, divide, maximum, minimum, multiply, sqrt, subtract

from pysvm.arrays import Floats

# One number for a single problem, or an array with one for each problem.
PerProblem = Any
KEPT_ROOTS = 1 << 18
_ZERO = np.zeros(())


def half_curvatures(kernel_block: Floats, out: Floats) -> Floats:
    """η/2 = ½(Kᵢᵢ + Kⱼⱼ) − Kᵢⱼ, written to `out`, which may be the block itself or narrower.

    A step needs nothing else: two rows of η/2 differ as the two rows of K do, up to a constant
    that shifts every score alike.
    """
    diagonal = kernel_block.diagonal().copy()
    low, high = diagonal.item(diagonal.argmin()), diagonal.item(diagonal.argmax())
    if high - low <= (2e-6 if kernel_block.dtype == np.float32 else 1e-15) * abs(high):
        subtract(diagonal[0], kernel_block, out)
        return out
    diagonal /= 2
    partly = subtract(diagonal, kernel_block, out if out.dtype == diagonal.dtype else None)
    return add(partly, diagonal[:, None], out)


class PairStep:
    """Steps on the variables of one group.

    `curvatures(i)` is row i of η/2 from `half_curvatures`, and `scores` is p − Kβ up to a constant;
    it is updated in place. All four arrays may have a leading axis of problems. A variable outside
    the group is given bounds equal to its value. A step goes `stretch` times as far as the pair's
    optimum, if the bounds allow.
    """

    def __init__(
        self,
        curvatures: Callable[[PerProblem], Floats],
        scores: Floats,
        beta: Floats,
        lower: Floats,
        upper: Floats,
        stretch: float = 1.0,
    ) -> None:
        dtype = scores.dtype
        self.scores, self._row = scores, curvatures
        # Adding 0 or ±∞ hides the variables at a bound more quickly than indexing would.
        hidden = np.array([0, np.inf], dtype)
        self._cannot_rise = hidden.take(beta >= upper)
        self._cannot_fall = hidden.take(beta <= lower)
        self._gaps, self._work = np.empty_like(scores), np.empty_like(scores)
        least_curvature = np.full(scores.shape, 1e-12 if dtype == np.float32 else 1e-100, dtype)

        def row_and_roots(i: PerProblem) -> tuple[Floats, Floats, Any]:
            row = curvatures(i)
            roots = maximum(row, least_curvature)
            return row, sqrt(roots, roots), flat(roots)

        flat: Any
        self._factor: Floats
        self._factor_at: Any
        self._row_and_roots: Callable[[PerProblem], tuple[Floats, Floats, Any]]
        self._best: Callable[[Floats], PerProblem]
        self._hide: Callable[[PerProblem], PerProblem]
        self._clip: Callable[[PerProblem, PerProblem, PerProblem], PerProblem]
        self._stiffness: PerProblem = 2 / stretch
        if scores.ndim == 1:
            # Plain Python numbers are several times quicker than NumPy's scalars.
            flat = cast(Any, memoryview)
            # A long run keeps coming back to the same few variables.
            self._row_and_roots = lru_cache(KEPT_ROOTS // len(scores))(row_and_roots)
            self._best, self._hide = np.ndarray.argmax, (0.0, np.inf).__getitem__
            self._clip = _clip_one
            self._factor = np.empty((), dtype)
        else:
            flat = np.ndarray.ravel
            starts = np.arange(0, scores.size, scores.shape[1])
            self._row_and_roots = row_and_roots
            self._best, self._hide = lambda values: values.argmax(1) + starts, hidden.take
            self._clip, self._stiffness = _clip_many, np.array(self._stiffness, dtype)
            self._factor = np.empty((len(scores), 1), dtype)
        self._beta, self._lower, self._upper = flat(beta.copy()), flat(lower), flat(upper)
        self._rise_at, self._fall_at = flat(self._cannot_rise), flat(self._cannot_fall)
        self._work_at, self._gap_at = flat(self._work), flat(self._gaps)
        self._score_at, self._factor_at = flat(scores), flat(self._factor)

    @property
    def beta(self) -> Floats:
        return np.array(self._beta).reshape(self.scores.shape)

    def violation(self) -> PerProblem:
        """The top score that can rise less the bottom score that can fall."""
        self._measure_gaps()
        return self._gap_at[self._best(self._gaps)]

    def select(self) -> tuple[PerProblem, PerProblem]:
        """The top scorer that can rise, and the partner with which it gains most."""
        i = self._measure_gaps()
        self._row_i, roots, self._root_at = self._row_and_roots(i)
        # The gain is gap²/2η; its signed root ranks the same and keeps wrong-way pairs last.
        return i, self._best(divide(self._gaps, roots, self._work))

    def move(self, i: PerProblem, j: PerProblem) -> None:
        """Raise β[i] and lower β[j] by the same amount, as far as helps and the bounds allow."""
        self._row_i, _, self._root_at = self._row_and_roots(i)
        self._advance(i, j)

    def step(self) -> None:
        i, j = self.select()
        self._advance(i, j)

    def _measure_gaps(self) -> PerProblem:
        """Find the top scorer that can rise, and its lead over each variable that can fall."""
        gaps = self._gaps
        i = self._best(subtract(self.scores, self._cannot_rise, self._work))
        self._factor_at[()] = self._work_at[i]
        subtract(self._factor, add(self.scores, self._cannot_fall, gaps), gaps)
        return i

    def _advance(self, i: PerProblem, j: PerProblem) -> None:
        beta, work, hide = self._beta, self._work, self._hide
        rising, falling = beta[i], beta[j]
        ceiling, floor = self._upper[i], self._lower[j]
        root = self._root_at[j]
        unclipped = (self._score_at[i] - self._score_at[j]) / (self._stiffness * root * root)
        length = self._clip(unclipped, ceiling - rising, falling - floor)
        beta[i] = rising = rising + length
        beta[j] = falling = falling - length

        self._rise_at[i] = hide(rising >= ceiling)
        self._fall_at[i] = hide(rising <= self._lower[i])
        self._rise_at[j] = hide(falling >= self._upper[j])
        self._fall_at[j] = hide(falling <= floor)

        self._factor_at[()] = length
        subtract(self._row_i, self._row(j), work)
        add(self.scores, multiply(work, self._factor, work), self.scores)


def _clip_one(length: float, room: float, other_room: float) -> float:
    room = room if room < other_room else other_room
    length = length if length < room else room
    return length if length > 0.0 else 0.0


def _clip_many(lengths: Floats, room: Floats, other_room: Floats) -> Floats:
    clipped: Floats = maximum(minimum(lengths.astype(float), minimum(room, other_room)), _ZERO)
    return clipped
