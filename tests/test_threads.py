"""Sharing a kernel's tiles among threads, which must not show in results or outlast the call."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.optimality import kkt_violation
from support.problems import blobs, problem

from pysvm import SVC, SVR, InputError, threads
from pysvm.errors import FitCancelled
from pysvm.solver import sharing

pytestmark = pytest.mark.native


def blas_threads():
    from threadpoolctl import threadpool_info

    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def limited(count):
    from threadpoolctl import threadpool_limits

    return threadpool_limits(count, "blas")


@pytest.fixture(autouse=True)
def helped(monkeypatch):
    """With three threads for even a little work; gives the sizes of the shared jobs."""
    sizes, mapped = [], threads.mapped

    def noting(work, items):
        sizes.extend([len(items)] * (len(items) > 1))
        return mapped(work, items)

    monkeypatch.setattr(threads, "mapped", noting)
    for name, value in {"LEAST_SECONDS": 1e-6, "LEAST_TO_RECRUIT": 0, "LEAST_READ": 999}.items():
        monkeypatch.setattr(sharing, name, value)
    with limited(3):
        if blas_threads() != {3}:
            pytest.skip("this BLAS does not say how many threads it has")
        running = threading.active_count()
        yield sizes
        assert (blas_threads(), threading.active_count()) == ({3}, running)


@pytest.mark.parametrize("width", [3, 150])
@pytest.mark.parametrize("kind", [SVC, SVR])
def test_a_shared_fit_reaches_the_optimum(kind, width, helped):
    X, y = problem(kind, 0, rows=500, width=width)
    model = kind(C=5, tol=1e-6).fit(X, y)
    assert max(helped) >= 3
    assert kkt_violation(model, X, y) < 1.01e-6


@pytest.mark.parametrize("method", ["predict", "decision_function"])
@pytest.mark.parametrize("classes", [2, 5])
def test_shared_predictions_are_those_of_one_thread(classes, method, helped):
    model = SVC().fit(*blobs(0, 600, classes, spread=3))
    rows, _ = blobs(1, 9001, classes, spread=3)
    with limited(1):
        helped.clear()
        alone = getattr(model, method)(rows)
        assert not helped
    assert_allclose(getattr(model, method)(rows), alone, atol=1e-12)
    assert helped


def test_an_error_in_a_helper_names_its_row():
    model = SVR(kernel="poly", degree=9).fit(*problem(SVR, 0, rows=400, width=8))
    rows = np.zeros((9000, 8))
    rows[8000] = 1e60
    with pytest.raises(InputError, match="row 8000"):
        model.predict(rows)


def test_a_cancelled_fit_gives_the_threads_back(helped):
    with pytest.raises(FitCancelled):
        SVC(C=1e4, callback=lambda _: bool(helped)).fit(*blobs(0, 9000, spread=3))


def test_a_kernel_function_is_called_from_one_thread():
    callers = set()

    def kernel(A, B):
        callers.add(threading.get_ident())
        return A @ B.T

    SVC(kernel=kernel).fit(*blobs(0, 600, spread=3)).predict(blobs(1, 9000)[0])
    assert callers == {threading.get_ident()}


def test_callers_in_several_threads_leave_blas_as_it_was():
    model, (rows, _) = SVC().fit(*blobs(0, 600, spread=3)), blobs(1, 9000)
    with ThreadPoolExecutor(4) as callers:
        for predicted in callers.map(model.predict, [rows] * 12):
            assert_array_equal(predicted, model.predict(rows))


@pytest.mark.parametrize("setup", ["sys.modules['threadpoolctl'] = None", "pass"])
def test_predicting_works_as_python_exits_and_on_numpy_alone(setup):
    script = f"""
import atexit, sys, numpy as np, pysvm
{setup}
X = np.random.default_rng(0).normal(size=(9000, 3))
model = pysvm.SVR().fit(X[:300], X[:300, 0] + X[300:600, 0])
atexit.register(lambda: print(len(model.predict(X))))
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment)
    assert done.stdout.strip() == b"9000", done.stderr
