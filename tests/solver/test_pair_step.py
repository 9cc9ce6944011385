import numpy as np
import pytest
from support.duals import labelled_rows, rbf_matrix

from pysvm.solver.pair_step import PairStep, half_curvatures


def problem(seed, linear=False):
    X, signs = labelled_rows(30, 3, seed=seed)
    K = X @ X.T if linear else rbf_matrix(X, 0.5)
    bounds = np.minimum(2 * signs, 0), np.maximum(2 * signs, 0)
    return K, (half_curvatures(K, np.empty_like(K)), signs.copy(), np.zeros(30), *bounds)


@pytest.mark.parametrize("linear", [False, True])
def test_each_step_is_platts_update_and_keeps_the_scores_true(linear):
    K, arrays = problem(0, linear)
    smo, y = PairStep(arrays[0].__getitem__, *arrays[1:]), arrays[1].copy()
    for _ in range(25):
        alpha, errors = y * smo.beta, K @ smo.beta - y
        i, j = smo.select()
        low, high = (
            (max(0, alpha[j] - alpha[i]), min(2, 2 + alpha[j] - alpha[i]))
            if y[i] != y[j]
            else (max(0, alpha[i] + alpha[j] - 2), min(2, alpha[i] + alpha[j]))
        )
        eta = K[i, i] + K[j, j] - 2 * K[i, j]
        expected = np.clip(alpha[j] + y[j] * (errors[i] - errors[j]) / eta, low, high)
        smo.move(i, j)
        assert y[j] * smo.beta[j] == pytest.approx(expected, abs=1e-12)
        assert smo.beta.sum() == pytest.approx(0, abs=1e-12)
        assert np.ptp(smo.scores - (y - K @ smo.beta)) < 1e-12


def test_problems_in_lockstep_take_the_steps_that_they_take_alone():
    problems = [problem(seed)[1] for seed in range(5)]
    curvatures, *vectors = (np.array(arrays) for arrays in zip(*problems, strict=True))
    together = PairStep(np.concatenate(curvatures).__getitem__, *vectors)
    alone = [PairStep(rows.__getitem__, *vectors) for rows, *vectors in problems]
    for _ in range(40):
        for smo in (together, *alone):
            smo.step()
    np.testing.assert_array_equal(together.beta, [smo.beta for smo in alone])
    np.testing.assert_array_equal(together.violation(), [smo.violation() for smo in alone])


def test_a_pair_with_no_curvature_goes_to_its_bounds():
    signs = np.array([1.0, -1.0])
    bounds = np.array([0, -3.0]), np.array([3.0, 0])
    smo = PairStep(lambda _: np.zeros(2), signs, np.zeros(2), *bounds)
    smo.step()
    assert smo.beta.tolist() == [3, -3]
