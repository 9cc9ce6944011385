"""Shortcuts that must not show in the results."""

import numpy as np
import pytest

from pysvm import SVC, OneClassSVM
from pysvm.estimators.class_pairs import ClassPairs
from pysvm.estimators.lockstep import Budget
from pysvm.kernels import KERNELS


def rows_on_the_boundary(model, X):
    """Rows from 1e-2 to 1e-10 away from it, found by halving between rows on either side."""
    side = model.decision_function(X) > 0
    count = min(side.sum(), (~side).sum(), 60)
    inside, outside, found = X[side][:count], X[~side][:count], []
    for _ in range(33):
        middle = (inside + outside) / 2
        positive = (model.decision_function(middle) > 0)[:, None]
        inside, outside = np.where(positive, middle, inside), np.where(positive, outside, middle)
        found.append(middle)
    return np.concatenate(found[6:])


@pytest.mark.filterwarnings("ignore::pysvm.errors.NonConvexWarning")
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("model", [SVC(), SVC(C=100), OneClassSVM(nu=0.3)], ids=repr)
def test_labels_follow_the_exact_sign_however_near_the_boundary(kernel, model):
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 12)) + 0.6
    model.set_params(kernel=kernel, coef0=0.5).fit(
        X, np.sign(X[:, 0] - 0.6 + random.normal(size=400))
    )
    wild = X[:40] * np.logspace(1, 30, 40)[:, None]
    rows = np.concatenate([X, rows_on_the_boundary(model, X), wild])
    values = model.decision_function(rows)
    clear = np.abs(values) > 1e-11
    assert np.count_nonzero(clear & (np.abs(values) < 1e-7)) > 100
    assert (model.predict(rows) == np.sign(values))[clear].all()


@pytest.mark.parametrize("break_ties", [True, False])
@pytest.mark.parametrize("classes", [3, 7])
def test_votes_follow_the_exact_values_however_near_a_border(classes, break_ties):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(500, 6)), np.arange(500) % classes
    model = SVC(C=10, break_ties=break_ties).fit(X, y)

    def exact(rows):
        return model.class_indices(model.machine_values(rows))

    near, far, found = X[:100], X[100:200], []
    for _ in range(30):
        found.append(middle := (near + far) / 2)
        same = (exact(middle) == exact(near))[:, None]
        near, far = np.where(same, middle, near), np.where(same, far, middle)
    rows = np.concatenate([X, *found, X[:40] * np.logspace(1, 30, 40)[:, None]])
    assert (model.predict(rows) == exact(rows)).all()


@pytest.mark.parametrize(("each", "tol"), [(150, 1e-6), (260, 1e-3), (260, 1e-8)])
def test_pairs_built_from_shared_squares_match_a_precomputed_matrix(each, tol):
    random = np.random.default_rng(0)
    y = np.repeat([2, 0, 1, 3], [each, each + 7, each - 9, 5])
    X = random.normal(size=(len(y), 60)) + random.normal(size=(4, 60))[y] / 2
    model = SVC(C=3, gamma=0.01, tol=tol, decision_function_shape="ovo")
    assert ClassPairs.of(model._job(model._read(X, y, None), Budget(model._settings())))
    K = np.array([np.exp(-0.01 * ((X - row) ** 2).sum(axis=1)) for row in X])
    shared = model.fit(X, y).decision_function(X)
    whole = model.set_params(kernel="precomputed").fit(K, y).decision_function(K)
    np.testing.assert_allclose(shared, whole, atol=5 * tol)
