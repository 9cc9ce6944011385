"""The Gram matrices of a crowd's problems, as one array that is padded to the largest.

Problem p is on `rows[p]` of one Gram matrix. Its β sums to 0, and is 0 in the padding.
"""

from typing import TypeAlias

import numpy as np

from pysvm.arrays import Flags, Floats, Indices
from pysvm.products import weighted_sums
from pysvm.solver.gram import ROUNDING, FactorGram, Gram
from pysvm.solver.pair_step import half_curvatures


class Squares:
    """Every entry of every matrix, once each has been `put`."""

    def __init__(self, gram: Gram, rows: Indices, used: Flags) -> None:
        self.used = used
        self.curvatures = np.empty((*used.shape, used.shape[1]), gram.dtype)
        self._roughness, self._rounding = gram.roughness[rows], ROUNDING[gram.dtype]
        self._diagonal = np.zeros(used.shape)
        if isinstance(gram, FactorGram):
            # Centring the features leaves η as it is, but not the diagonal.
            self._diagonal += 2 * (gram.factor @ gram.centre)[rows]

    def put(self, problem: int, K: Floats) -> None:
        """K is overwritten."""
        size, own = len(K), self.curvatures[problem]
        self._diagonal[problem, :size] += K.diagonal()
        own[:size, :size], own[:size, size:], own[size:] = half_curvatures(K, K), 0, 0

    def effect(self, beta: Floats) -> Floats:
        """Each problem's Kβ, which is ½ diag(K)·β − (η/2)β."""
        if not beta.any():
            return np.zeros_like(beta)
        common = np.vecdot(self._diagonal, beta)[:, None] / 2
        narrow = beta.astype(self.curvatures.dtype, copy=False)
        return np.asarray(common - weighted_sums(narrow, self.curvatures))

    def noise(self, beta: Floats) -> Floats:
        """The most that rounding adds to each problem's `effect`."""
        # A wild row's large diagonal is in every entry of its η, whatever its own β.
        sizes = np.maximum(self._roughness, np.abs(self._diagonal).max(axis=1, keepdims=True))
        return np.asarray(self._rounding * np.vecdot(np.abs(beta), sizes))


class Factors:
    """Each problem's centred features as rows, and under them a row of ones."""

    def __init__(self, gram: FactorGram, rows: Indices) -> None:
        self._centre = gram.centre
        self.design = np.ones((len(rows), gram.rank + 1, rows.shape[1]))
        self._features = self.design[:, :-1]
        self._features[:] = gram.factor[rows].mT

    def weights(self, beta: Floats) -> Floats:
        return weighted_sums(beta, self._features.mT)

    def effect(self, beta: Floats) -> Floats:
        """Each problem's Kβ."""
        weights = self.weights(beta)
        return np.asarray(
            weighted_sums(weights, self._features) + (weights @ self._centre)[:, None]
        )


CrowdGram: TypeAlias = Squares | Factors


def worst_rounding(gram: Gram) -> float:
    """A bound on the error in `effect` in float64, for each unit of Σ|β|."""
    centring = float(gram.centre @ gram.centre) if isinstance(gram, FactorGram) else 0.0
    return ROUNDING[np.float64] * (float(gram.roughness.max()) + centring)
