from dataclasses import replace

import numpy as np
import pytest
from support.duals import labelled_rows, rbf_classification, rbf_matrix, violation

from pysvm.solver import Memory, Settings, Stop, drive, finish, solve
from pysvm.solver.memory import Known


@pytest.mark.parametrize(("count", "gamma"), [(200, 0.5), (900, 0.01), (900, 0.5)])
def test_scores_stay_true_along_a_long_path(count, gamma):
    X, signs = labelled_rows(count, 4)
    K, memory, beta = rbf_matrix(X, gamma), Memory(), np.zeros(count)
    for C in 4.0 ** np.arange(-3, 7):
        dual = replace(rbf_classification(X, signs, gamma, C), start=4 * beta)
        solution = finish(drive(solve(dual, Settings(), memory=memory)))
        beta = solution.beta
        assert solution.stop is Stop.CONVERGED
        assert np.ptp(solution.scores - (signs - K @ beta)) < 1e-3
        assert violation(dual, K, beta) <= 1.5e-3


def test_float32_scores_that_fail_their_check_are_not_carried_into_float64(monkeypatch):
    X, signs = labelled_rows(900, 4)
    dual, single = rbf_classification(X, signs, 0.5, 5), rbf_classification(X, signs, 0.6, 5).gram
    monkeypatch.setattr(dual.gram, "single", single.single)
    solution = finish(drive(solve(dual, Settings(), memory=Memory())))
    assert violation(dual, rbf_matrix(X, 0.5), solution.beta) <= 1.5e-3


def test_only_what_differs_from_a_multiple_of_the_last_answer_is_left_to_compute():
    K, last = rbf_matrix(labelled_rows(5, 2)[0], 1), np.array([1, 0.3, -0.3, -1, 0])
    start = np.array([3, 0.3 * 3, -0.4, -3, -0.5])
    known = Memory(Known(last, K @ last, 1e-9)).part_of(start)
    assert np.flatnonzero(start - known.beta).tolist() == [2, 4]
    assert known.effect == pytest.approx(K @ known.beta)
    assert known.noise == pytest.approx(3e-9)
