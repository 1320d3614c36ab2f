"""The best mix of the pure strategies found so far, over the rows of a subgame."""

from collections.abc import Sequence

import numpy as np

from discovery_game.solvers.lp.backends import Backend, LinearProgramError, Mixing
from discovery_game.solvers.table.behaviour import Behaviour
from discovery_game.solvers.table.flows import Aim, prior_weights
from discovery_game.solvers.table.search.vertex import TIGHT, Vertex, tight_rows
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.support.arrays import Floats, Ints, with_room

TOLERANCE = 1e-10
"""The tightest that HiGHS accepts."""
FORKS = 12
"""One pass finds the best strategy after each first move. More than this many seldom enter the mix."""
ROWS_PER_STEP = 25
"""Rows enter a few at a time, since most that cost too much are mended by the first few."""


class Master:
    """Costs are in `unit`s, to scale the program. A row enters it once the mix costs too much there."""

    def __init__(
        self,
        subgame: Subgame,
        aim: Aim,
        unit: float,
        backend: Backend,
        columns: Sequence[Behaviour],
        watched: Ints,
    ) -> None:
        self.subgame, self.aim, self.unit, self.mixer = subgame, aim, unit, backend.mixer()
        self.amounts = subgame.table.float_amounts / unit
        self.prior = prior_weights(subgame, aim)
        self.limit = float(aim.guarantee or 0) / unit
        self.watched = np.searchsorted(subgame.rows, watched) if len(watched) else np.zeros(1, np.int64)
        self.columns: list[Behaviour] = []
        self._costs = np.empty((0, len(subgame.rows)))
        self.last_used: list[int] = []
        self.rounds = 0
        links = np.flatnonzero(np.diff(subgame.slot_bounds)[subgame.child_nodes] == 0)
        unbuilt = np.unique(np.searchsorted(subgame.child_bounds, links, "right") - 1)
        for column in columns:
            flows, costs = self.play(column)
            if not flows[unbuilt].any():
                self._add(column, costs)
        self.solve()

    @property
    def costs(self) -> Floats:
        """Entry [strategy, row] is an expected cost."""
        return self._costs[: len(self.columns)]

    def play(self, column: Behaviour) -> tuple[Floats, Floats]:
        """A strategy's flows on the subgame, and its cost on each row."""
        subgame = self.subgame
        chances = subgame.picking(column.moves) if column.is_pure else column.chances_of(subgame.moves)
        flows, totals = subgame.spread(chances, self.amounts)
        return flows, totals / self.subgame.sizes

    def respond(self, duals: Floats) -> tuple[float, list[tuple[Behaviour, Floats]]]:
        """The score of the best response to Nature's duals, and some strategies with their cost on each row.

        They are that response, and the best after each other first move that beats the mix, up to FORKS.
        """
        subgame, spared = self.subgame, self.limit * duals.sum()
        response = subgame.respond((self.prior + duals) / subgame.sizes, self.amounts, 1e-13)
        chances = np.zeros(len(subgame.moves))
        chances[response.choices[response.choices >= 0]] = 1
        found = [self._column(chances)]
        fork = int(subgame.slot_bounds[1] == 1 < len(subgame.states))
        slots = np.arange(*subgame.slot_bounds[fork : fork + 2])
        for slot in slots[np.argsort(response.slot_values[slots], kind="stable")[:FORKS]]:
            if slot != response.choices[fork] and response.slot_values[slot] - spared < self.value:
                chances[slots] = slots == slot
                found.append(self._column(chances))
        return response.values[0] - spared, found

    def _column(self, chances: Floats) -> tuple[Behaviour, Floats]:
        subgame = self.subgame
        flows, totals = subgame.spread(chances, self.amounts)
        slots = np.flatnonzero(flows > 0)
        return Behaviour(subgame.table, subgame.moves[slots[~subgame.usual[slots]]]), totals / subgame.sizes

    def offer(self, column: Behaviour, costs: Floats) -> None:
        """Add a strategy with its costs, if it does better against Nature's duals than the mix does."""
        if self.score(costs, self.duals) < self.value - TOLERANCE and not self._holds(costs):
            self._add(column, costs)

    def _add(self, column: Behaviour, costs: Floats) -> None:
        self._costs = with_room(self._costs, len(self.columns), len(self.columns) + 1)
        self._costs[len(self.columns)] = costs
        self.columns.append(column)
        self.last_used.append(self.rounds)

    def _holds(self, costs: Floats) -> bool:
        """Whether a strategy with these costs is in. Only rounding can make it look better than the mix."""
        alike = self.costs[:, costs.argmax()] == costs.max()
        return bool((self.costs[alike] == costs).all(axis=1).any())

    def solve(self) -> None:
        """Set `shares` of the strategies, Nature's `duals`, and the mix's `value` and `ceiling`."""
        means = self.costs @ self.prior
        while True:
            program = Mixing(self.costs[:, self.watched], means, float(self.aim.worst), self.limit)
            shares, duals = self.mixer(program)
            if not shares.max() > 0:
                raise LinearProgramError("The backend gave no mix.")
            self.shares = np.maximum(shares, 0) / np.maximum(shares, 0).sum()
            self.used = np.flatnonzero(self.shares > 1e-13)
            self.mixed = self.shares[self.used] @ self.costs[self.used]
            self.ceiling = max(self.mixed[self.watched].max(), self.limit)
            over = np.flatnonzero(self.mixed > self.ceiling + TOLERANCE)
            if not len(over):
                break
            most = ROWS_PER_STEP + len(self.watched) // 10
            self.watched = np.append(self.watched, over[np.argsort(-self.mixed[over], kind="stable")[:most]])
        self.duals = np.zeros(len(self.subgame.sizes))
        self.duals[self.watched] = np.where(duals > 1e-13, duals, 0)
        if self.aim.worst and not self.duals.any():
            raise LinearProgramError("The backend gave Nature no mix.")
        self.value = float(self.shares @ means + float(self.aim.worst) * self.ceiling)
        self.rounds += 1
        for column in self.used.tolist():
            self.last_used[column] = self.rounds

    def score(self, costs: Floats, duals: Floats) -> Floats:
        """What a strategy with these costs achieves against Nature's duals. The least is a lower bound."""
        return costs @ (self.prior + duals) - self.limit * duals.sum()

    def mixture(self) -> Behaviour:
        """The mix as one strategy, in floats."""
        flows = np.zeros(len(self.subgame.moves))
        for column in self.used.tolist():
            own = self.play(self.columns[column])[0]
            slots = np.flatnonzero(own > 0)
            flows[slots] += self.shares[column] * own[slots]
        return Behaviour.following(self.subgame, flows)

    def vertex(self) -> Vertex:
        """The exact form of the mix. Strategies that tie with it, though unused, also bind Nature."""
        rows = self.watched[tight_rows((self.ceiling - self.mixed)[self.watched], self.duals[self.watched])]
        vertex = Vertex(
            self.subgame, self.aim, [self.columns[column] for column in self.used], rows, self.duals
        )
        loss = self.score(self.costs, self.duals) - self.value
        loss[self.used] = np.inf
        for column in np.argsort(loss, kind="stable")[: np.count_nonzero(loss < TIGHT)]:
            vertex.tie(self.columns[column])
        return vertex
