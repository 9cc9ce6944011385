"""Support vector classification, with the softness of the margin set by C or by ν."""

import math
from dataclasses import dataclass

from pysvm.errors import InputError
from pysvm.estimators import formulations
from pysvm.estimators.classifier import Classifier
from pysvm.estimators.formulations import Answer, Problem, largest_nu
from pysvm.estimators.job import Job
from pysvm.estimators.stops import sides
from pysvm.solver import Task

# A class whose weight allows no larger ν than this has in effect been switched off.
NEGLIGIBLE_NU = 1e-5


@dataclass(kw_only=True, eq=False, repr=False)
class SVC(Classifier):
    """Support vector classification. `C` is the price of slack; infinity gives a hard margin."""

    C: float = 1.0

    def _solve(self, problem: Problem) -> Task[Answer]:
        return formulations.classify(problem, float(self.C))

    @property
    def _crowd_C(self) -> float:
        return float(self.C)


@dataclass(kw_only=True, eq=False, repr=False)
class NuSVC(Classifier):
    """Support vector classification in which at most a share `nu` of the rows break the margin."""

    nu: float = 0.5

    def _switched_off(self, limit: float) -> bool:
        return self.class_weight is not None and limit < min(NEGLIGIBLE_NU, self.nu)

    def _check_solvable(self, job: Job) -> None:
        limits = [largest_nu(part.targets, job.data.weights[part.rows]) for part in job.parts]
        limit = min((each for each in limits if not self._switched_off(each)), default=1.0)
        if self.nu > limit * (1 + 1e-12):
            # Rounded down, so that the number in the message is itself feasible.
            scale = 10 ** (3 - math.floor(math.log10(limit)))
            raise InputError(
                f"The specified nu is infeasible: nu={self.nu:g}, but "
                f"{sides(job.data.classes, job.parts[limits.index(limit)])} allow at most "
                f"{math.floor(limit * scale * (1 + 1e-13)) / scale:g} (twice the lighter side's "
                'share of their weight). Lower nu, or use class_weight="balanced".'
            )

    def _solve(self, problem: Problem) -> Task[Answer]:
        if self._switched_off(largest_nu(problem.targets, problem.weights)):
            return formulations.constant(problem, formulations.OUTWEIGHED)
        return (yield from formulations.nu_classify(problem, float(self.nu)))
