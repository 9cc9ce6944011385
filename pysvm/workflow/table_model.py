"""A fitted estimator together with everything that stands between it and a table."""

from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

import numpy as np

from pysvm.arrays import Floats, Indices, Rows
from pysvm.data.preprocessing import Preprocessor
from pysvm.data.reading import Source, is_source, read_table, table_from_rows
from pysvm.data.table import Table
from pysvm.errors import InputError
from pysvm.lifting import spans
from pysvm.solver import finish
from pysvm.workflow.targets import Task

Record: TypeAlias = Mapping[str, object]
Data: TypeAlias = Table | Source | Record | Iterable[Record]
Method: TypeAlias = Callable[[Rows], np.ndarray]

TASK_OF: dict[str, Task] = {
    "classifier": "classification",
    "regressor": "regression",
    "outlier_detector": "novelty",
}
VALUES_ENCODED_AT_ONCE = 1 << 22
# Multiplications between two pauses: a few hundredths of a second in a browser.
WORK_AT_ONCE = 1 << 27
WORK_OF_ONE_EXP = 15


@dataclass(frozen=True)
class TableModel:
    """Predicts the rows of a table. A regressor has learnt (target − centre) / scale."""

    estimator: Any
    preprocessor: Preprocessor
    target: str | None = None
    target_centre: float = 0.0
    target_scale: float = 1.0

    @property
    def task(self) -> Task:
        return TASK_OF[self.estimator._estimator_type]

    @property
    def features(self) -> list[str]:
        return self.preprocessor.features

    @property
    def classes(self) -> list[Any] | None:
        return self.estimator.classes_.tolist() if self.task == "classification" else None

    def read(self, data: Data, **options: Any) -> Table:
        """A file, or rows as mappings from column name to value, read as the training file was."""
        if isinstance(data, Table):
            return data
        layout = self.preprocessor.layout
        if isinstance(data, np.ndarray):
            raise InputError(
                "This model finds its columns by name. Pass a table, a file, a data frame, or rows "
                "as dictionaries."
            )
        if isinstance(data, Mapping):
            return table_from_rows([data], like=layout)
        if is_source(data):
            return read_table(data, like=layout, **options)
        return table_from_rows(cast(Iterable[Record], data), like=layout)

    def predict(self, data: Data) -> np.ndarray:
        """Classes, numbers in the target's units, or for novelty +1 (normal) and −1 (unusual)."""
        return finish(self.predict_steps(self.read(data)))

    def decision_function(self, data: Data) -> Floats:
        return finish(self.apply_steps(self.estimator.decision_function, self.read(data)))

    def predict_proba(self, data: Data) -> Floats:
        return finish(self.apply_steps(self.estimator.predict_proba, self.read(data)))

    def predict_steps(self, table: Table) -> Generator[float, None, np.ndarray]:
        """`predict` as a generator that yields the share done."""
        return self.apply_steps(self.predict_encoded, table)

    def predict_encoded(self, X: Rows) -> np.ndarray:
        """`predict` for rows that the preprocessor has already transformed."""
        predicted: np.ndarray = self.estimator.predict(X)
        if self.task == "regression":
            predicted = predicted * self.target_scale + self.target_centre
        return predicted

    def apply_steps(
        self, method: Method, table: Table, rows: Indices | None = None
    ) -> Generator[float, None, np.ndarray]:
        """`method` of the encoded rows, in bounded memory. Yields the share done."""
        count = len(table if rows is None else rows)
        if count == 0:
            raise InputError("There are no rows to predict.")
        results, transform = [], self.preprocessor.transformer(table)
        at_once = max(256, VALUES_ENCODED_AT_ONCE // self.preprocessor.width)
        for block in spans(count, at_once):
            X = transform(block if rows is None else rows[block])
            for batch in self.batches(X.shape[0]):
                results.append(method(X[batch]))
                yield (block.start + batch.stop) / count
        return np.concatenate(results)

    def apply_encoded_steps(self, method: Method, X: Rows) -> Generator[None, None, np.ndarray]:
        results = []
        for batch in self.batches(X.shape[0]):
            results.append(method(X[batch]))
            yield
        return np.concatenate(results)

    def batches(self, count: int) -> Iterable[slice]:
        return spans(count, max(64, WORK_AT_ONCE // self.work_per_row))

    @property
    def work_per_row(self) -> int:
        """Roughly how many multiplications one prediction takes."""
        expansion, width = self.estimator.expansion_, self.preprocessor.width
        if expansion.kernel.name == "linear":
            return (width + WORK_OF_ONE_EXP) * len(expansion.machines)
        return int(max(1, expansion.vectors.shape[0]) * (width + WORK_OF_ONE_EXP))


def target_scaling(values: np.ndarray, task: Task) -> tuple[float, float]:
    """A regression target's centre and scale, so that C and ε mean the same in any unit."""
    if task != "regression":
        return 0.0, 1.0
    # Squares of the values themselves could overflow.
    size = float(np.abs(values).max()) or 1.0
    centre, spread = float(np.mean(values / size)) * size, float(np.std(values / size)) * size
    return centre, spread if values.min() < values.max() else 1.0


def standardised(values: np.ndarray, centre: float, scale: float) -> np.ndarray:
    """The target as the estimator learns it. Classes, whose scaling is (0, 1), are untouched."""
    return values if (centre, scale) == (0, 1) else (values - centre) / scale
