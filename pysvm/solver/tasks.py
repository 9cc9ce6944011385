"""Solving as generators, which gives pausing, progress, cancelling and lockstep from one mechanism.

A task does not run its own pair steps. It yields the blocks that need them, so that `gather` can
pool the blocks of many tasks and `drive` can step them together.
"""

from collections.abc import Generator, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from pysvm.solver.blocks import Block, advance

T = TypeVar("T")


class Request(NamedTuple):
    """Blocks to advance before the task resumes. With none, it is only a chance to pause."""

    blocks: Sequence[Block] = ()
    violation: float | None = None
    fraction: float = 0.0


class Progress(NamedTuple):
    steps: int
    """Pair steps so far, over all problems."""
    violation: float
    """The largest KKT violation among the problems under way."""
    fraction: float
    """A rough share of the work that is done. It never falls."""


Task: TypeAlias = Generator[Request, None, T]
PAUSE = Request()


def gather(tasks: Iterable[Task[T]], width: int, count: int | None = None) -> Task[list[T]]:
    """Run the tasks, `width` at a time, and return their results in order.

    A task's body does not start until its turn. Progress is out of `count` tasks, which must be
    given if `tasks` is itself lazy.
    """
    if count is None:
        tasks = list(tasks)
        count = len(tasks)
    waiting = enumerate(tasks)
    running: list[tuple[int, Task[T]]] = []
    results: dict[int, T] = {}
    while True:
        resumed, running = iter(running), []
        requests = []
        while len(running) < width and (entry := next(resumed, None) or next(waiting, None)):
            request = PAUSE
            try:
                # Waiting out a pause keeps the tasks in step, so their blocks arrive together.
                while not (request := next(entry[1])).blocks:
                    yield PAUSE
            except StopIteration as end:
                results[entry[0]] = end.value
            else:
                running.append(entry)
                requests.append(request)
            if count > 1:
                yield PAUSE if request.blocks else Request(fraction=len(results) / count)
        if not running:
            return [results[index] for index in range(len(results))]
        yield Request(
            [block for request in requests for block in request.blocks],
            max(request.violation or 0.0 for request in requests),
            (len(results) + sum(request.fraction for request in requests)) / count,
        )


def drive(task: Task[T]) -> Generator[Progress, None, T]:
    """Run a task, yielding wherever it can be paused. Closing the generator cancels it."""
    progress = Progress(0, float("inf"), 0.0)
    while True:
        try:
            request = next(task)
        except StopIteration as end:
            result: T = end.value
            return result
        if request is not PAUSE:
            violation = progress.violation if request.violation is None else request.violation
            progress = Progress(progress.steps, violation, max(progress.fraction, request.fraction))
        if not request.blocks:
            yield progress
            continue
        for _ in advance(list(request.blocks)):
            yield progress
        steps = sum(block.steps for block in request.blocks if block.done)
        progress = Progress(progress.steps + steps, *progress[1:])


def finish(steps: Generator[object, None, T]) -> T:
    """Run a generator to its end and return its value."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result
