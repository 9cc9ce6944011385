"""What a table's rows are like, to tell a row of data from a title, a total or a note."""

from collections import Counter
from collections.abc import Sequence

from pysvm.data.categories import is_no_value, name_key
from pysvm.data.dates import is_date
from pysvm.data.grid import Grid
from pysvm.data.numbers import parse_number

_ROWS, _COLUMNS = 150, 60


def sample_row(grid: Grid, index: int) -> list[str]:
    """As many of a row's cells as it takes to judge it."""
    return grid.row(index, _COLUMNS)


def first_rows(grid: Grid) -> list[list[str]]:
    return [sample_row(grid, index) for index in range(min(len(grid), _ROWS))]


def is_value(text: str) -> bool:
    return bool(parse_number(text)) or is_date(text)


class Profile:
    """What the columns of some rows hold, to tell whether another row is one of them."""

    def __init__(self, rows: Sequence[list[str]]) -> None:
        self.valued: list[bool] = []
        self.uses: list[Counter[str]] = []
        later = rows[len(rows) // 2 :]
        for index in range(max(map(len, rows))):
            cells = [
                row[index] for row in later if index < len(row) and not is_no_value(row[index])
            ]
            self.valued.append(2 * sum(map(is_value, cells[-15:])) > len(cells[-15:]))
            words = [] if self.valued[-1] else [row[index] for row in rows if index < len(row)]
            self.uses.append(Counter(map(name_key, words)))
        self.usual_fill = sorted(map(fill, later))[len(later) // 2]

    def verdicts(self, row: list[str]) -> list[bool]:
        """For each cell that can be judged, whether it is like the others in its column."""
        verdicts = []
        for text, valued, uses in zip(row, self.valued, self.uses, strict=False):
            if is_no_value(text):
                continue
            if valued:
                verdicts.append(is_value(text))
            elif uses[name_key(text)] > 1:
                verdicts.append(True)
            elif 2 * len(uses) <= 1 + uses.total():
                verdicts.append(False)
        return verdicts

    def fits(self, row: list[str]) -> bool:
        verdicts = self.verdicts(row)
        return 2 * sum(verdicts) >= len(verdicts) > 0


def fill(row: list[str]) -> int:
    return sum(map(bool, row))
