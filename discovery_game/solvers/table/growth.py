"""Which states get all their moves. Small ones do at once; a large one waits until it could matter."""

from functools import partial
from itertools import count

import numpy as np

from discovery_game.solvers.table.kernels import SIZE, WIDE
from discovery_game.solvers.table.store import Table
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.support.arrays import Floats, Ints
from discovery_game.support.clock import Clock, check_time

SMALL_STATE = 30_000
"""In members times experiments. Widening one this small costs less than another round of waiting."""
TIE = 1e-12
"""A move must win by this share, so that rounding widens no state."""


def whole_subgame(table: Table, clock: Clock) -> Subgame:
    """Every state, with every move that can matter."""
    return Subgame(
        table, None, partial(table.viable, clock=clock), lambda states: table.expand(states, WIDE, clock)
    )


def partial_subgame(table: Table, rows: Ints | None, clock: Clock) -> Subgame:
    """The states that hold one of the rows, as far as they are built once the small ones are widened."""
    largest = SMALL_STATE / max(1, len(table.space.experiments)) if table.floor else np.inf

    def widen_small(states: Ints) -> None:
        table.expand(states[table.states[states, SIZE] <= largest], WIDE, clock)

    return Subgame(table, rows, partial(table.viable, clock=clock), widen_small)


def shallow_subgame(table: Table, rows: Ints, clock: Clock) -> Subgame:
    """The states that hold one of the rows, widened only as far as the second experiment."""
    depths = count()

    def widen_early(states: Ints) -> None:
        if next(depths) <= 2:
            table.expand(states, WIDE, clock)

    return Subgame(table, rows, partial(table.viable, clock=clock), widen_early)


def settled(subgame: Subgame, weights: Floats, clock: Clock) -> tuple[Subgame, float]:
    """Widen states until none that is still open could improve the best response. Also gives its value.

    An open state costs at least the table's floor. A move is followed only if, even so, it beats the best
    move that is known in full; while there is no such move, only the most promising one is.
    """
    table = subgame.table
    rows = None if len(subgame.rows) == len(table.space.sizes) else subgame.rows
    while True:
        check_time()
        low = subgame.respond(weights, table.float_amounts, TIE, table.floor)
        if not subgame.open.any():
            return subgame, low.values[0]
        check_time()
        known = subgame.respond(weights, table.float_amounts).values[subgame.owners]
        promising = (low.slot_values < known * (1 - TIE)) & (known < np.inf) & ~subgame.open[subgame.owners]
        best = low.choices[low.choices >= 0]
        promising[best[known[best] == np.inf]] = True
        wanted = subgame.states[subgame.reached(promising) & subgame.open]
        if not len(wanted):
            return subgame, low.values[0]
        table.expand(wanted, WIDE, clock)
        subgame = partial_subgame(table, rows, clock)
