from dataclasses import replace

import numpy as np
import pytest
from support.duals import classification, labelled_rows, rbf_matrix, solved, violation

from pysvm.solver import Gram, finish
from pysvm.solver.blocks import Block
from pysvm.solver.newton import newton_steps


def after_newton(dual, K, beta, rounds=1, max_steps=10_000):
    for _ in range(rounds):
        free = (dual.lower < beta) & (beta < dual.upper)
        order = np.argsort(~free, kind="stable")
        second = None if dual.second_group is None else dual.second_group[order]
        vectors = (each[order] for each in (dual.linear - K @ beta, beta, dual.lower, dual.upper))
        block = Block(K[np.ix_(order, order)], *vectors, second, 1e-7, max_steps)
        finish(newton_steps(block, int(free.sum())))
        beta = block.beta[order.argsort()]
    return beta


def objective(dual, K, beta):
    return beta @ K @ beta / 2 - dual.linear @ beta


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("C", [1e-3, 1, 1e4])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("pair_steps", [0, 40])
def test_a_few_rounds_reach_the_optimum_from_any_start(seed, C, kernel, pair_steps):
    X, signs = labelled_rows(80, 3, seed=seed)
    K = rbf_matrix(X, 0.3) if kernel == "rbf" else X @ X.T
    dual = classification(Gram.precomputed(K), signs, C)
    start = solved(dual, max_steps=pair_steps).beta
    beta = after_newton(dual, K, start, rounds=3)
    assert objective(dual, K, beta) == pytest.approx(solved(dual, tol=1e-7).objective, rel=1e-8)


def test_each_of_two_groups_keeps_its_sum():
    X, signs = labelled_rows(80, 3)
    K = rbf_matrix(X, 0.3)
    start = signs * 20 / np.where(signs > 0, (signs > 0).sum(), (signs < 0).sum())
    dual = classification(Gram.precomputed(K), signs, 1)
    dual = replace(dual, linear=np.zeros(80), start=start, second_group=signs < 0)
    assert violation(dual, K, after_newton(dual, K, start, rounds=2)) < 1e-6


def test_an_indefinite_block_only_ever_goes_down():
    X, signs = labelled_rows(60, 3)
    K = np.tanh(X @ X.T - 1)
    dual = classification(Gram.precomputed(K), signs, 10)
    start = solved(dual, max_steps=10).beta
    beta = after_newton(dual, K, start)
    violation(dual, K, beta)
    assert objective(dual, K, beta) < objective(dual, K, start)


def test_no_more_variables_are_admitted_than_the_step_limit():
    X, signs = labelled_rows(80, 3)
    K = rbf_matrix(X, 0.3)
    dual = classification(Gram.precomputed(K), signs, 10)
    assert 0 < np.count_nonzero(after_newton(dual, K, dual.start, max_steps=6)) <= 6
