"""The table as a method."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random

import numpy as np

from discovery_game.graphs.graph import Graph
from discovery_game.play.evaluation import Evaluation
from discovery_game.rules.numbers import plain
from discovery_game.solvers import components
from discovery_game.solvers.method import Bounds, Data, ImpossibleError, Means, Method, Orbit
from discovery_game.solvers.request import Request
from discovery_game.solvers.table import effort
from discovery_game.solvers.table import exact as proved
from discovery_game.solvers.table.policy import TablePolicy
from discovery_game.solvers.table.proof import WORST_PLAY, Known, Proof
from discovery_game.solvers.table.saved import proof_from_data, proof_to_data
from discovery_game.solvers.table.search.equilibrium import Approach
from discovery_game.solvers.table.solving import (
    aim_of,
    build_table,
    can_be_unlabelled,
    moral_refusal,
    solve_table,
    symmetry_of,
)
from discovery_game.solvers.table.spaces.forgetful import ForgetfulSpace
from discovery_game.solvers.table.spaces.moral import FEWEST_RENAMINGS, ListedMoralSpace
from discovery_game.solvers.table.spaces.unlabelled import UnlabelledSpace
from discovery_game.solvers.table.store import Table
from discovery_game.support.arrays import Exact
from discovery_game.support.errors import InputError

MANY_RENAMINGS = 12
"""With so many, the moral DAGs are quicker unlabelled."""
MOST_MEMBERS = 3_000_000
"""Past these many members of states, the chordal method bounds one component better than its table does."""


@dataclass
class TableMethod(Method):
    """Solves any game whose candidates can be listed. The other fields force what it would choose itself."""

    name: str = "table"
    search: Approach | None = None
    unlabelled: bool | None = None
    is_thorough = True

    def refusal(self, request: Request) -> str | None:
        if self.unlabelled and not can_be_unlabelled(request):
            return "a game that renaming its variables changes"
        return None

    def seconds(self, request: Request) -> float:
        return effort.seconds(request)

    def prove(self, request: Request, means: Means) -> Bounds:
        table = self._table(request, self.unlabelled)
        if components.are_independent(request):
            table.most_members = MOST_MEMBERS
        clock = means.clock
        if yardstick := table.yardstick:
            clock = clock.share(
                1, lambda *bounds: means.clock.report(*map(float, map(yardstick.read, bounds)))
            )
        best = means.best
        known = (
            Known(best.lower, math.inf if best.upper is None else best.upper)
            if best and not yardstick
            else Known()
        )
        return TableBounds(solve_table(table, aim_of(request), means.backend, clock, self.search, known))

    def check(self, request: Request, data: Data) -> Bounds:
        if (unlabelled := data.get("unlabelled")) and replace(self, unlabelled=True).refusal(request):
            raise InputError("It assumes a symmetry that the game lacks.")
        return TableBounds(proof_from_data(self._table(request, unlabelled), aim_of(request), data))

    def _table(self, request: Request, unlabelled: bool | None) -> Table:
        return build_table(request, unlabelled)


@dataclass
class MoralMethod(TableMethod):
    """With no graph, a table of the DAGs with no v-structure. Its bounds come close, but need not meet."""

    name: str = "moral"

    def refusal(self, request: Request) -> str | None:
        return moral_refusal(request)

    def seconds(self, request: Request) -> float:
        return effort.moral_seconds(request)

    def prove(self, request: Request, means: Means) -> Bounds:
        try:
            return super().prove(request, means)
        except ImpossibleError:  # It is, but the two graphs at this dead end may differ in what was not seen.
            return Bounds()

    def _table(self, request: Request, unlabelled: bool | None) -> Table:
        game, symmetric = request.game, "symmetry" in request.reductions
        if unlabelled is None:
            unlabelled = len(game.variables) in FEWEST_RENAMINGS and symmetry_of(request) >= MANY_RENAMINGS
        space = ForgetfulSpace.of(game) if unlabelled else ListedMoralSpace.of(game, symmetric)
        return Table(space, "dominance" in request.reductions)


class TableBounds(Bounds):
    """What a proof on a table shows."""

    def __init__(self, proof: Proof) -> None:
        self.proof, self.space = proof, proof.table.space
        self.lower, self.upper, self.stopped = proof.lower, Fraction(proof.upper), proof.stopped
        self.policy, self.yardstick = TablePolicy(proof), proof.table.yardstick
        if self.yardstick:
            self.lower, self.upper = (Fraction(self.yardstick.read(b)) for b in (self.lower, self.upper))

    def orbits(self) -> list[Orbit]:
        return [Orbit(self.space.graph(row), share, int(self.space.sizes[row])) for row, share in self.mix]

    def nature(self) -> list[tuple[Graph, Fraction]]:
        batches = ((self.space.graphs(row), share) for row, share in self.mix)
        return [(graph, share / len(batch)) for batch, share in batches for graph in batch]

    def draw(self, k: int, rng: Random) -> list[Graph] | None:
        if not self.mix:
            return None
        graphs, shares = zip(*self.nature(), strict=True)
        return rng.choices(graphs, shares, k=k)

    def save(self) -> Data:
        is_unlabelled = isinstance(self.space, UnlabelledSpace)
        method = "table" if self.space.is_faithful else "moral"
        return {"method": method, "unlabelled": is_unlabelled, **proof_to_data(self.proof)}

    def rules_seen(self) -> list[object]:
        costs = self.space.game.costs
        prices = [
            [sorted(t), None if costs.reads_graph else str(costs.price(t))] for t in self.space.experiments
        ]
        return [prices, int(self.space.sizes.sum())]

    def wrong_answers(self) -> tuple[Fraction, Fraction] | None:
        if self.proof.aim == WORST_PLAY:
            return None
        _, wrong = self._by_row
        return self._mean(wrong), max(wrong)

    def evaluation(self) -> Evaluation | None:
        if self.space.game.costs.reads_graph or self.proof.aim == WORST_PLAY or not self.space.is_faithful:
            return None
        costs, wrong = self._by_row
        rows, worst = self.space.listed_rows(), int(costs.argmax())
        dearest = proved.worst_play(self.proof.everywhere, dearest=True)[0]
        graph = self.space.graph(worst)
        return Evaluation(
            costs[rows].tolist(), wrong[rows].tolist(), self._mean(costs), costs[worst], graph, dearest
        )

    def _mean(self, values: Exact) -> Fraction:
        return Fraction(values @ self.space.prior.astype(object), int(self.space.prior.sum()))

    @cached_property
    def _by_row(self) -> tuple[Exact, Exact]:
        subgame, sizes = self.proof.everywhere, self.space.sizes.tolist()
        flows, totals, coin = proved.exact_pass(self.proof.behaviour, subgame)
        wrong = subgame.wrong_answers(flows.astype(object))
        costs = np.array([plain(total) / (size * coin) for total, size in zip(totals, sizes, strict=True)])
        return (
            self.yardstick.costs(costs) if self.yardstick else costs,
            np.array([plain(total) / size for total, size in zip(wrong, sizes, strict=True)]),
        )

    @cached_property
    def mix(self) -> list[tuple[int, Fraction]]:
        """Nature's rows with their probabilities, most likely first."""
        mix = self.proof.mix or {}
        total = sum(mix.values())
        return sorted(
            ((row, weight / total) for row, weight in mix.items()), key=lambda pair: (-pair[1], pair[0])
        )
