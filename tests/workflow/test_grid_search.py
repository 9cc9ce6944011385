from dataclasses import replace

import numpy as np
import pytest
from support.tables import customers, houses, table_of

import pysvm
from pysvm import SVC, SVR, InputError, NuSVC, grid_search
from pysvm.workflow.search import SKIPPED, Search, best_cell
from pysvm.workflow.splits import stratified_folds

GRID = {"C": [0.1, 1, 10], "gamma": [0.05, 0.5]}


def arrays(rows, target):
    table = table_of(rows)
    return pysvm.Preprocessor.fit(table).transform(table), np.array([row[target] for row in rows])


X, y = arrays(customers(150), "outcome")


@pytest.mark.parametrize("scoring", ["accuracy", "balanced_accuracy"])
def test_the_same_splits_give_gridsearchcvs_scores(scoring):
    selection = pytest.importorskip("sklearn.model_selection")
    svm = pytest.importorskip("sklearn.svm")
    grid = [GRID, {"kernel": ["linear"], "C": [1]}]
    options = {"cv": selection.StratifiedKFold(4), "scoring": scoring}
    theirs = selection.GridSearchCV(svm.SVC(tol=1e-6), grid, **options).fit(X, y)
    ours = grid_search(SVC(tol=1e-6), grid, X, y, **options)
    assert ours.cv_results_["params"] == theirs.cv_results_["params"]
    for key in ("mean_test_score", "std_test_score", "split3_test_score"):
        np.testing.assert_allclose(ours.cv_results_[key], theirs.cv_results_[key])
    assert ours.best_params_ == theirs.best_params_
    assert list(ours.best_estimator_.predict(X)) == list(theirs.predict(X))


def test_a_table_is_preprocessed_inside_each_fold_as_a_pipeline_would():
    pytest.importorskip("sklearn")
    from sklearn import compose, impute, model_selection, pipeline, preprocessing, svm

    rows = houses(90)
    rows[5]["area"], rows[40]["age"] = 5000, ""
    raw = np.array([[row["area"], row["age"] or np.nan] for row in rows])
    steps = impute.SimpleImputer(strategy="median"), preprocessing.StandardScaler()
    reference = compose.TransformedTargetRegressor(
        pipeline.make_pipeline(*steps, svm.SVR(C=3, gamma=0.5, tol=1e-7)),
        transformer=preprocessing.StandardScaler(),
    )
    options = {"cv": model_selection.KFold(3), "scoring": "neg_mean_absolute_error"}
    prices = [row["price"] for row in rows]
    expected = model_selection.cross_val_score(reference, raw, prices, **options)
    ours = grid_search(
        SVR(tol=1e-7), {"C": [3], "gamma": [0.5]}, table_of(rows), "price", **options
    )
    np.testing.assert_allclose(ours.cells[0].fold_scores, expected, rtol=1e-4)
    np.testing.assert_allclose(
        ours.best_estimator_.predict(rows), reference.fit(raw, prices).predict(raw), rtol=1e-4
    )


def test_a_number_of_folds_scores_as_plain_fits_on_those_folds_do():
    result = grid_search(SVC(tol=1e-6), GRID, X, y, cv=3, seed=4)
    for params, cell in zip(result.candidates, result.cells, strict=True):
        assert cell.fold_scores == [
            SVC(tol=1e-6, **params).fit(X[train], y[train]).score(X[test], y[test])
            for train, test in stratified_folds(y, 3, seed=4)
        ]


def test_precomputed_and_sparse_rows_score_as_dense_ones():
    sparse = pytest.importorskip("scipy.sparse")
    scores = [
        grid_search(SVC(kernel=kernel, tol=1e-6), {"C": [0.01, 1]}, rows, y).cells
        for kernel, rows in [
            ("linear", X),
            ("precomputed", X @ X.T),
            ("linear", sparse.csr_array(X)),
        ]
    ]
    assert scores[0] == scores[1] == scores[2]


def test_pieces_run_apart_give_the_cells_of_the_whole():
    search = Search.on_arrays(SVC(tol=1e-6), GRID, X, y)
    assert search.pieces() == [[0, 2, 4], [1, 3, 5]]
    apart = [cell for piece in search.pieces() for cell in filter(None, search.steps(piece))]
    assert sorted(apart) == sorted(filter(None, search.steps()))
    assert best_cell(apart) == best_cell(reversed(apart))


@pytest.mark.native
@pytest.mark.filterwarnings("error")
def test_several_processes_give_the_cells_of_one_and_can_be_stopped():
    grid = {"C": [0.1, 10], "gamma": [0.01, 0.1, 1]}
    alone, shared = (grid_search(SVC(tol=1e-6), grid, X, y, n_jobs=n) for n in (None, 2))
    assert shared.cells == alone.cells
    assert len(grid_search(SVC(), grid, X, y, n_jobs=2, callback=lambda *_: True).cells) == 1


@pytest.mark.parametrize("n_jobs", [0, 1.5, "all"])
def test_a_senseless_number_of_jobs_is_refused(n_jobs):
    with pytest.raises(InputError, match="n_jobs must be"):
        grid_search(SVC(), GRID, X, y, n_jobs=n_jobs)


def test_a_cancelled_search_keeps_what_is_done():
    heard = []
    result = grid_search(
        SVC(), GRID, X, y, callback=lambda _, c: heard.append(c) or len(heard) == 2
    )
    assert result.cells == sorted(heard)
    assert result.best_score_ == max(cell.score for cell in heard)
    assert result.best_params_["C"] == result.best_estimator_.C


def test_one_impossible_candidate_does_not_end_the_search():
    result = grid_search(NuSVC(), {"nu": [0.4, 1.0]}, X, y)
    assert result.best_params_ == {"nu": 0.4}
    assert "nu" in result.cells[1].error


@pytest.mark.parametrize(
    ("grid", "options", "message"),
    [
        ({"c": [1]}, {}, "Invalid parameter 'c'"),
        ({"C": 1}, {}, "list of values"),
        ({"C": [-1]}, {}, "None of the settings.*'C'"),
        (GRID, {"scoring": "f1"}, "accuracy"),
        (GRID, {"cv": [([0, 1], [999])]}, "pairs of row numbers"),
    ],
)
def test_a_wrong_search_says_why(grid, options, message):
    with pytest.raises(InputError, match=message):
        grid_search(SVC(), grid, X, y, **options)


def test_a_costly_C_is_skipped_only_where_the_score_is_already_falling():
    rows, prices = arrays(houses(120), "price")
    noisy = prices / prices.std() + np.sin(np.arange(120) ** 2)
    whole = Search.on_arrays(SVR(), {"C": [1, 10, 100], "gamma": [0.001, 10]}, rows, noisy)
    pruned = sorted(filter(None, replace(whole, costly_C=10).steps()))
    assert [cell.error for cell in pruned] == [None] * 5 + [SKIPPED]
    assert best_cell(pruned).candidate == best_cell(filter(None, whole.steps())).candidate
