"""What safety against the worst graph costs on average, and the best response to any mix of Nature's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from discovery_game.game.game import Game
from discovery_game.graphs.graph import Graph
from discovery_game.rules import numbers
from discovery_game.solvers.lp.backends import choose_backend
from discovery_game.solvers.request import REDUCTIONS, Request
from discovery_game.solvers.solution import Solution
from discovery_game.solvers.solve import find_obstacle, solve
from discovery_game.solvers.table import exact as proved
from discovery_game.solvers.table.flows import Aim
from discovery_game.solvers.table.proof import BAYES, MINIMAX, Proof
from discovery_game.solvers.table.search.equilibrium import Search
from discovery_game.solvers.table.solving import build_table, solve_table
from discovery_game.support.clock import Clock
from discovery_game.support.errors import InputError
from discovery_game.support.notebook import Pictured


class Point(NamedTuple):
    """A strategy's expected cost on its worst graph, and its mean cost under the prior."""

    guarantee: Fraction
    mean: Fraction


@dataclass(frozen=True, repr=False)
class Tradeoff(Pictured):
    """The corners of the least mean cost as a function of the guarantee. It is straight between them.

    A strategy achieves each point. If the curve is not `exact`, the true one may lie lower.
    """

    points: tuple[Point, ...]
    exact: bool

    def rows(self) -> list[dict[str, Any]]:
        """The points as floats, with their fractions as text."""
        return [
            {"guarantee": float(guarantee), "mean": float(mean)}
            | {"exact_guarantee": numbers.as_text(guarantee), "exact_mean": numbers.as_text(mean)}
            for guarantee, mean in self.points
        ]

    def __repr__(self) -> str:
        rows = [
            ("Guarantee", "Least mean cost"),
            *(tuple(map(numbers.readable, point)) for point in self.points),
        ]
        width = max(len(left) for left, _ in rows)
        note = [] if self.exact else ["The curve was not proved in full: the true one may lie lower."]
        return "\n".join([f"{left:<{width}}  {right}" for left, right in rows] + note)


def tradeoff(game: Game, *, backend: object = "highs", time_limit: float | None = None) -> Tradeoff:
    """The whole curve from the minimax strategy to the Bayes strategy.

    Each chord between two known points is priced as one objective, which either proves it or finds a corner.

    >>> tradeoff(Game(variables=3, setup_cost=0, target_cost=1)).points[-1].mean
    Fraction(1, 1)
    """
    request = Request.checked(game, "bayes", None, REDUCTIONS)
    if obstacle := find_obstacle(request):
        raise InputError(f"The game is impossible. {obstacle.reason}")
    clock, solver, table = Clock.checked(time_limit), choose_backend(backend), build_table(request)
    with clock.catching_interrupts():
        cheapest = solve_table(table, BAYES, solver, clock)
        proofs, columns = [cheapest], [cheapest.behaviour]

        def optimise(aim: Aim, start: Proof) -> Proof:
            search = Search(Proof(table, aim, start.behaviour), solver, clock, [*columns, start.behaviour])
            search.run()
            columns[:] = search.columns
            proofs.append(search.proof)
            return search.proof

        safest = optimise(MINIMAX, cheapest)
        left, right = (
            _point(optimise(BAYES._replace(guarantee=Fraction(safest.upper)), safest)),
            _point(cheapest),
        )
        points, chords = {left, right}, [(left, right)]
        while chords and not clock.expired:
            left, right = chords.pop(0)
            if left.guarantee < right.guarantee and left.mean > right.mean:
                slope = (left.mean - right.mean) / (right.guarantee - left.guarantee)
                proof = optimise(Aim(Fraction(1), slope), safest)
                if proof.upper < left.mean + slope * left.guarantee:
                    points.add(middle := _point(proof))
                    chords += [(left, middle), (middle, right)]
    return Tradeoff(_corners(points), not chords and all(proof.is_exact for proof in proofs))


def best_response(
    game: Game, mix: Mapping[Graph, Any] | Iterable[tuple[Any, Any]], **options: Any
) -> Solution:
    """The cheapest strategy when Nature draws from `mix`, which pairs graphs with probabilities.

    She must still be sure of the goal, so the other candidates count though they have no weight.

    >>> best_response(Game(variables=2), [([("X1", "X2")], 1)]).first_move
    {frozenset({'X1'}): Fraction(1, 1)}
    """
    weights: dict[Graph, Fraction] = defaultdict(Fraction)
    for source, weight in mix.items() if isinstance(mix, Mapping) else mix:
        graph = game.source.checked(source)
        if game.listing.graphs.find(graph) < 0:
            raise InputError(f"Nature's mix holds a graph that is not a candidate: {graph}.")
        weights[graph] += numbers.amount(weight, "A probability")
    chances = numbers.distribution(weights, "Nature's mix")

    def natures_mix(graph: Any) -> Fraction:
        return chances.get(Graph(game.variables, graph.edges, (), graph.graph["confounded"]), Fraction(0))

    return solve(game.replace(prior=natures_mix), "bayes", **options)


def _point(proof: Proof) -> Point:
    strategy = proof.behaviour, proof.everywhere
    return Point(proved.worst_cost(*strategy), proved.mean_cost(*strategy))


def _corners(points: Iterable[Point]) -> tuple[Point, ...]:
    """The falling part of the lower convex hull."""
    hull: list[Point] = []
    for point in sorted(points):
        if hull and point.mean >= hull[-1].mean:
            continue
        while len(hull) > 1:
            first, second = (
                (b.mean - a.mean) / (b.guarantee - a.guarantee) for a, b in pairwise([*hull[-2:], point])
            )
            if first < second:
                break
            hull.pop()
        hull.append(point)
    return tuple(hull)
