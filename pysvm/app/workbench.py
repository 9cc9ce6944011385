"""The "Your data" view before training: taking a file in, its preview, and what to predict."""

import re
from pathlib import Path

import numpy as np

from pysvm.app.field import Plain
from pysvm.app.workbench_files import content_of, model_of, rows_for, table_of
from pysvm.app.workbench_job import MOST_TRAINING_ROWS, ONE_PIECE_ROWS, aimed
from pysvm.data import limits, samples
from pysvm.data.categories import quoted
from pysvm.data.column import Column
from pysvm.data.delimited import ENCODINGS
from pysvm.data.table import Table
from pysvm.errors import InputError
from pysvm.kernels import KERNELS, parameter_names
from pysvm.workflow.default_grid import DEFAULT_KERNELS
from pysvm.workflow.libsvm_model import is_libsvm_model
from pysvm.workflow.sample import Sample
from pysvm.workflow.subjects import subject_columns
from pysvm.workflow.targets import Task, read_target, suggest_task

PREVIEW_ROWS = 20
PREVIEW_COLUMNS = 40
MOST_TARGETS = 2000
MOST_NOTES = 8
LONGEST_CELL = 200

SCRIPTS = {
    "cp1252": "Western",
    "mac-roman": "Western, Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}

SAMPLE_FILE = "penguins_table.csv"
SAMPLE_TARGETS = {"Penguin species": "species", "Penguin weight": "body_mass_g", "Odd penguins": ""}

_JSON_OBJECT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')


def choices() -> Plain:
    encodings = dict.fromkeys([*ENCODINGS, *SCRIPTS])
    return {
        "kernels": [
            {"name": name, "label": kernel.label, "parameters": parameter_names(name)}
            for name, kernel in KERNELS.items()
        ],
        "usualKernels": DEFAULT_KERNELS,
        "encodings": [{"value": name, "label": _encoding_label(name)} for name in encodings],
        "samples": [{"label": label, "target": name} for label, name in SAMPLE_TARGETS.items()],
        "mostBytes": limits.MAX_BYTES,
        "limits": f"Reads files of up to {limits.MAX_BYTES // 10**6} MB, and trains on up to "
        f"{MOST_TRAINING_ROWS:,} rows.",
    }


def sample() -> bytes:
    return (Path(samples.__file__).parent / SAMPLE_FILE).read_bytes()


def open_file(source: Plain, model: Plain | None = None) -> str:
    """Read a new file, and say whether it is a "model" or a "table" (of rows for `model`)."""
    try:
        content = content_of(source)
        if is_libsvm_model(content) or _JSON_OBJECT.match(content):
            model_of({"file": source})
            return "model"
        if model:
            fitted, table = rows_for(model, source)
            fitted.preprocessor.notes(table)
        else:
            table_of(source)
    except InputError as error:
        raise InputError(f"{source['name']}: {error}") from error
    return "table"


def preview(source: Plain, first: int = 0) -> Plain:
    """How the file was understood, with a page of its columns from `first` on."""
    table = table_of(source)
    return {
        "rowCount": len(table),
        "columnCount": len(table.columns),
        "pageSize": PREVIEW_COLUMNS,
        "columns": [_column(column) for column in table.columns[first : first + PREVIEW_COLUMNS]],
        "notes": few(_left_out(table) + table.notes),
        "format": table.format,
        "hasDates": any(column.kind == "date" for column in table.columns),
        "encoding": table.encoding,
        "header": table.has_header,
        "sheet": table.sheet,
        "sheets": table.sheets,
    }


def goal(table: Plain, target: str | None, task: Task | None, group: str | None = None) -> Plain:
    """The target and task in force, and a sentence on them or on why they cannot be trained."""
    whole = table_of(table)
    names = whole.names[:MOST_TARGETS]
    answer: Plain = {"names": names, "target": target, "task": task or "classification"}
    answer |= {"subject": None, "splitsSearch": False, "valid": False}
    try:
        chosen = aimed(whole, target)
        task = "novelty" if chosen.target is None else task or suggest_task(chosen)
        answer |= {"target": chosen.target, "task": task}
        if chosen.target is not None and chosen.target not in names:
            names.append(chosen.target)
        if group or (group is None and subject_columns(chosen)):
            sample = Sample.of(chosen, task, group or True)
            chosen, answer["subject"] = sample.table, sample.subject
        answer["splitsSearch"] = task != "novelty" and len(chosen) > ONE_PIECE_ROWS
        summary = _goal_summary(chosen, task)
        if answer["subject"]:
            summary += f" Rows are grouped by {quoted(answer['subject'])}."
        return answer | {"summary": summary, "valid": True}
    except InputError as error:
        return answer | {"summary": str(error)}


def few(notes: list[str]) -> list[str]:
    more = len(notes) - MOST_NOTES
    return notes if more <= 1 else [*notes[:MOST_NOTES], f"There are {more:,} more such notes."]


def cells_of(column: Column, rows: slice | np.ndarray) -> list[str]:
    return [text[:LONGEST_CELL] for text in column.texts(rows)]


def short(value: float) -> str:
    """A number for a sentence: four digits, but never an exponent for an everyday size."""
    if 1000 <= abs(value) < 1e12:
        # A comma would make a year look like an amount.
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"
    return f"{value:.4g}"


def _encoding_label(name: str) -> str:
    return f"{SCRIPTS[name]} ({name})" if name in SCRIPTS else name.upper()


def _left_out(table: Table) -> list[str]:
    """Ignored columns may be off the side of the preview, so they are named above it too."""
    ignored = [f"{c.name} ({c.reason})" for c in table.columns if c.kind == "ignored"]
    more = f" and {len(ignored) - MOST_NOTES:,} more" if len(ignored) > MOST_NOTES else ""
    return [f"Ignored: {', '.join(ignored[:MOST_NOTES])}{more}."] if ignored else []


def _column(column: Column) -> Plain:
    missing = column.missing() if column.kind != "ignored" else np.zeros(1, dtype=bool)
    if column.kind == "ignored" or missing.all():
        summary = column.reason
    elif column.kind == "category":
        count = len(column.categories()[1])
        summary = "1 category" if count == 1 else f"{count:,} categories"
    else:
        values = column.numbers()[~missing]
        ends = np.array([values.min(), values.max()])
        dates = column.kind == "date"
        shown = np.floor(ends).astype("datetime64[D]").astype(str) if dates else map(short, ends)
        summary = " to ".join(shown)
    return {
        "name": column.name,
        "kind": column.kind,
        "summary": summary,
        "missing": int(missing.sum()),
        "cells": cells_of(column, slice(PREVIEW_ROWS)),
    }


def _goal_summary(table: Table, task: Task) -> str:
    count = len(table.features)
    columns = f"{count:,} {'column' if count == 1 else 'columns'}"
    if task == "novelty":
        return f"Learns what is normal from {columns}, and flags rows that are not."
    values, known = read_target(table, task)
    values = values[known]
    if task == "regression":
        return f"{short(values.min())} to {short(values.max())}. Predicted from {columns}."
    labels, counts = np.unique(values, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    named = [f"{labels[at]} ({counts[at]:,})" for at in order[:4]]
    named += [f"and {len(labels) - 4} more"] * (len(labels) > 4)
    return f"{len(labels)} classes: {', '.join(named)}. Predicted from {columns}."
