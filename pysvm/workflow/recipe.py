"""The choices behind a training run, and the estimator that they call for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from pysvm.errors import InputError
from pysvm.estimators import SVC, SVR, NuSVC, NuSVR, OneClassSVM
from pysvm.estimators.parameters import check_parameters
from pysvm.workflow.targets import TASKS, Task

# scikit-learn's 0.5 would call half of the user's own rows unusual.
NOVELTY_NU = 0.05


@dataclass(frozen=True)
class Recipe:
    """`train`'s arguments but the tables. `params` go to the estimator and are never tuned."""

    task: Task
    tune: bool = False
    seed: int = 0
    test_fraction: float = 0.2
    folds: int = 5
    kernels: Sequence[str] | None = None
    max_rows: int | None = None
    scale: bool = True
    group: str | bool = True
    params: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.task not in TASKS:
            raise InputError(f"There is no task {self.task!r}. Use one of: {', '.join(TASKS)}.")
        most = self.max_rows
        if most is not None and (not isinstance(most, Integral) or most < 2):
            raise InputError(f"max_rows must be a whole number, 2 or more; got {most!r}.")
        if not isinstance(self.group, str | bool):
            raise InputError(f"group must be a column's name, True or False; got {self.group!r}.")
        if self.params.get("kernel") == "precomputed":
            raise InputError("A table holds features, so its kernel cannot be precomputed.")
        check_parameters(self.estimator())

    def estimator(self, **tuned: Any) -> Any:
        """A new, unfitted estimator. Giving `nu` selects the ν form."""
        model: Any
        if self.task == "novelty":
            model = OneClassSVM(nu=NOVELTY_NU)
        elif self.task == "regression":
            model = NuSVR() if "nu" in self.params else SVR()
        else:
            model = (NuSVC if "nu" in self.params else SVC)(random_state=self.seed)
        return model.set_params(**{**self.params, **tuned})

    @property
    def tuning(self) -> bool:
        return self.tune and self.task != "novelty"

    @property
    def scoring(self) -> str:
        """Whoever weights the classes equally wants them counted equally too."""
        if self.task == "regression":
            return "r2"
        return "balanced_accuracy" if self.params.get("class_weight") == "balanced" else "accuracy"
