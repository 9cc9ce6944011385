"""Pairs of classes of like size as the rows of one table, padded with rows of no weight."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import repeat
from typing import Any

import numpy as np

from pysvm.arrays import Floats, padded
from pysvm.estimators.formulations import Answer
from pysvm.estimators.pair_matrices import PairMatrices
from pysvm.estimators.starts import Hint
from pysvm.estimators.training_set import Part
from pysvm.solver import Task
from pysvm.solver.crowd_grams import CrowdGram, Factors, Squares
from pysvm.solver.gram import FactorGram


class PairTable:
    """`members` are positions among the parts, from the largest down."""

    def __init__(self, parts: Sequence[Part], members: list[int], weights: Floats) -> None:
        self.members, self._parts = members, [parts[at] for at in members]
        self._sizes = [len(part.targets) for part in self._parts]
        self._used = used = np.arange(self._sizes[0]) < np.array(self._sizes)[:, None]
        self.rows = padded([part.rows for part in self._parts], used)
        self.signs = padded([part.targets for part in self._parts], used)
        self.weights = weights[self.rows] * used
        self.heaviest = float(self.weights.sum(axis=1).max())
        self.entries = used.size * used.shape[1]
        self.keeps = False
        """Whether to keep the matrices for the next solve."""
        self._kept: Squares | None = None

    def grams(self, source: FactorGram | PairMatrices) -> Task[CrowdGram]:
        if isinstance(source, FactorGram):
            return Factors(source, self.rows)
        if self._kept:
            return self._kept
        squares = Squares(source.gram, self.rows, self._used)
        for at, part in enumerate(self._parts):
            squares.put(at, (yield from source.of(part)))
        self._kept = squares if self.keeps else None
        return squares

    def joint_hint(self, every_hint: Sequence[Hint | None]) -> Hint | None:
        if not any(hints := [every_hint[at] for at in self.members]):
            return None
        pairs = zip(hints, self._sizes, strict=True)
        known = [hint or Hint(np.zeros(size), 1.0, 1.0) for hint, size in pairs]
        C, growth = np.array([(hint.C, hint.growth) for hint in known]).T[..., None]
        return Hint(padded([hint.coefficients for hint in known], self._used), C, growth)

    def unpadded(self, table: Floats) -> list[Floats]:
        return [row[:size] for row, size in zip(table, self._sizes, strict=True)]

    def split(self, joint: Answer) -> Iterable[Answer]:
        """Each member's answer, from one whose numbers and arrays have a row for each."""
        return map(Answer, *[self._by_member(joint, field.name) for field in fields(joint)])

    def _by_member(self, joint: Answer, name: str) -> Iterable[Any]:
        value = getattr(joint, name)
        if not isinstance(value, np.ndarray):
            return repeat(value)
        if value.ndim == 1:
            return list(value.tolist())
        return list(value) if name == "primal_weights" else self.unpadded(value)
