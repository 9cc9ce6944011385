"""`train`: from a table to a scored model, the same for Python, the command line and the page."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeAlias, TypeVar

from pysvm import threads
from pysvm.data.preprocessing import Preprocessor
from pysvm.data.reading import Source, read_table
from pysvm.data.table import Table
from pysvm.solver import Progress
from pysvm.workflow.assessment import TrainingResult
from pysvm.workflow.experiment import Experiment
from pysvm.workflow.recipe import Recipe
from pysvm.workflow.search import Cell
from pysvm.workflow.targets import Task, suggest_task

T = TypeVar("T")
Reporter: TypeAlias = Callable[[str, int, int], object]


@threads.allowed()
def train(
    table: Table | Source,
    target: str | int | None = None,
    *,
    test: Table | Source | None = None,
    task: Task | None = None,
    tune: bool = False,
    seed: int = 0,
    test_fraction: float = 0.2,
    folds: int = 5,
    kernels: Sequence[str] | None = None,
    max_rows: int | None = None,
    scale: bool = True,
    group: str | bool = True,
    progress: Reporter | None = None,
    **params: Any,
) -> TrainingResult:
    """Fit a model to a table or a file, and score it on rows that it has never seen.

    Those are `test_fraction` of the table, or the second table `test`. `target` and `task` default
    to what the table suggests. `tune` searches C, gamma and the `kernels` by cross-validation.
    Rows that share an id in the column `group` stay on one side of every split; True looks for
    such a column. `params` go to the estimator and are not tuned. `progress` is called with
    (stage, done, total).
    """
    table = table if isinstance(table, Table) else read_table(table)
    table = table.with_target(table.target if target is None and task != "novelty" else target)
    if not (test is None or isinstance(test, Table)):
        test = read_test_table(test, table)
    task = task or suggest_task(table)
    kernels = [kernels] if isinstance(kernels, str) else kernels
    recipe = Recipe(task, tune, seed, test_fraction, folds, kernels, max_rows, scale, group, params)
    experiment = Experiment(table, test, recipe)
    report = progress or (lambda *_: None)
    cells: list[Cell] = []
    if recipe.tuning:
        report("Tuning", 0, len(experiment.candidates))
        for cell in filter(None, experiment.search().steps()):
            cells.append(cell)
            report("Tuning", len(cells), len(experiment.candidates))
    model = followed(experiment.fit_steps(cells), "Training", report)
    return followed(TrainingResult.assess_steps(experiment, model, cells), "Scoring", report)


def read_test_table(source: Source, like: Table, **options: Any) -> Table:
    """A second file, read the way that the training table was."""
    layout = Preprocessor.fit(like, slice(1), scale=False).layout
    return read_table(source, like=layout, **options)


def followed(steps: Generator[Progress | float, None, T], stage: str, report: Reporter) -> T:
    """Run `steps` to its end, reporting the percentage done."""
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            report(stage, 100, 100)
            result: T = end.value
            return result
        report(stage, int(100 * (step.fraction if isinstance(step, Progress) else step)), 100)
