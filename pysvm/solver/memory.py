"""What one solve leaves for the next on the same variables and Gram matrix, as along a path in C.

A warm start is nearly a multiple of the last answer. Its scores then follow from the last ones,
and only the variables that differ need their kernel rows.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pysvm.arrays import Floats


class Known(NamedTuple):
    beta: Floats
    effect: Floats
    """Kβ."""
    noise: float
    """An estimate of the rounding error in it."""


@dataclass
class Memory:
    last: Known | None = None
    offsets: tuple[float, ...] = ()

    def part_of(self, start: Floats) -> Known | None:
        """The multiple of the last answer that `start` shares most of its values with, if any."""
        if self.last is None:
            return None
        largest = np.abs(start).argmax()
        if not (self.last.beta[largest] and start[largest]):
            return None
        multiple = float(start[largest] / self.last.beta[largest])
        beta = multiple * self.last.beta
        alike = np.abs(beta - start) <= 1e-15 * np.abs(start)
        if len(start) - np.count_nonzero(alike) > np.count_nonzero(start):
            return None
        return Known(
            np.where(alike, start, beta),
            multiple * self.last.effect,
            abs(multiple) * self.last.noise,
        )
