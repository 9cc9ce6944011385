"""The array types that the package passes around, and the helpers that every layer needs."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]

# Rows of features: a float64 array or a SciPy CSR matrix, whose type cannot be named without SciPy.
Rows: TypeAlias = Any


def is_sparse(rows: object) -> bool:
    """Whether this is a SciPy sparse matrix, decided without importing SciPy."""
    return hasattr(rows, "tocsr")


def padded(pieces: Sequence[NDArray[Any]], used: Flags) -> NDArray[Any]:
    """A table with a piece in the `used` places of each row, and zeros elsewhere."""
    values = np.concatenate(pieces)
    table = np.zeros(used.shape, values.dtype)
    table[used] = values
    return table


def sums_by(groups: Indices, values: Floats | Flags, count: int = 0) -> Floats:
    """The sum of the values in each group, added in their order."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)
