"""One machine's values in float32, which is twice as quick, wherever only their signs matter."""

from typing import Self

import numpy as np

from pysvm.arrays import Floats, Indices, Rows
from pysvm.kernels import Kernel, LiftedKernel, row_tiles
from pysvm.lifting import Lifted
from pysvm.products import IN_BROWSER

# Outside this range of roughness, float32 may overflow or lose more than the bound allows for.
LEAST_ROUGHNESS, MOST_ROUGHNESS = 1e-10, 5e3
# Fewer kernel values than this would not repay the calls.
LEAST_ENTRIES = 1 << 16


class QuickSigns:
    def __init__(
        self, kernel: LiftedKernel, origin: Floats | None, vectors: Lifted, coefficients: Floats
    ) -> None:
        self._kernel, self._origin, self._vectors = kernel, origin, vectors.single
        self._scale = float(np.abs(coefficients).max())
        self._coefficients = (coefficients / self._scale).astype(np.float32)
        # Several times the worst that is seen: errors of like sign in every entry and every sum.
        count, width = vectors.table.shape
        sizes = np.abs(coefficients) * 1e-6 * (1 + count / 8000 + width / 500)
        self._error = float(sizes @ kernel.roughness(vectors))
        self._error_per_roughness = float(sizes.sum())

    @classmethod
    def of(cls, kernel: Kernel, vectors: Rows, coefficients: Floats) -> Self | None:
        """None where float32 is no quicker, or would leave many signs in doubt."""
        dense = isinstance(vectors, np.ndarray) and len(vectors) > 0
        if IN_BROWSER or not dense or not isinstance(kernel, LiftedKernel):
            return None
        origin = kernel.origin(vectors)
        lifted = kernel.lift(vectors, origin)
        in_range = LEAST_ROUGHNESS < kernel.roughness(lifted).max() < MOST_ROUGHNESS
        if kernel.needs_repair(lifted) or not in_range or not coefficients.any():
            return None
        quick = cls(kernel, origin, lifted, coefficients)
        return quick if quick._error < 0.25 else None

    def values(self, X: Floats, intercept: float) -> tuple[Floats, Indices]:
        """f at each row, and the rows at which its sign is in doubt."""
        kernel, sums = self._kernel, np.empty(len(X))
        lifted = kernel.lift(X, self._origin)
        for tile in row_tiles(X, len(self._vectors) // 2):
            block = kernel.between(lifted.single[tile], self._vectors, repair=False)
            sums[tile] = block @ self._coefficients
        values, roughness = self._scale * sums + intercept, kernel.roughness(lifted)
        error = self._error + self._error_per_roughness * roughness
        sure = (np.abs(values) > error) & (roughness < MOST_ROUGHNESS) & np.isfinite(values)
        return values, np.flatnonzero(~sure)
