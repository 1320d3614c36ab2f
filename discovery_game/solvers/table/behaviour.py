"""A strategy on a table: a chance for each move."""

from functools import cached_property, partial

import numpy as np
from flint import fmpq

from discovery_game.solvers.table.kernels import NARROW, STATE
from discovery_game.solvers.table.store import Table
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.support.arrays import Bools, Floats, Ints, Numbers, offsets, sums
from discovery_game.support.clock import Clock

GRAIN = 720720 * 2**20
"""Chances are rounded to this many parts, which is finer than the tolerance of any linear program. Every
number up to 16 divides it, so simple chances stay as they are.
"""


class DeadEndError(Exception):
    """A state that play reaches has no move."""

    def __init__(self, state: int) -> None:
        self.state = state


def complete(table: Table, clock: Clock, states: Ints) -> None:
    """Give a greedy move to each of the states that has no move. Raises DeadEndError if one can have none."""
    new = states[table.fallback[states] < 0]
    table.expand(new, NARROW, clock)
    if len(dead := new[table.fallback[new] < 0]):
        raise DeadEndError(int(dead[0]))


class Behaviour:
    """The given moves have the given chances, floats or exact. Every other state plays its fallback."""

    def __init__(self, table: Table, moves: Ints | None = None, chances: Numbers | None = None) -> None:
        moves = np.empty(0, np.int64) if moves is None else moves
        order = np.argsort(moves)
        self.table, self.moves = table, moves[order]
        self.chances = np.ones(len(moves), np.int64) if chances is None else chances[order]

    @classmethod
    def choosing(cls, subgame: Subgame, choices: Ints) -> Behaviour:
        """The pure strategy that picks these slots."""
        choices = choices[choices >= 0]
        return cls(subgame.table, subgame.moves[choices[~subgame.usual[choices]]])

    @classmethod
    def following(cls, subgame: Subgame, flows: Numbers) -> Behaviour:
        """The strategy whose flows through the slots are these."""
        used = np.flatnonzero(flows.astype(bool))
        return cls.of_flows(subgame.table, subgame.moves[used], flows[used])

    @classmethod
    def of_flows(cls, table: Table, moves: Ints, flows: Numbers) -> Behaviour:
        """The strategy that makes just these moves, with these flows."""
        states = table.moves[moves, STATE]
        unusual = np.flatnonzero(np.isin(states, states[table.fallback[states] != moves]))
        owners = np.unique(states[unusual], return_inverse=True)[1]
        return cls(table, moves[unusual], flows[unusual] / sums(owners, flows[unusual], len(owners))[owners])

    @cached_property
    def is_pure(self) -> bool:
        return bool((self.chances == 1).all())

    def chances_of(self, moves: Ints, kind: type = float) -> Numbers:
        """The chance of each move in its state."""
        table = self.table
        states = table.moves[moves, STATE]
        decided = np.zeros(len(table.states), bool)
        decided[table.moves[self.moves, STATE]] = True
        chances = ((table.fallback[states] == moves) & ~decided[states]).astype(np.int64).astype(kind)
        unusual = np.flatnonzero(decided[states])
        places = np.minimum(np.searchsorted(self.moves, moves[unusual]), len(self.moves) - 1)
        listed = self.moves[places] == moves[unusual]
        own = self.floats if kind is float else self.chances
        chances[unusual[listed]] = own[places[listed]].astype(kind)
        return chances

    def usable(self, moves: Ints) -> Bools:
        """Which moves it may make."""
        return self.chances_of(moves, bool)

    def subgame(self, rows: Ints | None = None, clock: Clock | None = None) -> Subgame:
        """Every state that it reaches. Those that have no move yet get a greedy one."""
        return Subgame(self.table, rows, self.usable, partial(complete, self.table, clock or Clock()))

    def rounded(self, least: float = 0) -> Behaviour:
        """Nearly the same strategy, with exact chances, and without those below `least`."""
        if self.chances.dtype != float:
            return self
        states = self.table.moves[self.moves, STATE]
        order = np.argsort(states, kind="stable")
        chances = self.chances[order]
        likeliest = np.zeros(len(self.table.states))
        np.maximum.at(likeliest, states[order], chances)
        parts = np.rint(chances * GRAIN).astype(np.int64) * (
            chances >= np.minimum(least, likeliest[states[order]])
        )
        order, parts = order[parts > 0], parts[parts > 0]
        _, counts = np.unique(states[order], return_counts=True)
        totals = np.repeat(np.diff(offsets(parts)[offsets(counts)]), counts)
        exact = np.ones(len(parts), object)
        mixed = parts < totals
        exact[mixed] = list(map(fmpq, parts[mixed].tolist(), totals[mixed].tolist(), strict=True))
        return Behaviour(self.table, self.moves[order], exact)

    @cached_property
    def floats(self) -> Floats:
        """The chances in floats."""
        return self.chances.astype(float)
