"""`ratio` and `regret` from each part's own table, or from its minimax bounds.

The ratio is at most t just if the worst of cost less t times verification cost is at most 0, and that is a
sum over the parts. So t is raised to the ratio that Nature's mixes force, until it stops rising (Dinkelbach's
iteration). A part with no table has minimax bounds, and bounds on its verification costs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from discovery_game.knowledge.factored import Factored
from discovery_game.rules.numbers import from_text
from discovery_game.solvers import components
from discovery_game.solvers.engine import Engine
from discovery_game.solvers.method import QUICK, Bounds, Data, ImpossibleError, Means, Method, Part
from discovery_game.solvers.relative.bounds import RelativeBounds
from discovery_game.solvers.relative.pieces import Piece, total
from discovery_game.solvers.relative.span import verification_span
from discovery_game.solvers.request import RELATIVE, Request
from discovery_game.solvers.table.method import MOST_MEMBERS, TableBounds, TableMethod
from discovery_game.solvers.table.proof import MINIMAX
from discovery_game.solvers.table.saved import proof_from_data
from discovery_game.solvers.table.solving import build_table, first_proof, solve_table
from discovery_game.solvers.table.spaces.unlabelled import SIZES
from discovery_game.solvers.table.verifying import verification_costs
from discovery_game.solvers.table.yardstick import Yardstick, check_positive
from discovery_game.support.errors import InputError

ROUNDS_LEFT = 3
"""The iteration seldom needs more rounds than this, so each gets this share of the time that is left."""


@dataclass
class RelativeMethod(Method):
    """`minimax` bounds the parts that have no table. Without `tables`, none has."""

    minimax: Engine
    name: str = "relative"
    tables: bool = True
    objectives = tuple(RELATIVE)

    def refusal(self, request: Request) -> str | None:
        return super().refusal(request) or (request.start and "a later state") or None

    def seconds(self, request: Request) -> float:
        game = request.game
        if components.are_independent(request):
            return QUICK / 4 if len(_parts(request)) > 1 else 1
        if game.graph is None:
            return 1 if len(game.variables) > SIZES[-1] else math.inf
        return 1 if not game.has(Factored.refuses) and Factored.of(game).is_large else math.inf

    def prove(self, request: Request, means: Means) -> Bounds:
        try:
            return RelativeBounds(request, self._rounds(request, replace(means, best=None)))
        except ImpossibleError as error:
            if error.twins and components.are_independent(request):
                first, second = (components.joined(request.game.known, [twin]) for twin in error.twins)
                error.twins = first, second
            raise

    def check(self, request: Request, data: Data) -> Bounds:
        parts = _parts(request)
        if not 1 <= len(data["rounds"]) <= 2 or any(len(each) != len(parts) for each in data["rounds"]):
            raise InputError("It belongs to a game with other components.")
        return RelativeBounds(
            request, [list(map(self._checked, parts, each, strict=True)) for each in data["rounds"]]
        )

    def _checked(self, request: Request, data: Data) -> Piece:
        if data["rate"] is not None:
            return _Tabled(request).check(from_text(data["rate"]), data["proofs"][0])
        [part] = self.minimax.check(request, [data["proofs"]])
        return Piece.from_minimax(part, verification_span(part.game))

    def _rounds(self, request: Request, means: Means) -> list[list[Piece]]:
        parts = _parts(request)
        with_tables = self.tables and len(parts) > 1
        tabled = {
            place: _Tabled(part)
            for place, part in enumerate(parts)
            if with_tables and TableMethod().seconds(part) < math.inf
        }
        large, bounded = [place for place in range(len(parts)) if place not in tabled], {}
        for waiting, place in zip(range(len(large), 0, -1), large, strict=True):
            clock = means.clock.share(1 / (waiting + bool(tabled) / ROUNDS_LEFT))
            bounded[place] = self._from_minimax(parts[place], replace(means, clock=clock))
        if not large and request.objective == "ratio":
            check_positive(sum(each.costs.amounts[0] for each in tabled.values()))
        rounds: list[list[Piece]] = []
        sides = [[piece.floor for piece in bounded.values()]]
        if bounded and tabled:
            sides.append([*piece.ceiling for piece in bounded.values()])
        rate = RELATIVE["ratio"]
        for side in sides:
            while not rounds or not means.clock.expired:
                clock = means.clock.share(1 / ROUNDS_LEFT)
                found = {
                    place: each.solve(rate, replace(means, clock=clock)) for place, each in tabled.items()
                }
                rounds.append([(bounded | found)[place] for place in range(len(parts))])
                cost, verification = total([*side, *(piece.floor for piece in found.values())])
                if not (tabled and verification) or cost <= rate * verification:
                    break
                rate = cost / verification
        return rounds

    def _from_minimax(self, request: Request, means: Means) -> Piece:
        span = verification_span(request.game)
        parts: Sequence[Part] = self.minimax.solve(request, means)
        return Piece.from_minimax(parts[0], span)


def _parts(request: Request) -> list[Request]:
    return components.split(replace(request, objective="minimax"))


class _Tabled:
    """One part's table, which serves for every rate."""

    def __init__(self, request: Request) -> None:
        self.table = build_table(request)
        if not (costs := verification_costs(self.table.space)):
            first_proof(self.table, MINIMAX)  # raises ImpossibleError, with the graphs that show it
        assert costs
        self.costs, self.table.most_members = costs, MOST_MEMBERS
        self.last: Piece | None = None

    def solve(self, rate: Fraction, means: Means) -> Piece:
        if not self.last or (len(self.costs.amounts) > 1 and rate != self.last.rate):
            self.table.yardstick = Yardstick.regret(self.costs, rate)
            proof = solve_table(self.table, MINIMAX, means.backend, means.clock)
            self.last = Piece.from_table(TableBounds(proof), self.costs, rate)
        return self.last

    def check(self, rate: Fraction, data: Data) -> Piece:
        self.table.yardstick = Yardstick.regret(self.costs, rate)
        return Piece.from_table(TableBounds(proof_from_data(self.table, MINIMAX, data)), self.costs, rate)
