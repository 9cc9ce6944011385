"""Mehrotra's predictor-corrector iteration, for one problem or for a leading axis of them.

The unknowns are v = (w, offsets), and v @ design is each variable's prediction. In `room`, `prices`
and `vanishing`, index 0 belongs to the lower bounds and index 1 to the upper ones.
"""

from typing import Any, NamedTuple

import numpy as np

from pysvm.arrays import Flags, Floats
from pysvm.lifting import TILE_ENTRIES, spans, typical_row
from pysvm.products import own_products, weighted_sums
from pysvm.solver.tasks import PAUSE, Task

# Heavy tails and nearly separable classes bend the path, which can then take hundreds of steps.
# It is followed for as long as each stretch of them halves the gap.
MAX_ITERATIONS, STRETCH = 1000, 50
RELATIVE_GAP = 1e-10


class Point(NamedTuple):
    primal: Any
    v: Floats
    room: Floats
    """How far each variable is from each of its bounds."""
    vanishing: Flags
    """Which of those distances are heading for zero."""

    def beta(self, lower: Floats, upper: Floats) -> Floats:
        """With each variable that is heading for a bound put on it."""
        inside = _position(self.room, lower, upper)
        return np.where(self.vanishing[0], lower, np.where(self.vanishing[1], upper, inside))


def follow_path(
    design: Floats,
    rank: int,
    linear: Floats,
    bounds: tuple[Floats, Floats],
    totals: Floats,
    norms: Floats,
) -> Task[tuple[Point, int]]:
    """The best point on the way, and the number of iterations.

    The first `rank` rows of `design` are features, whose lengths are `norms`. The others mark the
    groups, whose sums are in `totals`.
    """
    lower, upper = bounds
    height, size = design.shape[-2:]
    penalised = weights_mask(rank, height)
    sides = np.array([1.0, -1.0]).reshape(2, *[1] * linear.ndim)
    room, prices = _starting_point(norms, linear, lower, upper)
    v, vanishing = np.zeros(totals.shape), np.zeros(room.shape, bool)
    best, going = Point(np.inf, v, room, vanishing), np.True_
    earlier_gap = np.inf

    with np.errstate(all="ignore"):
        for iteration in range(MAX_ITERATIONS):
            beta = _position(room, lower, upper)
            errors = linear - weighted_sums(v, design)
            half_norm = np.vecdot(v[..., :rank], v[..., :rank]) / 2
            penalty = np.maximum(errors * lower, errors * upper).sum(axis=-1)
            primal, gap = half_norm + penalty + np.vecdot(v, totals), _total(room, prices)
            going = going & np.isfinite(primal + gap)
            better = going & (primal <= best.primal + 1e-9 * abs(primal))
            best = _chosen(better, Point(primal, v, room, vanishing), best)
            going = going & (gap > RELATIVE_GAP * (half_norm + abs(np.vecdot(linear, beta))))
            if iteration and iteration % STRETCH == 0:
                going, earlier_gap = going & (gap < earlier_gap / 2), gap
            if not np.count_nonzero(going):
                break

            stiffness = prices / room
            freedom = 1 / (stiffness[0] + stiffness[1])
            normal, scaling = yield from normal_matrix(design, freedom, penalised)
            residual = penalised * v + totals - weighted_sums(beta, design.mT)

            # The predictor aims at the optimum; the corrector bends it back to the central path.
            pull: Floats | None = None
            for _ in range(2):
                force = errors if pull is None else errors + pull[0] - pull[1]
                right = weighted_sums(freedom * force, design.mT) - residual
                dv = scaling * solved(normal, scaling * right)
                d_room = sides * (freedom * (force - weighted_sums(dv, design)))
                growth = d_room / room
                price_growth = -1 - growth if pull is None else pull / prices - 1 - growth
                fall = np.minimum(growth, price_growth).min(axis=(0, -1))
                length = going / np.maximum(1.0, fall / -0.995)
                if pull is None:
                    cross = prices * price_growth * growth
                    predicted = (1 - length) * gap + length**2 * _total(cross, room)
                    pull = ((predicted / gap) ** 3 * gap / (2 * size))[..., None] / room - cross
            length = length[..., None]
            v = v + length * dv
            room = room + length * d_room
            prices *= 1 + length * price_growth
            # Of a bound's room and its price, the one that shrinks faster is heading for zero.
            vanishing = growth < np.minimum(price_growth, -0.3)
    return best, iteration


def weights_mask(rank: int, height: int) -> Floats:
    """1 for each entry of v that is part of w, and so is penalised; 0 for each offset."""
    return (np.arange(height) < rank).astype(np.float64)


def _total(first: Floats, second: Floats) -> Any:
    """The sum of the products over both bounds of every variable."""
    at_lower, at_upper = np.vecdot(first, second)
    return at_lower + at_upper


def _chosen(better: Any, new: Point, old: Point) -> Point:
    if np.count_nonzero(better) == better.size:
        return new
    rest = (np.where(better[..., None], *pair) for pair in zip(new[1:], old[1:], strict=True))
    return Point(np.where(better, new.primal, old.primal), *rest)


def solved(matrix: Floats, right: Floats) -> Floats:
    try:
        return np.linalg.solve(matrix, right[..., None])[..., 0]
    except np.linalg.LinAlgError:
        return np.full_like(right, np.nan)


def _starting_point(
    norms: Floats, linear: Floats, lower: Floats, upper: Floats
) -> tuple[Floats, Floats]:
    """Each bound's room and price, with every product of the two alike.

    Variables start halfway, except that a wild row starts near zero, or it would swamp the rest.
    """
    ordinary = 10 * typical_row(norms.reshape(-1, 1)).item()
    wildness = np.maximum(norms / ordinary, 1) if ordinary else np.ones(norms.shape)
    width = np.maximum(upper - lower, 1e-100)
    near = width / 2 / wildness
    room = np.where(np.abs(lower) <= np.abs(upper), [near, width - near], [width - near, near])
    return room, max(float(np.abs(linear).max()), 1.0) * width / 2 / room


def _position(room: Floats, lower: Floats, upper: Floats) -> Floats:
    """β, measured from its nearer bound, since a far one may be huge."""
    return np.asarray(np.where(room[0] < room[1], lower + room[0], upper - room[1]))


def normal_matrix(
    design: Floats, freedom: Floats, penalised: Floats
) -> Task[tuple[Floats, Floats]]:
    """The matrix of a Newton step, scaled to a diagonal of ones; and that scaling."""
    height, size = design.shape[-2:]
    roots = np.sqrt(freedom)[..., None, :]
    normal = np.zeros((*design.shape[:-1], height))
    for span in spans(size, max(TILE_ENTRIES // height, 512)):
        normal += own_products(design[..., span] * roots[..., span])
        yield PAUSE
    diagonal = normal.reshape(*normal.shape[:-2], -1)[..., :: height + 1]
    diagonal += penalised
    scaling = diagonal**-0.5
    normal *= scaling[..., None] * scaling[..., None, :]
    diagonal += 1e-14
    return normal, scaling
