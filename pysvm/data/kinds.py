"""Deciding what each column is, and which one is likely to be the target."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pysvm.arrays import Floats
from pysvm.data.categories import is_missing, is_no_value, name_key, quoted
from pysvm.data.column import Column, Kind
from pysvm.data.dates import is_date
from pysvm.data.numbers import parse_number
from pysvm.data.plain_numbers import MAYBE_COMMA
from pysvm.errors import InputError

CHOSEN = "your choice"
MIXED = "numbers mixed with words or other units"
ROW_NUMBERS = "row numbers"

_RECURRING_IDS = "ids that recur"
_FEW = 20
_ID_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|uuid|guid)|id[\W_].*|(?:row|record|case|serial|sample)[\W_]?"
    r"(?:code[\W_])?(?:number|num|no\.?|names?)|row|index|idx|key|no\.?|nr\.?|#|unnamed: 0"
    r"|(?:customer|client|invoice|order|account|member|patient|employee|policy|ticket|card|loan"
    r"|transaction|receipt|reference|phone)[\W_]?(?:number|num|no\.?|nr\.?|code|#)|(?:tele)?phone"
    r"|zip|(?:zip|post|postal)[\W_]?code|plz|sku"
    r"|编号|序号|番号|번호|№)|.*[a-z](?:Id|ID)"
)
_LETTERED = re.compile(r"[0-9]+(?:[A-Zabc]|st|nd|rd|th)")
_DATE_NAME = re.compile(r"(?i:(?:.*[\W_])?(?:date|datum|fecha|when|日期)(?:[\W_].*)?)|.*[a-z]Date")
_REMARKS = re.compile(r"remarks?|comments?|notes", re.IGNORECASE)
_TARGET_NAMES = (
    re.compile(r"(?:.*[\W_])?(?:target|label)|class|outcome"),
    re.compile(r"species|diagnosis|survived|churn(?:ed)?|attrition|response|result|标签|类别"),
)


def understood(column: Column, *, has_header: bool, among: int) -> Column:
    """The column with its kind and the reason for it; `among` is how many columns there are."""
    kind, reason = _kind_of_content(column)
    if kind == "number":
        values = column.numbers()
        special = _not_quantities(column, values[~np.isnan(values)], has_header, among)
        kind, reason = special or (kind, reason)
    if kind == "number" and _holds_codes(column):
        kind, reason = "category", "codes"
    if kind == "category" and reason != _RECURRING_IDS and (why_not := _why_not_categories(column)):
        kind, reason = "ignored", MIXED if reason == MIXED else why_not
    return as_kind(column, kind, reason)


def as_kind(column: Column, kind: Kind, reason: str) -> Column:
    column = replace(column, kind=kind, reason=reason)
    if kind == "date":
        shown = column.content.dates.order_shown()
        return column if shown is None else replace(column, day_first=shown)
    if kind == "number":
        return replace(column, decimal=column.content.numbers.decimal_shown() or column.decimal)
    return column


def as_target(column: Column) -> Column:
    """A column chosen as the target is no longer ignored, and a word among its classes is one."""
    if column.kind == "number" and column.reason != CHOSEN and len(bad := column.bad_rows()):
        recurs = max(Counter(column.texts(bad)).values()) > 2
        if recurs and len(column.labels()[1]) <= _FEW / 2:
            return as_kind(column, "category", MIXED)
    if column.kind != "ignored":
        return column
    kind, reason = _kind_of_content(column)
    if kind == "ignored":
        raise InputError(f"Column {quoted(column.name)} is empty, so it cannot be the target.")
    return as_kind(column, kind, reason)


def _kind_of_content(column: Column) -> tuple[Kind, str]:
    content = column.content
    sample = [] if content.plain else content.spread(200).texts()
    # Reading a whole column of words as numbers would be slow, and for nothing.
    if sum(not (is_no_value(text) or parse_number(text)) for text in sample) <= 0.8 * len(sample):
        numbers = content.numbers
        good, bad = np.count_nonzero(~np.isnan(numbers.values)), len(numbers.bad)
        if good and not bad:
            return "number", f"numbers in {numbers.unit}" if numbers.unit else "numbers"
        if good > bad:
            words = Counter(content.texts(numbers.bad))
            if len(np.unique(numbers.values)) > _FEW:
                measured = np.any(numbers.values % 1 > 0)
                slips = good >= 4 * bad or len(words) <= 3 or bool(measured)
            else:
                # In 0, 1, 2, 3+ the last is a level that recurs, not a slip.
                slips = bad == 1 or (good >= 4 * bad and max(words.values()) <= max(2, good / 100))
            return (
                ("number", f"numbers, but for {bad:,} unreadable") if slips else ("category", MIXED)
            )
    filled = [text for text in sample or content.spread(200).texts() if not is_no_value(text)]
    if not filled:
        filled = [text for text in content.categories.names[:200] if not is_no_value(text)]
    others = sum(not is_date(text) for text in filled)
    if filled and (others <= len(filled) / 5 or others == 1 < len(filled) - 1):
        return "date", "dates"
    return ("category", "text") if filled or content.categories.names else ("ignored", "empty")


def _not_quantities(
    column: Column, values: Floats, has_header: bool, among: int
) -> tuple[Kind, str] | None:
    """What numbers are if they measure nothing: dates, row numbers or ids."""
    low, high = values.min(), values.max()
    if _DATE_NAME.fullmatch(column.name) and (
        20_000 < low <= high < 60_000 or 19e6 < low <= high < 21e6
    ):
        return None if len(column.content.dates.bad) else ("date", "dates written as numbers")
    named_id = _ID_NAME.fullmatch(column.name)
    unnamed_first = column.position == 1 and (not has_header or column.name == "column 1")
    # A run that starts between these may be ages or years.
    counts_rows = (low in (0, 1) or low > 3000) and high - low == len(values) - 1 and among > 2
    if not (named_id or unnamed_first or counts_rows) or np.any(values != np.rint(values)):
        return None
    distinct = len(np.unique(values)) / len(values)
    if counts_rows and distinct == 1 and len(values) >= (5 if column.position == 1 else _FEW):
        return "ignored", ROW_NUMBERS
    if named_id:
        return ("ignored", "row ids") if distinct > 0.5 else ("category", _RECURRING_IDS)
    if unnamed_first and among > 2 and distinct > 0.85:
        long_codes = np.median(values) >= 100_000 and len(values) >= _FEW
        if has_header or long_codes:
            return "ignored", "row ids"
    return None


def _holds_codes(column: Column) -> bool:
    """Whether the digits are names, as in 02139 or 3G, that reading as numbers would spoil."""
    sample = slice(None, None, len(column.content.grid) // 300 | 1)
    numbers = column.content.numbers
    values, marks = numbers.values[sample], numbers.marks[sample]
    if marks.any() and len(set(values[~np.isnan(values)].tolist())) > _FEW:
        return False
    cells = column.content.cells(sample)
    texts = {text for text in set(cells.texts()) if not is_no_value(text)}
    few, sizes = len(texts) <= _FEW, set(map(len, texts))
    if len(sizes) == 1 and all(map(str.isdecimal, texts)) and min(texts).startswith("0"):
        return min(sizes) >= (2 if few and 2 * len(texts) <= len(cells) else 5)
    return few and 2 * sum(bool(_LETTERED.fullmatch(text)) for text in texts) >= len(texts) > 0


def _why_not_categories(column: Column) -> str | None:
    """Names that hardly ever recur say nothing about a new row."""
    codes, texts = column.content.spread(20_000).distinct()
    counts = zip(texts, np.bincount(codes).tolist(), strict=True)
    uses = {text: count for text, count in counts if not is_missing(text)}
    distinct, total = len(set(map(name_key, uses))), sum(uses.values())
    if distinct == total >= 4 or distinct > max(_FEW, total / 2):
        wordy = sum(count for text, count in uses.items() if " " in text) > total / 2
        return "free text" if wordy else "ids or text that hardly repeats"
    return None


def settle_doubts(columns: Sequence[Column], separator: str | None, *, guess: bool) -> list[Column]:
    """Read 1,234 and 01/02/2024 as the file's other columns are, or `guess` from its style."""
    marks = {column.decimal for column in columns if column.decimal}
    if separator is None and "," in marks:
        # A workbook's stored numbers all show a point, whatever was typed in its text cells.
        marks = {","}
    orders = {column.day_first for column in columns} - {None}
    settled = []
    for column in columns:
        if column.kind == "number" and column.decimal is None:
            if len(marks) == 1:
                column = replace(column, decimal=next(iter(marks)))
            elif guess and np.any(column.content.numbers.marks == MAYBE_COMMA):
                column = replace(column, decimal="," if separator == ";" else ".")
        elif column.kind == "date" and column.day_first is None:
            for text in column.texts(column.content.dates.in_doubt()[:1]):
                dotted = "." in text.split()[0]
                if len(orders) == 1:
                    column = replace(column, day_first=next(iter(orders)))
                elif guess or dotted:
                    column = replace(column, day_first=dotted or separator == ";")
        settled.append(column)
    return settled


def suggest_target(columns: Sequence[Column]) -> str | None:
    """A column named like a target; else classes in the last column or the first; else the last."""
    usable = [column for column in columns if column.kind in ("number", "category")]
    usable = [column for column in usable if not _REMARKS.fullmatch(column.name)] or usable
    if not usable or len(columns) < 2:
        return None
    for pattern in _TARGET_NAMES:
        for column in reversed(usable):
            if pattern.fullmatch(column.name.casefold()) and not _is_midway_class(column, usable):
                return column.name
    first, last = usable[0], usable[-1]
    personal = first.name.casefold() in ("sex", "gender")
    # A named first column of a few numbers is more often a count, such as of bedrooms.
    most = 10 if first.name.startswith("column ") else 2
    if not _holds_classes(last, 10) and _holds_classes(first, most) and not personal:
        all_numbers = all(column.kind == "number" for column in usable[1:])
        if all_numbers or first.kind == "number":
            return first.name
    return last.name


def named_as_target(name: str) -> bool:
    return bool(_TARGET_NAMES[0].fullmatch(name.casefold()))


def _is_midway_class(column: Column, usable: Sequence[Column]) -> bool:
    """A "class" in the middle of a table is more often a ticket's or a pupil's than the target."""
    return (
        column.name.casefold() == "class" and column is not usable[0] and column is not usable[-1]
    )


def _holds_classes(column: Column, most_numbers: int) -> bool:
    if column.missing().mean() > 0.001:
        return False
    return column.kind == "category" or 1 < len(np.unique(column.numbers())) <= most_numbers
