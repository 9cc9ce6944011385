"""The options of the `pysvm` command."""

import argparse
from typing import Any, NoReturn

Options = dict[str, tuple[str, dict[str, Any]]]


def _option(flags: str, text: str, **settings: Any) -> tuple[str, dict[str, Any]]:
    return flags, {"help": text, "default": None, **settings}


def gamma(text: str) -> float | str:
    return text if text in ("scale", "auto") else float(text)


def _separator(text: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)


def _column_and_kind(text: str) -> tuple[str, str]:
    column, equals, kind = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write COL=KIND, such as {text}=category")
    return column, kind


_SWITCH = argparse.BooleanOptionalAction

# Each key is the name of the keyword argument that the option becomes.
TRAINING_OPTIONS: Options = {
    "tune": _option(
        "--tune", "search C, gamma and the kernel by cross-validation", action="store_true"
    ),
    "seed": _option("--seed", "seed for the split and the folds (0)", type=int, metavar="N"),
    "task": _option(
        "--task", "suggested from the target", choices=("classification", "regression", "novelty")
    ),
    "test_fraction": _option(
        "--test-fraction", "share of rows held out (0.2)", type=float, metavar="F"
    ),
    "folds": _option("--folds", "folds for --tune (5)", type=int, metavar="N"),
    "max_rows": _option("--max-rows", "train on a random subsample", type=int, metavar="N"),
    "scale": _option("--no-scale", "leave numbers unscaled", action="store_false"),
    "group": _option(
        "--group",
        "keep rows with the same id in this column on one side of every split, or none",
        type=lambda name: name != "none" and name,
        metavar="COL",
    ),
}
MODEL_PARAMETERS: Options = {
    "kernel": _option("--kernel", "the kernel's name (rbf)", metavar="NAME"),
    "C": _option(
        "-C --C -c", "price of a margin violation, or inf for a hard margin (1)", type=float
    ),
    "nu": _option("--nu", "use the nu form, with this share of margin violations", type=float),
    "gamma": _option("--gamma", "kernel coefficient: a number, scale or auto (scale)", type=gamma),
    "degree": _option("--degree", "degree of a polynomial kernel (3)", type=int, metavar="N"),
    "coef0": _option("--coef0", "constant term of the kernel (0)", type=float),
    "epsilon": _option(
        "--epsilon", "half-width of the tube, in scaled target units (0.1)", type=float
    ),
    "class_weight": _option("--class-weight", "count every class equally", choices=("balanced",)),
    "multi_class": _option(
        "--multi-class", "one-vs-one or one-vs-rest (ovo)", choices=("ovo", "ovr")
    ),
    "probability": _option(
        "--probability", "also predict class probabilities", action="store_true"
    ),
    "tol": _option("--tol", "stopping tolerance (0.001)", type=float),
    "max_iter": _option("--max-iter", "most solver steps (no limit)", type=int, metavar="N"),
    "cache_size": _option("--cache-size", "kernel cache (200)", type=float, metavar="MB"),
}
READING_OPTIONS: Options = {
    "sheet": _option("--sheet", "a workbook's sheet, by name or number from 1"),
    "encoding": _option("--encoding", "such as utf-8, cp1252 or gb18030", metavar="NAME"),
    "separator": _option(
        "--separator", "one character, tab or space", type=_separator, metavar="SEP"
    ),
    "header": _option("--header", "whether the file names its columns", action=_SWITCH),
    "decimal": _option("--decimal", "the decimal mark, . or ,", metavar="MARK"),
    "day_first": _option("--day-first", "whether 01/02/2024 is 1 February", action=_SWITCH),
}
_FILE = "CSV, TSV, text, .xlsx or LIBSVM data; - for standard input"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pysvm: error: {' '.join(message.split())}. See {self.prog} --help.\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import PackageNotFoundError, version

        try:
            print("pysvm", version("pysvm"))
        except PackageNotFoundError:
            print("pysvm, run from its source folder")
        parser.exit()


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="pysvm", description="Train a support vector machine, and predict with it."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="{train,predict}")

    about = "fit a model to a file, and score it on rows that it has not seen"
    train = commands.add_parser(
        "train", help=about, description=about, usage="%(prog)s FILE [options]", prog="pysvm train"
    )
    train.add_argument("file", metavar="FILE", help=_FILE)
    train.add_argument(
        "--target", metavar="COL", help="column to predict, by name or number from 1"
    )
    train.add_argument("--test", metavar="FILE", help="score on this file, and hold no rows out")
    train.add_argument("--test-sheet", metavar="SHEET", help="the test workbook's sheet")
    train.add_argument("--out", metavar="model.json", help="save the model")
    train.add_argument("--libsvm-out", metavar="FILE", help="also export it for LIBSVM")
    train.add_argument("--json", action="store_true", help="print the result as one JSON object")
    _add(train, "training", TRAINING_OPTIONS)
    _add(train, "the model (a parameter that is given is not tuned)", MODEL_PARAMETERS)
    reading = _add(train, "reading (worked out from the file unless given)", READING_OPTIONS)
    repeated: dict[str, Any] = {"action": "append", "default": []}
    reading.add_argument("--ignore", metavar="COL", help="leave a column out", **repeated)
    kinds = "read a column as number, category, date or ignored"
    reading.add_argument(
        "--kind", metavar="COL=KIND", type=_column_and_kind, help=kinds, **repeated
    )

    about = "write a file's rows as CSV, with a prediction column"
    predict = commands.add_parser(
        "predict", help=about, description=about, usage="%(prog)s MODEL FILE [options]"
    )
    predict.add_argument("model", metavar="MODEL", help="a pysvm or LIBSVM model file")
    predict.add_argument("file", metavar="FILE", help=_FILE)
    predict.add_argument("--out", metavar="FILE", help="write here, not to standard output")
    _add(predict, "reading (worked out from the file unless given)", READING_OPTIONS)
    return parser


def _add(parser: argparse.ArgumentParser, title: str, options: Options) -> Any:
    group = parser.add_argument_group(title)
    for name, (flags, settings) in options.items():
        group.add_argument(*flags.split(), dest=name, **settings)
    return group
