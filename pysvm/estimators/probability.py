"""Class probabilities from the machines' values, always in agreement with `predict`.

Each machine has a sigmoid (Platt, 1999). Pairs are coupled in closed form (Price, Knerr, Personnaz
and Dreyfus, 1995).
"""

import numpy as np

from pysvm.arrays import Floats, Indices
from pysvm.estimators.voting import class_totals

_LEAST_SLOPE = 1e-6
_LARGEST_LOGIT = 200.0
_WINNING_EDGE = 1e-7


def fit_sigmoid(
    values: Floats, positive: Floats, weights: Floats, sharers: int, noise: float
) -> tuple[float, float]:
    """The slope and offset of the logit that best predicts `positive` (0 or 1) from `values`.

    Values that spread no wider than `noise` say nothing.
    """
    for_, against = float(weights @ positive), float(weights @ (1 - positive))
    # Platt's softened targets keep the slope finite on separable values. The softening adds up
    # over all the machines that these classes are in, so those share it.
    count = sharers * max(1.0, len(weights) / (for_ + against))
    targets = np.where(positive, 1 - 1 / (count * for_ + 2), 1 / (count * against + 2))
    weights = weights / (for_ + against)
    prior = float(weights @ targets)
    flat = (_LEAST_SLOPE, float(np.log(prior / (1 - prior))))
    centre = float(weights @ values)
    spread = float(np.sqrt(weights @ np.square(values - centre)))
    if spread <= max(noise, 1e-12 * max(1.0, abs(centre))):
        return flat
    design = np.stack([(values - centre) / spread, np.ones(len(values))])
    slope, offset = _newton(design, targets, weights, np.array([0.0, flat[1]]))
    # Held-out values that point the wrong way are noise, and must not reverse the ranking.
    return (slope / spread, offset - slope * centre / spread) if slope > 0 else flat


def _newton(design: Floats, targets: Floats, weights: Floats, start: Floats) -> list[float]:
    """Minimise the weighted logistic loss, halving each step until it helps."""

    def loss(line: Floats) -> float:
        logits = line @ design
        return float(weights @ (np.logaddexp(0, logits) - targets * logits))

    line, current = start, loss(start)
    for _ in range(100):
        chance = 0.5 + 0.5 * np.tanh(0.5 * (line @ design))
        gradient = design @ (weights * (chance - targets))
        curvature = (design * (weights * chance * (1 - chance))) @ design.T + 1e-12 * np.eye(2)
        step = np.linalg.solve(curvature, gradient)
        if gradient @ step < 1e-12:
            break
        for _ in range(40):
            if (trial := loss(line - step)) < current:
                break
            step /= 2
        else:
            break
        line, current = line - step, trial
    return [float(number) for number in line]


def probabilities(values: Floats, sigmoids: Floats, n_classes: int, one_vs_one: bool) -> Floats:
    """A (rows, classes) table from (rows, machines) values and (machines, 2) sigmoids."""
    logits = np.clip(values * sigmoids[:, 0] + sigmoids[:, 1], -_LARGEST_LOGIT, _LARGEST_LOGIT)
    odds_against = np.exp(-logits)
    if n_classes == 2:
        odds_against = np.hstack([1 / odds_against, odds_against])
    elif one_vs_one:
        odds_against = class_totals(odds_against.T, 1 / odds_against.T, n_classes).T
    chances = 1 / (1 + odds_against)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def led_by(chances: Floats, winners: Indices) -> Floats:
    """The nearest probabilities in which each row's winner is strictly the likeliest.

    The winner is pooled with the classes that outrank it, which is the least change in
    Kullback-Leibler divergence. Its edge over them grows with its own chance, so rows keep their
    ranking.
    """
    own = chances[np.arange(len(chances)), winners]
    beaten = np.flatnonzero((chances >= own[:, None]).sum(axis=1) > 1)
    if not len(beaten):
        return chances
    winner = (np.arange(len(beaten)), winners[beaten])
    others, own = chances[beaten], own[beaten]
    others[winner] = 0
    running = own[:, None] + np.cumsum(np.sort(others, axis=1)[:, ::-1], axis=1)
    level = (running / np.arange(2, chances.shape[1] + 2)).max(axis=1)
    pooled = np.minimum(others, level[:, None])
    pooled[winner] = level * (1 + _WINNING_EDGE * (1 + own))
    chances[beaten] = pooled / pooled.sum(axis=1, keepdims=True)
    return chances
