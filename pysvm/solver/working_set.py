"""Decomposition: choosing the few variables that the next round works on.

A round then touches a block that fits in the processor's cache, and the other scores catch up in
one matrix product (Wen et al., ThunderSVM, 2018).
"""

import numpy as np

from pysvm.arrays import Floats, Indices
from pysvm.solver.survey import Survey

# Evenly scattered numbers in [0, 1), without the cost of importing a random generator.
_SCATTER = np.arange(1 << 13) ** 2 * ((5**0.5 - 1) / 2) % 1.0
# Past this blur, a choice is nearly at random.
WIDE_BLUR = 3.0


def reach_for(blur: float) -> float:
    """A random choice must be among violators, or it would hold few."""
    return 0.0 if blur > WIDE_BLUR else 0.5


def choose(
    survey: Survey, newcomers: int, max_free: int, turn: int, blur: float, reach: float
) -> Indices:
    """The free variables, or a share of them by turns, and the worst violators among the rest.

    Ranks are shaken by up to `blur`, and a variable may fall `reach` short of violating; both are
    multiples of the violation.
    """
    chosen = survey.free.copy()
    if survey.free_count > max_free:
        free = chosen.nonzero()[0]
        chosen[free[_scatter(len(free), turn).argpartition(max_free)[max_free:]]] = False
    # Variables far from violating would only make the block bigger.
    near = survey.pressure >= survey.thresholds(reach * survey.violation)
    near &= ~chosen
    sides = sorted(enumerate(row.nonzero()[0] for row in near), key=lambda side: len(side[1]))
    for served, (side, best) in enumerate(sides):
        # A side with few violators leaves its places to the others.
        share = max(newcomers // (len(sides) - served), 1)
        pressure = survey.pressure[side]
        newcomers -= min(share, len(best))
        if len(best) > share:
            # The very worst tend to be neighbours, which one step cures together: so the blur.
            ranks = _scatter(len(best), turn) * (blur * survey.violation)
            ranks -= pressure[best]
            best = best[_lowest(ranks, share)]
        chosen[best] = True
    chosen[survey.worst] = True
    return chosen.nonzero()[0]


def _lowest(values: Floats, count: int) -> Indices:
    """Where about the `count` lowest values are."""
    stretch = len(values) // (4 * count)
    if stretch < 8:
        return values.argpartition(count)[:count]
    # Keeping only the best of each stretch is far quicker, and spreads the choice over the rows.
    starts = np.arange(0, len(values) - stretch + 1, stretch)
    winners = starts + values[: len(starts) * stretch].reshape(-1, stretch).argmin(axis=1)
    winners = np.append(winners, np.arange(len(starts) * stretch, len(values)))
    return np.asarray(winners[values[winners].argpartition(count)[:count]])


def _scatter(count: int, turn: int) -> Floats:
    start = turn * 997 % 4096
    if start + count <= len(_SCATTER):
        return _SCATTER[start : start + count]
    return np.resize(_SCATTER[start : start + 4093], count)
