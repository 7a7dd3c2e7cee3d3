"""Reads the rows of a CSV file as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import NamedTuple

from podium.client.files import as_utf8
from podium.domain.refusals import Malformed

MAX_LINES_ABOVE_HEADER = 20

_NUMBER = re.compile(r"[+-]?\d{1,9}(\.\d{0,30})?([eE][+-]?\d\d?)?")


class Row(NamedTuple):
    line: int
    cells: Mapping[str, str]

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str, least: int, most: int) -> Decimal:
        """A comma is a decimal comma."""
        plain = self.text(column).replace(",", ".").replace("\N{MINUS SIGN}", "-").rstrip("°")
        if not (_NUMBER.fullmatch(plain) and least <= Decimal(plain) <= most):
            raise self.wrong(column, f"a decimal number from {least} to {most}")
        return Decimal(plain)

    def whole_number(self, column: str, least: int, most: int) -> int:
        number = self.number(column, least, most)
        # Three places could as well be thousands: 1,000 is not read as 1.
        if number != int(number) or number.as_tuple().exponent == -3:
            raise self.wrong(column, "a whole number, with no separator")
        return int(number)

    def wrong(self, column: str, wanted: str) -> Malformed:
        return self.mistake(f"`{column}` must be {wanted}, not {self.text(column)!r:.80}")

    def mistake(self, what: str) -> Malformed:
        return Malformed(f"Line {self.line}: {what}.")


def read_rows(data: bytes, headings: Mapping[str, str], required: Collection[str]) -> list[Row]:
    """`headings` maps each lower-case heading to its column. Other columns are left out."""
    try:
        lines = io.StringIO(as_utf8(data).decode(), newline="").readlines()
    except UnicodeError as error:
        raise Malformed('The file is not Unicode text: save it as "CSV UTF-8".') from error
    try:
        above, delimiter, columns = _header(lines, headings, required)
    except csv.Error as error:
        raise Malformed(f"The file is not CSV: {error}.") from error
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], above + 1
    try:
        for cells in reader:
            named = zip(columns, cells, strict=False)
            row = Row(line, {column: " ".join(cell.split()) for column, cell in named if column})
            if "".join(cells[len(columns) :]).strip():
                raise row.mistake(f"too many cells. Put quotes round one that holds {delimiter!r}")
            if any(row.cells.values()):
                rows.append(row)
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise Malformed(f"Line {line} is not CSV, so check its quotes: {error}.") from error
    return rows


def _header(
    lines: list[str], headings: Mapping[str, str], required: Collection[str]
) -> tuple[int, str, list[str | None]]:
    """The header is the line, cut at the delimiter, that names most columns."""
    readings = [
        (number, delimiter, [headings.get(_plain(cell)) for cell in cells])
        for number, line in enumerate(lines[: MAX_LINES_ABOVE_HEADER + 1] or [""], 1)
        for delimiter in ",;\t|"
        for cells in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    ]
    number, delimiter, columns = max(readings, key=lambda each: len(set(each[2]) - {None}))
    if missing := [column for column in required if column not in columns]:
        raise Malformed(
            f"The file has no column {', '.join(missing)}. Near its top, a header must name"
            f" these: {', '.join(required)}."
        )
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise Malformed(f"Line {number}: two columns both give the `{column}`.")
    return number, delimiter, columns


def _plain(heading: str) -> str:
    """`Radius (m)` is `radius`, and `Card_ID` is `card id`."""
    return " ".join(re.findall(r"[^\W_]+", heading.partition("(")[0].casefold()))
