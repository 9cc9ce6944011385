"""Reading the model files that LIBSVM's svm-train writes."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pysvm.arrays import Floats, Indices, is_sparse
from pysvm.data import limits
from pysvm.data.categories import listed, quoted
from pysvm.data.libsvm_data import read_pairs
from pysvm.data.plain_numbers import plain_numbers
from pysvm.data.preprocessing import sparse_matrix
from pysvm.data.sparse import Entries
from pysvm.errors import InputError
from pysvm.estimators.stored import export_state, from_packed, restore
from pysvm.workflow.model_file_values import require

SVM_TYPES = {
    "c_svc": "SVC",
    "nu_svc": "NuSVC",
    "one_class": "OneClassSVM",
    "epsilon_svr": "SVR",
    "nu_svr": "NuSVR",
}
# LIBSVM's name for each kernel that it has, ours, and the parameters that its file lists.
KERNEL_TYPES = {
    "linear": ("linear", ()),
    "polynomial": ("poly", ("degree", "gamma", "coef0")),
    "rbf": ("rbf", ("gamma",)),
    "sigmoid": ("sigmoid", ("gamma", "coef0")),
    "precomputed": ("precomputed", ()),
}


def is_libsvm_model(data: bytes) -> bool:
    return data[:100].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"svm_type")


def load_libsvm(path: str | os.PathLike[str], *, n_features: int | None = None) -> Any:
    """An estimator that predicts as LIBSVM does with this model file.

    The file omits features that are zero in every support vector, so give `n_features` if the
    last ones may be such; for a precomputed kernel it is the number of training rows.
    """
    return loads_libsvm(
        limits.read_bytes(Path(path), limits.MAX_MODEL_BYTES), n_features=n_features
    )


@dataclass(frozen=True)
class _Header:
    fields: dict[str, list[str]]

    def choice(self, key: str, options: dict[str, Any]) -> Any:
        value = " ".join(self.fields.get(key, []))
        require(value in options, f"its {key} is {quoted(value)}, not {listed(list(options))}")
        return options[value]

    def numbers(self, key: str, count: int) -> Floats:
        try:
            numbers = np.array(self.fields.get(key, []), dtype=np.float64)
        except ValueError:
            numbers = np.array([np.nan])
        valid = len(numbers) == count and np.isfinite(numbers).all()
        require(valid, f"its {key} line should have {count} finite number{'s' * (count != 1)}")
        return numbers

    def whole(self, key: str, count: int, least: int = 0) -> Indices:
        numbers = self.numbers(key, count)
        valid = (numbers == np.rint(numbers)) & (least <= numbers) & (numbers < 2**31)
        require(valid.all(), f"its {key} line is invalid")
        return numbers.astype(np.int64)


def loads_libsvm(data: bytes, *, n_features: int | None = None) -> Any:
    """`load_libsvm` for a file's bytes."""
    if not is_libsvm_model(data):
        raise InputError("This is not a LIBSVM model file: it does not start with svm_type.")
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    marker = re.search(rb"\nSV *\n", data)
    if marker is None or not data.endswith(b"\n"):
        raise InputError("The LIBSVM model file is cut short: it should end with a whole line.")
    require(data.isascii(), "it is not plain text")
    lines = data[: marker.start()].decode().split("\n")
    header = _Header({words[0]: words[1:] for words in map(str.split, lines) if words})
    name = header.choice("svm_type", SVM_TYPES)
    kernel, keys = header.choice("kernel_type", KERNEL_TYPES)
    params: dict[str, Any] = {"kernel": kernel}
    for key in keys:
        params[key] = (header.whole if key == "degree" else header.numbers)(key, 1).item()

    is_classifier = name.endswith("SVC")
    count = header.whole("nr_class", 1).item()
    require(count == 2 or (is_classifier and count > 2), f"it has nr_class {count}")
    rho = header.numbers("rho", count * (count - 1) // 2)
    found = read_pairs(data[marker.end() :], leads=count - 1, first_line=len(lines) + 2)
    total = header.whole("total_sv", 1).item()
    require(len(found.lines) == total, f"it lists {len(found.lines):,} of {total:,} vectors")
    coefficients = plain_numbers(found.leads)[0].reshape(total, count - 1).T
    vectors, width, zero_based = _vectors(found.entries, kernel, n_features)

    labels = sizes = None
    sign = 1
    if is_classifier:
        labels, sizes = header.whole("label", count, -(2**31)), header.whole("nr_sv", count)
        require(sum(sizes.tolist()) == total, "its nr_sv line does not add up to total_sv")
        params |= {"break_ties": False, "probability": "probA" in header.fields}
        # LIBSVM's f favours its first label. Of two sorted classes ours favours the second.
        sign = -1 if count == 2 and labels[0] < labels[1] else 1
    model = from_packed(
        name,
        params,
        n_features=width,
        vectors=vectors,
        dual_coef=sign * coefficients,
        intercept=-sign * rho,
        classes=labels,
        n_support=sizes,
    )
    state = export_state(model)
    if zero_based:
        state["feature_names"] = [f"x{index}" for index in range(width)]
    if labels is not None and count == 2:
        _sort_two_classes(state["classes"], labels)
    if params.get("probability"):
        slopes, offsets = (header.numbers(key, len(rho)) for key in ("probA", "probB"))
        state["sigmoids"] = np.column_stack([-slopes, -sign * offsets])
    return restore(name, params, state)


def _sort_two_classes(classes: dict[str, Any], labels: Indices) -> None:
    """More classes than two keep the file's order, which is how LIBSVM settles a tied vote."""
    order = np.argsort(labels)
    classes["labels"], classes["of_vectors"] = labels[order], order[classes["of_vectors"]]
    classes["precedence"] = order[::-1]


def _vectors(entries: Entries, kernel: str, n_features: int | None) -> tuple[Any, int, bool]:
    """The vectors as `restore` takes them, their width, and whether indices start at 0."""
    if kernel == "precomputed":
        require(len(entries.values) == len(entries), "a vector is not 0:row")
        return entries.values - 1, n_features or int(entries.values.max(initial=1)), False
    zero_based = bool(np.any(entries.indices == 0))
    indices = entries.indices - (not zero_based)
    needed = int(indices.max(initial=0)) + 1
    if n_features is not None and n_features < needed:
        raise InputError(f"n_features is {n_features}, but the model uses {needed} features.")
    width = n_features or needed
    vectors = sparse_matrix(Entries(entries.starts, indices, entries.values), width)
    if is_sparse(vectors):
        vectors = {"data": vectors.data, "indices": vectors.indices, "indptr": vectors.indptr}
    return vectors, width, zero_based
