import numpy as np
import pytest

from pysvm.solver.tableau import Tableau

SIZE = 90


def definite_matrix():
    factor = np.random.default_rng(0).normal(size=(SIZE, 2 * SIZE))
    return factor @ factor.T / SIZE


def swept(A, chosen):
    """The textbook result, from an explicit inverse."""
    a, b = np.asarray(chosen), np.setdiff1d(np.arange(SIZE), chosen)
    inverse, T = np.linalg.inv(A[np.ix_(a, a)]), np.empty_like(A)
    T[np.ix_(a, a)] = -inverse
    T[np.ix_(a, b)] = inverse @ A[np.ix_(a, b)]
    T[np.ix_(b, a)] = T[np.ix_(a, b)].T
    T[np.ix_(b, b)] = A[np.ix_(b, b)] - A[np.ix_(b, a)] @ T[np.ix_(a, b)]
    return T


def test_panels_and_single_sweeps_either_way_give_the_partial_inverse():
    A = definite_matrix()
    tableau = Tableau(A, 73)
    assert tableau.sweep_leading(70) == 70
    for k, way in [(80, 1), (3, -1), (40, -1)]:
        assert not tableau.full
        tableau.sweep(k, tableau.column(k), way)
    assert tableau.full
    expected = swept(A, sorted({*range(70), 80} - {3, 40}))
    inputs = np.arange(10.0)
    assert np.array([tableau.column(k) for k in range(SIZE)]) == pytest.approx(expected, abs=1e-10)
    assert tableau.diagonal() == pytest.approx(expected.diagonal())
    assert tableau.product(inputs) == pytest.approx(expected[:, :10] @ inputs)


def test_sweeping_stops_before_a_panel_that_is_not_definite():
    A = definite_matrix()
    A[50, 50] = -1
    tableau = Tableau(A, SIZE)
    count = tableau.sweep_leading(70)
    assert 0 < count <= 50
    assert tableau.column(60) == pytest.approx(swept(A, range(count))[60])
