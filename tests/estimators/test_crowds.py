"""Many small pairs of classes, which are solved as the rows of one table."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.optimality import gram, kkt_violation, signs_of
from support.problems import blobs, queries

from pysvm import SVC, grid_search
from pysvm.errors import ConvergenceWarning
from pysvm.estimators.machine_solving import _Alone

KERNELS = [
    {"kernel": "rbf"},
    {"kernel": "laplacian"},
    {"kernel": "linear"},
    {"kernel": "poly", "degree": 2, "coef0": 1},
    {"kernel": "poly", "degree": 6, "coef0": 1, "gamma": 0.01},
]


def unequal_classes(width=3):
    """Six overlapping classes, from one row to seventy, away from the origin."""
    random = np.random.default_rng(0)
    y = random.permutation(np.repeat(np.arange(6), [70, 1, 25, 8, 60, 30]))
    X = random.normal(size=(len(y), width)) + random.normal(size=(6, width))[y] + 1
    return X, y, random.uniform(0.2, 3, len(y))


@pytest.fixture
def solved_alone(monkeypatch):
    """The positions of the parts that no crowd finished."""
    seen, answer = [], _Alone.answer

    def noting(alone, at, *rest):
        seen.append(at)
        return answer(alone, at, *rest)

    monkeypatch.setattr(_Alone, "answer", noting)
    return seen


@pytest.mark.parametrize("width", [3, 40])
@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_each_machine_is_that_of_its_two_classes_alone(kernel, width, solved_alone):
    X, y, weights = unequal_classes(width)
    model = SVC(**{"gamma": 1 / width, **kernel}, tol=1e-6)
    values = model.fit(X, y, weights).machine_values(X)
    assert len(solved_alone) < 8
    assert kkt_violation(model, X, y) < 1.01e-6
    for at, (machine, proof) in enumerate(zip(model.machines_, model.certificates_, strict=True)):
        rows = proof.rows
        alone = SVC(**model.get_params()).fit(
            X[rows], signs_of(model, machine, y[rows]), weights[rows]
        )
        assert_allclose(values[rows, at], alone.decision_function(X[rows]), atol=1e-4)
        (own,) = alone.certificates_
        assert proof.dual_objective == pytest.approx(own.dual_objective, rel=1e-6)
        assert proof.primal_objective == pytest.approx(own.primal_objective, rel=1e-3, abs=1e-3)
        assert_allclose(proof.slack, own.slack, atol=1e-4)
        beta = proof.coefficients
        assert proof.squared_norm == pytest.approx(beta @ gram(model, X[rows], X[rows]) @ beta)


def test_a_pair_that_zigzags_is_finished_by_the_descent(solved_alone):
    X, y, _ = unequal_classes()
    model = SVC(C=1e5, gamma=0.05).fit(X, y)
    assert 0 < len(solved_alone) < 15
    assert model.fit_status_ == 0
    assert kkt_violation(model, X, y) < 1.01e-3


@pytest.mark.parametrize("C", [1, 40, 160, 1000])
def test_float32_is_trusted_only_as_far_as_it_is_right(C):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(300, 2)), np.arange(300) % 6
    model = SVC(C=C, gamma=0.01).fit(X, y)
    assert model.fit_status_ == 0
    assert kkt_violation(model, X, y) < 1.25e-3


@pytest.mark.filterwarnings("ignore::pysvm.errors.CalibrationWarning")
@pytest.mark.parametrize(("kernel", "C"), [("rbf", 3), ("rbf", 1e4), ("linear", 3)])
def test_probabilities_are_those_of_pairs_that_are_calibrated_alone(kernel, C, monkeypatch):
    X, y, weights = unequal_classes()
    model = SVC(kernel=kernel, C=C, gamma=0.2, tol=1e-6, probability=True)
    together = model.fit(X, y, weights.round() + 1).predict_proba(X)
    monkeypatch.setattr(SVC, "_crowd_C", None)
    assert_allclose(together, model.fit(X, y, weights.round() + 1).predict_proba(X), atol=1e-4)


@pytest.mark.filterwarnings("ignore::pysvm.errors.CalibrationWarning")
@pytest.mark.parametrize("other", [0, 5])
def test_a_constant_machine_gives_the_same_probability_everywhere(other):
    X, y, weights = unequal_classes()
    pair = (y == 1) | (y == other)
    model = SVC(kernel="linear", C=3, tol=1e-6, probability=True)
    model.fit(X[pair], y[pair], weights[pair].round() + 1)
    assert np.abs(model.coef_).max() < 1e-6
    assert np.ptp(model.predict_proba(X)[:, 0]) < 1e-6


def test_values_too_large_for_a_crowd_are_left_to_the_descent(solved_alone):
    X, y, _ = unequal_classes()
    near, far = (SVC(kernel="linear", tol=1e-6).fit(X + shift, y) for shift in (0, 1e6))
    assert len(solved_alone) >= 15
    assert_allclose(far.machine_values(X + 1e6), near.machine_values(X), atol=1e-4)


@pytest.mark.parametrize(("kernel", "limit"), [("rbf", 0), ("rbf", 7), ("rbf", 900), ("linear", 7)])
def test_max_iter_counts_the_steps_in_the_crowd_and_after_it(kernel, limit):
    X, y, _ = unequal_classes()
    with pytest.warns(ConvergenceWarning, match=f"max_iter={limit}"):
        model = SVC(kernel=kernel, C=1e5, gamma=0.05, max_iter=limit).fit(X, y)
    assert model.n_iter_.max() == limit


def test_a_warm_start_survives_lost_rows_and_a_new_class():
    X, y, _ = unequal_classes()
    model = SVC(C=3, gamma=0.5, tol=1e-6, warm_start=True).fit(X[y < 5], y[y < 5])
    cold = SVC(C=10, gamma=0.5, tol=1e-6).fit(X[20:], y[20:])
    model.set_params(C=10).fit(X[20:], y[20:])
    assert_allclose(model.machine_values(X), cold.machine_values(X), atol=1e-4)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_row_order_and_class_names_change_nothing(kernel):
    X, y, _ = unequal_classes()
    first = SVC(kernel=kernel).fit(X, y)
    second = SVC(kernel=kernel).fit(X[::-1], 5 - y[::-1])
    assert_array_equal(first.predict(queries()), 5 - second.predict(queries()))
    assert sorted(first.n_iter_) == sorted(second.n_iter_)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_progress_is_reported(kernel):
    fractions = [step.fraction for step in SVC(kernel=kernel).fit_steps(*blobs(0, 1500, 20))]
    assert fractions == sorted(fractions)
    assert any(0 < fraction < 1 for fraction in fractions)


@pytest.mark.native
@pytest.mark.parametrize("searching", [False, True])
def test_the_tables_stay_within_the_cache(searching):
    X, y = blobs(0, 2000, 20)
    model, split = SVC(cache_size=30), (np.arange(1900), np.arange(1900, 2000))
    grid_search(model, {"C": [1]}, *blobs(0, 100, 5))
    tracemalloc.start()
    if searching:
        grid_search(model, {"C": [1, 3]}, X, y, cv=[split], refit=False)
    else:
        model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 33 * 2**20
