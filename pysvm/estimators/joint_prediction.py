"""Predicting with several models of one training set and kernel, from one block of the kernel.

The models along a path in C share most of their support vectors.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysvm.arrays import Floats, Rows
from pysvm.estimators.base import SupportVectorMachine
from pysvm.estimators.fitted import expansion_of, in_public_order
from pysvm.estimators.formulations import Answer
from pysvm.estimators.job import Job
from pysvm.products import IN_BROWSER
from pysvm.solver import PAUSE, Task, costs

MOST_COEFFICIENTS = 1 << 19


def models_at_once(job: Job) -> int:
    """How many models' answers to keep for one joint prediction."""
    machines = len(job.parts)
    # Jointly, every machine is summed over every class's support vectors.
    if (4 if IN_BROWSER else 2) * machines * costs.PRODUCT_FLOP > job.gram.entry_cost:
        return 1
    return max(MOST_COEFFICIENTS // (machines * max(job.data.rows.shape)), 1)


def predict_jointly(
    model: SupportVectorMachine, job: Job, fits: Sequence[Sequence[Answer]], rows: Rows
) -> Task[list[NDArray[Any]]]:
    """What `model` would predict for the rows with each set of answers."""
    trained = [pair for answers in fits for pair in in_public_order(job.parts, answers)]
    expansion, _ = expansion_of(job.data, job.kernel, job.data.rows, trained)
    if len(fits) > 1:
        expansion = replace(expansion, vector_classes=None)
    classes, one_vs_one = job.data.classes, job.parts[0].negative is not None

    def by_model(values: Floats) -> list[NDArray[Any]]:
        columns = np.split(values, len(fits), axis=1)
        return [model._predictions(classes, one_vs_one, own) for own in columns]

    pieces = []
    for piece in expansion.checked_values(rows, by_model, for_labels=classes is not None):
        pieces.append(piece)
        yield PAUSE
    return [np.concatenate(own) for own in zip(*pieces, strict=True)]
