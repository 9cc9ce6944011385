"""Shrinking: setting aside variables that sit at a bound and show no sign of leaving it.

The rest are solved as a smaller problem, with shorter kernel rows. The scores of those set aside
are then brought up to date and checked, so a wrong guess costs time and never accuracy.
"""

import numpy as np

from pysvm.arrays import Indices
from pysvm.solver.survey import Survey

# Smaller problems would not repay the setting up.
MIN_SIZE_ALONE, MIN_SIZE_TOGETHER = 3000, 5000


def worth_keeping(survey: Survey, together: bool) -> Indices | None:
    """The variables that are part of some violating pair, or None if that is over half of them."""
    if len(survey.free) <= (MIN_SIZE_TOGETHER if together else MIN_SIZE_ALONE):
        return None
    keep = np.logical_or.reduce(survey.pressure >= survey.thresholds(survey.violation / 2))
    if 2 * np.count_nonzero(keep) > len(keep):
        return None
    keep[survey.worst] = True
    return np.flatnonzero(keep)
