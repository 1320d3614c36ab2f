"""Which of Nature's rows a search starts from, and which it adds."""

import numpy as np

from discovery_game.solvers.table import exact as proved
from discovery_game.solvers.table.proof import Proof
from discovery_game.support.arrays import Floats, Ints

FIRST_ROWS = 8
ROWS_FOR_EACH_FIRST = 10_000
"""A search starts from a few rows, and from more where checking every row is dear."""
MOST_DENSE_ROWS = 1000
"""Enough for all 720 complete graphs on 6 variables."""
GROWTH = 2
"""The active rows at most triple at once, since mending some mends others in the same states."""
MOST_SPARE_ROWS = 2500
"""Rows that nearly cost too much are taken early, up to this many, to save checks of every row."""


def first_rows(proof: Proof) -> Ints:
    """The rows to start from.

    With no graph given, Nature mixes mostly those with most edges, unless a yardstick discounts them.
    Otherwise they are the dearest so far.
    """
    if proof.table.game.graph is None and not proof.table.yardstick:
        edges = proof.table.space.edge_counts()
        rows = np.flatnonzero(edges == edges.max())
        return rows[:: 1 + len(rows) // MOST_DENSE_ROWS]
    costs = proved.row_costs(proof.behaviour, proof.everywhere)
    return dearest(costs, max(FIRST_ROWS, len(costs) // ROWS_FOR_EACH_FIRST))


def next_rows(costs: Floats, active: Ints, ceiling: float) -> Ints:
    """If an inactive row costs over `ceiling`, the dearest inactive ones. Overwrites some of `costs`."""
    costs[active] = -1
    if not (over := int(np.count_nonzero(costs > ceiling))):
        return active[:0]
    spare = min(len(active) // 4, MOST_SPARE_ROWS)
    return dearest(costs, min(max(over, spare), FIRST_ROWS + GROWTH * len(active)))


def dearest(costs: Floats, count: int) -> Ints:
    count = min(count, len(costs))
    rows = np.flatnonzero(costs >= np.partition(costs, -count)[-count])
    return rows[np.argsort(-costs[rows], kind="stable")[:count]]
