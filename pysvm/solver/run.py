"""The limits on one solve, and how much of them is used."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from pysvm.solver import costs
from pysvm.solver.low_rank import PivotedCholesky
from pysvm.solver.memory import Memory
from pysvm.solver.problem import Settings
from pysvm.solver.survey import Survey


@dataclass(slots=True)
class Run:
    """Shared by every level of shrinking."""

    settings: Settings
    unit: Callable[[tuple[float, ...]], float] | None
    size: int
    together: bool
    max_steps: int
    max_cost: float = math.inf
    runaway: float = math.inf
    """The size at which a variable without a bound counts as unbounded."""
    low_rank: PivotedCholesky | None = None
    """Grown while the descent crawls. The descent gives way as soon as it is complete."""
    memory: Memory | None = None

    steps: int = 0
    rounds: int = 0
    cost: float = 0.0
    """Estimated seconds so far."""
    noise: float = 0.0
    """An estimate of the rounding error in the scores."""
    first_violation: float = 0.0
    largest_violation: float = 0.0
    settled: bool = False
    """Whether the last round left nearly the same variables free."""
    flat: bool = False
    """Whether the last Newton step sent many variables to a bound: the sign of a singular block."""
    gradient_pace: float = 0.0
    """The products that conjugate gradients last needed to cut the violation by e."""
    gradients_from: int = 0
    """The round from which conjugate gradients may be tried again."""
    gradient_failures: int = 0
    newton_credit: float = 0.0
    """The cost of the zigzagging since the last Newton step."""
    newton_patience: float = 1.0
    """The multiple of a Newton step's cost that the credit must reach."""

    def target(self, survey: Survey) -> float:
        """The violation at which to stop."""
        return self.settings.tol if self.unit is None else self.target_at(survey.midpoints())

    def target_at(self, offsets: tuple[float, ...]) -> float:
        return self.settings.tol * (1 if self.unit is None else self.unit(offsets))

    @property
    def row_cache_bytes(self) -> int:
        """Two thirds of the memory. The other third is for one block at a time."""
        return 2 * self.settings.cache_bytes // 3

    @property
    def block_bytes(self) -> int:
        return self.settings.cache_bytes - self.row_cache_bytes

    def largest_block(self, bytes_per_entry: int) -> int:
        # Problems in lockstep take turns at large blocks, and at least eight share the memory.
        spare = self.block_bytes * (8 if self.together else 1)
        return max(math.isqrt(spare // bytes_per_entry), 400)

    def after_interior_point(self, iterations: int) -> None:
        """The start is now close. What a few times the cost so far cannot finish, nothing will."""
        self.steps = min(self.steps + iterations, self.max_steps)
        self.max_cost = 8 * self.cost + 25_000 * costs.PAIR_STEP
        self.newton_patience = 0.1

    def fraction(self, violation: float, target: float) -> float:
        """How far the violation has come towards the target, on a logarithmic scale."""
        if not 0 < violation < self.first_violation or target <= 0:
            return 0.0
        return math.log(self.first_violation / violation) / math.log(
            self.first_violation / target + 2
        )
