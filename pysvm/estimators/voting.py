"""From the binary machines' values to one score a class.

Pairs come in scikit-learn's order, (0, 1), (0, 2), ..., (1, 2), ..., and a positive value favours
the first of the pair.
"""

import math
from collections.abc import Iterator

import numpy as np

from pysvm.arrays import Flags, Floats, Indices


def class_count(n_pairs: int) -> int:
    return math.isqrt(2 * n_pairs) + 1


def pairs_by_first(n_classes: int) -> Iterator[tuple[int, slice]]:
    """Each class, with the slice of the pairs that set it against the later classes."""
    start = 0
    for first in range(n_classes - 1):
        stop = start + n_classes - 1 - first
        yield first, slice(start, stop)
        start = stop


def class_totals(for_first: Floats, for_second: Floats, n_classes: int) -> Floats:
    """Add up (pairs, rows) amounts into (classes, rows), each pair paying its two classes."""
    totals = np.zeros((n_classes, for_first.shape[1]))
    for first, pairs in pairs_by_first(n_classes):
        totals[first] += for_first[pairs].sum(axis=0)
        totals[first + 1 :] += for_second[pairs]
    return totals


def one_vs_one_scores(values: Floats, n_classes: int) -> Floats:
    """Votes won, plus the summed confidence squeezed into (-1/3, 1/3) to settle ties."""
    both = np.concatenate([np.sign(values.T), values.T], axis=1)
    lead, confidence = np.split(class_totals(both, -both, n_classes), 2, axis=1)
    # A value of exactly 0 gives each side half a vote.
    votes = (lead + n_classes - 1) / 2
    return np.asarray(votes + confidence / (3 * (np.abs(confidence) + 1))).T


def has_outright_winner(signs: Floats) -> Flags:
    """For each row, whether a class wins all of its pairs. Nothing else then matters."""
    n_classes, by_pair = class_count(signs.shape[1]), np.ascontiguousarray(signs.T)
    return np.asarray(class_totals(by_pair, -by_pair, n_classes).max(axis=0) == n_classes - 1)


def best_class(scores: Floats, precedence: Indices) -> Indices:
    """Each row's highest score; exact ties go to the class that comes first in `precedence`."""
    return np.asarray(precedence[scores[:, precedence].argmax(axis=1)])
