"""The evidence that one machine is, or is not, at its optimum."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysvm.arrays import Floats, Indices
from pysvm.estimators.canonical import Copies
from pysvm.estimators.formulations import Answer
from pysvm.estimators.machines import PicklesFieldsOnly
from pysvm.estimators.training_set import Part, rows_of
from pysvm.solver import Stop

_STATES = np.array(["inactive", "free", "bounded"])


@dataclass(frozen=True)
class RowRecord(PicklesFieldsOnly):
    """A machine's distinct rows, with values for the few that have a coefficient or slack."""

    copies: Copies
    weights: Floats | None
    """Of all the distinct rows; None if each is 1."""
    runs: tuple[slice, ...]
    active: Indices
    coefficients: Floats
    slack: Floats

    @cached_property
    def given_rows(self) -> tuple[Indices, Indices, Floats]:
        """The caller's rows: their numbers, their distinct rows' positions, and their shares."""
        return self.copies.of(rows_of(self.runs))


@dataclass(frozen=True)
class Certificate:
    """One machine's objectives and optimality, and the state of each of its training rows.

    The true optimum lies between the two objectives. The per-row arrays follow `rows`.
    """

    primal_objective: float
    dual_objective: float
    kkt_violation: float
    """In the units of f, like `tol`."""
    stop_reason: str
    n_iter: int
    squared_norm: float
    """‖w‖²."""
    C: float
    """The bound on α for a row of weight 1. For NuSVC, the C that gives the same machine."""
    _record: RowRecord = field(repr=False)

    @property
    def converged(self) -> bool:
        return self.stop_reason == Stop.CONVERGED

    @property
    def duality_gap(self) -> float:
        return self.primal_objective - self.dual_objective

    @property
    def margin_width(self) -> float:
        """2/‖w‖."""
        return 2 / math.sqrt(self.squared_norm) if self.squared_norm > 0 else math.inf

    @property
    def rows(self) -> Indices:
        """The numbers of the training rows that this machine saw, ascending."""
        return self._record.given_rows[0].copy()

    @property
    def coefficients(self) -> Floats:
        """Each row's signed coefficient in f. Equal rows share theirs by weight."""
        return self._per_row(self._filled(self._record.coefficients), shared=True)

    @property
    def alpha(self) -> Floats:
        return np.abs(self.coefficients)

    @property
    def bound(self) -> Floats:
        """The most that each row's α may be."""
        return self._per_row(self._bounds(), shared=True)

    @property
    def slack(self) -> Floats:
        """How far each row lies beyond its margin, or outside the tube."""
        return self._per_row(self._filled(self._record.slack))

    @property
    def kkt_state(self) -> NDArray[np.str_]:
        """Each row is "inactive" (α = 0), "bounded" (α at its bound) or "free" (between)."""
        alpha = np.abs(self._filled(self._record.coefficients))
        states = (alpha > 0).astype(np.int8) + (alpha >= self._bounds() * (1 - 1e-12))
        return np.asarray(_STATES[self._per_row(states)])

    def _bounds(self) -> Floats:
        runs, weights = self._record.runs, self._record.weights
        if weights is None:
            return np.full(self._size, float(self.C))
        return self.C * weights[rows_of(runs)]

    @property
    def _size(self) -> int:
        return sum(run.stop - run.start for run in self._record.runs)

    def _filled(self, values: Floats) -> Floats:
        full = np.zeros(self._size)
        full[self._record.active] = values
        return full

    def _per_row(self, values: NDArray[Any], *, shared: bool = False) -> NDArray[Any]:
        _, positions, shares = self._record.given_rows
        return np.asarray(values[positions] * shares if shared else values[positions])


def certify(answer: Answer, part: Part, copies: Copies, weights: Floats | None) -> Certificate:
    active = np.logical_or(answer.coefficients, answer.slack).nonzero()[0]
    coefficients = part.sign * answer.coefficients[active] + 0.0
    return Certificate(
        float(answer.primal),
        float(answer.dual),
        answer.violation,
        str(answer.stop),
        answer.steps,
        answer.squared_norm,
        answer.C,
        RowRecord(copies, weights, part.runs, active, coefficients, answer.slack[active]),
    )
