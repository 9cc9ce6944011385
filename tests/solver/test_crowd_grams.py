import numpy as np
import pytest

from pysvm.kernels import make_kernel
from pysvm.solver import Gram
from pysvm.solver.crowd_grams import Squares


@pytest.mark.parametrize("wildness", [1, 100])
@pytest.mark.parametrize("name", ["rbf", "poly", "sigmoid"])
def test_the_noise_bounds_the_error_of_float32(name, wildness):
    random = np.random.default_rng(0)
    X, beta = random.normal(size=(200, 30)), np.repeat([1.0, -1.0], 100)
    X[0] *= wildness if name == "poly" else wildness**0.3
    beta[[0, -1]] = 0
    exact, rows = Gram.of(make_kernel(name, gamma=0.03, degree=3, coef0=0.0), X), np.arange(200)
    squares = Squares(exact.single(), rows[None], np.ones((1, 200), bool))
    squares.put(0, exact.single().block(rows, rows))
    error = np.abs(squares.effect(beta[None]) - exact.block(rows, rows) @ beta).max()
    assert 0 < error < 2 * squares.noise(beta[None]).item()
