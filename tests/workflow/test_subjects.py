import random

import numpy as np
import pytest
from support.tables import table_of, visits

import pysvm
from pysvm import InputError, train
from pysvm.workflow import metrics
from pysvm.workflow.experiment import Experiment
from pysvm.workflow.recipe import Recipe
from pysvm.workflow.sample import Sample
from pysvm.workflow.subjects import joined


def test_a_model_that_can_only_recognise_patients_scores_no_better_than_chance():
    table = table_of(visits(150, 4))
    result = train(table, C=10, gamma=1)
    assert result.score.value < 0.7
    assert train(table, C=10, gamma=1, group=False).score.value > 0.95
    assert "patient_id" not in result.model.features
    assert any("stay on one side of every split, and" in note for note in result.notes)
    assert len(result.model.predict(dict.fromkeys("abcdef", 0.5))) == 1


def test_a_grid_search_on_a_table_keeps_patients_together():
    search = pysvm.grid_search(pysvm.SVC(gamma=1), {"C": [10]}, table_of(visits(150, 4)))
    assert search.best_score_ < 0.65


@pytest.mark.parametrize("task", ["classification", "regression", "novelty"])
def test_no_split_or_fold_separates_a_patient_whose_outcome_changes(task):
    chance, rows = random.Random(1), visits()
    for row in rows:
        row["outcome"] = chance.random() if task == "regression" else chance.choice("xxxyyz")
    table = table_of(rows).with_target(None if task == "novelty" else "outcome")
    experiment = Experiment(table, None, Recipe(task))
    ids = np.array([row["patient_id"] for row in rows])
    training, held_out = experiment.training, experiment.held_out
    assert not set(ids[training.rows]) & set(ids[held_out.rows])
    assert len(held_out) == pytest.approx(0.2 * len(rows), abs=12)
    # A patient's rows lie within 1 of each other, so a nearer training row would be a leak.
    for fold in training.folds(5, 0, scale=False) if task != "novelty" else []:
        distances = np.linalg.norm(fold.X_test[:, None] - fold.X_train, axis=2)
        assert np.median(distances.min(axis=1)) > 1


def test_rows_that_always_agree_give_the_interval_of_one_row_a_patient():
    truth, subjects = np.arange(50) % 2, np.arange(50).repeat(8)
    for predicted in (truth, np.where(np.arange(50) < 10, 1 - truth, truth)):
        once = metrics.accuracy_score(truth, predicted, truth)
        repeated = metrics.accuracy_score(truth[subjects], predicted[subjects], truth, subjects)
        assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_the_interval_covers_the_true_accuracy_when_patients_differ():
    chance, subjects, truth = random.Random(0), np.arange(40).repeat(10), np.ones(400)
    covered = 0
    for _ in range(200):
        rates = [chance.choice([0.4, 1.0]) for _ in range(40)]
        predicted = np.array([chance.random() < rates[subject] for subject in subjects])
        score = metrics.accuracy_score(truth, predicted, truth, subjects)
        covered += score.low < 0.7 < score.high
    assert 180 <= covered < 200


def test_a_class_that_one_patient_has_is_trained_on():
    rows = visits()
    rows[7]["outcome"] = "rare"
    for seed in range(10):
        experiment = Experiment(table_of(rows), None, Recipe("classification", seed=seed))
        assert "rare" in experiment.training.y


@pytest.mark.parametrize(
    ("name", "cell", "found"),
    [
        ("CustomerID", "{}", True),
        ("id", "{}", True),
        ("subject#", "{}", True),
        ("Participant", "P{}", True),
        ("account no.", "77-{}", True),
        ("store_id", "{}", False),
        ("person_num", "{}", False),
        ("subject", "{}th-century art", False),
    ],
)
def test_only_ids_of_subjects_are_taken_for_them(name, cell, found):
    rows = [row | {name: cell.format(int(row[name][1:]) + 1)} for row in visits(name=name)]
    assert Sample.of(table_of(rows), "classification").subject == (name if found else None)


def test_ids_that_never_recur_change_no_split():
    rows = visits(each=1)
    found, plain = (train(table_of(rows), group=group) for group in (True, False))
    assert found.summary() == plain.summary()


def test_rows_with_no_id_belong_to_nobody():
    rows = visits(10, 3)
    for row in rows:
        row["patient_id"] *= row["patient_id"] > "P0001"
    assert Sample.of(table_of(rows), "classification").unit_count == 8 + 6


def test_any_column_can_be_named_and_a_useless_one_is_refused():
    table = table_of([row | {"ward": row["a"] > 0} for row in visits(150, 4, name="bed")])
    assert train(table, "outcome", C=10, gamma=1, group="Bed").score.value < 0.7
    for group, cause in [("ward", "needs 5 different"), ("outcome", "target"), ("x", "no column")]:
        with pytest.raises(InputError, match=cause):
            train(table, "outcome", group=group)
    with pytest.raises(InputError, match="group must be"):
        train(table, "outcome", group=None)


def test_a_test_file_with_known_patients_is_warned_of():
    table, others = table_of(visits()), visits(5, seed=1)
    assert not any("training file too" in w for w in train(table, test=table_of(others)).warnings)
    others[0]["patient_id"] = "p0003"
    assert any("1 of the 30 test rows" in w for w in train(table, test=table_of(others)).warnings)


@pytest.mark.parametrize("seed", range(20))
def test_joined_groups_are_those_that_merging_sets_gives(seed):
    chance = random.Random(seed)
    groupings = np.array([[chance.randrange(45) for _ in range(60)] for _ in range(2)])
    expected = np.arange(60)
    for groups in groupings:
        for group in set(groups):
            linked = np.isin(expected, expected[groups == group])
            expected[linked] = expected[linked].min()
    assert joined(*groupings).tolist() == expected.tolist()


def test_probabilities_are_not_sure_of_what_the_model_only_recognises():
    chance, patients = random.Random(2), visits(150, 4)
    # Each row twice, with no id to tell: copies give a row away as well as a patient's rows do.
    copied = [{name: row[name] for name in list(row)[1:]} for row in visits(300, 1)] * 2
    chance.shuffle(copied)
    new = table_of(visits(100, 1, seed=5))
    for rows in (patients, copied):
        model = train(table_of(rows), C=10, gamma=0.3, probability=True).model
        assert model.predict_proba(new).max(axis=1).mean() < 0.6
