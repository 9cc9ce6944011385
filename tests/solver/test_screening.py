"""Solving on the doubtful rows alone, which must give the answer for all of them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.optimality import linear_primal

from pysvm import SVC, SVR, NuSVC, NuSVR
from pysvm.errors import NotSeparableError
from pysvm.solver import screening

ROWS = 6000


def data(kind):
    random = np.random.default_rng(0)
    X = random.normal(size=(ROWS, 4))
    values = X @ [1, -2, 0.5, 0] + (kind != "separable") * random.normal(size=ROWS)
    if kind == "unscaled":
        X = X * [1e-3, 1, 10, 1e3] + 1e4
    if kind == "wild rows":
        X[:3] *= 1e6
    if kind == "ties":
        X = (3 * X).round()
    return X, values, values > (7 if kind == "rare class" else 0)


@pytest.fixture
def solved_sizes(monkeypatch):
    sizes, solve = [], screening.solve_interior

    def noting(problem):
        sizes.append(len(problem.linear))
        return solve(problem)

    monkeypatch.setattr(screening, "solve_interior", noting)
    return sizes


@pytest.mark.parametrize(
    "kind", ["plain", "separable", "unscaled", "wild rows", "ties", "rare class"]
)
def test_the_primal_of_all_the_rows_meets_the_dual(kind, solved_sizes):
    X, _, y = data(kind)
    model = SVC(kernel="linear", C=3).fit(X, y)
    assert solved_sizes[0] < ROWS / 2
    (proof,) = model.certificates_
    assert np.abs(proof.coefficients).max() <= 3 * (1 + 1e-12)
    assert abs(proof.coefficients.sum()) < 1e-8
    assert linear_primal(model, X, y) == pytest.approx(proof.dual_objective, rel=1e-6)


@pytest.mark.parametrize("model", [SVC(), NuSVC(), SVR(), NuSVR(nu=0.3)], ids=repr)
@pytest.mark.parametrize("kernel", [{"kernel": "linear"}, {"kernel": "poly", "degree": 2}], ids=str)
def test_weighted_fits_are_those_without_screening(model, kernel, solved_sizes, monkeypatch):
    X, values, labels = data("plain")
    y = labels if model._estimator_type == "classifier" else values
    weights = np.random.default_rng(1).uniform(0.1, 3, ROWS)
    model.set_params(coef0=1, **kernel)
    screened = model.fit(X, y, weights).machine_values(X)
    assert max(solved_sizes) < ROWS / 2
    monkeypatch.setattr(screening, "LEAST_VARIABLES", np.inf)
    assert_allclose(screened, model.fit(X, y, weights).machine_values(X), atol=1e-5)


def test_rows_that_were_held_wrongly_are_found(monkeypatch, solved_sizes):
    X, _, y = data("plain")
    expected, rough = SVC(kernel="linear").fit(X, y).coef_, screening.rough_errors

    def misleading(problem, count):
        errors, steps = yield from rough(problem, count)
        errors[np.abs(errors).argsort()[1000:1020]] *= -1
        return errors, steps

    monkeypatch.setattr(screening, "rough_errors", misleading)
    solved_sizes.clear()
    assert_allclose(SVC(kernel="linear").fit(X, y).coef_, expected, atol=1e-6)
    assert len(solved_sizes) > 1


def test_a_long_path_is_followed_to_its_end(monkeypatch):
    monkeypatch.setattr(screening, "LEAST_VARIABLES", np.inf)
    random = np.random.default_rng(0)
    X = random.standard_t(1.5, (20_000, 15))
    values = X @ random.normal(size=15)
    y = values > np.quantile(values, 0.9)
    model = SVC(kernel="linear", C=1e4).fit(X, y)
    (proof,) = model.certificates_
    assert 100 < proof.n_iter < 1000
    assert linear_primal(model, X, y) == pytest.approx(proof.dual_objective, rel=1e-4)


def test_a_hard_margin_is_found_or_refused():
    X, values, y = data("separable")
    clear = np.abs(values) > 0.01
    model = SVC(kernel="linear", C=np.inf).fit(X[clear], y[clear])
    margins = model.decision_function(X[clear]) * np.sign(values[clear])
    assert margins.min() == pytest.approx(1, abs=1e-3)
    with pytest.raises(NotSeparableError):
        model.fit(*data("plain")[::2])
