"""The verification cost of each row of a space."""

import math
from fractions import Fraction

import numpy as np

from discovery_game.game.covering import Covering
from discovery_game.rules.numbers import integers, plain
from discovery_game.solvers.request import RELATIVE
from discovery_game.solvers.table.exact import EXACT_IN_FLOATS
from discovery_game.solvers.table.kernels import WIDE
from discovery_game.solvers.table.passes import run
from discovery_game.solvers.table.spaces.base import Space
from discovery_game.solvers.table.spaces.listed import ListedSpace
from discovery_game.solvers.table.spaces.unlabelled import UnlabelledSpace
from discovery_game.solvers.table.store import Table
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.solvers.table.yardstick import VerificationCosts, Yardstick
from discovery_game.support.arrays import Floats, Ints
from discovery_game.support.clock import Clock
from discovery_game.support.errors import UnsupportedError
from discovery_game.support.jit import kernel


def yardstick_for(space: Space, objective: str) -> Yardstick | None:
    """How an objective measures each row. None if it takes costs as they are, or the game is impossible."""
    if objective in RELATIVE and (costs := verification_costs(space)):
        return Yardstick.ratio(costs) if objective == "ratio" else Yardstick.regret(costs)
    return None


def verification_costs(space: Space) -> VerificationCosts | None:
    """Each row's verification cost, or None if some graph cannot be verified at any price."""
    game = space.game
    if isinstance(space, UnlabelledSpace):
        amounts, places = Covering(game).of_batch(space.layout, space.experiments)
    elif (
        isinstance(space, ListedSpace) and Covering.suits(game) and space.start.count == len(game.listing) > 1
    ):
        amounts, places = Covering(game).of_batch(game.candidates.take(space.leaders), space.experiments)
    else:
        amounts, places = cheapest_plays(space)
    if math.inf in amounts:
        return None
    distinct = sorted({Fraction(amount) for amount in amounts})
    number = {amount: place for place, amount in enumerate(distinct)}
    return VerificationCosts(distinct, np.array([number[Fraction(amount)] for amount in amounts])[places])


def cheapest_plays(space: Space, rows: Ints | None = None) -> tuple[list[Fraction | float], Ints]:
    """The least that any play costs on each of the `rows`: some amounts, and each row's place among them."""
    if space.noisy.any():
        raise UnsupportedError("Not supported: verification costs with a noisy oracle.")
    table, clock = Table(space), Clock()
    for opening in space.openings:
        table.open(opening)
    # Someone who knows the graph may risk a dead end that only other graphs lead to.
    subgame = Subgame(
        table, rows, lambda moves: np.ones(len(moves), bool), lambda states: table.expand(states, WIDE, clock)
    )
    charges = subgame.charges
    wholes, coin = integers(table.contexts.amounts)
    kind = float if max(wholes) * len(subgame.states) < EXACT_IN_FLOATS else object
    amounts = np.array(wholes, kind)
    first_charges = np.searchsorted(charges.slots, np.arange(len(subgame.moves) + 1))
    prices = amounts[subgame.prices], first_charges, amounts[charges.amounts]
    least, rest = np.full(len(subgame.carriers), np.inf, kind), np.zeros(len(space.row), kind)
    run(_cheapest, (*subgame.shape[:4], subgame.carriers, *prices), (least, rest))
    by_row = np.full(len(subgame.rows), 0 if space.finished else np.inf, kind)
    for first in subgame.child_nodes[: subgame.child_bounds[subgame.slot_bounds[1]]]:
        entries = slice(*subgame.entry_bounds[first : first + 2])
        np.minimum.at(by_row, subgame.entry_rows[entries], least[entries])
    found, places = np.unique(by_row, return_inverse=True)
    return [each if each == math.inf else plain(each) / coin for each in found.tolist()], places


@kernel
def _cheapest(
    slot_bounds: Ints,
    child_bounds: Ints,
    child_nodes: Ints,
    entry_bounds: Ints,
    carriers: Ints,
    prices: Floats,
    first_charges: Ints,
    charges: Floats,
    least: Floats,
    rest: Floats,
) -> None:
    """Give each entry the `least` that a play from its node costs on it. `rest` is scratch, by carrier."""
    for node in range(len(slot_bounds) - 2, 0, -1):
        first, end = entry_bounds[node], entry_bounds[node + 1]
        for slot in range(slot_bounds[node], slot_bounds[node + 1]):
            for link in range(child_bounds[slot], child_bounds[slot + 1]):
                for entry in range(entry_bounds[child_nodes[link]], entry_bounds[child_nodes[link] + 1]):
                    rest[carriers[entry]] = least[entry]
            by_graph = first_charges[slot] < first_charges[slot + 1]
            for entry in range(first, end):
                price = charges[first_charges[slot] + entry - first] if by_graph else prices[slot]
                least[entry] = min(least[entry], price + rest[carriers[entry]])
                rest[carriers[entry]] = 0
