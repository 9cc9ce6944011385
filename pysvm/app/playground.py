"""What the Playground asks of Python.

While the user drags, `fit` makes drafts: warm-started, limited in steps and drawn as finely as a
frame allows. When the hand rests it fits from scratch, so that a scene's numbers never depend on
how the user got there.
"""

import time
from collections.abc import Generator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from pysvm.app.drawing import draw, point_marks
from pysvm.app.explain import explain_place, explain_point
from pysvm.app.field import Plain
from pysvm.app.fitted import MOST_STEPS, Fitted, fit_scene
from pysvm.app.scene import MAX_COORDINATE, MAX_POINTS, Scene, plain_points
from pysvm.app.settings import DEFAULTS, SETTINGS
from pysvm.app.share import write_link
from pysvm.data.samples import DATASETS, DECIMALS
from pysvm.errors import InputError
from pysvm.kernels import KERNELS

Given = Mapping[str, Any]
Drawn = Generator[None, None, Plain]

FINAL_SIDE = 200
# The page traces contours through every place, and on more than 96² that takes most of a frame.
DRAFT_SIDES = (24, 32, 48, 64, 80, 96)
DRAFT_FIELD_SECONDS = 0.004
# Shared among the machines. A draft that stops short carries on in the next.
DRAFT_STEPS, LEAST_DRAFT_STEPS = 500, 24
COMPARED_SIDE = 96
OPENING_BOUNDS = (-5.0, 5.0, -4.0, 4.0)


@dataclass
class _Session:
    fitted: Fitted | None = None
    exact: bool = False
    """Whether `fitted` is what a fit from scratch with no step limit gives."""
    seconds_per_place: float = 1e-6


_session = _Session()


def fit(settings: Given, points: Given | None, bounds: Sequence[float], draft: bool) -> Drawn:
    """Fit the scene, unless that is done already, and draw it over `bounds`."""
    scene = Scene.read(settings, points)
    link = None if draft else write_link(settings, points)
    try:
        fitted = yield from _refit(scene, draft)
    except InputError as error:
        _session.fitted = None
        return {**_unfitted(scene), "message": str(error), "link": link}
    if not draft:
        picture = yield from draw(fitted, bounds, FINAL_SIDE)
        return {**_answer(fitted, picture), "link": link}
    affordable = DRAFT_FIELD_SECONDS / _session.seconds_per_place
    side = max(s for s in DRAFT_SIDES if s * s <= affordable or s == DRAFT_SIDES[0])
    began = time.perf_counter()
    picture = yield from draw(fitted, bounds, side, in_bands=False)
    pace = max(time.perf_counter() - began, 1e-4) / side**2
    _session.seconds_per_place = (_session.seconds_per_place * pace) ** 0.5
    return _answer(fitted, picture)


def _refit(scene: Scene, draft: bool) -> Generator[None, None, Fitted]:
    last = _session.fitted
    if last and scene.fits_like(last.scene) and (draft or _session.exact):
        _session.fitted = replace(last, scene=scene)
        return _session.fitted
    warm = draft and last is not None and _family(scene) == _family(last.scene)
    steps = max(DRAFT_STEPS // len(last.sides), LEAST_DRAFT_STEPS) if last and warm else DRAFT_STEPS
    model = scene.estimator(warm_start=True, max_iter=steps if draft else MOST_STEPS)
    if last and warm:
        # A copy, because the last fit must stay whole if this one is cancelled.
        model = copy(last.model).set_params(**model.get_params())
    elif draft:
        _session.seconds_per_place = _Session.seconds_per_place
    fitted = yield from fit_scene(scene, model)
    _session.fitted, _session.exact = fitted, not draft
    return fitted


def _family(scene: Scene) -> tuple[object, ...]:
    """Scenes that agree on this make good warm starts for each other."""
    names = ("dataset", "kernel", "multi_class", "margin")
    return (scene.estimator_name, scene.classes.tolist(), *(scene.settings[n] for n in names))


def _unfitted(scene: Scene) -> Plain:
    return {
        "points": plain_points(scene.points),
        "heldOut": plain_points(scene.held_out),
        "picture": {},
        "numbers": None,
        "machines": [],
        "shown": None,
        "message": None,
    }


def _answer(fitted: Fitted, picture: Plain) -> Plain:
    scene = fitted.scene
    train, wrong = fitted.judge(scene.points)
    held_out, held_out_wrong = fitted.judge(scene.held_out)
    return {
        **_unfitted(scene),
        "heldOut": {**plain_points(scene.held_out), "wrong": held_out_wrong},
        "picture": {**picture, "marks": point_marks(fitted, wrong)},
        "numbers": {**fitted.numbers(), "train": train, "heldOut": held_out},
        "machines": fitted.sides,
        "shown": fitted.shown,
    }


def picture(
    settings: Given, bounds: Sequence[float], points: Given | None = None, side: int = 160
) -> Drawn:
    """Fit and draw a scene from scratch, leaving the Playground's own fit alone."""
    return _pictured(Scene.read(settings, points), bounds, side)


def _pictured(scene: Scene, bounds: Sequence[float], side: int) -> Drawn:
    try:
        fitted = yield from fit_scene(scene)
    except InputError as error:
        return {**_unfitted(scene), "message": str(error)}
    return _answer(fitted, (yield from draw(fitted, bounds, side)))


def compare(
    settings: Given, points: Given | None, bounds: Sequence[float]
) -> Generator[Plain | None, None, None]:
    """The same data under every kernel, each reported as soon as it is drawn."""
    scene = Scene.read(settings, points)
    for kernel in KERNELS:
        answer = yield from _pictured(scene.with_settings(kernel=kernel), bounds, COMPARED_SIDE)
        yield {"kernel": kernel, **answer}


def probe(x: float, y: float) -> Plain | None:
    return explain_place(_session.fitted, x, y) if _session.fitted else None


def inspect_point(index: int, bounds: Sequence[float]) -> Plain | None:
    fitted = _session.fitted
    if fitted is None or not 0 <= index < len(fitted.scene.points.X):
        return None
    return explain_point(fitted, index, bounds)


def opening() -> Drawn:
    """All that the page needs before Python has loaded. The build stores it in the page."""
    datasets = []
    for name, dataset in DATASETS.items():
        points = Scene.read({"task": dataset.tasks[0], "dataset": name}).points
        about = {key: getattr(dataset, key) for key in ("label", "tasks", "credit", "axes")}
        # Lists of three-decimal numbers are smaller in the page than arrays of floats.
        listed = {key: column.tolist() for key, column in plain_points(points).items()}
        datasets.append({"name": name, **about, "classNames": dataset.names(), "points": listed})
    return {
        "settings": [{**vars(s), "whole": type(s.default) is int} for s in SETTINGS.values()],
        "formulas": {name: kernel.formula for name, kernel in KERNELS.items()},
        "datasets": datasets,
        "limits": {"points": MAX_POINTS, "coordinate": MAX_COORDINATE, "decimals": DECIMALS},
        "answer": (yield from picture(DEFAULTS, OPENING_BOUNDS, side=96)),
    }
