import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.problems import blobs, queries

from pysvm import SVC, NuSVC
from pysvm.errors import NotFittedError


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(18))
def test_the_likeliest_class_is_always_the_predicted_one(seed):
    classes = 2 + seed % 3
    X, y = blobs(seed, [2, 6, 30][seed // 6] * classes, classes, spread=1 + seed % 5)
    params = {
        "multi_class": ["ovo", "ovr"][seed // 3 % 2],
        "break_ties": seed % 4 > 0,
        "class_weight": {0: 1.5},
    }
    kind = (lambda **given: NuSVC(nu=0.3, **given)) if seed % 2 else SVC
    model, points = kind(probability=True, **params).fit(X, y), 3 * queries(rows=2000)
    chances = model.predict_proba(points)
    assert_array_equal(chances.argmax(axis=1), model.predict(points))
    assert_array_equal(model.predict_log_proba(points).argmax(axis=1), model.predict(points))
    assert_array_equal(model.predict(points), kind(**params).fit(X, y).predict(points))
    assert_allclose(chances.sum(axis=1), 1)
    assert chances.min() > 0


def test_probabilities_match_the_true_ones():
    X, y = blobs(0, 1500, spread=1.6)
    truth = 1 / (1 + np.exp(2 * queries()[:, 0] / 1.6))
    model = SVC(kernel="linear", probability=True).fit(X, y)
    assert np.abs(model.predict_proba(queries())[:, 1] - truth).mean() < 0.03


def test_a_few_distinct_rows_seen_many_times():
    X = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], 100, axis=0)
    y = X[:, 0] ^ X[:, 1] ^ (np.arange(400) % 10 == 0)
    chances = SVC(probability=True).fit(X, y).predict_proba(X[::100])
    assert_allclose(chances[:, 1], [0.1, 0.9, 0.9, 0.1], atol=0.02)


def test_probabilities_exist_only_when_asked_for():
    model = SVC().fit(*blobs(0))
    assert not hasattr(model, "predict_proba")
    with pytest.raises(NotFittedError, match="probability=False"):
        model.set_params(probability=True).predict_proba(queries())


@pytest.mark.parametrize("classes", [2, 3])
def test_groups_are_held_out_together(classes):
    random = np.random.default_rng(0)
    ids = random.permutation(np.arange(120).repeat(4))
    X = random.normal(size=(120, 6))[ids] + 0.05 * random.normal(size=(len(ids), 6))
    y, new = ids % classes, random.normal(size=(200, 6))
    model = SVC(C=10, gamma=0.3, probability=True)
    leaky = model.fit(X, y).predict_proba(new)
    honest = model.fit(X, y, groups=ids).predict_proba(new)
    assert honest.max(axis=1).mean() < 1 / classes + 0.1 < leaky.max(axis=1).mean() - 0.1
    names = np.array([f"P{-number}" for number in ids], dtype=object)
    assert_allclose(model.fit(X[::-1], y[::-1], groups=names[::-1]).predict_proba(new), honest)
    with pytest.raises(ValueError, match="groups has 479"):
        model.fit(X, y, groups=ids[1:])
