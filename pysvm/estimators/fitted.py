"""Everything that a fit leaves behind, and scikit-learn's attributes as views of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np

from pysvm.arrays import Floats, Indices, Rows
from pysvm.estimators.certificate import Certificate, certify
from pysvm.estimators.formulations import Answer
from pysvm.estimators.machines import Expansion, Machine, PicklesFieldsOnly
from pysvm.estimators.training_set import Classes, Layout, Part, TrainingSet
from pysvm.kernels import Kernel

T = TypeVar("T")


@dataclass(frozen=True)
class Support:
    """The training rows behind the distinct support vectors, by class and then by row."""

    rows: Indices
    vectors: Indices
    shares: Floats


@dataclass(frozen=True)
class Fitted(PicklesFieldsOnly):
    expansion_: Expansion
    support: Support
    layout: Layout
    classes: Classes | None = None
    sigmoids: Floats | None = None
    """Each machine's slope and offset from f to a logit, if it was calibrated."""
    certificates_: tuple[Certificate, ...] = ()

    @property
    def kernel_(self) -> Kernel:
        return self.expansion_.kernel

    @property
    def machines_(self) -> tuple[Machine, ...]:
        return self.expansion_.machines

    @property
    def shape_fit_(self) -> tuple[int, ...]:
        return self.layout.shape

    @property
    def fit_status_(self) -> int:
        return int(not all(certificate.converged for certificate in self.certificates_))

    @property
    def n_iter_(self) -> Any:
        steps = [c.n_iter for c in self.certificates_] or [0] * len(self.machines_)
        return steps[0] if self.classes is None else np.array(steps)

    @property
    def intercept_(self) -> Floats:
        return _read_only(self.expansion_.intercepts.view())

    @cached_property
    def support_(self) -> Indices:
        return self.support.rows.astype(np.int32)

    @cached_property
    def n_support_(self) -> Indices:
        codes = self.expansion_.vector_classes
        if self.classes is None or codes is None:
            return np.array([len(self.support.rows)], dtype=np.int32)
        counts = np.bincount(codes[self.support.vectors], minlength=len(self.classes.labels))
        return counts.astype(np.int32)

    @cached_property
    def support_vectors_(self) -> Rows:
        if self.kernel_.name == "precomputed":
            return np.empty((0, 0))
        return self._like_input(self.expansion_.vectors[self.support.vectors])

    @cached_property
    def dual_coef_(self) -> Rows:
        expansion = self.expansion_
        one_vs_one = expansion.one_vs_one
        table = expansion.packed_coefficients() if one_vs_one else expansion.coefficients().T
        return self._like_input(_read_only(table[:, self.support.vectors] * self.support.shares))

    @property
    def coef_(self) -> Rows:
        weights = self.expansion_.primal_weights
        if self.kernel_.name != "linear" or weights is None:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return self._like_input(_read_only(weights.T))

    def _like_input(self, table: Rows) -> Rows:
        return table if self.layout.sparse_type is None else self.layout.sparse_type(table)


def _read_only(array: Floats) -> Floats:
    # Predictions do not read these views, so an edit would be ignored without a word.
    array.flags.writeable = False
    return array


class FromFit(Generic[T]):
    """An estimator's attribute that is its `Fitted`'s attribute of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, estimator: None, owner: type) -> Self: ...
    @overload
    def __get__(self, estimator: object, owner: type) -> T: ...
    def __get__(self, estimator: Any, owner: type) -> Any:
        return self if estimator is None else getattr(estimator._require_fit(), self._name)

    def __set__(self, estimator: object, value: T) -> None:
        raise AttributeError(f"{self._name} is read-only. Change the parameters and fit again.")


def expansion_of(
    data: TrainingSet, kernel: Kernel, rows_of_data: Rows, trained: Sequence[tuple[Part, Answer]]
) -> tuple[Expansion, Indices]:
    """The machines over those of `rows_of_data` that any of them uses, and the rows' positions."""
    joined = np.concatenate([answer.coefficients for _, answer in trained])
    nonzero = joined.nonzero()[0]
    rows = np.concatenate([part.rows for part, _ in trained])[nonzero]
    used = np.zeros(len(data.source), dtype=bool)
    used[rows] = True
    kept, places, coefficients = used.nonzero()[0], used.cumsum()[rows] - 1, joined[nonzero]
    signed = {1.0: coefficients, -1.0: -coefficients}
    starts = [0, *accumulate(len(part.targets) for part, _ in trained)]
    edges = nonzero.searchsorted(starts).tolist()
    machines = tuple(
        Machine(
            places[start:stop],
            signed[part.sign][start:stop],
            part.sign * answer.intercept + 0.0,
            part.positive,
            part.negative,
            None if answer.primal_weights is None else part.sign * answer.primal_weights,
        )
        for (part, answer), (start, stop) in zip(trained, pairwise(edges), strict=True)
    )
    codes = None if data.classes is None else data.targets[kept]
    return Expansion(kernel, rows_of_data[kept], machines, codes), kept


def assemble(
    data: TrainingSet, kernel: Kernel, parts: Sequence[Part], answers: Sequence[Answer]
) -> Fitted:
    """Put the answers in scikit-learn's order, keeping of the data only the support vectors."""
    trained = in_public_order(parts, answers)
    expansion, kept = expansion_of(data, kernel, data.rows, trained)
    rows, vectors, shares = data.copies.of(kept)
    if expansion.vector_classes is not None:
        order = expansion.vector_classes[vectors].argsort(kind="stable")
        rows, vectors, shares = rows[order], vectors[order], shares[order]
    weights = None if (data.weights == 1).all() else data.weights
    certificates = tuple(certify(answer, part, data.copies, weights) for part, answer in trained)
    support = Support(rows, vectors, shares)
    return Fitted(expansion, support, data.layout, data.classes, None, certificates)


def in_public_order(parts: Sequence[Part], results: Iterable[T]) -> list[tuple[Part, T]]:
    """Each part with its result, sorted by the parts' classes."""
    pairs = zip(parts, results, strict=True)
    return sorted(pairs, key=lambda pair: (pair[0].positive, pair[0].negative))
