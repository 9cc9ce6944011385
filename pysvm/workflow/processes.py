"""Running the pieces of a search in several processes."""

import warnings
from collections.abc import Iterator
from numbers import Integral

from pysvm.errors import InputError
from pysvm.workflow.search import Cell, Search


def scored_cells(search: Search, n_jobs: int | None) -> Iterator[Cell]:
    """Every cell, from this process or from `n_jobs` others, counted as scikit-learn does."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(f"n_jobs must be a number of processes, or -1 for all. Got {n_jobs!r}.")
    if n_jobs in (None, 1):
        yield from filter(None, search.steps())
        return
    # Solving is mostly Python, so threads would only take turns.
    from joblib import Parallel, delayed, effective_n_jobs, parallel_config

    # BLAS threads that outnumber the cores wait on one another, and make a search far slower.
    with parallel_config("loky", inner_max_num_threads=1):
        shares = _dealt(search.pieces(), effective_n_jobs(n_jobs))
        parallel = Parallel(max(len(shares), 1), return_as="generator_unordered")
    done = parallel(delayed(_cells_of)(search, share) for share in shares)
    try:
        for cells in done:
            yield from cells
    finally:
        # joblib warns of unused work, but here the caller has asked to stop.
        with warnings.catch_warnings(action="ignore"):
            done.close()


def _dealt(pieces: list[list[int]], hands: int) -> list[list[int]]:
    """One share a process, so that its fits can advance in lockstep.

    Cost rises with γ, so the pieces are dealt from the last, to and fro.
    """
    shares: list[list[int]] = [[] for _ in range(min(hands, len(pieces)))]
    for turn, piece in enumerate(reversed(pieces)):
        lap, place = divmod(turn, len(shares))
        shares[-1 - place if lap % 2 else place] += piece
    return shares


def _cells_of(search: Search, share: list[int]) -> list[Cell]:
    return list(filter(None, search.steps(share)))
