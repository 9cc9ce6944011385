"""Rows among or below the data that are not data: totals, notes, another table."""

import re

import numpy as np

from pysvm.data.categories import is_no_value, name_key
from pysvm.data.grid import Grid
from pysvm.data.profile import Profile, fill, first_rows, is_value, sample_row
from pysvm.errors import InputError

_MOST_FOOTERS, _MOST_BREAKS, _MOST_SUBTOTALS = 12, 20, 20_000
_NEARBY = 1_000
_SUBTOTALS = (
    *("subtotal", "sub-total", "sub total", "sous-total", "zwischensumme"),
    *("小计", "小計", "소계"),
)
_TOTALS = (
    *_SUBTOTALS,
    *(f"{grand}total{ending}" for grand in ("grand ", "") for ending in ("s", "e", "")),
    *("sum", "summe", "gesamt", "ergebnis", "итого", "合计", "总计", "合計", "합계"),
)
_SUBTOTAL, _TOTAL = "|".join(_SUBTOTALS), "|".join(_TOTALS)
_STATISTIC = (
    r"average|avg|mean|median|mittelwert|moyenne|min(?:imum)?|max(?:imum)?|count|n"
    r"|s\.?d|st(?:andar)?d?\.? ?dev(?:iation)?|std|sem|variance"
)
_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_STATISTIC})\b[:.]?(.{{0,20}})")
_GROUP_TOTAL = re.compile(rf"(?:{_TOTAL})\b:?(?: for\b)?(.*)|(.*)\b(?:{_TOTAL}):?")


def asides(grid: Grid, at: int | None, start: int) -> dict[str, list[int]]:
    """The rows to leave out, by the reason. The header is row `at`, and the data `start` below."""
    repeats = [] if at is None else _repeats(grid, at)
    end = _end_of_table(grid, at, start)
    return {
        "below the data": [*_footers(grid.take(slice(end)), start), *range(end, len(grid))],
        "as a subtotal": _subtotals(grid.take(slice(end)), start),
        "repeating the header": repeats,
        "as a comment": _comments(grid, start),
    }


def _end_of_table(grid: Grid, at: int | None, start: int) -> int:
    """The row after a blank line from which all is notes or another table, if there is one."""
    breaks = np.flatnonzero(np.diff(grid.lines[start:]) > 1) + start + 1
    if len(breaks) > min(_MOST_BREAKS, (len(grid) - start) / 3):
        return len(grid)  # So many blank lines set nothing apart.
    for end in breaks[breaks > start + 2].tolist():
        profile = Profile(first_rows(grid.take(slice(start, end))))
        rows = first_rows(grid.take(slice(end, end + _MOST_FOOTERS + 1)))
        if len(rows) <= _MOST_FOOTERS and all(_is_note(row, profile) for row in rows):
            return int(end)
        head = next((index for index, row in enumerate(rows[:-1]) if fill(row) > 1), None)
        if at is None or head is None or not _are_names(rows[head], profile):
            continue
        names, own = sample_row(grid, at), [name_key(text) for text in rows[head] if text]
        like_data = all(_is_data(row, profile) for row in rows[head + 1 :])
        if rows[head] == names or (like_data and len(set(own)) < profile.usual_fill):
            continue
        if set(own) <= set(map(name_key, names)) or len(grid) - end > end - start:
            raise InputError(
                f"Line {grid.lines[end + head]} starts a second table, with a header of its own. "
                "Keep one table under one header."
            )
        return int(end)
    return len(grid)


def _are_names(row: list[str], profile: Profile) -> bool:
    """Words alone, some of them where the data has numbers or dates."""
    over_values = (t for t, valued in zip(row, profile.valued, strict=False) if valued)
    worded = not all(map(is_no_value, over_values))
    return worded and not any(map(is_value, row)) and not any(profile.verdicts(row))


def _is_word(text: str) -> bool:
    return not (is_no_value(text) or is_value(text))


def _is_data(row: list[str], profile: Profile) -> bool:
    return 3 * fill(row) > 2 * profile.usual_fill and profile.fits(row)


def _is_note(row: list[str], profile: Profile) -> bool:
    """Whether a row opens with words that its column cannot hold, and goes on unlike data."""
    opening = next(text for text in row if text)
    verdicts = profile.verdicts(row[: row.index(opening) + 1])
    prose = (" " in opening or opening.endswith(":")) and not any(profile.verdicts(row))
    strange = not verdicts[0] if verdicts else prose
    unlike = 3 * fill(row) <= 2 * profile.usual_fill or (
        any(profile.valued) and not profile.fits(row)
    )
    return strange and unlike and not is_value(opening)


def _footers(grid: Grid, start: int) -> list[int]:
    """Totals, statistics and lines of prose at the very end."""
    first = max(start, len(grid) - 40)
    rows = first_rows(grid.take(slice(first, None)))
    if len(rows) < 3:
        return []
    profile = Profile(rows[: max(2, len(rows) - _MOST_FOOTERS)])
    footers = []
    for offset in range(len(rows) - 1, max(1, len(rows) - 1 - _MOST_FOOTERS), -1):
        row = rows[offset]
        words = [(index, text) for index, text in enumerate(row) if _is_word(text)]
        if not words:
            break
        index, word = words[0]
        if _recurs(grid.take(slice(start, first + offset)), index, word):
            break
        leads, thin = not any(row[:index]), fill(row) < profile.usual_fill
        among_values = profile.valued[index : index + 1] == [True]
        summary = len(words) == 1 < fill(row) and _SUMMARY.fullmatch(word.casefold())
        # "Total Energies" in a full row is a name, and so are Max and N.
        plain = summary and not summary[1] and (among_values or thin or len(word) > 3)
        # In a column of names, a name alone is a row with gaps.
        sentence = ":" in word or word.count(" ") > 2 or word.startswith(("(", "*"))
        lone = fill(row) == 1 < profile.usual_fill and (among_values or sentence)
        prose = " " in word and 1 < len(words) == fill(row) and len(row) != len(rows[0])
        noted = lone or word.startswith("```") or (prose and _is_note(row, profile))
        if not (plain or (leads and ((summary and thin) or noted))):
            break
        footers.append(first + offset)
    return footers[::-1]


def _recurs(above: Grid, index: int, word: str) -> bool:
    # A word that recurs mostly does so nearby.
    columns = (rows.column(index) for rows in (above.take(slice(-_NEARBY, None)), above))
    size = len(word.encode())
    return any(word in cells.take(cells.lengths == size).distinct()[1] for cells in columns)


def _subtotals(grid: Grid, start: int) -> list[int]:
    """Rows labelled as totals that name the group above them, or have gaps where data has none."""
    labels: dict[int, tuple[str, str]] = {}
    for index in range(2):
        for row, text in grid.column(index).containing(_TOTALS):
            if row > start and (parts := _GROUP_TOTAL.fullmatch(text.casefold())):
                labels.setdefault(row, (parts[0], name_key(parts[1] or parts[2] or "")))
    if not 0 < len(labels) <= min(_MOST_SUBTOTALS, (len(grid) - start) / 2):
        return []
    others = np.setdiff1d(np.arange(start, len(grid)), list(labels))
    data = first_rows(grid.take(others[:: len(others) // 100 + 1]))
    always = [i for i, column in enumerate(zip(*data, strict=False)) if all(column)]
    found, ordinary = {}, set()
    for row, (label, group) in sorted(labels.items()):
        cells = sample_row(grid, row)
        above = sample_row(grid, others[np.searchsorted(others, row) - 1])
        named = bool(group) and group in map(name_key, above[:2])
        gaps = any(index >= len(cells) or not cells[index] for index in always)
        marked = named or gaps or re.fullmatch(f"(?:{_SUBTOTAL}):?", label)
        if marked and any(map(is_value, cells)) and not any(map(_is_word, cells[2:])):
            found[row] = label
        else:
            ordinary.add(label)
    # Total Energies in a row of data is a name in every other row too.
    return [row for row, label in found.items() if label not in ordinary]


def _comments(grid: Grid, start: int) -> list[int]:
    """Lines that start with # and have not the width of a row."""
    openings = np.frombuffer(grid.buffer, np.uint8)[grid.edges[grid.first_cells] + 1]
    rows = np.flatnonzero(
        (openings == ord("#")) & (grid.widths < np.bincount(grid.widths).argmax())
    )
    return [row for row in rows.tolist() if row >= start and grid.row(row)[0].startswith("# ")]


def _repeats(grid: Grid, at: int) -> list[int]:
    """Copies of the header, as are left when files are joined end to end."""
    names = grid.row(at)
    if not any(name and not is_value(name) for name in names[:3] + names[-3:]) or len(names) < 2:
        return []
    sizes = grid.sizes()
    rows = np.flatnonzero(sizes == sizes[at])
    rows = rows[rows > at]
    for index, name in enumerate(names):
        if not len(rows):
            break
        rows = rows[[text.strip() == name for text in grid.take(rows).column(index).texts()]]
    return list(rows.tolist())
