"""Cross-validated search in steps: cells arrive as they finish, and pieces can run apart."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np

from pysvm.arrays import Indices, Rows, is_sparse
from pysvm.errors import InputError
from pysvm.estimators.cross_fit import PATH_PARAMETERS, Fold, Outcome, held_out_predictions
from pysvm.estimators.inputs import as_rows
from pysvm.estimators.targets import as_labels, as_values
from pysvm.workflow.copies import copy_groups, sparse_digests
from pysvm.workflow.metrics import SCORERS
from pysvm.workflow.splits import Split, quantile_strata, stratified_folds

Grid = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Iterable[Any]]]

SKIPPED = "Skipped, because a smaller C was already overfitting."


class Cell(NamedTuple):
    """The outcome for one candidate. If it could not be fitted, NaN and the reason."""

    candidate: int
    score: float
    fold_scores: list[float]
    error: str | None = None


class ScoredFold(NamedTuple):
    """A fold with its answers. `y_train` may be standardised; `y_test` is in the user's units."""

    X_train: Rows
    y_train: np.ndarray
    X_test: Rows
    y_test: np.ndarray
    centre: float = 0.0
    scale: float = 1.0


@dataclass(frozen=True)
class Search:
    """An estimator, the parameter settings to try on it, and the folds to score them on.

    A C above `costly_C` is skipped for any kernel whose score is already falling as C rises. Such
    fits only overfit more, and on noisy data they would be most of the search's time.
    """

    estimator: Any
    candidates: list[dict[str, Any]]
    folds: list[ScoredFold]
    scoring: str
    costly_C: float = np.inf

    def __post_init__(self) -> None:
        if self.scoring not in SCORERS:
            raise InputError(f"scoring is {self.scoring!r}. Use one of: {', '.join(SCORERS)}.")

    @classmethod
    def on_arrays(
        cls,
        estimator: Any,
        grid: Grid,
        X: Any,
        y: Any,
        cv: Any = 5,
        seed: int = 0,
        scoring: str | None = None,
    ) -> Self:
        """A search over rows that need no preprocessing."""
        rows = as_rows(X)
        count, classifying = rows.shape[0], classifies(estimator)
        y = as_labels(y, count) if classifying else as_values(y, count)
        pairwise = isinstance(estimator.kernel, str) and estimator.kernel == "precomputed"
        groups = None
        if isinstance(cv, Integral):
            sparse = is_sparse(rows)
            telling = sparse_digests(rows.indptr, rows.indices, rows.data) if sparse else rows.T
            groups = copy_groups(telling, y)
        folds = []
        for train, test in make_splits(cv, y, classifying, seed, groups):
            columns = train if pairwise else slice(None)
            folds.append(
                ScoredFold(rows[train][:, columns], y[train], rows[test][:, columns], y[test])
            )
        return cls(estimator, expand(grid), folds, scoring or default_scoring(estimator))

    def pieces(self) -> list[list[int]]:
        """The candidates in groups that lose nothing by running on different workers."""
        return pieces_of(self.candidates)

    def steps(self, indices: Sequence[int] | None = None) -> Generator[Cell | None, None, None]:
        """Score these candidates, or all. Yields each cell once, and None at every pause."""
        chosen = dict.fromkeys(range(len(self.candidates)) if indices is None else indices)
        costly = [at for at in chosen if self._C(at) > self.costly_C]
        cells = {}
        for cell in self._scored([at for at in chosen if at not in costly]):
            yield cell
            if cell:
                cells[cell.candidate] = cell
        for piece in self.pieces():
            if _falling([cells[at] for at in sorted(piece, key=self._C) if at in cells]):
                for index in sorted(set(piece) & set(costly)):
                    costly.remove(index)
                    yield Cell(index, np.nan, [np.nan] * len(self.folds), SKIPPED)
        yield from self._scored(costly)

    def _C(self, index: int) -> float:
        C = self.candidates[index].get("C")
        return float(C) if isinstance(C, Real) else 0.0

    def _scored(self, chosen: Sequence[int]) -> Generator[Cell | None, None, None]:
        folds = [Fold(fold.X_train, fold.y_train, fold.X_test) for fold in self.folds]
        candidates = [self.candidates[index] for index in chosen]
        for event in held_out_predictions(self.estimator, candidates, folds):
            yield self._cell(chosen[event.index], event) if isinstance(event, Outcome) else None

    def _cell(self, index: int, outcome: Outcome) -> Cell:
        if outcome.predictions is None:
            return Cell(index, np.nan, [np.nan] * len(self.folds), str(outcome.error))
        scores = []
        for fold, predicted in zip(self.folds, outcome.predictions, strict=True):
            if not classifies(self.estimator):
                predicted = predicted * fold.scale + fold.centre
            scores.append(SCORERS[self.scoring](fold.y_test, predicted))
        return Cell(index, float(np.mean(scores)), scores)


def _falling(path: Sequence[Cell]) -> bool:
    """Whether the last cell is below the path's best by more than twice its standard error."""
    if len(path) < 2 or any(cell.error for cell in path):
        return False
    fall = np.subtract(best_cell(path).fold_scores, path[-1].fold_scores)
    return bool(fall.mean() > 2 * fall.std() / np.sqrt(max(1, len(fall) - 1)))


def pieces_of(candidates: Sequence[Mapping[str, Any]]) -> list[list[int]]:
    """Positions of the candidates, grouped by the kernel matrix that they share."""
    by_kernel: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates):
        kernel = {name: value for name, value in candidate.items() if name not in PATH_PARAMETERS}
        by_kernel.setdefault(repr(kernel), []).append(index)
    return list(by_kernel.values())


def best_cell(cells: Iterable[Cell]) -> Cell:
    """The highest score. A tie goes to the earlier candidate, whichever finished first."""
    ordered = sorted(cells, key=lambda cell: cell.candidate)
    scored = [cell for cell in ordered if cell.error is None]
    if not scored:
        reason = f" {ordered[0].error}" if ordered else ""
        raise InputError(f"None of the settings in the search could be scored.{reason}")
    return max(scored, key=lambda cell: round(cell.score, 12))


def expand(grid: Grid) -> list[dict[str, Any]]:
    """Every combination in one grid or several, in scikit-learn's order."""
    candidates = []
    for part in [grid] if isinstance(grid, Mapping) else grid:
        axes = {}
        for name, values in sorted(part.items()):
            listed = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
            axes[name] = list(values) if listed else []
            if not axes[name]:
                raise InputError(f"The grid gives {values!r} for {name!r}. Give a list of values.")
        candidates += [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    return candidates


def classifies(estimator: Any) -> bool:
    if estimator._estimator_type == "outlier_detector":
        raise InputError("A novelty detector has no target to be scored on, so it cannot be tuned.")
    return bool(estimator._estimator_type == "classifier")


def default_scoring(estimator: Any) -> str:
    return "accuracy" if classifies(estimator) else "r2"


def make_splits(
    cv: Any,
    y: np.ndarray,
    classifying: bool,
    seed: int,
    groups: Indices | None,
    strata: np.ndarray | None = None,
) -> list[Split]:
    """`cv` is a number of folds, (train, test) pairs, or a scikit-learn splitter."""
    if isinstance(cv, Integral):
        if classifying:
            return stratified_folds(y if strata is None else strata, int(cv), seed, groups)
        # R² needs two rows in a fold.
        n_folds = min(int(cv), max(2, len(y) // 2))
        return stratified_folds(
            quantile_strata(y) if strata is None else strata, n_folds, seed, groups
        )
    rows = np.arange(len(y))
    try:
        pairs = cv.split(rows[:, None], y) if hasattr(cv, "get_n_splits") else cv
        splits = [Split(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in pairs]
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(
            f"cv must be a number of folds or (train, test) pairs of row numbers: {error}"
        ) from error
    if not splits:
        raise InputError("cv holds no splits. A generator of splits can be used only once.")
    return splits
