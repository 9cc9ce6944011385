import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.problems import FAMILY, blobs, problem

from pysvm import SVC, SVR, NuSVC
from pysvm.estimators.cross_fit import Fold, Outcome, held_out_predictions


def folds_of(X, y, count=3):
    tested = np.arange(len(y)) % count
    return [Fold(X[tested != at], y[tested != at], X[tested == at]) for at in range(count)]


def outcomes(model, candidates, folds):
    events = held_out_predictions(model, candidates, folds)
    found = sorted((e for e in events if isinstance(e, Outcome)), key=lambda e: e.index)
    assert [outcome.index for outcome in found] == list(range(len(candidates)))
    return found


@pytest.mark.parametrize("kind", FAMILY)
def test_predictions_are_those_of_separate_fits(kind):
    folds = folds_of(*problem(kind, 0, rows=91, classes=3))
    path = (
        [{"C": C} for C in (10, 0.3, 1)] if hasattr(kind(), "C") else [{"nu": 0.31}, {"nu": 0.57}]
    )
    kernels = [{"gamma": 0.1}, {"gamma": "scale"}, {"kernel": "laplacian", "gamma": 1}]
    candidates = [step | kernel for step in path for kernel in kernels]
    for outcome in outcomes(kind(tol=1e-7), candidates, folds):
        model = kind(tol=1e-7, **candidates[outcome.index])
        for fold, predicted in zip(folds, outcome.predictions, strict=True):
            expected = model.fit(fold.X_train, fold.y_train).predict(fold.X_test)
            assert_allclose(predicted, expected, atol=1e-4)


@pytest.mark.parametrize("multi_class", ["ovo", "ovr"])
@pytest.mark.parametrize("classes", [5, 12])
def test_a_path_of_many_classes_predicts_as_separate_fits_do(classes, multi_class):
    folds = folds_of(*problem(SVC, 0, rows=181, classes=classes), count=5)[:2]
    model, path = SVC(tol=1e-7, multi_class=multi_class), [{"C": C} for C in (0.3, 3, 30)]
    for outcome in outcomes(model, path, folds):
        model.set_params(**path[outcome.index])
        for fold, predicted in zip(folds, outcome.predictions, strict=True):
            assert_allclose(predicted, model.fit(fold.X_train, fold.y_train).predict(fold.X_test))


def test_a_failing_candidate_does_not_stop_the_others():
    X, y = blobs(0, 90, spread=2)
    candidates = [{"nu": 0.8}, {"nu": 2}, {"nu": 0.7, "class_weight": {0: 9}}, {"nu": 0.7}]
    found = outcomes(NuSVC(), candidates, folds_of(X, y))
    assert [outcome.error is None for outcome in found] == [True, False, False, True]
    assert "infeasible" in str(found[2].error)
    found = outcomes(SVC(kernel="linear"), [{"C": np.inf}, {"C": 1}], folds_of(X, y))
    assert "not separable" in str(found[0].error)
    assert len(found[1].predictions) == 3


@pytest.mark.parametrize("kernel", ["linear", "precomputed"])
def test_kernels_that_need_no_block_of_test_rows(kernel):
    X, y = blobs(0, 90, 3)
    train, test = X[:60], X[60:]
    given = (train @ train.T, test @ train.T) if kernel == "precomputed" else (train, test)
    folds, path = [Fold(given[0], y[:60], given[1])], [{"C": 0.1}, {"C": 10}]
    for outcome, params in zip(outcomes(SVC(kernel=kernel), path, folds), path, strict=True):
        expected = SVC(kernel="linear", **params).fit(train, y[:60]).predict(test)
        assert_allclose(outcome.predictions[0], expected)


@pytest.mark.parametrize("epsilons", [[0.1], [0.3, 0.1]])
def test_candidates_past_the_last_bounded_coefficient_match_their_own_fits(epsilons):
    X = np.random.default_rng(0).normal(size=(60, 3))
    y, model = np.sin(X).sum(axis=1), SVR(gamma=1.0, tol=1e-7)
    candidates = [{"C": C, "epsilon": e} for C in (0.1, 1, 30, 100, 1000) for e in epsilons]
    events = held_out_predictions(model, candidates, [Fold(X[:45], y[:45], X[45:])])
    outcomes = [event for event in events if isinstance(event, Outcome)]
    assert len(outcomes) == len(candidates)
    for index, (predicted,), _ in outcomes:
        own = model.set_params(**candidates[index]).fit(X[:45], y[:45])
        assert_allclose(predicted, own.predict(X[45:]), atol=1e-5)
    assert np.abs(own.dual_coef_).max() < 30


def test_a_full_lockstep_of_large_blocks_fits_in_32_bit_addresses():
    X, y = blobs(0, rows=250)
    candidates = [{"C": 10.0, "gamma": gamma} for gamma in np.geomspace(30, 300, 56)]
    (predicted,) = outcomes(SVC(), candidates, [Fold(X, y, X)])[-1].predictions
    assert (predicted == SVC(**candidates[-1]).fit(X, y).predict(X)).all()
