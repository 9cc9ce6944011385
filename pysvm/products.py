"""Matrix products by the quickest route. In Pyodide, which has no BLAS, einsum beats `@`."""

import sys

import numpy as np

from pysvm.arrays import Floats

IN_BROWSER = sys.platform == "emscripten"


def inner_products(A: Floats, B: Floats) -> Floats:
    """A @ B.T."""
    products: Floats
    if not IN_BROWSER:
        products = A @ B.T
    elif len(A) >= 8 and len(B) >= 256 and 8 + 2 * np.count_nonzero(A) / len(A) < A.shape[1]:
        products = _skipping_zeros(A, B)
    elif A.shape[1] > 64 or len(A) < 8:
        products = np.einsum("ik,jk->ij", A, B)
    else:
        products = matrix_product(A, np.ascontiguousarray(B.T))
    return products


def matrix_product(A: Floats, B: Floats) -> Floats:
    """A @ B."""
    product: Floats = np.einsum("ik,kj->ij", A, B) if IN_BROWSER else A @ B
    return product


def narrow_product(A: Floats, B: Floats) -> Floats:
    """A @ B, where B has few columns or is a vector."""
    by_sums = IN_BROWSER and len(B) > 64
    product: Floats = np.einsum("ik,...k->i...", A, np.ascontiguousarray(B.T)) if by_sums else A @ B
    return product


def own_products(A: Floats) -> Floats:
    """A @ A.T, or that of each matrix in A. BLAS sees that only half of it needs computing."""
    if A.ndim > 2:
        return np.asarray(np.einsum("pik,pjk->pij", A, A) if IN_BROWSER else A @ A.mT)
    if not IN_BROWSER or len(A) < 16:
        return inner_products(A, A)
    products, height = np.empty((len(A), len(A))), max(len(A) // 8, 4)
    for top in range(0, len(A), height):
        strip = np.einsum("ik,jk->ij", A[top : top + height], A[top:])
        products[top : top + height, top:], products[top:, top : top + height] = strip, strip.T
    return products


def _skipping_zeros(A: Floats, B: Floats) -> Floats:
    """One-hot columns and images are mostly zeros, and without SIMD it pays to step over them."""
    products, columns = np.empty((len(A), len(B)), A.dtype), np.ascontiguousarray(B.T)
    for row, out in zip(A, products, strict=True):
        filled = row.nonzero()[0]
        np.einsum("k,kj->j", row[filled], columns.take(filled, axis=0), out=out)
    return products


def weighted_sum(weights: Floats, rows: Floats) -> Floats:
    """weights @ rows."""
    total: Floats = np.einsum("i,ij->j", weights, rows) if IN_BROWSER else np.dot(weights, rows)
    return total


def weighted_sums(weights: Floats, matrices: Floats) -> Floats:
    """`weighted_sum`, where both may have a leading axis of problems."""
    if IN_BROWSER:
        return np.asarray(np.einsum("...i,...ij->...j", weights, matrices))
    if weights.ndim == 1:
        return np.asarray(weights @ matrices)
    return np.asarray((weights[..., None, :] @ matrices)[..., 0, :])
