"""Turning the caller's X and weights into float64 arrays, or saying what is wrong and where.

Some phrases in the messages are the ones that scikit-learn's estimator checks look for.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysvm.arrays import Floats, Rows, is_sparse
from pysvm.errors import InputError, InputTypeError

LARGEST_VALUE = 1e100


def as_rows(X: Any) -> Rows:
    """X as a C-ordered array or a tidy CSR matrix of finite float64. X itself is never changed."""
    rows = _as_csr(X) if is_sparse(X) else as_numbers(X, "X")
    shape = rows.shape
    if len(shape) != 2 and shape != (0,):
        raise InputError(
            f"Expected a 2D array for X, got a {len(shape)}D array of shape {shape}. Reshape your "
            "data to one row a sample: X.reshape(-1, 1) for one feature, X.reshape(1, -1) for one "
            "sample."
        )
    if 0 in shape:
        lacking = "sample" if shape[0] == 0 else "feature"
        raise InputError(
            f"X is empty: it has 0 {lacking}(s) (shape={shape}) while a minimum of 1 is required."
        )
    require_finite(rows, "X", column_names(X))
    return rows


def as_objects(X: Any) -> NDArray[Any]:
    """Samples that only a callable kernel understands (texts, graphs), one an element."""
    objects = np.asarray(X) if hasattr(X, "__array__") else np.fromiter(X, dtype=object)
    if not len(objects):
        raise InputError("X is empty. Pass at least one sample.")
    return objects


def is_numeric_table(X: Any) -> bool:
    """Whether X is rows of numbers, as opposed to samples that need `as_objects`."""
    if is_sparse(X):
        return True
    try:
        array = np.asarray(X)
    except ValueError:
        return False
    return array.size == 0 or (array.ndim == 2 and array.dtype.kind in "biufc")


def _as_csr(X: Any) -> Rows:
    _refuse_complex(X.dtype, "X")
    if X.ndim != 2:
        return X
    rows = X.tocsr().astype(np.float64, copy=False)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def _refuse_complex(dtype: np.dtype[Any], name: str) -> None:
    if dtype.kind == "c":
        raise InputError(
            f"Complex data not supported: pass the real and imaginary parts of {name} separately."
        )


def as_numbers(values: Any, name: str) -> Floats:
    """Any array-like as C-ordered float64."""
    if isinstance(values, np.ndarray) and hasattr(values, "filled"):
        # A masked cell is a missing one; NumPy would hand over whatever lies under the mask.
        values = np.ma.filled(values.astype(np.float64), np.nan)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(_ragged(values, name)) from error
    _refuse_complex(array.dtype, name)
    try:
        return np.asarray(array, dtype=np.float64, order="C")
    except (ValueError, TypeError, OverflowError) as error:
        raise _not_a_number(array, name, column_names(values)) from error


def _ragged(values: Any, name: str) -> str:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in values]
    for row, length in enumerate(lengths):
        if length != lengths[0]:
            return (
                f"{name} is ragged: row {row} has {length} values but row 0 has {lengths[0]}. "
                "Give every row the same length."
            )
    return f"{name} is ragged: some of its cells are sequences. Give each cell a single number."


def _not_a_number(array: NDArray[Any], name: str, names: NDArray[Any] | None) -> InputError:
    for index, cell in np.ndenumerate(array):
        try:
            float(cell)
        except (ValueError, TypeError, OverflowError) as error:
            if array.ndim == 1 and isinstance(cell, list | tuple | np.ndarray):
                return InputError(_ragged(array, name))
            shown = repr(cell.item() if isinstance(cell, np.generic) else cell)[:60]
            kind = InputTypeError if isinstance(error, TypeError) else InputError
            return kind(
                f"{name} has {shown} at {_place(index, names)}, which is not a number ({error}). "
                "Encode categories as numbers and fill in missing values first."
            )
    return InputError(f"{name} has the type {array.dtype}. Convert it to numbers first.")


def _place(index: tuple[Any, ...], names: NDArray[Any] | None) -> str:
    if len(index) < 2:
        return f"row {index[0] if index else 0}"
    named = "" if names is None else f" ({names[index[1]]!r})"
    return f"row {index[0]}, column {index[1]}{named}"


def require_finite(values: Rows, name: str, names: NDArray[Any] | None = None) -> None:
    """Refuse NaN and infinity, naming the first."""
    cells = values.data if is_sparse(values) else values
    finite = np.isfinite(cells)
    if finite.all():
        return
    first = int(finite.argmin())
    value = cells.flat[first]
    found = "NaN" if np.isnan(value) else f"infinity ({value})"
    raise InputError(
        f"{name} contains {found} at {_place(_index_of(values, first), names)}. "
        "Replace it with a finite number or drop the row."
    )


def require_squarable(rows: Rows, name: str) -> None:
    """Refuse values so large that their products would overflow."""
    cells = rows.data if is_sparse(rows) else rows
    if cells.size and max(cells.max(), -cells.min()) > LARGEST_VALUE:
        worst = int(np.abs(cells).argmax())
        raise InputError(
            f"{name} is {cells.flat[worst]:g} at {_place(_index_of(rows, worst), None)}, which "
            f"would overflow when squared. Scale {name} to below {LARGEST_VALUE:g}."
        )


def _index_of(values: Rows, cell: int) -> tuple[Any, ...]:
    if is_sparse(values):
        return np.searchsorted(values.indptr, cell, side="right") - 1, values.indices[cell]
    return np.unravel_index(cell, values.shape)


def column_names(X: Any) -> NDArray[Any] | None:
    """A data frame's column names, if they are all strings."""
    columns = getattr(X, "columns", None)
    if columns is None or not all(isinstance(name, str) for name in columns):
        return None
    return np.array(list(columns), dtype=object)


def require_same_names(fitted: NDArray[Any] | None, given: NDArray[Any] | None) -> None:
    """Refuse a data frame whose columns are not those of the fit, in the same order."""
    if fitted is None or given is None or np.array_equal(fitted, given):
        return
    message = "The feature names should match those that were passed during fit.\n"
    differences = {
        "Feature names unseen at fit time": sorted(set(given) - set(fitted)),
        "Feature names seen at fit time, yet now missing": sorted(set(fitted) - set(given)),
    }
    for heading, names in differences.items():
        if names:
            message += f"{heading}:\n" + "".join(f"- {name}\n" for name in names[:10])
    if not any(differences.values()):
        message += "Feature names must be in the same order as they were in fit.\n"
    raise InputError(message + "Pass X[model.feature_names_in_].")


def require_one_per_row(values: NDArray[Any], name: str, n_rows: int) -> None:
    """Refuse anything but a vector as long as X."""
    if values.ndim != 1:
        raise InputError(
            f"{name} should be a 1d array, got an array of shape {values.shape}. "
            "Pass one value for each row of X."
        )
    if len(values) != n_rows:
        raise InputError(
            f"Found inconsistent numbers of samples: X has {n_rows} rows but {name} has "
            f"{len(values)}. Pass one value for each row of X."
        )


def as_weights(sample_weight: Any, n_rows: int) -> Floats:
    """One finite weight a row, none negative and not all zero."""
    if sample_weight is None:
        return np.ones(n_rows)
    weights = as_numbers(sample_weight, "sample_weight")
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    require_one_per_row(weights, "sample_weight", n_rows)
    require_finite(weights, "sample_weight")
    if weights.min() < 0:
        row = int((weights < 0).argmax())
        raise InputError(
            f"sample_weight is negative ({weights[row]:g}) at row {row}. "
            "Use a weight of 0 to leave a row out."
        )
    if not weights.any():
        raise InputError("Every sample_weight is zero. Give at least one row a positive weight.")
    return weights


def as_groups(groups: Any, n_rows: int) -> NDArray[Any]:
    """One id a row, in a type that can be sorted."""
    ids = np.asarray(groups)
    require_one_per_row(ids, "groups", n_rows)
    return ids.astype(str) if ids.dtype == object else ids
