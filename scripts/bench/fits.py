"""Native fits beside scikit-learn and scikit-learn-intelex."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from scripts.bench import datasets as data
from scripts.bench.cases import Case, Loaded, load
from scripts.bench.job import Goal, Job, Options, Row
from scripts.bench.objective import TOLERANCE, dual_objective, excess
from scripts.bench.workers import INTELEX, PYSVM, SKLEARN, Workers, best_time, build, installed

# A peer that is this many times slower is not waited for.
HOPELESS = 200

KERNEL = [
    Case(data.moons(3_000), C=1000),
    Case(data.moons(20_000), C=1),
    Case(data.moons(50_000), C=1),
    Case(data.clusters(10_000, 20), C=1),
    Case(data.clusters(5_000, 20), C=100),
    Case(data.clusters(8_000, 8), C=0.1),
    Case(data.clusters(5_000, 100), C=10),
    Case(data.clusters(4_000, 100), gamma=0.04, C=10),
    Case(data.clusters(3_000, 784), C=1),
    Case(data.clusters(6_000, 10), kernel="poly", coef0=1, C=1),
    Case(data.clusters(4_000, 20), kernel="laplacian", gamma=0.2, C=10),
    Case(data.clusters(6_000, 20), kernel="sigmoid", gamma=0.005, C=1),
    Case(data.clusters(6_000, 20), "NuSVC", nu=0.3),
    Case(data.friedman(10_000), "SVR", C=1),
    Case(data.friedman(3_000), "SVR", C=100),
    Case(data.friedman(5_000), "NuSVR", C=1),
    Case(data.clusters(10_000, 20), "OneClassSVM", nu=0.1),
    Case(data.libsvm("a9a"), C=1, gamma=0.05),
    Case(data.letter(2), C=10),
    Case(data.libsvm("splice_all", "standard"), C=10),
    Case(data.libsvm("svmguide1", "range"), C=2, gamma=2),
    Case(data.libsvm("abalone_scale"), "SVR", C=10),
    Case(data.mnist(2), C=10),
]
CLASSES = [
    Case(data.clusters(6_000, 20, 3), C=1),
    Case(data.clusters(3_000, 8, 4), C=100),
    Case(data.clusters(4_000, 20, 5), "NuSVC", nu=0.3),
    Case(data.clusters(6_000, 50, 10), C=10),
    Case(data.clusters(10_000, 16, 26), C=1),
    Case(data.clusters(3_000, 16, 26), C=1),
    Case(data.clusters(10_000, 16, 26), kernel="linear", C=1),
    Case(data.wine_quality(), C=10),
    Case(data.mnist(10), C=10),
    Case(data.letter(26), C=10),
]
SMALL = [
    Case(data.moons(100), C=1),
    Case(data.moons(300), C=1),
    Case(data.moons(300), C=1000),
    Case(data.moons(1_000), C=10),
    Case(data.clusters(150, 8, 3), C=1),
    Case(data.clusters(300, 20), kernel="poly", coef0=1, C=1),
    Case(data.clusters(500, 10), kernel="linear", C=1),
    Case(data.clusters(1_000, 50), "NuSVC", nu=0.3),
    Case(data.friedman(500), "SVR", C=10),
    Case(data.friedman(200), "NuSVR", C=1),
    Case(data.clusters(500, 10), "OneClassSVM", nu=0.1),
    Case(data.libsvm("heart_scale"), C=1),
    Case(data.libsvm("svmguide2", "standard"), C=10),
    Case(data.libsvm("housing_scale"), "SVR", C=100),
    Case(data.pima(scaled=True), C=1),
]
LINEAR = [
    Case(data.clusters(3_000, 10), kernel="linear", C=1),
    Case(data.clusters(20_000, 20), kernel="linear", C=1),
    Case(data.clusters(3_000, 100), kernel="linear", C=1),
    Case(data.clusters(5_000, 20), kernel="linear", C=100),
    Case(data.clusters(1_000, 8, scaled=False), kernel="linear", C=1),
    Case(data.friedman(5_000), "SVR", kernel="linear", C=1),
    Case(data.pima(scaled=False), kernel="linear", C=100),
    Case(data.libsvm("svmguide1"), kernel="linear", C=1),
    Case(data.libsvm("a9a"), kernel="linear", C=1),
]


class Fit(NamedTuple):
    seconds: float
    converged: bool
    support: Any
    dual_coef: Any


def _fit(library: str, case: Loaded) -> Fit:
    seconds, model = best_time(
        lambda: build(library, case.estimator, case.params).fit(case.X, case.y)
    )
    return Fit(seconds, not getattr(model, "fit_status_", 0), model.support_, model.dual_coef_)


def has_own_solver(library: str, case: Loaded) -> bool:
    """Where intelex has none, it calls scikit-learn."""
    lacking = case.estimator == "OneClassSVM" or case.params.get("kernel") == "laplacian"
    return installed(library) and not (library == INTELEX and lacking)


def objective_of(case: Loaded, fit: Fit) -> float:
    return dual_objective(case.estimator, case.params, case.X, case.y, fit.support, fit.dual_coef)


def _compare(cases: Sequence[Case], peers: Sequence[str], options: Options) -> Iterator[Row]:
    with Workers() as workers:
        for case in load(cases, options):
            theirs: dict[str, tuple[float, float | None]] = {}
            for threads in options.threads:
                ours = workers.ours(threads, partial(_fit, PYSVM, case))
                cap = min(options.cap, max(3.0, HOPELESS * ours.seconds))
                for peer in peers:
                    # LIBSVM has no threads, so its one run serves for both settings.
                    if has_own_solver(peer, case) and not (peer == SKLEARN and peer in theirs):
                        fit = workers.run(peer, threads, partial(_fit, peer, case), cap)
                        theirs[peer] = (
                            (fit.seconds, objective_of(case, fit)) if fit else (cap, None)
                        )
                yield fit_row(case, ours, theirs, threads)


def fit_row(
    case: Loaded, ours: Fit, theirs: dict[str, tuple[float, float | None]], threads: str
) -> Row:
    reached = [objective for _, objective in theirs.values() if objective is not None]
    worse = excess(objective_of(case, ours), min(reached)) if reached else None
    void = "" if ours.converged or reached else "did not converge"
    return Row(
        case.name,
        ours.seconds,
        {peer: seconds for peer, (seconds, _) in theirs.items()},
        [peer for peer, (_, objective) in theirs.items() if objective is None],
        "worse objective" if worse is not None and worse > TOLERANCE else void,
        {"Objective": "–" if worse is None else f"{worse:+.0e}"},
        threads,
    )


JOBS = [
    Job(
        "kernel",
        "Kernel fit, 3,000 rows or more",
        "Two classes, regression and novelty. The peers have no Laplacian kernel, so scikit-learn "
        "is given it as a function.",
        partial(_compare, KERNEL, [SKLEARN, INTELEX]),
        (Goal((SKLEARN,), 4, 1.2), Goal((SKLEARN, INTELEX), 2.5)),
    ),
    Job(
        "classes",
        "Fit, 3 to 26 classes",
        "One-vs-one. The objective is summed over the pairs.",
        partial(_compare, CLASSES, [SKLEARN]),
        (Goal((SKLEARN,), 2),),
    ),
    Job(
        "small",
        "Fit, 100 to 1,000 rows",
        "At this size the cost is the number of NumPy calls, not arithmetic.",
        partial(_compare, SMALL, [SKLEARN]),
        (Goal((SKLEARN,), 0.5),),
    ),
    Job(
        "linear",
        "Linear kernel, 3,000 rows or more, or unscaled",
        'Beside scikit-learn\'s `kernel="linear"`, which solves the same problem. `LinearSVC` '
        "solves another, with a penalised intercept.",
        partial(_compare, LINEAR, [SKLEARN]),
        (Goal((SKLEARN,), 50),),
    ),
]
