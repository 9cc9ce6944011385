"""Stratified held-out splits and folds that rare classes and repeated rows do not break."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pysvm.arrays import Floats, Indices, sums_by
from pysvm.errors import InputError

ROWS_PER_QUANTILE = 10


class Split(NamedTuple):
    """Row numbers to fit on and row numbers to score on, each ascending."""

    train: Indices
    test: Indices


def scramble(keys: Indices) -> Indices:
    """The SplitMix64 finaliser: a one-to-one map of 64-bit integers that looks random."""
    mixed = keys.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def shuffled(count: int, seed: int) -> Indices:
    """A permutation of range(count).

    NumPy does not promise the same random stream in every release, and a seed must give the
    same split in the browser as on any machine that reruns it.
    """
    if not isinstance(seed, Integral) or not 0 <= seed < 2**63:
        raise InputError(f"The seed must be a whole number from 0 up; got {seed!r}.")
    offset = scramble(np.array([seed], dtype=np.uint64))
    return np.argsort(scramble(np.arange(count, dtype=np.uint64) + offset))


def quantile_strata(values: Floats) -> Indices:
    """Strata for a numeric target, so that each part of a split covers its whole range."""
    count = len(values)
    bins = min(10, max(1, count // ROWS_PER_QUANTILE))
    strata: Indices = np.searchsorted(np.sort(values), values).astype(np.int64) * bins // count
    # Ties can leave a bin with one row, which would pass for a rare class.
    lonely = np.bincount(strata.astype(np.intp))[strata] == 1
    return np.where(lonely, 0, strata)


def group_strata(y: np.ndarray, groups: Indices, *, numeric: bool) -> Indices:
    """One stratum for all the rows of a group: by its mean target, or the rarest of its classes."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if numeric:
        return quantile_strata(sums_by(group, y) / sizes)[group]
    _, first, label, counts = np.unique(
        y, return_index=True, return_inverse=True, return_counts=True
    )
    rarity = np.lexsort((first, counts)).argsort()
    rarest = np.full(len(sizes), len(counts))
    np.minimum.at(rarest, group, rarity[label])
    return rarest[group]


def held_out_split(
    strata: ArrayLike, fraction: float = 0.2, seed: int = 0, groups: Indices | None = None
) -> Split:
    """Hold out `fraction` of each stratum, always leaving some of it to train on.

    Rows with the same number in `groups` stay on one side; they must share a stratum.
    """
    if not 0 < fraction < 1:
        raise InputError(f"The share to hold out must lie between 0 and 1; got {fraction!r}.")
    units = _Units(strata, groups, seed)
    wanted = np.bincount(units.stratum, units.size) * fraction
    quota = np.floor(wanted + 1e-9)
    spare = round(wanted.sum()) - int(quota.sum())
    quota[np.argsort(quota - wanted, kind="stable")[:spare]] += 1
    rows_before = np.cumsum(units.size) - units.size
    rows_before -= rows_before[units.first_of_stratum][units.stratum]
    held = rows_before + units.size / 2 < quota[units.stratum]
    held[units.last_of_stratum] = False
    if not held.any():
        held[np.flatnonzero(~units.alone)[:1]] = True
    return units.split(held)


def stratified_folds(
    strata: ArrayLike, n_folds: int = 5, seed: int = 0, groups: Indices | None = None
) -> list[Split]:
    """Deal each stratum round the folds, so that every training part has every stratum.

    The only row of a stratum is always trained on and never scored. With fewer rows to score
    than `n_folds`, there are fewer folds.
    """
    if not isinstance(n_folds, Integral) or n_folds < 2:
        raise InputError(f"Cross-validation needs at least 2 folds; got {n_folds!r}.")
    units = _Units(strata, groups, seed)
    dealt = np.lexsort((-units.size, units.stratum))
    dealt = dealt[~units.alone[dealt]]
    if len(dealt) == 0:
        raise InputError("Cross-validation needs at least two different rows of one class.")
    fold = np.full(len(units.size), -1)
    fold[dealt] = np.arange(len(dealt)) % n_folds
    return [units.split(fold == index) for index in range(min(n_folds, len(dealt)))]


def stratified_sample(strata: ArrayLike, count: int, seed: int = 0, at_least: int = 5) -> Indices:
    """About `count` rows in the strata's proportions, with `at_least` of each that has as many."""
    units = _Units(strata, None, seed)
    total = len(units.size)
    if count >= total:
        return np.arange(total)
    sizes = np.bincount(units.stratum)
    quota = np.diff(np.round(np.cumsum(sizes) * (count / total)), prepend=0)
    rank = np.arange(total) - units.first_of_stratum[units.stratum]
    return units.split(rank < np.maximum(quota, at_least)[units.stratum]).test


class _Units:
    """What a split moves whole, a row or a group of rows: by stratum, and shuffled within each."""

    def __init__(self, strata: ArrayLike, groups: Indices | None, seed: int) -> None:
        labels = np.asarray(strata)
        if len(labels) == 0:
            raise InputError("There are no rows to split.")
        _, first_row, codes = np.unique(labels, return_index=True, return_inverse=True)
        # Numbered by first appearance, so that renaming the classes changes no split.
        codes = np.argsort(np.argsort(first_row))[codes]
        _, leader, unit_of_row, size = np.unique(
            np.arange(len(codes)) if groups is None else groups,
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        order = shuffled(len(leader), seed)
        order = order[np.argsort(codes[leader][order], kind="stable")]
        self.of_row = np.argsort(order)[unit_of_row]
        self.size = size[order]
        _, self.first_of_stratum, self.stratum, per_stratum = np.unique(
            codes[leader][order], return_index=True, return_inverse=True, return_counts=True
        )
        self.last_of_stratum = self.first_of_stratum + per_stratum - 1
        self.alone = per_stratum[self.stratum] == 1

    def split(self, held: np.ndarray) -> Split:
        in_test = held[self.of_row]
        return Split(np.flatnonzero(~in_test), np.flatnonzero(in_test))
