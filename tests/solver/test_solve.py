"""Each case is shaped to need a different part of the solver; the KKT conditions judge them all."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from support.duals import (
    classification,
    labelled_rows,
    rbf_classification,
    rbf_matrix,
    solved,
    violation,
)

from pysvm.kernels import make_kernel
from pysvm.solver import Dual, Gram, Settings, Stop, drive, finish, gather, shrinking, solve


@pytest.fixture(autouse=True)
def shrink_small_problems(monkeypatch):
    monkeypatch.setattr(shrinking, "MIN_SIZE_ALONE", 400)


@pytest.mark.parametrize(
    ("count", "width", "gamma", "C", "step_limit"),
    [
        pytest.param(60, 2, 1, 1, 500, id="one block"),
        pytest.param(1500, 2, 1, 1, 5_000, id="shrinking"),
        pytest.param(900, 20, 0.05, 30, 20_000, id="many free"),
        pytest.param(600, 150, 0.005, 3, 10_000, id="dear entries"),
        pytest.param(1500, 40, 0.1, 10, 5_000, id="every row free"),
        pytest.param(500, 6, 0.1, 1e4, 100_000, id="badly conditioned"),
        pytest.param(600, 2, 0.5, 1e7, 30_000, id="low rank"),
        pytest.param(1500, 10, 1e-4, 30, 10_000, id="nearly constant kernel"),
        pytest.param(700, 3, 500, 1, 10_000, id="nearly diagonal kernel"),
    ],
)
@pytest.mark.parametrize("settings", [{}, {"cache_bytes": 100_000}, {"shrinking": False}], ids=str)
def test_the_optimum_is_reached_in_few_steps(count, width, gamma, C, step_limit, settings):
    X, signs = labelled_rows(count, width)
    dual, K = rbf_classification(X, signs, gamma, C), rbf_matrix(X, gamma)
    solution = solved(dual, **settings)
    assert solution.stop is Stop.CONVERGED
    assert solution.steps < step_limit
    assert violation(dual, K, solution.beta) <= 1.5e-3
    beta = solution.beta
    assert solution.objective == pytest.approx(beta @ K @ beta / 2 - signs @ beta, rel=1e-5)


@pytest.mark.parametrize("C", [1, 100])
def test_many_rows_on_few_features(C):
    X, signs = labelled_rows(3500, 2)
    dual = rbf_classification(X, signs, 0.5, C)
    assert violation(dual, rbf_matrix(X, 0.5), solved(dual).beta) <= 1.5e-3


@pytest.mark.parametrize("jitter", [0, 1e-5, 1e-2])
def test_the_laplacian_kernel_tells_near_copies_apart_in_float32(jitter):
    X, signs = labelled_rows(900, 3)
    X = np.tile(X[:300], (3, 1)) + jitter * X
    gram = Gram.of(make_kernel("laplacian", gamma=1), X)
    K = np.exp(-np.linalg.norm(X[:, None] - X, axis=2))
    assert np.abs(gram.single().block(np.arange(900)) - K).max() < 5e-6
    dual = classification(gram, signs, 3.0)
    assert violation(dual, K, solved(dual).beta) <= 1.5e-3


@pytest.mark.parametrize("tol", [1e-5, 1e-9])
def test_a_tight_tolerance_is_met_in_float64(tol):
    X, signs = labelled_rows(800, 8)
    dual = rbf_classification(X, signs, 0.1, 5)
    assert violation(dual, rbf_matrix(X, 0.1), solved(dual, tol=tol).beta) <= 1.5 * tol


@pytest.mark.parametrize("width", [2, 15])
def test_two_groups_on_shared_rows(width):
    X, _ = labelled_rows(500, width)
    y, zeros, ones = np.sin(X).sum(axis=1), np.zeros(500), np.ones(500)
    dual = Dual(
        Gram.of(make_kernel("rbf", gamma=1 / width), X),
        np.tile(y, 2),
        np.concatenate([zeros, -ones]),
        np.concatenate([ones, zeros]),
        np.concatenate([ones, -ones]) / 4,
        rows=np.tile(np.arange(500), 2),
        second_group=np.arange(1000) >= 500,
    )
    assert violation(dual, rbf_matrix(X, 1 / width), solved(dual).beta) <= 1.5e-3


@pytest.mark.parametrize("shape", [(400, 4), (40, 300)])
def test_the_scale_of_a_column_does_not_slow_a_linear_problem(shape):
    X, signs = labelled_rows(*shape)
    X *= np.geomspace(1e-2, 1e4, shape[1])
    dual = classification(Gram.of(make_kernel("linear"), X), signs, 10.0)
    solution = solved(dual)
    assert solution.steps < 1000
    assert violation(dual, X @ X.T, solution.beta) <= 1.5e-3
    margins = signs * (X @ solution.weights + solution.offsets[0])
    primal = solution.weights @ solution.weights / 2 + 10 * np.maximum(1 - margins, 0).sum()
    assert primal == pytest.approx(-solution.objective, rel=1e-5, abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_one_wild_row_does_not_stall_a_linear_problem(seed):
    X, signs = labelled_rows(1000, 10, seed=seed)
    X[0] *= 1e8
    solution = solved(classification(Gram.of(make_kernel("linear"), X), signs, 1.0))
    margins = signs * (X @ solution.weights + solution.offsets[0])
    primal = solution.weights @ solution.weights / 2 + np.maximum(1 - margins, 0).sum()
    w = solution.beta @ X
    assert primal == pytest.approx(signs @ solution.beta - w @ w / 2, rel=1e-5)
    assert solution.steps < 500


def test_lockstep_solves_problems_of_unlike_sizes():
    data = [labelled_rows(20 + 25 * seed, 4, seed=seed) for seed in range(20)]
    duals = [rbf_classification(X, signs, 0.3, 5) for X, signs in data]
    tasks = [solve(dual, Settings(), together=True) for dual in duals]
    solutions = finish(drive(gather(tasks, len(tasks))))
    for (X, _), dual, solution in zip(data, duals, solutions, strict=True):
        assert violation(dual, rbf_matrix(X, 0.3), solution.beta) <= 1.5e-3


def test_a_start_at_the_optimum_needs_no_step():
    dual = rbf_classification(*labelled_rows(300, 3), 0.5, 10)
    assert solved(replace(dual, start=solved(dual, tol=1e-6).beta)).steps == 0


@pytest.mark.parametrize("limit", [1, 7, 900])
def test_the_step_limit_is_kept_and_leaves_a_feasible_point(limit):
    X, signs = labelled_rows(900, 20)
    dual = rbf_classification(X, signs, 0.05, 30)
    solution = solved(dual, max_steps=limit)
    assert (solution.stop, solution.steps) == (Stop.STEP_LIMIT, limit)
    true_violation = violation(dual, rbf_matrix(X, 0.05), solution.beta)
    assert solution.violation == pytest.approx(true_violation, abs=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_no_hard_margin_is_reported_as_unbounded(kernel):
    X, signs = labelled_rows(600, 2, noise=2)
    gram = Gram.of(make_kernel(kernel, gamma=0.2), X)
    assert solved(classification(gram, signs, np.inf)).stop is Stop.UNBOUNDED


def test_a_solve_pauses_often_and_its_progress_never_falls():
    dual = rbf_classification(*labelled_rows(1500, 5), 0.2, 10)
    reports = list(drive(solve(dual, Settings())))
    assert len(reports) > 8
    assert [report.fraction for report in reports] == sorted(report.fraction for report in reports)
    assert 0 < reports[-1].fraction <= 1
    assert not dual.start.any()


@pytest.mark.native
@pytest.mark.parametrize(
    ("shape", "tol"), [((8000, 150), 1e-3), ((3000, 80), 1e-6), ((2000, 150), 1e-3)]
)
@pytest.mark.parametrize("spread", [1, 5])
def test_memory_stays_near_the_cache_size(shape, tol, spread):
    X, signs = labelled_rows(*shape)
    tracemalloc.start()
    solved(rbf_classification(X, signs, spread / shape[1], 3), cache_bytes=20 << 20, tol=tol)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (20 << 20) + 4 * X.nbytes
