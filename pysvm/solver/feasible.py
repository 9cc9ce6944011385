"""Turning a guess into a point that meets the constraints."""

import numpy as np

from pysvm.arrays import Flags, Floats


def feasible_start(beta: Floats, lower: Floats, upper: Floats, total: float) -> Floats:
    """A point within the bounds that sums to `total`, changing few of `beta`'s values.

    Free variables give way first, then those at a nonzero bound, so few support vectors are added.
    A row is a problem.
    """
    beta = np.minimum(np.maximum(beta, lower), upper)
    missing = total - beta.sum(axis=-1, keepdims=True)
    astray = abs(missing) > 1e-15 * np.abs(beta).sum(axis=-1, keepdims=True)
    if not astray.any():
        return beta
    bound = np.where(missing > 0, upper, lower)
    room = np.minimum(np.abs(bound - beta), abs(missing))
    free = (lower < beta) & (beta < upper)
    available = np.vecdot(room, free)[..., None]
    enough = astray & (available > abs(missing))
    beta += room * free * (missing / np.where(enough, available, np.inf))
    for row in map(tuple, np.argwhere((astray & ~enough)[..., 0])):
        beta[row] = _filled(beta[row], bound[row], room[row], free[row], missing[row].item())
    return beta


def _filled(beta: Floats, bound: Floats, room: Floats, free: Flags, missing: float) -> Floats:
    """Move one variable after another to its `bound`, until nothing is missing."""
    order = np.argsort(np.where(free, 0, np.where(beta != 0, 1, 2)), kind="stable")
    before = np.cumsum(room[order]) - room[order]
    share = np.empty_like(beta)
    share[order] = np.clip(abs(missing) - before, 0, room[order])
    share[share < 1e-15 * abs(missing)] = 0
    filled = share >= np.abs(bound - beta) * (1 - 1e-14)
    return np.where(filled, bound, beta + np.copysign(share, missing))


def group_sums(beta: Floats, second_group: Flags | None) -> Floats:
    if second_group is None:
        return np.asarray(beta.sum(keepdims=True))
    return np.array([beta[~second_group].sum(), beta[second_group].sum()])


def with_sums(
    sums: Floats, beta: Floats, lower: Floats, upper: Floats, second_group: Flags | None
) -> Floats:
    """A feasible point near `beta` whose groups have these sums."""
    if second_group is None:
        return feasible_start(beta, lower, upper, sums.item())
    beta = beta.copy()
    for member, total in zip((~second_group, second_group), sums.tolist(), strict=True):
        beta[member] = feasible_start(beta[member], lower[member], upper[member], total)
    return beta


def with_sums_of(
    model: Floats, beta: Floats, lower: Floats, upper: Floats, second_group: Flags | None
) -> Floats:
    """A feasible point near `beta` whose groups have the same sums as `model`'s."""
    return with_sums(group_sums(model, second_group), beta, lower, upper, second_group)


def snapped(beta: Floats, lower: Floats, upper: Floats) -> Floats:
    """Put on its bound each value that only rounding keeps off it. A row is a problem."""
    above, below = beta - lower, upper - beta
    room = np.minimum(above, below)
    near = room <= 1e-15 * np.maximum.reduce(np.abs(beta), axis=-1, keepdims=True)
    if not np.count_nonzero(room[near]):
        return beta
    return np.where(near, np.where(above < below, lower, upper), beta)
