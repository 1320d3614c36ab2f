"""Reductions that drop a rule about what is known, what is wanted or when a play ends."""

from dataclasses import replace
from fractions import Fraction
from math import inf

from discovery_game.game.game import Game
from discovery_game.rules.costs import Price
from discovery_game.rules.traits import Trait
from discovery_game.solvers.counting.prices import Prices
from discovery_game.solvers.counting.reach import hard_class
from discovery_game.solvers.method import HOPELESS
from discovery_game.solvers.reductions.base import Reduction
from discovery_game.solvers.request import Request
from discovery_game.solvers.solution import Solution
from discovery_game.solvers.table.effort import moral_seconds

ENDINGS = ("wrong_guess", "wrong_edge", "open_edge")
CAPS = ("max_experiments", "budget")
BACKGROUND = ("required", "forbidden", "tiers", "max_parents", "candidates")
PRICES = ("setup_cost", "target_cost", "cost", "cost_options")
HELP = Trait.ENDING | Trait.SIGNALS | Trait.GOAL_FUNCTION | Trait.FILTER
"""What `plainer` drops from a game with a graph, so that its value may rise."""


def without(game: Game, *dropped: str, **keys: object) -> Game:
    """The game on the same variables, with some keys dropped and others changed."""
    return game.replace(
        **{**dict.fromkeys((*dropped, "matrix")), "variables": game.variables, "graph": game.graph, **keys}
    )


def plainer(request: Request) -> Request:
    """A request whose strategies all serve for this one: it ignores the help that only a table could use."""
    game = request.game
    dropped = [*ENDINGS, "oracle", "oracle_options", "candidates", *["goal"] * game.has(Trait.GOAL_FUNCTION)]
    dropped += [*BACKGROUND, "goal"] * (game.graph is None)
    is_uneven = game.has(Trait.PRIOR_FUNCTION | Trait.FILTER) or not all(game.prior.odds.values())
    is_uneven |= game.graph is None and game.has(Trait.BACKGROUND | Trait.ODDS)
    objective = "minimax" if is_uneven and request.objective == "bayes" else request.objective
    dropped += ["prior"] * (objective != "bayes")
    return replace(request, game=without(game, *dropped), objective=objective, even=False)


class Plainer(Reduction):
    """An upper bound: ignore signals and background knowledge, and find out more than is wanted."""

    name = "plainer"
    refuses = Trait.OPAQUE | Trait.COST_READS_PAST

    def applies(self, request: Request) -> bool:
        game = request.game
        if game.has(Trait.SIGNALS | Trait.GOAL_FUNCTION | Trait.PRIOR_FUNCTION | Trait.FILTER):
            return True
        if game.graph is None:
            return game.has(Trait.BACKGROUND | Trait.GOAL | Trait.ODDS)
        return request.objective == "bayes" and not all(game.prior.odds.values())

    def seconds(self, request: Request) -> float:
        return 3

    def other(self, request: Request) -> Request:
        return plainer(request)

    def upper_factor(self, request: Request, found: Solution) -> Price:
        return Fraction(1)


class Endless(Reduction):
    """Never guess or stop. That is an upper bound, and a lower one as far as finishing is the cheaper."""

    name = "endless"
    refuses = Trait.OPAQUE | Trait.SIGNALS | Trait.CHANGING_PRICES | Trait.CAP

    def applies(self, request: Request) -> bool:
        return request.game.has(Trait.ENDING)

    def other(self, request: Request) -> Request:
        even = request.game.has(Trait.GUESS) and request.objective == "minimax"
        return replace(request, game=without(request.game, *ENDINGS), even=even or request.even)

    def lower_factor(self, request: Request, found: Solution) -> Price:
        """A strategy that ends early could finish instead, at no more than so many times the loss."""
        game, goal = request.game, request.game.goal
        factors: list[Price] = [Fraction(1)]
        if game.has(Trait.GUESS):
            # Among equally likely graphs, a guess is wrong at least half of the time.
            is_even = request.objective == "minimax" and not game.has(Trait.GOAL)
            loss = goal.penalty(1) * (1 if request.objective == "worst-case" else Fraction(is_even, 2))
            factors.append(loss / found.upper if found.upper else 0)
        if goal.open_edge is not None:
            dearest = inf if game.graph is None else _dearest_edge(game)
            factors.append(goal.open_edge / dearest if 0 < dearest < inf else 0)
        return min(factors)

    def upper_factor(self, request: Request, found: Solution) -> Price:
        return Fraction(1)


def _dearest_edge(game: Game) -> Price:
    """The most that it costs to settle one wanted edge by itself."""
    edges = filter(game.goal.wants, game.known.undirected)
    return max((min(map(game.single_price, edge)) for edge in edges), default=inf)


class Uncapped(Reduction):
    """A lower bound, and an upper one too if no play can reach the cap."""

    name = "uncapped"
    refuses = Trait.OPAQUE
    is_relaxation = True

    def applies(self, request: Request) -> bool:
        return request.game.has(Trait.CAP)

    def seconds(self, request: Request) -> float:
        return 4 if _is_slack(request.game) else 1

    def other(self, request: Request) -> Request:
        return replace(request, game=without(request.game, *CAPS))

    def upper_factor(self, request: Request, found: Solution) -> Price | None:
        can_follow = not request.game.has(Trait.ENDING | Trait.SIGNALS)
        return Fraction(1) if can_follow and _is_slack(request.game) else None


def _is_slack(game: Game) -> bool:
    """Whether the caps allow as many of the dearest experiment as there are variables with an open edge."""
    if game.graph is None or game.has(Trait.CHANGING_PRICES | Trait.SETS):
        return False
    names = {*edge for edge in game.known.undirected}
    prices = [price for name in names if (price := game.single_price(name)) != inf]
    is_enough = game.max_experiments is None or len(prices) <= game.max_experiments
    return is_enough and (game.budget is None or sum(prices) <= game.budget)


class WithinCaps(Reduction):
    """An upper bound from the strategy whose worst play is the best, if that play keeps the caps."""

    name = "within-caps"
    refuses = Trait.OPAQUE | Trait.CHANGING_PRICES

    def applies(self, request: Request) -> bool:
        return request.game.has(Trait.CAP)

    def seconds(self, request: Request) -> float:
        return inf if _is_slack(request.game) else 2

    def other(self, request: Request) -> Request:
        game = plainer(request).game
        is_counted = game.max_experiments is not None and not game.costs.function
        is_counted &= inf not in game.costs.per_target.values()
        return Request(without(game, *CAPS, *PRICES * is_counted), "worst-case", None, request.reductions)

    def upper_factor(self, request: Request, found: Solution) -> Price | None:
        game, costs = request.game, request.game.costs
        if found.upper is None:
            return None
        factor: Price = Fraction(1)
        if (found.game.costs.setup, found.game.costs.per_target) != (costs.setup, costs.per_target):
            factor = costs.setup + sum(sorted(costs.per_target.values(), reverse=True)[: game.max_targets])
        is_short = game.max_experiments is None or found.upper < (game.max_experiments + 1) * self._least(
            found.game
        )
        return factor if is_short and (game.budget is None or factor * found.upper <= game.budget) else None

    @staticmethod
    def _least(game: Game) -> Price:
        """The least price of an experiment that teaches something."""
        prices = Prices(game, game.variables)
        passive = game.costs.price(frozenset()) if game.graph is None and game.allows(frozenset()) else inf
        return min(passive, prices.least(1, 1, 0)) if prices.most_targets else Fraction(0)


class Dense(Reduction):
    """With no graph, a lower bound: Nature gives away a dense class.

    A wrong edge or a price that reads the past can cost more when there are fewer candidates.
    """

    name = "dense"
    refuses = Trait.OPAQUE | Trait.COST_READS_PAST
    objectives = ("minimax", "worst-case")
    is_relaxation = True

    def applies(self, request: Request) -> bool:
        game = request.game
        return game.graph is None and "candidates" not in game.keys and not game.goal.wrong_edge

    def seconds(self, request: Request) -> float:
        """A quick table of the moral DAGs starts from the same graphs, and gives a better bound as soon."""
        return inf if moral_seconds(request) < HOPELESS else 1

    def other(self, request: Request) -> Request:
        known = hard_class(request.game)
        if known.undirected:
            return replace(request, game=without(request.game, *BACKGROUND, "prior", graph=known))
        return replace(request, game=Game(request.game.variables, graph=[]))
