"""`grid_search`: the best of some settings by cross-validation, on arrays or on a table."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from pysvm import threads
from pysvm.data.reading import is_source, read_table
from pysvm.data.table import Table
from pysvm.solver import finish
from pysvm.workflow.processes import scored_cells
from pysvm.workflow.sample import Sample
from pysvm.workflow.search import Cell, Grid, Search, best_cell, classifies, default_scoring, expand
from pysvm.workflow.targets import Task


@dataclass(frozen=True, repr=False)
class SearchResult:
    """The scored `cells`, in the order of `candidates`. The other names are GridSearchCV's."""

    candidates: list[dict[str, Any]]
    cells: list[Cell]
    best_estimator_: Any = None

    @property
    def best_params_(self) -> dict[str, Any]:
        return self.candidates[best_cell(self.cells).candidate]

    @property
    def best_score_(self) -> float:
        return best_cell(self.cells).score

    @property
    def cv_results_(self) -> dict[str, Any]:
        scores = np.array([cell.fold_scores for cell in self.cells])
        return {
            "params": [self.candidates[cell.candidate] for cell in self.cells],
            "mean_test_score": scores.mean(axis=1),
            "std_test_score": scores.std(axis=1),
            **{f"split{fold}_test_score": column for fold, column in enumerate(scores.T)},
            "error": [cell.error for cell in self.cells],
        }

    def __repr__(self) -> str:
        return f"<Best of {len(self.cells)}: {self.best_params_}, scoring {self.best_score_:.4g}>"


@threads.allowed()
def grid_search(
    estimator: Any,
    grid: Grid,
    X: Any,
    y: Any = None,
    *,
    cv: Any = 5,
    seed: int = 0,
    scoring: str | None = None,
    refit: bool = True,
    n_jobs: int | None = None,
    callback: Callable[[dict[str, Any], Cell], object] | None = None,
) -> SearchResult:
    """Score every combination in `grid` by cross-validation, and refit the best on all the rows.

    `X` and `y` are arrays, or a table or file and the name of its target; preprocessing is then
    fitted inside each fold. `cv` is a number of stratified, shuffled folds, or explicit (train,
    test) row numbers, or a scikit-learn splitter. `callback(params, cell)` hears of each candidate
    as it finishes; if it returns True the search stops there and keeps what is done. `n_jobs`
    is a number of processes to share the search among, or -1 for one a core.
    """
    sample = None
    if is_source(X) and (y is None or isinstance(y, str)):
        X = read_table(X)
    if isinstance(X, Table):
        task: Task = "classification" if classifies(estimator) else "regression"
        table = X if y is None else X.with_target(y)
        sample = Sample.of(table, task, group=isinstance(cv, Integral))
        folds = sample.folds(cv, seed, scale=True)
        search = Search(estimator, expand(grid), folds, scoring or default_scoring(estimator))
    else:
        search = Search.on_arrays(estimator, grid, X, y, cv, seed, scoring)
    for candidate in search.candidates:
        # A misspelt name is the caller's slip, not one candidate's failure.
        _with(estimator, candidate)
    cells = []
    for cell in scored_cells(search, n_jobs):
        cells.append(cell)
        if callback and callback(search.candidates[cell.candidate], cell) is True:
            break
    cells.sort(key=lambda cell: cell.candidate)
    best = _with(estimator, search.candidates[best_cell(cells).candidate])
    if not refit:
        return SearchResult(search.candidates, cells)
    model = best.fit(X, y) if sample is None else finish(sample.fit_steps(best, scale=True))
    return SearchResult(search.candidates, cells, model)


def _with(estimator: Any, params: dict[str, Any]) -> Any:
    return type(estimator)(**estimator.get_params(deep=False)).set_params(**params)
