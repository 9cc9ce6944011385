"""Giving each thread some of the rows of a kernel block.

The tasks here may pause, but must not yield blocks.
"""

from collections.abc import Callable

import numpy as np

from pysvm import threads
from pysvm.arrays import Floats
from pysvm.products import weighted_sum
from pysvm.solver import costs
from pysvm.solver.gram import Gram
from pysvm.solver.tasks import PAUSE, Task, finish

# Less work than this would not repay waking a thread, or starting one.
LEAST_SECONDS, LEAST_TO_RECRUIT = 2e-4, 1e-3
LEAST_READ = 1 << 19


def shared(task: Callable[[slice], Task[None]], gram: Gram, count: int, entries: int) -> Task[None]:
    """Run the task on spans that cover range(count). In all, it computes `entries` of `gram`."""
    if not (turns := _turns(gram, count, entries)):
        yield from task(slice(0, count))
    for turn in turns:
        threads.mapped(lambda span: finish(task(span)), turn)
        yield PAUSE


def summed(
    add: Callable[[slice, Floats], Task[None]], gram: Gram, rows: int, total: Floats
) -> Task[None]:
    """`shared`, for a task that adds a span of rows to the total."""

    def part(span: slice) -> Floats:
        finish(add(span, own := np.zeros_like(total)))
        return own

    if not (turns := _turns(gram, rows, rows * len(total))):
        yield from add(slice(0, rows), total)
    for turn in turns:
        for own in threads.mapped(part, turn):
            total += own
        yield PAUSE


def shared_sum(weights: Floats, rows: Floats) -> Floats:
    """`weighted_sum` on a large matrix, which BLAS would share out if it still had its threads."""
    if rows.size < 2 * LEAST_READ or (hands := threads.recruited()) < 2:
        return weighted_sum(weights, rows)
    (pieces,) = threads.turns(len(rows), len(rows), min(hands, rows.size // LEAST_READ))
    parts = threads.mapped(lambda span: weighted_sum(weights[span], rows[span]), pieces)
    return sum(parts[1:], parts[0])


def _turns(gram: Gram, count: int, entries: int) -> list[list[slice]]:
    """For each stretch between pauses, a span for each thread; none if one thread is best."""
    seconds = entries * gram.entry_cost
    if seconds < 2 * LEAST_SECONDS or not gram.suits_threads:
        return []
    hands = threads.recruit() if seconds > LEAST_TO_RECRUIT else threads.recruited()
    if (hands := min(hands, int(seconds / LEAST_SECONDS), count)) < 2:
        return []
    return threads.turns(count, int(count * 8 * costs.SLICE / seconds), hands)
