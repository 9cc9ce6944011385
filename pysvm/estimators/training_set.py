"""The checked training data in canonical form, and each machine's part of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysvm.arrays import Floats, Indices, Rows, is_sparse, sums_by
from pysvm.errors import InputError
from pysvm.estimators import inputs, targets
from pysvm.estimators.canonical import Copies, canonical_form
from pysvm.kernels import Custom
from pysvm.lifting import dense_if_cheap, spans


@dataclass(frozen=True)
class Layout:
    """What the caller's X looked like."""

    shape: tuple[int, ...]
    """(rows, features), or (rows,) for samples that only a callable kernel understands."""
    feature_names: NDArray[Any] | None = None
    sparse_type: type | None = None


@dataclass(frozen=True)
class Classes:
    labels: NDArray[Any]
    weights: Floats
    precedence: Indices
    """The order in which classes win exact ties: heaviest first, whatever their names."""


@dataclass(frozen=True)
class Samples:
    """The caller's X, checked."""

    rows: Rows
    """Features; with a precomputed kernel, row numbers."""
    matrix: Floats | None
    """The Gram matrix, where the rows have no features to compute it from."""
    layout: Layout


@dataclass(frozen=True)
class TrainingSet:
    """Distinct rows in canonical order. Each class is one run of them."""

    rows: Rows
    matrix: Floats | None
    layout: Layout
    source: Indices
    """For each distinct row, one of the caller's rows that equals it."""
    targets: NDArray[Any]
    """Class numbers or regression values."""
    sample_weights: Floats
    weights: Floats
    """Sample weights times class weights."""
    copies: Copies
    classes: Classes | None = None
    groups: NDArray[Any] | None = None
    """For each of the caller's rows, an id that it shares with rows that would give it away."""

    @cached_property
    def variance(self) -> float | None:
        """The weighted variance of all the cells, for gamma="scale"; None if all are equal."""
        shares = self.sample_weights / self.sample_weights.sum()
        X, width = self.rows, int(self.rows.shape[1])
        if X.max() == X.min():
            # Rounding would leave a variance of 1e-34 where there is none.
            return None
        mean = float((shares @ X).sum()) / width
        if is_sparse(X):
            filled = np.diff(X.indptr)
            stored = np.repeat(shares, filled) @ np.square(X.data - mean)
            return float(stored + shares @ (width - filled) * mean**2) / width
        pieces = spans(len(X), max(1, (1 << 16) // width))
        return sum(float((shares[at] @ np.square(X[at] - mean)).sum()) for at in pieces) / width


@dataclass(frozen=True)
class Part:
    """The rows and targets of one machine."""

    runs: tuple[slice, ...]
    targets: Floats
    positive: int | None = None
    negative: int | None = None
    sign: float = 1.0
    """-1 where the solver's +1 class, which names play no part in choosing, is `negative`."""

    @cached_property
    def rows(self) -> Indices:
        return rows_of(self.runs)


def rows_of(runs: tuple[slice, ...]) -> Indices:
    return np.concatenate([np.arange(run.start, run.stop) for run in runs])


def read_samples(X: Any, kernel: Any) -> Samples:
    """Check X as what this value of the `kernel` parameter makes it."""
    if callable(kernel) and not inputs.is_numeric_table(X):
        objects = inputs.as_objects(X)
        matrix = Custom(kernel).block(objects, objects)
        require_gram(matrix, len(objects), "The kernel function's matrix")
        return Samples(objects, matrix, Layout((len(objects),)))
    rows = inputs.as_rows(X)
    if not callable(kernel) and kernel == "precomputed":
        matrix = rows.toarray() if is_sparse(rows) else rows
        require_gram(matrix, len(matrix), "The precomputed kernel matrix")
        return Samples(np.arange(len(matrix)), matrix, Layout(matrix.shape))
    layout = Layout(rows.shape, inputs.column_names(X), type(rows) if is_sparse(rows) else None)
    return Samples(rows if callable(kernel) else dense_if_cheap(rows), None, layout)


def require_gram(matrix: Floats, size: int, name: str) -> None:
    """Refuse a matrix that is not square, finite and symmetric."""
    if matrix.shape != (size, size):
        raise InputError(
            f"{name} must be a square matrix with a row and a column for each sample: "
            f"expected the shape {(size, size)}, got {matrix.shape}."
        )
    inputs.require_finite(matrix, name)
    # Generous enough for a matrix that was computed in float32.
    allowance = 1e-5 * max(matrix.max(), -matrix.min())
    for band in spans(size, 64):
        gaps = np.abs(matrix[band, : band.stop] - matrix[: band.stop, band].T)
        if gaps.max() > allowance:
            i, j = divmod(int(gaps.argmax()), band.stop)
            i += band.start
            raise InputError(
                f"{name} is not symmetric: K[{i}, {j}] is {matrix[i, j]:g} but K[{j}, {i}] is "
                f"{matrix[j, i]:g}. Check that rows and columns are in the same order, or pass "
                "(K + K.T) / 2."
            )


def training_set(
    samples: Samples, values: NDArray[Any], weights: Floats, *, by_class: bool = False
) -> TrainingSet:
    """Put samples with one target value and one weight each into canonical form."""
    pairwise = samples.matrix is not None
    content = samples.matrix if pairwise else samples.rows
    if not pairwise:
        inputs.require_squarable(content, "X")
    form = canonical_form(content, values, weights, by_class=by_class, pairwise=pairwise)
    rows = samples.rows
    return TrainingSet(
        rows[form.source] if is_sparse(rows) else rows.take(form.source, axis=0),
        samples.matrix,
        samples.layout,
        form.source,
        form.targets,
        form.weights,
        form.weights,
        form.copies,
    )


def labelled_set(samples: Samples, y: Any, weights: Floats, class_weight: Any) -> TrainingSet:
    """The training set of a classifier. A class with no weight is left out altogether."""
    labels, codes = targets.encode(targets.as_labels(y, len(weights)))
    totals = sums_by(codes, weights, len(labels))
    factors = targets.class_weights(class_weight, labels, totals)
    present = totals * factors > 0
    if not present.all():
        weights = weights * present[codes]
        labels, factors, codes = labels[present], factors[present], (present.cumsum() - 1)[codes]
        codes = codes.clip(0)
    if len(labels) < 2:
        found = f"one class ({labels.tolist()[0]!r})" if len(labels) else "no class"
        raise InputError(
            f"y has {found}{'' if present.all() else ' with a weight above zero'}, and a "
            "classifier needs at least two. Add rows of another class, or use OneClassSVM."
        )
    data = training_set(samples, codes, weights, by_class=True)
    if isinstance(class_weight, str):
        # Counted again in canonical order, so that not even the last digit depends on row order.
        totals = sums_by(data.targets, data.weights)
        factors = targets.class_weights(class_weight, labels, totals)
    precedence = data.targets[[run.start for run in reversed(class_runs(data.targets))]]
    return replace(
        data,
        weights=data.weights if class_weight is None else data.weights * factors[data.targets],
        classes=Classes(labels, factors, precedence),
    )


def class_runs(codes: Indices) -> list[slice]:
    """The stretches over which the class does not change."""
    edges = [0, *((codes[1:] != codes[:-1]).nonzero()[0] + 1).tolist(), len(codes)]
    return list(map(slice, edges[:-1], edges[1:])) if len(codes) else []
