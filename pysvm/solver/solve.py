"""Solving a dual: choosing the route, and sharing memory among many."""

import math
from dataclasses import replace

import numpy as np

from pysvm.arrays import is_sparse
from pysvm.solver.crowd import solve_crowd
from pysvm.solver.feature_route import solve_with_features
from pysvm.solver.gram import FactorGram, Gram
from pysvm.solver.kernel_route import solve_with_kernel
from pysvm.solver.memory import Memory
from pysvm.solver.problem import Dual, Settings, Solution, Stop
from pysvm.solver.run import Run
from pysvm.solver.tasks import Task

MIN_WIDTH, MAX_WIDTH = 8, 64
# Copies of wide rows for many problems at once would cost more than lockstep saves.
MAX_DATA_BYTES = 56 << 20


def solve(
    dual: Dual, settings: Settings, together: bool = False, memory: Memory | None = None
) -> Task[Solution]:
    """Solve one problem. `together` says that it runs in lockstep with many others."""
    if dual.crowd:
        return (yield from solve_crowd(dual, dual.crowd, settings))
    limit = 1_000_000 + 500 * len(dual.start) if settings.max_steps is None else settings.max_steps
    run = Run(settings, dual.unit, len(dual.start), together, limit, memory=memory)
    if not math.isfinite(dual.gram.roughness.max()):
        offsets = (0.0,) * (1 if dual.second_group is None else 2)
        return Solution(dual.start, dual.linear, offsets, math.nan, math.inf, Stop.OVERFLOW, 0, 0.0)
    if math.isinf((dual.upper - dual.lower).max()):
        run.runaway = _runaway_size(dual.gram)
        cap = 4 * run.runaway
        dual = replace(dual, lower=np.maximum(dual.lower, -cap), upper=np.minimum(dual.upper, cap))
    if isinstance(dual.gram, FactorGram):
        return (yield from solve_with_features(dual, dual.gram, run))
    return (yield from solve_with_kernel(dual, run))


def lockstep_width(size: int, count: int, settings: Settings, row_bytes: int = 0) -> int:
    """How many of `count` problems with `size` rows, of `row_bytes` each, to run at once."""
    affordable = settings.cache_bytes // (size * (512 + row_bytes) + (1 << 18))
    width = min(count, MAX_WIDTH, affordable, MAX_DATA_BYTES // (size * row_bytes + 1))
    return width if width >= MIN_WIDTH else 1


def _runaway_size(gram: Gram) -> float:
    """Multipliers grow as 1/margin², so this size means a margin too thin for float64."""
    if isinstance(gram, FactorGram) and not is_sparse(gram.factor):
        spreads = np.abs(gram.factor).max(axis=0)
        return 1e13 / float(spreads[spreads > 1e-100].min(initial=spreads.max() or 1.0)) ** 2
    return 1e11 / (float(gram.roughness.min()) or float(gram.roughness.max()) or 1.0)
