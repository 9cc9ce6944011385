"""From the view's settings to `train`'s arguments, and to the experiment that they set up."""

import json
import zlib

from pysvm.app.field import Plain
from pysvm.app.workbench_files import cached, content_of, table_of
from pysvm.data.table import Table
from pysvm.errors import InputError
from pysvm.kernels import parameter_names
from pysvm.workflow.experiment import Experiment
from pysvm.workflow.recipe import Recipe
from pysvm.workflow.search import Cell
from pysvm.workflow.targets import suggest_task
from pysvm.workflow.training import read_test_table

MOST_TRAINING_ROWS = 100_000
# A search on no more rows than this is quickest with all of its fits in lockstep, on one worker.
ONE_PIECE_ROWS = 600


def aimed(table: Table, target: str | None) -> Table:
    """The table with the chosen target: None keeps its suggestion, and "" is no target."""
    return table.with_target(table.target if target is None else target or None)


def recipe_of(table: Table, settings: Plain) -> Recipe:
    """Only the settings that the view shows for this task have any effect."""
    task = "novelty" if table.target is None else settings["task"] or suggest_task(table)
    tune = settings["tune"] and task != "novelty"
    params = {}
    if not tune:
        used = ["kernel", "nu" if task == "novelty" else "C", *parameter_names(settings["kernel"])]
        params = {name: settings[name] for name in used if settings[name] is not None}
    if task == "regression":
        params["epsilon"] = settings["epsilon"]
    if task == "classification" and settings["balanced"]:
        params["class_weight"] = "balanced"
    if task == "classification" and settings["probability"]:
        params["probability"] = True
    return Recipe(
        task,
        tune,
        seed=settings["seed"],
        test_fraction=settings["heldOutPercent"] / 100,
        folds=settings["folds"],
        kernels=settings["kernels"] if tune else None,
        max_rows=settings["maxRows"],
        scale=settings["scale"],
        group=settings["group"] is None or settings["group"] or False,
        params=params,
    )


def experiment_of(job: Plain) -> Experiment:
    def set_up() -> Experiment:
        table, test = aimed(table_of(job["table"]), job["settings"]["target"]), job["test"]
        if test and test["options"]:
            test = table_of(test)
        elif test:
            try:
                test = read_test_table(content_of(test), table, name=test["name"])
            except InputError as error:
                raise InputError(f"{test['name']}: {error}") from error
        return Experiment(table, test, recipe_of(table, job["settings"]))

    return cached("experiment", job, set_up)


def fingerprint(experiment: Experiment) -> int:
    """Changes if a later release would hold out other rows, or try other candidates."""
    rows = experiment.held_out.rows.astype("<i8").tobytes()
    return zlib.crc32(json.dumps(experiment.candidates, sort_keys=True).encode(), zlib.crc32(rows))


def replayed(search: Plain) -> tuple[Experiment, list[Cell]]:
    """The experiment and the cells of a search that the page has kept."""
    experiment = experiment_of(search["job"])
    if fingerprint(experiment) != search["fingerprint"]:
        raise InputError(
            "This run was made by another version of the page, which held out other rows. Its "
            "model still predicts; train again to see scores."
        )
    cells = [
        Cell(cell["candidate"], float("nan" if cell["error"] else cell["score"]), [], cell["error"])
        for cell in search["cells"]
    ]
    return experiment, cells
