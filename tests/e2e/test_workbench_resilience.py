"""Long jobs, Cancel, reloads, restarts and storage trouble: the user's work comes through."""

import json
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import workbench as do
from support.accessibility import axe_violations
from support.site import kill_python, retry, wait_ready
from support.tables import customers, houses, table_of

import pysvm

FROZEN, FROZEN_2, FROZEN_WITH_IDS = (
    json.loads(Path(__file__).with_name(f"saved_work_{name}.json").read_text(encoding="utf-8"))
    for name in ("v1", "v2", "v1_with_ids")
)
OPEN_STORE = """const store = await new Promise((opened) => {
    const request = indexedDB.open("pysvm-workbench");
    request.onsuccess = () =>
        opened(request.result.transaction("saved", "readwrite").objectStore("saved"));
});"""


def stored_keys(page):
    return page.evaluate(
        f"""async () => {{ {OPEN_STORE}
            const request = store.getAllKeys();
            return new Promise((done) => (request.onsuccess = () => done(request.result)));
        }}"""
    )


def plant(page, saved):
    """Put a record and its files in storage, as an earlier visit would have, and come back."""
    page.evaluate(
        f"""async ({{ record, files }}) => {{ {OPEN_STORE}
            store.put(record, "work:" + record.id);
            for (const key in files) store.put(new Blob([files[key]]), "file:" + key);
            await new Promise((done) => (store.transaction.oncomplete = done));
        }}""",
        saved,
    )
    reload(page)


def reload(page):
    page.reload()
    wait_ready(page)


def scored_cells(page):
    return [text for text in page.locator(".heat-cell").all_inner_texts() if text]


def cancel_a_search(page):
    """Train, cancel once a cell is scored, and return what the progress bar said then."""
    do.button(page, "Train").click()
    page.locator(".wb-progress ~ .wb-card .heat-cell.best").first.wait_for()
    said = page.locator(".wb-progress").evaluate(
        "(bar) => { bar.querySelector('button').click(); return bar.textContent; }"
    )
    began = time.monotonic()
    expect(page.get_by_text("of 56 settings scored")).to_be_visible()
    assert time.monotonic() - began < 1
    return said


def test_cancel_keeps_the_cells_and_the_search_continues_to_the_same_end(visit):
    rows = customers(500)
    page = visit("#/data")
    do.open_table(page, "customers.csv", rows)
    left = cancel_a_search(page)
    assert "left" in left or "Longer than expected" in left
    kept = scored_cells(page)
    assert 0 < len(kept) < 56
    assert axe_violations(page) == []
    do.wait_saved(page)
    reload(page)
    expect(page.get_by_text(f"Stopped with {len(kept)} of 56")).to_be_visible()
    assert scored_cells(page) == kept
    do.button(page, "Continue").click()
    assert do.score(page) == f"{pysvm.train(table_of(rows), tune=True).score.value:.1%}"
    expect(page.locator(".heat-cell:not(:empty)")).to_have_count(56)
    cancel_a_search(page)
    best = max(scored_cells(page), key=float)
    do.button(page, "Use the best so far").click()
    expect(page.get_by_text("The search was cut short.")).to_be_visible()
    expect(page.locator(".heat-cell.selected")).to_have_text(best)


def test_past_the_limit_a_subsample_is_offered_and_every_row_is_still_predicted(visit):
    page = visit("#/data")
    do.open_table(page, "many.csv", customers(130_000))
    do.open_settings(page)
    page.get_by_label("Tune C").uncheck()
    page.get_by_label("Kernel", exact=True).select_option("linear")
    do.button(page, "Train").click()
    expect(page.get_by_text("at most 100,000 rows")).to_contain_text("should take about")
    expect(do.button(page, "Train on all rows")).to_have_count(0)
    page.get_by_role("button", name="Train on").click()
    assert float(do.score(page).rstrip("%")) > 85
    expect(page.get_by_text("of the 104,000 training rows")).to_be_visible()
    assert len(do.downloaded_predictions(page)) == 130_000


def test_work_survives_a_dead_worker_and_a_reload_until_it_is_cleared(visit):
    page = visit("#/data")
    do.open_table(page, "houses.csv", houses(80))
    page.get_by_label("Read age as").select_option("ignored")
    do.open_settings(page)
    page.get_by_label("Tune C").uncheck()
    page.get_by_role("textbox", name="Seed").fill("5")
    score, predictions = do.train(page), do.downloaded_predictions(page)
    kill_python(page)
    retry(page)
    assert do.downloaded_predictions(page) == predictions
    do.wait_saved(page)
    reload(page)
    assert (do.score(page), do.downloaded_predictions(page)) == (score, predictions)
    do.step(page, "Data")
    do.open_settings(page)
    expect(page.get_by_label("Read age as")).to_have_value("ignored")
    expect(page.get_by_role("textbox", name="Seed")).to_have_value("5")
    do.button(page, "Clear my data").click()
    do.button(page, "Delete everything").click()
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    assert stored_keys(page) == []
    assert axe_violations(page) == []


def test_saved_work_of_version_1_opens_and_a_newer_one_is_left_alone(visit):
    page = visit("#/data")
    plant(page, FROZEN)
    assert do.score(page) == FROZEN["score"]
    assert [row["prediction"] for row in do.downloaded_predictions(page)] == FROZEN["predictions"]
    newer = FROZEN["record"] | {"version": 999, "work": {"unknown": "shape"}}
    plant(page, {"record": newer, "files": {}})
    expect(page.get_by_text("newer version of this page")).to_be_visible()
    before = stored_keys(page)
    do.open_table(page, "houses.csv", houses(20))
    do.wait_saved(page)
    assert set(before) < set(stored_keys(page))


def test_saved_work_of_version_2_opens(visit):
    page = visit("#/data")
    plant(page, FROZEN_2)
    assert do.score(page) == FROZEN_2["score"]
    assert [row["prediction"] for row in do.downloaded_predictions(page)] == FROZEN_2["predictions"]


def test_a_version_1_run_keeps_its_split_and_the_next_keeps_patients_together(visit):
    page = visit("#/data")
    plant(page, FROZEN_WITH_IDS)
    assert do.score(page) == FROZEN_WITH_IDS["score"]
    assert do.train(page) == FROZEN_2["score"] != FROZEN_WITH_IDS["score"]
    expect(page.get_by_text("stay on one side of every split")).to_be_visible()
    do.open_settings(page)
    page.get_by_label("Group by").select_option(label="Nothing")
    assert do.train(page) == FROZEN_WITH_IDS["score"]


def test_two_tabs_each_keep_their_own_table(visit):
    first = visit("#/data")
    do.open_table(first, "shared.csv", houses(20))
    do.wait_saved(first)
    second = first.context.new_page()
    second.goto(first.url)
    wait_ready(second)
    do.open_table(second, "second.csv", customers(30))
    do.wait_saved(second)
    expect(second.get_by_text("Another tab has this work open")).to_be_visible()
    reload(first)
    first.get_by_label("Target").select_option("age")
    do.wait_saved(first)
    reload(first)
    expect(first.get_by_label("Target")).to_have_value("age")
    first.get_by_role("button", name="Open other work: second.csv").click()
    expect(first.get_by_role("heading", name="30 rows, 4 columns")).to_be_visible()


@pytest.mark.parametrize(
    ("method", "error", "message"),
    [
        ("IDBObjectStore.prototype.put", "QuotaExceededError", "storage is full"),
        ("IDBFactory.prototype.open", "SecurityError", "blocks storage"),
    ],
)
def test_without_storage_the_user_is_told_and_still_gets_a_model(visit, method, error, message):
    refuse = f"{method} = () => {{ throw new DOMException('refused', '{error}'); }}"
    page = visit("#/data", init_script=refuse)
    do.open_table(page, "houses.csv", houses(30))
    expect(page.get_by_text(message)).to_be_visible()
    expect(page.get_by_text("Not saved")).to_be_visible()
    do.train(page)
    assert pysvm.load(do.downloaded(page, "Save model")).target == "price"
