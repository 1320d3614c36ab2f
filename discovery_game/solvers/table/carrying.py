"""Carrying a strategy from a relaxed table over to the table that it came from."""

import numpy as np

from discovery_game.solvers.table.behaviour import Behaviour
from discovery_game.solvers.table.kernels import ACTION, CHILDREN, FIRST_CHILD, NARROW, SIZE, START, Store
from discovery_game.solvers.table.store import ROOT, Table
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.support.arrays import Ints, ranges
from discovery_game.support.clock import Clock
from discovery_game.support.jit import lean


def carried(behaviour: Behaviour, subgame: Subgame, table: Table, clock: Clock) -> Behaviour:
    """The strategy on `table` that plays as `behaviour` does in its `subgame`, and greedily elsewhere.

    A state plays like the node that holds just those of its members that the relaxed table kept.
    """
    small = subgame.table
    origins, is_kept = small.space.origins, np.zeros(len(table.space.sizes), bool)
    is_kept[origins[origins >= 0]] = True
    slots = np.arange(subgame.slot_bounds[1])
    moves: Ints = np.array(
        [table.open(int(each)) for each in small.moves[subgame.moves[slots], ACTION]], np.int32
    )
    images = np.empty(len(small.space.row), np.int32)
    for own, other in zip(subgame.moves[slots], moves, strict=True):
        members = table.members(table.children(np.array([other])))
        few = small.members(small.children(np.array([own])))
        images[few[origins[small.space.row[few]] >= 0]] = members[is_kept[table.space.row[members]]]
    witnesses = np.append(-1, images[subgame.carriers[subgame.entry_bounds[1:-1]]])
    marks = np.full(len(table.space.row), -1, np.int32)
    seen, found = np.array([ROOT]), []
    while len(slots):
        found.append((slots, moves))
        pairs = np.empty((2, np.diff(subgame.child_bounds)[slots].sum()), np.int32)
        _pair(table.store, moves, slots, subgame.child_bounds, subgame.child_nodes, witnesses, marks, pairs)
        states, first = np.unique(pairs[1], return_index=True)
        is_new = ~np.isin(states, seen)
        states, nodes = states[is_new], pairs[0, first[is_new]]
        seen = np.append(seen, states)
        table.expand(states, NARROW, clock)
        widths = np.diff(subgame.slot_bounds)[nodes]
        slots = ranges(subgame.slot_bounds[nodes], widths)
        moves = table.attach(np.repeat(states, widths), small.moves[subgame.moves[slots], ACTION], clock)
    slots, moves = map(np.concatenate, zip(*found, strict=True))
    return Behaviour(table, moves, behaviour.chances_of(subgame.moves, object)[slots])


@lean
def _pair(
    store: Store,
    moves: Ints,
    slots: Ints,
    child_bounds: Ints,
    child_nodes: Ints,
    witnesses: Ints,
    marks: Ints,
    out: Ints,
) -> None:
    """List each child node of each slot, over the child of the matching move that holds the node's
    witness.
    """
    count = 0
    for index in range(len(moves)):
        for link in range(child_bounds[slots[index]], child_bounds[slots[index] + 1]):
            marks[witnesses[child_nodes[link]]] = child_nodes[link]
        first = store.moves[moves[index], FIRST_CHILD]
        for child in store.links[first : first + store.moves[moves[index], CHILDREN]]:
            for place in range(
                store.states[child, START], store.states[child, START] + store.states[child, SIZE]
            ):
                if marks[store.pool[place]] >= 0:
                    out[0, count], out[1, count] = marks[store.pool[place]], child
                    marks[store.pool[place]] = -1
                    count += 1
                    break
