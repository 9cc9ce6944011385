"""Machines' values in float32, which is twice as quick, wherever only their signs matter."""

from typing import Self

import numpy as np

from pysvm.arrays import Flags, Floats, Rows, sums_by
from pysvm.estimators.terms import Terms
from pysvm.kernels import Kernel, LiftedKernel, row_tiles
from pysvm.lifting import Lifted
from pysvm.products import IN_BROWSER

# Outside this range of roughness, float32 may overflow or lose more than the bound allows for.
LEAST_ROUGHNESS, MOST_ROUGHNESS = 1e-10, 5e3
# Fewer kernel values than this would not repay the calls.
LEAST_ENTRIES = 1 << 16


class QuickSigns:
    def __init__(
        self, kernel: LiftedKernel, origin: Floats | None, vectors: Lifted, terms: Terms
    ) -> None:
        self._kernel, self._origin, self._vectors = kernel, origin, vectors.single
        self._scale = float(np.abs(terms.coefficients).max())
        narrow = (terms.coefficients / self._scale).astype(np.float32)
        self._sums = terms._replace(coefficients=narrow).summer()
        # Several times the worst that is seen: errors of like sign in every entry and every sum.
        count, width = np.bincount(terms.machines).max(), vectors.table.shape[1]
        sizes = np.abs(terms.coefficients) * 1e-6 * (1 + count / 8000 + width / 500)
        roughness = kernel.roughness(vectors)[terms.vectors]
        self._errors = sums_by(terms.machines, sizes * roughness, terms.machine_count)
        self._errors_per_roughness = sums_by(terms.machines, sizes, terms.machine_count)

    @classmethod
    def of(cls, kernel: Kernel, vectors: Rows, terms: Terms) -> Self | None:
        """None where float32 is no quicker, or would leave many signs in doubt."""
        dense = isinstance(vectors, np.ndarray) and len(vectors) > 0
        if IN_BROWSER or not dense or not isinstance(kernel, LiftedKernel):
            return None
        origin = kernel.origin(vectors)
        lifted = kernel.lift(vectors, origin)
        in_range = LEAST_ROUGHNESS < kernel.roughness(lifted).max() < MOST_ROUGHNESS
        if kernel.needs_repair(lifted) or not in_range or not terms.coefficients.any():
            return None
        quick = cls(kernel, origin, lifted, terms)
        return quick if quick._errors.mean() < 0.25 else None

    def values(self, X: Floats, intercepts: Floats) -> tuple[Floats, Flags]:
        """Each machine's f at each row, and where its sign is sure."""
        kernel, values = self._kernel, np.empty((len(X), len(intercepts)))
        lifted = kernel.lift(X, self._origin)
        for tile in row_tiles(X, len(self._vectors) // 2):
            values[tile] = self._sums(kernel.between(lifted.single[tile], self._vectors, False))
        values *= self._scale
        values += intercepts
        roughness = kernel.roughness(lifted)[:, None]
        sure = np.abs(values) > self._errors + self._errors_per_roughness * roughness
        sound = (roughness < MOST_ROUGHNESS) & np.isfinite(values).all(axis=1, keepdims=True)
        return values, sure & sound
