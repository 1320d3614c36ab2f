"""The simplex method on a dense tableau of floats, for a small program that grows between solves.

A sparse solver takes longer to set up such a program than this takes to solve it.
"""

from functools import partial

import numpy as np

from discovery_game.support.arrays import Floats, Ints
from discovery_game.support.jit import kernel, lean

SLACK = 2e-11
"""A level or a gain this close to 0 counts as 0."""
LEAST_PIVOT = 1e-9
MOST_DRIFT = 1e-10
"""An answer that misses its program by more than this is dropped."""
PIVOTS_PER_LINE = 20
"""A solve takes two or three pivots for each row and column at most, unless it is going round in circles."""


class Tableau:
    """Maximises `matrix[0, 1:] @ x` for x >= 0 with `matrix[1:, 1:] @ x <= matrix[1:, 0]`.

    No entry of row 0 may be positive. Each row of `cells` gives a `basic` variable as its first cell, less
    the others times the `idle` variables. A variable is numbered as its column, or as minus its slack's row.

    >>> x, weights = Tableau().solve(np.array([[0.0, -1, -3], [-4, -1, -2], [1, 1, 0]]))
    >>> x.tolist(), weights.tolist()
    ([1.0, 1.5], [1.5, 0.5])
    """

    def __init__(self) -> None:
        self.cells = np.zeros((1, 1))
        self.basic, self.idle = np.zeros(1, np.int64), np.zeros(1, np.int64)

    def solve(self, matrix: Floats) -> tuple[Floats, Floats] | None:
        """The best x and the weight of each row, or None if floats fail or there is no x.

        It starts from the last solve, whose matrix must be this one's top left corner.
        """
        for extend in (self._add_columns, self._add_rows):
            extend(matrix)
            room = np.empty((2, max(self.cells.shape)))
            if not _optimise(self.cells, self.basic, self.idle, room[0], room[1]):
                return None
        x, weights = np.zeros(matrix.shape[1]), np.zeros(len(matrix))
        x[self.basic[self.basic > 0]] = self.cells[self.basic > 0, 0].clip(0)
        weights[-self.idle[self.idle < 0]] = -self.cells[0, self.idle < 0].clip(None, 0)
        x[0] = weights[0] = -1
        excess, losses = matrix @ x, weights @ matrix
        drift = max(excess[1:].max(), -losses[1:].min(), abs(losses[0] - excess[0]))
        return (x[1:], weights[1:]) if drift <= MOST_DRIFT else None

    def _add_columns(self, matrix: Floats) -> None:
        rows, columns = self.cells.shape
        new, is_slack = matrix[:rows, columns:], self.basic <= 0
        added = self.cells @ (new[-self.idle.clip(None, 0)] * (self.idle < 0)[:, None])
        added[is_slack] += new[-self.basic[is_slack]]
        self.cells = np.hstack([self.cells, added])
        self.idle = np.append(self.idle, np.arange(columns, matrix.shape[1]))

    def _add_rows(self, matrix: Floats) -> None:
        rows = len(self.cells)
        new, is_own = matrix[rows:], self.idle >= 0
        added = -(new[:, self.basic.clip(0)] * (self.basic > 0)) @ self.cells
        added[:, is_own] += new[:, self.idle[is_own]]
        self.cells = np.vstack([self.cells, added])
        self.basic = np.append(self.basic, -np.arange(rows, len(matrix)))


@lean
def _optimise(cells: Floats, basic: Ints, idle: Ints, lengths: Floats, rates: Floats) -> bool:
    """Take dual steps while a level is negative, and then primal ones, each along the steepest edge."""
    rows, columns = cells.shape
    for _ in range(PIVOTS_PER_LINE * (rows + columns)):
        row = _lowest_row(cells)
        column = 0 if row else _best_column(cells, lengths)
        if row:
            for other in range(columns):
                lengths[other], rates[other] = -cells[0, other], -cells[row, other]
            column = _first_to_vanish(lengths, rates, columns)
        elif column:
            for other in range(rows):
                lengths[other], rates[other] = cells[other, 0], cells[other, column]
            row = _first_to_vanish(lengths, rates, rows)
        else:
            return True
        if not (row and column):
            return False
        _pivot(cells, row, column)
        basic[row], idle[column] = idle[column], basic[row]
    return False


@partial(
    kernel, fastmath={"reassoc"}, _nrt=False
)  # The sum may be taken in any order, which lets it use vectors.
def _lowest_row(cells: Floats) -> int:
    """The row whose level is most negative for its length, or 0."""
    found, steepest = 0, 0.0
    for row in range(1, len(cells)):
        if cells[row, 0] < -SLACK:
            length = 1.0
            for column in range(cells.shape[1]):
                length += cells[row, column] * cells[row, column]
            if cells[row, 0] ** 2 > steepest * length:
                found, steepest = row, cells[row, 0] ** 2 / length
    return found


@lean
def _best_column(cells: Floats, lengths: Floats) -> int:
    """The column that gains most for its length, or 0."""
    rows, columns = cells.shape
    for column in range(columns):
        lengths[column] = 1.0
    for row in range(1, rows):
        for column in range(columns):
            lengths[column] += cells[row, column] * cells[row, column]
    found, steepest = 0, 0.0
    for column in range(1, columns):
        if cells[0, column] > SLACK and cells[0, column] ** 2 > steepest * lengths[column]:
            found, steepest = column, cells[0, column] ** 2 / lengths[column]
    return found


@lean
def _first_to_vanish(levels: Floats, rates: Floats, count: int) -> int:
    """Harris's ratio test: the fastest to fall of the levels that reach 0 about first, or 0 if none falls."""
    reach = np.inf
    for place in range(1, count):
        if rates[place] > LEAST_PIVOT:
            reach = min(reach, (max(levels[place], 0.0) + SLACK / 2) / rates[place])
    found, fastest = 0, LEAST_PIVOT
    for place in range(1, count):
        if rates[place] > fastest and levels[place] <= reach * rates[place]:
            found, fastest = place, rates[place]
    return found


@lean
def _pivot(cells: Floats, row: int, column: int) -> None:
    leading, scale = cells[row], 1 / cells[row, column]
    leading[column] = 1.0
    for place in range(len(leading)):
        leading[place] *= scale
    for other in range(len(cells)):
        line, factor = cells[other], cells[other, column]
        if other != row and factor != 0:
            line[column] = 0.0
            for place in range(len(line)):
                line[place] -= factor * leading[place]
