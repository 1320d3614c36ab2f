"""Following a strategy through a whole table once, for which packing a subgame would take ten times as long.

It serves the games that can be relaxed: those with no noise and no ending.
"""

from typing import NamedTuple

import numpy as np

from discovery_game.solvers.table.behaviour import Behaviour, complete
from discovery_game.solvers.table.kernels import (
    ACTION,
    CHILDREN,
    CONTEXT,
    FIRST_CHILD,
    LAST_MOVE,
    PREVIOUS_MOVE,
    SIZE,
    START,
    STATE,
    Store,
    by_graph,
)
from discovery_game.solvers.table.store import ROOT
from discovery_game.support.arrays import Bools, Floats, Ints
from discovery_game.support.clock import Clock
from discovery_game.support.jit import lean


class Trace(NamedTuple):
    """The flow through each move of the table, and each row's expected cost, in floats."""

    flows: Floats
    costs: Floats


class _Choices(NamedTuple):
    """The `chances` of the moves of the states that are `decided`. Any other state plays its `fallback`."""

    decided: Bools
    chances: Floats
    fallback: Ints


class _Prices(NamedTuple):
    """As in `Contexts`, with each carrier's `row` and `scale`."""

    charges: Ints
    graph_charges: Ints
    amounts: Floats
    row: Ints
    scale: Ints


def traced(behaviour: Behaviour, clock: Clock) -> Trace:
    """States that it reaches and that have no move yet get a greedy one."""
    table, space, contexts = behaviour.table, behaviour.table.space, behaviour.table.contexts
    decided, chances = np.zeros(len(table.states), bool), np.zeros(len(table.moves))
    decided[table.moves[behaviour.moves, STATE]], chances[behaviour.moves] = True, behaviour.floats
    wave, reach, flows, totals = np.array([ROOT]), np.ones(1), np.zeros(0), np.zeros(len(space.sizes))
    while len(wave):
        complete(table, clock, wave)
        flows = np.append(flows, np.zeros(len(table.moves) - len(flows)))
        arriving = np.zeros(len(table.states))
        choices = _Choices(decided, chances, table.fallback)
        prices = _Prices(
            contexts.charges, contexts.graph_charges, table.float_amounts, space.row, space.scale
        )
        _pass_on(table.store, choices, prices, wave, reach, arriving, Trace(flows, totals))
        wave = np.flatnonzero(arriving)
        reach = arriving[wave]
    return Trace(flows, totals / space.sizes)


@lean
def _pass_on(
    store: Store, choices: _Choices, prices: _Prices, wave: Ints, reach: Floats, arriving: Floats, out: Trace
) -> None:
    """Send what reaches each state of a wave on to its children, and charge its members' rows."""
    for index in range(len(wave)):
        state, paid = wave[index], 0.0
        start, size = store.states[state, START], store.states[state, SIZE]
        is_decided = state < len(choices.decided) and choices.decided[state]
        move = store.states[state, LAST_MOVE] if is_decided else choices.fallback[state]
        while move >= 0:
            chance = 1.0 if not is_decided else choices.chances[move] if move < len(choices.chances) else 0.0
            flow, first = reach[index] * chance, store.moves[move, FIRST_CHILD]
            if flow:
                out.flows[move] += flow
                for child in store.links[first : first + store.moves[move, CHILDREN]]:
                    arriving[child] += flow
                code = prices.charges[store.states[state, CONTEXT], store.moves[move, ACTION]] if size else 0
                paid += flow * prices.amounts[max(code, 0)]
                for carrier in store.pool[start : start + (size if code < 0 else 0)]:
                    own = prices.amounts[prices.graph_charges[by_graph(code), carrier]]
                    out.costs[prices.row[carrier]] += flow * own * prices.scale[carrier]
            move = store.moves[move, PREVIOUS_MOVE] if is_decided else -1
        for carrier in store.pool[start : start + size]:
            out.costs[prices.row[carrier]] += paid * prices.scale[carrier]
