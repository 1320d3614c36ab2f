"""Splitting delimited text into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

lazy import numpy as np

from discovery_game.formats.tables.numbers import is_value
from discovery_game.support.errors import InputError, TooLargeError

MAX_CELLS = 10_000_000  # A million rows of ten columns. A table may be held as text, a string for each cell.
MAX_COLUMNS = 20_000  # A column for each human gene, roughly.
SAMPLE = 200  # The rows that decide the layout: far more than any title, and read in a moment.
SHORT_SAMPLE = 20  # Of a wide table this many rows must do, once they hold `SAMPLE_CELLS`.
SAMPLE_CELLS = 40_000
SAMPLE_LETTERS = 2_000_000  # Several rows of the widest table; each separator is tried on this much text.
CACHED = 200_000  # So many bytes stay in the processor's cache.


class Row(NamedTuple):
    """The cells of one row that is not empty, and its line in the file."""

    line: int
    cells: list[str]


class Sheet(NamedTuple):
    """Delimited text as UTF-8 with plain line ends, the count of those, and what stands between its cells."""

    data: bytes
    line_ends: int
    separator: str

    def rows(self) -> Iterator[Row]:
        """The rows that are not empty, split as they are asked for."""
        for row in _split(_lines(self.data), self.separator, strict=True):
            check_cells(0, len(row.cells))
            if "".join(row.cells).strip():
                yield row

    def cells_after(self, line: int) -> Iterator[list[str]]:
        """The cells of each later line, quickly: nothing is checked, and a fault ends them."""
        lines = islice(_lines(self.data), line, None)
        with suppress(csv.Error):
            yield from csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)

    def sample(self) -> list[Row]:
        """The first rows, which decide the layout."""
        rows, cells = [], 0
        for row in islice(self.rows(), SAMPLE):
            rows.append(row)
            if (cells := cells + len(row.cells)) > SAMPLE_CELLS and len(rows) > SHORT_SAMPLE:
                break
        return rows


def text_sheet(data: bytes) -> Sheet:
    """Delimited text, with the separator that fits it.

    >>> list(text_sheet(b"a;b\\n\\n1,5;2").rows())
    [Row(line=1, cells=['a', 'b']), Row(line=3, cells=['1,5', '2'])]
    """
    lines = occurrences(data, "\n")
    check_cells(lines)
    return Sheet(data, lines, _find_separator(data))


def occurrences(data: bytes, mark: str, start: int = 0, end: int | None = None) -> int:
    """How often a character stands in part of a text. `bytes.count` takes ten times as long."""
    codes = np.frombuffer(data, np.uint8)[start:end]
    return sum(
        int(np.count_nonzero(codes[at : at + CACHED] == ord(mark))) for at in range(0, len(codes), CACHED)
    )


def joined(rows: Iterable[list[str]], separator: str = ",") -> bytes:
    """Rows as delimited text."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def check_cells(count: int, columns: int = 0) -> None:
    """Refuse a table that is past the limits."""
    if count > MAX_CELLS or columns > MAX_COLUMNS:
        raise TooLargeError(f"The limits for a table are {MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns.")


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig")


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    else:
        lines = (_SPACE_AFTER_QUOTE.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                f"Line {start} has a quote out of place, or too long a cell ({error})."
            ) from None


_SPACE_AFTER_QUOTE = re.compile(r'(?<=[^\s",;|])" +(?=[,;\t|]|$)')


def _find_separator(data: bytes) -> str:
    """The separator that gives the most rows one width, or a space where no other does."""
    lines = list(islice(filter(str.strip, io.StringIO(_lines(data).read(SAMPLE_LETTERS))), SAMPLE))
    splits = {mark: [row.cells for row in _split(lines, mark)] for mark in "\t;,| "}

    def agreement(mark: str) -> int:
        rows = splits[mark]
        if not any(len(cells) > 1 for cells in rows[len(rows) // 2 :]):
            return 0
        return max(Counter(len(cells) for cells in rows if len(cells) > 1).values())

    best = max("\t;,|", key=agreement)
    if 2 * agreement(best) < agreement(" ") or not agreement(best):
        return " "
    # Numbers with spaces between them, as in "1,5 2,5" or a file that mixes tabs and spaces.
    spaced = splits[" "][len(splits[" "]) // 2 :]
    if all(len(cells) == len(spaced[0]) and all(map(is_value, cells)) for cells in spaced):
        cells = (cell for row in splits[best][len(splits[best]) // 2 :] for cell in row)
        return " " if any(" " in cell.strip() for cell in cells) else best
    return best
