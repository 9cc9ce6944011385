"""The one problem behind every formulation, and its answer.

    minimise ½ βᵀKβ − pᵀβ   subject to   lower ≤ β ≤ upper,   Σβ fixed within each group

The score of a variable is p − Kβ, the rate at which raising it lowers the objective. β is optimal
when, within each group, no variable that can rise scores more than one that can fall. The largest
such excess is the KKT violation (Keerthi et al., 2001).
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from pysvm.arrays import Flags, Floats, Indices, sums_by
from pysvm.solver.crowd_grams import CrowdGram
from pysvm.solver.gram import Gram


@dataclass(frozen=True)
class Dual:
    gram: Gram
    linear: Floats
    """p."""
    lower: Floats
    upper: Floats
    """Bounds may be infinite, as for a hard margin."""
    start: Floats
    """Any β within the bounds. It sets each group's sum, and is how a warm start is given."""
    rows: Indices | None = None
    """The Gram row of each variable, where rows are shared, as in regression."""
    second_group: Flags | None = None
    unit: Callable[[tuple[float, ...]], float] | None = None
    """From the offsets to the score that counts as 1; the tolerance is measured in it."""
    crowd: CrowdGram | None = None
    """If given, each row of the arrays is a problem whose variables sum to 0."""

    def per_variable(self, per_row: Floats) -> Floats:
        return per_row if self.rows is None else per_row[self.rows]

    def per_row(self, beta: Floats) -> Floats:
        return beta if self.rows is None else sums_by(self.rows, beta, self.gram.size)

    def total(self) -> float:
        """Σβ. A sum that is only rounding counts as 0, since large offsets would magnify it."""
        total = float(self.start.sum())
        return total if abs(total) > 1e-9 * abs(self.start).sum() else 0.0


@dataclass(frozen=True)
class Settings:
    tol: float = 1e-3
    max_steps: int | None = None
    """None means a limit that grows with the problem and that sound problems do not reach."""
    cache_bytes: int = 200 << 20
    shrinking: bool = True


class Stop(StrEnum):
    CONVERGED = "converged"
    STEP_LIMIT = "step limit"
    PRECISION = "precision"
    """Rounding errors exceed the tolerance: the answer is as close as float64 can tell."""
    UNBOUNDED = "unbounded"
    """A variable with no bound ran away: no hard margin exists that float64 can resolve."""
    OVERFLOW = "overflow"
    """The kernel or the scores are not finite."""


@dataclass(frozen=True)
class Solution:
    beta: Floats
    scores: Floats
    """p − Kβ for every variable."""
    offsets: tuple[float, ...]
    """For each group, the score of its free variables: the b of f(x) = Σβᵢ K(xᵢ, x) + b."""
    objective: float
    violation: float
    """In scores, not divided by the dual's unit."""
    stop: Stop
    steps: int
    squared_norm: float
    """‖w‖² = βᵀKβ."""
    weights: Floats | None = None
    """w, where the kernel's features were formed: f(x) = kernel.features(x) @ w + b."""
