"""The least and the most that one target can cost, under a cost that reads the graph."""

from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from discovery_game.graphs.bitsets import members
from discovery_game.graphs.chordal.essential import Essential
from discovery_game.rules.costs import ByOutcome, Outcome, Price
from discovery_game.rules.moves import Targets
from discovery_game.rules.past import NO_PAST
from discovery_game.rules.unfolding import AnyDag, Member, Script
from discovery_game.support.errors import PluginError, TooLargeError
lazy from discovery_game.rules.watching import Watcher

if TYPE_CHECKING:
    from discovery_game.game.game import Game

LARGEST_TOLD_APART = 6
"""In a component of more variables, which no table settles at once, parents are only counted."""
EFFORT_PER_CALL, VARIABLES_PER_EFFORT = 8, 32
"""What it takes to make a watched graph, in the units of `Script.spend`."""


class Range(NamedTuple):
    """No candidate's price lies below `least` or above `most`."""

    least: ByOutcome
    most: ByOutcome


def by_outcome(game: Game) -> Range:
    """The range for each open variable of the game's graph, by its parents in its component.

    Raises TooLargeError if the function reads too much.
    """
    script = Script()
    dag = Member(Essential.of(game.known), game.index, script)
    watcher = Watcher(game.index, dag)
    near, seen = {}, dict[str, dict[Outcome, set[Price]]]()
    for vertex, part in dag.components.items():
        name = game.variables[vertex]
        if game.allows(targets := frozenset([name])):
            near[name] = frozenset(game.variables[v] for v in members(dag.chordal.adjacency[vertex] & part))
            prices = seen[name] = {}
            for _ in script.calls():
                dag.restart(vertex)
                price = _price(game, targets, watcher, script)
                is_told_apart = part.bit_count() <= LARGEST_TOLD_APART
                outcome = (
                    near[name].intersection(dag.ends(None, name)) if is_told_apart else dag.inside(vertex)
                )
                prices.setdefault(outcome, set()).add(price)
    least = {name: _picked(prices, min) for name, prices in seen.items()}
    most = {name: _picked(prices, max) for name, prices in seen.items()}
    return Range(ByOutcome(near, least), ByOutcome(near, most))


def dearest(game: Game, experiments: Iterable[Targets]) -> dict[Targets, Price]:
    """The most that each experiment costs on any DAG. Raises TooLargeError as `by_outcome` does."""
    script = Script()
    return {
        targets: max(
            _price(game, targets, Watcher(game.index, AnyDag(game.index, script)), script)
            for _ in script.calls()
        )
        for targets in experiments
    }


def _price(game: Game, targets: Targets, watcher: Watcher, script: Script) -> Price:
    script.spend(EFFORT_PER_CALL + len(game.variables) / VARIABLES_PER_EFFORT)
    try:
        return game.costs.price(targets, NO_PAST, watcher.graph())
    except PluginError as error:  # The DAG may be no candidate. If a play meets the error, it is raised then.
        raise TooLargeError(f"The cost could not be tried on every case. {error}") from None


def _picked(
    seen: Mapping[Outcome, set[Price]], pick: Callable[[Iterable[Price]], Price]
) -> dict[Outcome, Price]:
    """Where parents are only counted, a target is forbidden always or never."""
    prices = {outcome: pick(each) for outcome, each in seen.items()}
    if 0 in prices and inf in prices.values():
        extreme = pick(prices.values())
        return {count: extreme if inf in (price, extreme) else price for count, price in prices.items()}
    return prices
