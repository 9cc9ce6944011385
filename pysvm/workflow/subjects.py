"""Find rows that describe the same patient, customer or other subject.

A model that has seen some of a subject's rows knows the others by heart. Its score would then say
how well it recognises subjects, not how well it does on a new one.
"""

import re

import numpy as np

from pysvm.arrays import Indices
from pysvm.data.column import Column
from pysvm.data.kinds import ROW_NUMBERS
from pysvm.data.table import Table

# Shops, products and places recur in new data too, so their ids are ordinary categories.
_STUDIED = r"patient|subject|subj|participant|respondent"
_WHO = (
    rf"(?:.*[\W_])?(?:{_STUDIED}|person|individual|customer|cust|client|user|member|employee"
    r"|student|pupil|account|household|donor|speaker|animal)"
)
_NUMBERED = r"(?:[\W_]?(?:number|num|n[or]\.?|nbr|code|#))?"
_SURELY = re.compile(rf"(?:{_WHO}[\W_]?)?(?:id|uuid|guid)")
_IF_CODES = re.compile(_WHO + _NUMBERED)
_IF_NUMBERS = re.compile(rf"(?:{_STUDIED}){_NUMBERED}")


def subject_columns(table: Table) -> list[Column]:
    """The columns that are named and filled like the ids of subjects, and may recur."""
    if table.entries is not None:
        return []
    others = (column for column in table.columns if column.name != table.target)
    return [column for column in others if column.reason != ROW_NUMBERS and _holds_ids(column)]


def _holds_ids(column: Column) -> bool:
    name = column.name.casefold()
    if _SURELY.fullmatch(name):
        return True
    # Otherwise numbers may count people, and words may be school subjects or kinds of customer.
    if not (_IF_NUMBERS if column.kind == "number" else _IF_CODES).fullmatch(name):
        return False
    texts = column.content.spread(200).texts()
    return 2 * sum(text[-1:].isdigit() for text in texts) > len(texts)


def subjects_of(column: Column, rows: Indices) -> Indices:
    """A number for each row's subject. A row with no id is a subject of its own."""
    codes = column.categories()[0][rows]
    return np.where(codes < 0, -1 - np.arange(len(rows)), codes)


def joined(first: Indices, second: Indices) -> Indices:
    """For each row, the first row that a chain of groups of either kind links it with."""
    groupings = [np.unique(groups, return_inverse=True)[1] for groups in (first, second)]
    leaders = np.arange(len(first))
    while True:
        before = leaders.copy()
        for groups in groupings:
            least = np.full(len(groups), len(groups))
            np.minimum.at(least, groups, leaders)
            np.minimum.at(leaders, leaders.copy(), least[groups])
            leaders = leaders[np.minimum(leaders, least[groups])]
        if np.array_equal(leaders, before):
            return leaders
