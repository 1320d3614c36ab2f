"""A table's rows as columns of numbers or text.

pandas splits every table and reads plain numbers. What it leaves as text is then read by `numbers.py`.
"""

import io
import re
import unicodedata
import warnings
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from discovery_game.formats.tables import numbers
from discovery_game.formats.tables.layout import Layout
from discovery_game.formats.tables.numbers import NO_TEXT, Cells
from discovery_game.formats.tables.rows import joined, occurrences
from discovery_game.support.arrays import Ints
from discovery_game.support.resources import in_threads

PROBES = 5000  # The cells of a text column that are tried as numbers before all of them are.
BLOCK = 4_000_000  # Bytes that one core reads at a time: some hundredths of a second.


class Body:
    """The `columns` below a table's header, without rows in which every cell is missing."""

    def __init__(self, layout: Layout, header: list[str] | None) -> None:
        self._layout, self._skipped = layout, int(header is not None)
        self._names = header or [f"X{i + 1}" for i in range(layout.width)]
        self._top = [column[self._skipped :] for column in layout.top.columns]
        commas = (cell for column in self._top for cell in column if "," in cell)
        guess = "," if layout.sheet.separator != "," and any(map(numbers.is_number, commas)) else "."
        self.columns, mark = self._read(guess)
        if mark != guess:
            self.columns, _ = self._read(mark)
        if all(column.hasnans for column in self.columns):
            kept = np.any([column.notna() for column in self.columns], axis=0)
            self.columns = [column[kept] for column in self.columns]

    def line_of(self, place: int, cell: str) -> int:
        """The first line with this cell in the column at `place`."""
        rows = islice(self._layout.rows(), self._skipped, None)
        return next((line for line, cells in rows if cells[place].strip() == cell), self._layout.top.lines[0])

    def check_text(self, place: int, name: str) -> None:
        """Refuse the column at `place` if only a few cells keep it from being numbers."""
        if (column := self.columns[place]).dtype != float and _has_numbers(column):
            numbers.check_text(Cells(name, column.dropna().tolist(), partial(self.line_of, place)))

    def _read(self, guess: str) -> tuple[list[pd.Series], str]:
        """The columns if `guess` is the decimal mark, and the mark that the cells call for."""
        columns = self._split(guess)
        texts = {i: _Text.of(column) for i, column in enumerate(columns) if column.dtype != float}
        shown = [
            Cells(name, texts[i].cells if i in texts else self._top[i], partial(self.line_of, i))
            for i, name in enumerate(self._names)
        ]
        readings, mark = numbers.read_numbers(shown, self._layout.sheet.separator)
        for i, (codes, cells, as_read) in texts.items():
            if (values := readings[i]) is not None:
                columns[i] = pd.Series(np.array([*values, np.nan])[codes])
            elif not as_read:
                labels = [None if cell in NO_TEXT else cell for cell in cells]
                columns[i] = pd.Series(np.array([*labels, None], dtype=object)[codes].tolist())
        return columns, mark

    def _split(self, mark: str) -> list[pd.Series]:
        """pandas pads short rows and forgives stray quotes, so any sign of those is checked."""
        layout, sheet = self._layout, self._layout.sheet
        if len(layout.top.lines) == self._skipped:
            return [pd.Series(dtype=float)] * layout.width
        above = re.match(rb"(?:[^\n]*+\n){%d}" % (layout.top.lines[self._skipped] - 1), sheet.data)
        start = above.end() if above else 0
        try:
            columns = self._parse(sheet.data, start, sheet.separator, mark)
            if not self._may_be_ragged(columns, start):
                return columns
        except pd.errors.ParserError, pd.errors.ParserWarning:
            pass
        rows = (row.cells for row in islice(layout.rows(), self._skipped, None))
        return self._parse(joined(rows, "\t"), 0, "\t", mark)

    def _may_be_ragged(self, columns: list[pd.Series], start: int) -> bool:
        layout, (data, line_ends, separator) = self._layout, self._layout.sheet
        lines = line_ends + (not data.endswith(b"\n")) - layout.top.lines[self._skipped] + 1
        quoted = data.find(b'"', start) >= 0
        if quoted and lines != len(columns[0]):
            return True
        if not columns[layout.needed - 1].hasnans:
            return False
        marks = occurrences(data, separator, start)
        return separator == " " or quoted or marks != len(columns[0]) * (layout.width - 1)

    def _parse(self, data: bytes, start: int, separator: str, mark: str) -> list[pd.Series]:
        words = [i for i, cells in enumerate(self._top) if not all(map(numbers.is_value, cells))]

        def read(block: slice) -> pd.DataFrame:
            return pd.read_csv(
                io.BytesIO(data[block]),
                sep=r"\s+" if separator == " " else separator,
                header=None,
                names=range(self._layout.width),
                index_col=False,
                skipinitialspace=data.find(b" ", block.start, block.stop) >= 0,
                keep_default_na=False,
                na_values=NO_TEXT,
                decimal=mark,
                dtype=dict.fromkeys(words, str),
                low_memory=False,
            )

        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            frames = list(in_threads(read, _blocks(data, start)))
            if len({tuple(t.kind in "iuf" or str(t) for t in frame.dtypes) for frame in frames}) > 1:
                frames = [read(slice(start, None))]  # The blocks disagree on what is text.
        columns = (column for _, column in pd.concat(frames, ignore_index=True).items())
        return [column.astype(float) if column.dtype.kind in "iu" else column for column in columns]


def _blocks(data: bytes, start: int) -> list[slice]:
    """Runs of whole rows. A line's end lies inside a cell if an odd number of quotes come before it."""
    ends, has_quotes = [start], data.find(b'"', start) >= 0
    while end := data.find(b"\n", ends[-1] + BLOCK, -1) + 1:
        if has_quotes and occurrences(data, '"', ends[-1], end) % 2:
            break
        ends.append(end)
    return [slice(*pair) for pair in pairwise([*ends, len(data)])]


class _Text(NamedTuple):
    """A column's distinct cells, tidied; each row's place among them, or -1; and whether none changed."""

    codes: Ints
    cells: list[str]
    as_read: bool

    @classmethod
    def of(cls, column: pd.Series) -> _Text:
        codes, found = pd.factorize(np.asarray(column))
        cells = [unicodedata.normalize("NFC", str(cell).strip()) for cell in found]
        return cls(codes, cells, cells == found.tolist() and NO_TEXT.isdisjoint(cells))


def _has_numbers(column: pd.Series) -> bool:
    """Whether an even sample of a text column holds a number, as it must if most of its cells are numbers."""
    return any(map(numbers.is_number, column.iloc[:: len(column) // PROBES + 1].dropna()))
