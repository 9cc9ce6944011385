"""Using the cores that BLAS would, for whole tiles of a kernel.

BLAS shares out only a tile's product. Its `exp` then runs on one core, which must first fetch the
product from the others. A thread that does both for its own tiles gains far more.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache, cached_property
from threading import Lock
from typing import Any, TypeVar

from pysvm.lifting import spans
from pysvm.products import IN_BROWSER

T = TypeVar("T")
R = TypeVar("R")

# The threads take turns at Python between NumPy's calls, so more would mostly wait.
MOST_THREADS = 8

# BLAS's limit belongs to the process, so only one caller at a time may borrow its threads.
_borrowed = Lock()


class _Team:
    """Nothing is borrowed or started until `size` is asked for."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self.borrowing = False

    @cached_property
    def size(self) -> int:
        if _blas() is None or not _borrowed.acquire(blocking=False):
            return 1
        self._cleanup.callback(_borrowed.release)
        counts = [library.num_threads for library in _blas().lib_controllers]
        size: int = min(min(counts, default=1), MOST_THREADS)
        if size > 1:
            self._cleanup.enter_context(_blas().limit(limits=1))
            self.borrowing = True
        return size

    @cached_property
    def helpers(self) -> Any:
        from concurrent.futures import ThreadPoolExecutor  # native only

        return self._cleanup.enter_context(ThreadPoolExecutor(self.size - 1, "pysvm"))


_team: ContextVar[_Team | None] = ContextVar("team", default=None)


@contextmanager
def allowed() -> Iterator[None]:
    """Work within this may `recruit`. Afterwards no thread is left, and BLAS is as it was."""
    with ExitStack() as cleanup:
        if _team.get() is None and not IN_BROWSER:
            cleanup.callback(_team.reset, _team.set(_Team(cleanup)))
        yield


def recruit() -> int:
    """How many threads `mapped` has. BLAS then has one, until the end of `allowed`."""
    return team.size if (team := _team.get()) else 1


def recruited() -> int:
    """How many threads `mapped` has so far."""
    return team.size if (team := _team.get()) and team.borrowing else 1


def turns(count: int, longest: int, each: int) -> list[list[slice]]:
    """Equal spans of range(count), none longer than `longest`, in turns of `each`."""
    if 0 < count <= longest and each == 1:
        return [[slice(0, count)]]
    needed = each * math.ceil(count / (each * max(longest, 1)))
    pieces = list(spans(count, math.ceil(count / needed))) if count else []
    return [pieces[turn] for turn in spans(len(pieces), each)]


def mapped(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """The result for each item, from whichever thread is free."""
    if (team := _team.get()) is None or not team.borrowing:
        return list(map(work, items))
    # A helper keeps the caller's `np.errstate`, but has no team of its own.
    token = _team.set(None)
    try:
        try:
            others = [team.helpers.submit(copy_context().run, work, item) for item in items[1:]]
        except RuntimeError:
            # Python gives out no threads once the main one has ended.
            return list(map(work, items))
        results = {0: work(items[0])}
        # Cores differ in speed, so the caller takes back whatever no helper has begun.
        for at in range(len(others), 0, -1):
            if others[at - 1].cancel():
                results[at] = work(items[at])
        return [
            results[at] if at in results else others[at - 1].result() for at in range(len(items))
        ]
    finally:
        _team.reset(token)


@cache
def _blas() -> Any:
    try:
        from threadpoolctl import ThreadpoolController
    except ImportError:
        # The estimators must run on NumPy alone.
        return None
    return ThreadpoolController().select(user_api="blas")
