"""The SMO step: choose two variables, and move them to their joint optimum.

The pair is chosen by second-order information (Fan, Chen and Lin, 2005). The same code steps one
problem, where an index is a Python int, or many in lockstep, where it is a column of flat indices.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np
from numpy import add, divide, maximum, multiply, sqrt, subtract

from pysvm.arrays import Floats

# One number for a single problem, or a column with one for each problem.
PerProblem = Any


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

    `curvatures` is η/2 from `half_curvatures`, and `scores` is p − Kβ up to a constant; it is
    updated in place. All five arrays may have a leading axis of problems. A variable outside the
    group is given bounds equal to its value. A step goes `stretch` times as far as the pair's
    optimum, if the bounds allow.
    """

    def __init__(
        self,
        curvatures: Floats,
        scores: Floats,
        beta: Floats,
        lower: Floats,
        upper: Floats,
        stretch: float = 1.0,
    ) -> None:
        self._stiffness = 2 / stretch
        dtype = scores.dtype
        self.scores = scores
        # Adding 0 or ±∞ hides the variables at a bound more quickly than indexing would.
        hidden = np.array([0, np.inf], dtype)
        self._cannot_rise = hidden.take(beta >= upper)
        self._cannot_fall = hidden.take(beta <= lower)
        self._gaps, self._roots, self._work = np.empty((3, *scores.shape), dtype)
        self._least_curvature = np.full_like(scores, 1e-12 if dtype == np.float32 else 1e-100)

        flat: Any
        self._factor: Floats
        self._factor_at: Any
        self._row: Callable[[PerProblem], Floats]
        self._best: Callable[[], PerProblem]
        self._hide: Callable[[PerProblem], PerProblem]
        self._least: Callable[[PerProblem, PerProblem], PerProblem]
        self._most: Callable[[PerProblem, PerProblem], PerProblem]
        if scores.ndim == 1:
            # Plain Python numbers are several times quicker than NumPy's scalars.
            flat = cast(Any, memoryview)
            self._row, self._best = curvatures.__getitem__, self._work.argmax
            self._hide = (0.0, np.inf).__getitem__
            self._least, self._most = lambda a, b: a if a < b else b, lambda a, b: a if a > b else b
            self._factor = np.empty((), dtype)
            self._factor_at = flat(self._factor)
        else:
            flat = np.ravel
            count, size = scores.shape
            rows, starts = curvatures.reshape(-1, size), np.arange(0, count * size, size)[:, None]
            best_in_row = partial(self._work.argmax, axis=1, keepdims=True)
            self._row = lambda index: rows.take(index[:, 0], axis=0)
            self._best = lambda: best_in_row() + starts
            self._hide = hidden.take
            self._least, self._most = np.minimum, np.maximum
            self._factor = self._factor_at = np.empty((count, 1), dtype)
        self._beta, self._lower, self._upper = flat(beta.copy()), flat(lower), flat(upper)
        self._rise_at, self._fall_at = flat(self._cannot_rise), flat(self._cannot_fall)
        self._score_at, self._root_at = flat(scores), flat(self._roots)
        self._work_at = flat(self._work)

    @property
    def beta(self) -> Floats:
        return np.array(self._beta).reshape(self.scores.shape)

    def violation(self) -> PerProblem:
        """The top score that can rise less the bottom score that can fall."""
        self._measure_gaps()
        self._work[...] = self._gaps
        return self._work_at[self._best()]

    def select(self) -> tuple[PerProblem, PerProblem]:
        """The top scorer that can rise, and the partner with which it gains most."""
        i = self._measure_gaps()
        self._measure_curvatures(i)
        # The gain is gap²/2η; its signed root ranks the same and keeps wrong-way pairs last.
        divide(self._gaps, self._roots, self._work)
        return i, self._best()

    def move(self, i: PerProblem, j: PerProblem) -> None:
        """Raise β[i] and lower β[j] by the same amount, as far as helps and the bounds allow."""
        self._measure_curvatures(i)
        self._advance(i, j)

    def step(self) -> None:
        i, j = self.select()
        self._advance(i, j)

    def _measure_gaps(self) -> PerProblem:
        """Find the top scorer that can rise, and its lead over each variable that can fall."""
        gaps = self._gaps
        subtract(self.scores, self._cannot_rise, self._work)
        i = self._best()
        self._factor_at[()] = self._work_at[i]
        add(self.scores, self._cannot_fall, gaps)
        subtract(self._factor, gaps, gaps)
        return i

    def _measure_curvatures(self, i: PerProblem) -> None:
        self._row_i = self._row(i)
        sqrt(maximum(self._row_i, self._least_curvature, out=self._roots), self._roots)

    def _advance(self, i: PerProblem, j: PerProblem) -> None:
        beta, work, least, hide = self._beta, self._work, self._least, self._hide
        rising, falling = beta[i], beta[j]
        ceiling, floor = self._upper[i], self._lower[j]
        root = self._root_at[j]
        unclipped = (self._score_at[i] - self._score_at[j]) / (self._stiffness * root * root)
        length = self._most(least(unclipped, least(ceiling - rising, falling - floor)), 0.0)
        beta[i] = rising = rising + length
        beta[j] = falling = falling - length

        self._rise_at[i] = hide(rising >= ceiling)
        self._fall_at[i] = hide(rising <= self._lower[i])
        self._rise_at[j] = hide(falling >= self._upper[j])
        self._fall_at[j] = hide(falling <= floor)

        self._factor_at[()] = length
        subtract(self._row_i, self._row(j), work)
        multiply(work, self._factor, work)
        add(self.scores, work, self.scores)
