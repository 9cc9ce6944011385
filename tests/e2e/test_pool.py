"""Workers that start before a search, and must neither change it nor linger."""

import pytest
from support import workbench as do
from support.journeys import go_to
from support.tables import customers

WATCH_WORKERS = """
Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
window.workers = { started: 0, ended: 0 };
window.Worker = class extends Worker {
  constructor(...args) { super(...args); workers.started += 1; }
  terminate() { super.terminate(); workers.ended += 1; }
};"""


@pytest.fixture
def page(visit):
    context = visit.context()
    context.add_init_script(WATCH_WORKERS)
    page = context.new_page()
    page.goto(f"{visit.site.url}#/data")
    return page


def wait_for_workers(page, started, ended):
    page.wait_for_function(
        "([started, ended]) => workers.started === started && workers.ended === ended",
        arg=[started, ended],
    )


def test_a_search_uses_the_worker_that_started_with_its_table_and_then_ends_it(page):
    do.open_table(page, "few.csv", customers(100))
    assert page.evaluate("workers") == {"started": 1, "ended": 0}
    do.open_table(page, "many.csv", customers(900))
    wait_for_workers(page, 2, 0)
    assert "%" in do.train(page)
    assert page.evaluate("workers") == {"started": 2, "ended": 1}


def test_leaving_the_view_ends_a_worker_that_was_not_used(page):
    do.open_table(page, "many.csv", customers(900))
    wait_for_workers(page, 2, 0)
    go_to(page, "Playground")
    wait_for_workers(page, 2, 1)
