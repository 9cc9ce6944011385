"""The "Your data" view's Python, called through the bridge as the page calls it."""

import itertools
import json

import numpy as np
import pytest
from support.tables import csv_of, customers, houses, visits

import pysvm
from pysvm.app.bridge import Job
from pysvm.workflow.model_file import loads

SETTINGS = json.loads("""{
    "target": null, "task": null, "tune": false, "kernels": null, "kernel": "rbf", "C": 1,
    "gamma": null, "degree": 3, "coef0": 0, "epsilon": 0.1, "nu": 0.05, "balanced": false,
    "probability": false, "scale": true, "heldOutPercent": 20, "folds": 5, "seed": 0,
    "maxRows": null, "group": null}""")
KEYS = (f"key-{number}-end" for number in itertools.count())


def call(function, reports=None, **arguments):
    job = Job(function, arguments)
    while (reply := job.advance())["type"] in ("paused", "progress"):
        if reply["type"] == "progress" and reports is not None:
            reports.append(reply["value"])
    if reply["type"] == "failure":
        assert reply["kind"] == "input", reply["traceback"]
        raise pysvm.InputError(reply["message"])
    return reply["value"]


def held(content, name="table.csv", **options):
    key = next(KEYS)
    call("workbench_files.put", key=key, content=content)
    return {"key": key, "name": name, "options": options}


def job_for(rows, **settings):
    return {"table": held(csv_of(rows)), "test": None, "settings": SETTINGS | settings}


def run(job, kept=slice(None)):
    plan, cells = call("workbench_training.plan", job=job), []
    if plan["pieces"]:
        call("workbench_search.join", **call("workbench_search.begin", job=job, share=True))
    for piece in plan["pieces"]:
        call("workbench_search.run_piece", cells, candidates=piece)
    origin = {"job": job, "fingerprint": plan["fingerprint"], "cells": cells[kept]}
    text = call("workbench_training.fit", origin=origin)
    return {"file": held(text.encode(), "model.json"), "origin": origin}


def estimator_of(model):
    return loads(call("workbench_model.model_file", model=model)).estimator


def executed(model):
    namespace = {}
    exec(call("workbench_code.python_code", model=model), namespace)
    return namespace["result"]


@pytest.mark.parametrize("rows", [customers(60), houses(60)], ids=["classes", "numbers"])
def test_a_search_on_a_joined_worker_is_trains_search(rows):
    model = run(job_for(rows, tune=True))
    expected = pysvm.train(csv_of(rows), tune=True)
    scores = {cell["candidate"]: cell["score"] for cell in model["origin"]["cells"]}
    assert scores == pytest.approx(
        {cell.candidate: cell.score for cell in expected.cells}, abs=5e-3
    )
    assert call("workbench_report.report", model=model)["score"]["value"] == expected.score.value


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({"tune": True, "kernels": ["poly"], "folds": 3, "seed": 7}, slice(None)),
        ({"tune": True, "balanced": True}, slice(7)),
        ({"kernel": "poly", "gamma": 0.2, "degree": 2, "probability": True}, slice(None)),
        ({"target": "spend", "epsilon": 0.3, "heldOutPercent": 35, "maxRows": 30}, slice(None)),
        ({"target": "", "nu": 0.2}, slice(None)),
        ({"task": "novelty"}, slice(None)),
    ],
)
def test_the_python_code_repeats_any_run_of_pasted_cells(settings, kept):
    job = job_for(customers(60), **settings)
    job["table"] |= {"inline": True, "options": {"kinds": {"noise": "ignored"}}}
    model = run(job, kept)
    result = executed(model)
    assert result.model.estimator.get_params() == estimator_of(model).get_params()
    assert result.score.value == call("workbench_report.report", model=model)["score"]["value"]


def test_names_in_the_python_code_stay_text(tmp_path, monkeypatch):
    name = "x'); raise SystemExit('"
    rows = [{"spend": row["spend"], name: row["outcome"]} for row in customers(40)]
    job = job_for(rows, target=name)
    job["table"]["name"], job["test"] = f"{name}.csv", held(csv_of(rows[:9]), "#test.csv")
    monkeypatch.chdir(tmp_path)
    (tmp_path / f"{name}.csv").write_bytes(csv_of(rows))
    (tmp_path / "#test.csv").write_bytes(csv_of(rows[:9]))
    result = executed(run(job))
    assert (result.model.target, result.score.rows) == (name, 9)


def test_a_slice_shows_the_models_own_values_in_the_columns_units():
    rows = customers(120)
    model = run(job_for(rows))
    drawn = call("workbench_slice.boundary", model=model, axes=[2, 4])
    assert drawn["axes"][4] == "plan (0 = basic, 1 = plus, 2 = pro)"
    field, result = drawn["picture"]["field"], pysvm.train(csv_of(rows))
    noise = np.median([rows[at]["noise"] for at in result.experiment.training.rows])
    spends = np.linspace(*drawn["bounds"][:2], field["width"])
    middle = field["values"].reshape(field["height"], -1)[field["height"] // 2]
    probes = [{"spend": spend, "noise": noise, "plan": "plus"} for spend in spends]
    np.testing.assert_allclose(middle, result.model.decision_function(probes), atol=1e-5)
    held_out = sorted(rows[at]["spend"] for at in result.experiment.held_out.rows)
    np.testing.assert_allclose(sorted(drawn["points"]["x"]), held_out)


def test_the_principal_components_are_those_of_the_singular_value_decomposition():
    rows = customers(120)
    drawn = call("workbench_slice.boundary", model=run(job_for(rows)))
    result = pysvm.train(csv_of(rows))
    training, held_out = (
        result.model.preprocessor.transform(part.table, part.rows)
        for part in (result.experiment.training, result.experiment.held_out)
    )
    first = np.linalg.svd(training - training.mean(axis=0))[2][0]
    expected = abs((held_out - training.mean(axis=0)) @ first)
    np.testing.assert_allclose(sorted(abs(drawn["points"]["x"])), sorted(expected))


@pytest.mark.parametrize(
    "row",
    [
        lambda at: {"x": at * 37 % 61 / 7, "label": "ab"[at * 37 % 61 > 30]},
        lambda at: {"colour": ["red", "green"][at % 2], "label": "ab"[at % 7 > 2]},
        lambda at: {"same": 1, "also": "same", "label": "ab"[at % 2]},
        lambda at: {"x": at % 12 + at / 999, "y": at % 5, "label": f"class {at % 12}"},
        lambda at: {
            "day": f"2024-{at % 12 + 1:02}-{at % 28 + 1:02}",
            "label": at % 12 * 1.5 + at / 99,
        },
    ],
    ids=["one number", "one category", "constants", "twelve classes", "a date"],
)
def test_every_result_is_drawn_for_odd_tables(row):
    job = job_for([row(at) for at in range(72)])
    assert call("workbench_training.estimate", job=job)["fitSeconds"] >= 0
    model = run(job)
    assert call("workbench_report.report", model=model)["score"]["rows"] == 14
    fields = call("workbench_model.facts", model=model)["fields"]
    assert len(call("workbench_report.importance", model=model)["names"]) == len(fields)
    drawn = call("workbench_slice.boundary", model=model)
    assert np.isfinite([*drawn["bounds"], *drawn["picture"]["field"]["values"]]).all()
    typed = [field["hint"].removeprefix("e.g. ") for field in fields]
    assert call("workbench_model.predict_row", model=model, row=typed)["notes"] == []


def test_a_run_that_held_out_other_rows_shows_no_score_but_still_predicts():
    job = job_for(customers(40))
    model = run(job)
    model["origin"]["fingerprint"] += 1
    with pytest.raises(pysvm.InputError, match="another version"):
        call("workbench_report.report", model=model)
    assert call("workbench_model.predict", model=model, source=job["table"])["rowCount"] == 40


def test_an_impossible_goal_is_explained_before_training():
    goal = call(
        "workbench.goal", table=held(csv_of(customers(40))), target="plan", task="regression"
    )
    assert not goal["valid"]
    assert "is not a number" in goal["summary"]


def test_the_goal_does_not_count_the_column_that_groups_the_rows():
    def goal(group):
        source = held(csv_of(visits()))
        return call("workbench.goal", table=source, target="outcome", task=None, group=group)

    assert goal(None)["subject"] == "patient_id"
    assert "from 6 columns. Rows are grouped by" in goal(None)["summary"]
    assert goal("")["summary"].endswith("from 7 columns.")
    assert not goal("outcome")["valid"]


def test_a_forgotten_file_leaves_nothing_behind():
    source = held(call("workbench.sample"))
    assert call("workbench.preview", source=source)["rowCount"] == 344
    call("workbench_files.forget", key=source["key"])
    with pytest.raises(pysvm.InputError, match="no longer open"):
        call("workbench.preview", source=source)
