"""Exact bounds from a strategy of either player, with no linear program.

Floats serve in two ways, both rigorous. Whole numbers below 2^53 are exact in them. And a sum of up to 10^8
terms that are not negative has a relative error below MARGIN, so what floats put that far from the best is
not the best, and the exact pass can skip it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np

from discovery_game.rules.numbers import integers, plain
from discovery_game.solvers.table import growth
from discovery_game.solvers.table.behaviour import Behaviour
from discovery_game.solvers.table.store import Table
from discovery_game.solvers.table.subgame import Subgame, as_exact
from discovery_game.support.arrays import Exact, Floats, Ints
from discovery_game.support.clock import Clock

MARGIN = 1e-7
"""Ten times the relative error of a sum of 10^8 terms."""
EXACT_IN_FLOATS = 2**53

Mix = Mapping[int, Fraction]
"""The weight of each of some rows."""


def best_response(table: Table, mix: Mix, prior: Fraction, clock: Clock) -> tuple[Fraction, Behaviour]:
    """The least expected cost against `mix` plus `prior` times the prior, and a strategy that has it."""
    rows = None if prior else np.array(sorted(mix), np.int64)
    subgame = growth.partial_subgame(table, rows, clock)
    weights, unit = _weights(subgame, mix, prior)
    rounded = (weights / weights.max()).astype(float)
    subgame = growth.settled(subgame, rounded, clock)[0]
    lower, strategy = _exact_response(subgame, rows, weights, rounded, table.floor)
    if subgame.open.any():
        strategy = _exact_response(subgame, rows, weights, rounded, None)[1]
    return lower / unit, strategy


def _exact_response(
    subgame: Subgame,
    rows: Ints | None,
    weights: Exact,
    rounded: Floats,
    floor: Fraction | None,
) -> tuple[Fraction, Behaviour]:
    table = subgame.table
    (least, *amounts), coin = integers([floor or 0, *table.contexts.amounts])
    whole_floor = None if floor is None else least
    mass = weights @ table.space.sizes[subgame.rows].astype(object)
    if subgame.is_whole and max(*amounts, least, mass) < EXACT_IN_FLOATS:
        response = subgame.respond(weights.astype(float), np.array(amounts, float), floor=whole_floor)
        if response.slot_values.max(where=response.slot_values < np.inf, initial=0) < EXACT_IN_FLOATS:
            return plain(response.values[0]) / coin, Behaviour.choosing(subgame, response.choices)
    rough = subgame.respond(rounded, table.float_amounts, floor=floor)
    close = np.zeros(len(table.moves), bool)
    close[subgame.moves] = rough.slot_values <= rough.values[subgame.owners] * (1 + MARGIN)
    close[subgame.moves[subgame.open[subgame.owners]]] = floor is None
    subgame = Subgame(table, rows, close.__getitem__)
    response = subgame.respond(weights, np.array(amounts, object), floor=whole_floor)
    return plain(response.values[0]) / coin, Behaviour.choosing(subgame, response.choices)


def relaxed_responses(
    table: Table, mix: Mix, clock: Clock, openings: Sequence[int], enough: Fraction | float = math.inf
) -> dict[int, Fraction | float]:
    """A lower bound on the cost against `mix` of each of some openings, without building it in this table.

    It is the cost when the Scientist is told that the graph is one in the mix or differs from one in a pair.
    With no mix, it is the mean cost. A rougher bound serves if it reaches `enough`, or an earlier one.
    """
    bounds: dict[int, Fraction | float] = {}
    for opening in openings:
        for bound in _ever_closer(table, mix, opening, clock, enough < math.inf):
            if bound >= enough:
                break
        bounds[opening], enough = bound, min(enough, bound)
    return bounds


def _ever_closer(
    table: Table, mix: Mix, opening: int, clock: Clock, roughly: bool
) -> Iterator[Fraction | float]:
    """Lower bounds on an opening's cost, each dearer to find. Unless `roughly`, only the last."""
    space, prior = table.space, Fraction(not mix)
    if opening == space.at_once:
        yield space.least_at_once(mix)
        return
    if roughly and prior:
        yield space.least_mean(opening)
    rows = np.array(list(mix) or range(len(space.sizes)))
    smaller = table.on(space.bounding(rows))
    own = dict(zip(smaller.space.places_of(rows).tolist(), mix.values(), strict=False))
    if not smaller.viable(np.array([smaller.open(opening)]), clock)[0]:
        yield math.inf
        return
    if roughly:
        rows = np.array(sorted(own)) if own else rows
        subgame = growth.shallow_subgame(smaller, rows, clock)
        weights, unit = _weights(subgame, own, prior)
        rounded = (weights / weights.max()).astype(float)
        yield _exact_response(subgame, rows, weights, rounded, smaller.floor)[0] / unit
    yield best_response(smaller, own, prior, clock)[0]


def worst_play(subgame: Subgame, dearest: bool) -> tuple[Fraction, Ints]:
    """The cost of the worst play with the subgame's best choices, or its `dearest`, and those choices."""
    amounts, coin = integers(subgame.table.contexts.amounts)
    small = max(amounts) * len(subgame.states) < EXACT_IN_FLOATS
    response = subgame.worst(np.array(amounts, float if small else object), dearest)
    return plain(response.values[0]) / coin, response.choices


def row_costs(behaviour: Behaviour, subgame: Subgame) -> Floats:
    """Each row's expected cost in floats."""
    totals = subgame.spread(behaviour.chances_of(subgame.moves), subgame.table.float_amounts)[1]
    return totals / subgame.sizes


def exact_pass(behaviour: Behaviour, subgame: Subgame) -> tuple[Exact, Exact, int]:
    """The exact flow through each slot, and each row's total cost as numerators with their denominator."""
    amounts, coin = integers(subgame.table.contexts.amounts)
    if subgame.is_whole and behaviour.is_pure and max(amounts) < EXACT_IN_FLOATS:
        flows, totals = subgame.spread(subgame.picking(behaviour.moves), np.array(amounts, float))
        if totals.max() < EXACT_IN_FLOATS:
            return flows.astype(np.int64), totals.astype(np.int64).astype(object), coin
    return *subgame.spread(behaviour.chances_of(subgame.moves, object), np.array(amounts, object)), coin


def exact_costs(behaviour: Behaviour, subgame: Subgame) -> list[Fraction]:
    """Each row's exact expected cost."""
    _, totals, coin = exact_pass(behaviour, subgame)
    sizes = subgame.table.space.sizes[subgame.rows].tolist()
    return [plain(total) / (size * coin) for total, size in zip(totals, sizes, strict=True)]


def worst_cost(behaviour: Behaviour, everywhere: Subgame | None, rough: Floats | None = None) -> Fraction:
    """The exact expected cost on the worst row. Its own subgame or its `row_costs` save work, if at hand."""
    rough = row_costs(behaviour, everywhere or behaviour.subgame()) if rough is None else rough
    rows = np.flatnonzero(rough >= rough.max() * (1 - MARGIN))
    subgame = everywhere if everywhere and len(rows) == len(rough) else behaviour.subgame(rows)
    _, totals, coin = exact_pass(behaviour, subgame)
    pairs = set(zip(totals.tolist(), subgame.table.space.sizes[rows].tolist(), strict=True))
    return max(plain(total) / (size * coin) for total, size in pairs)


def prior_mean(totals: Exact, table: Table) -> Fraction:
    """The mean under the prior, from each row's exact total."""
    space = table.space
    if (space.prior == space.sizes).all():
        return plain(totals.sum()) / int(space.sizes.sum())
    shares, per_share = _shares(space.prior, space.sizes)
    return plain(totals @ shares) / (per_share * int(space.prior.sum()))


def mean_cost(behaviour: Behaviour, everywhere: Subgame) -> Fraction:
    """The exact mean cost under the prior."""
    _, totals, coin = exact_pass(behaviour, everywhere)
    return prior_mean(totals, everywhere.table) / coin


def _shares(weights: Exact, sizes: Exact) -> tuple[Exact, int]:
    """Each weight divided by its size, as numerators with their denominator."""
    if (weights % sizes == 0).all():
        return (weights // sizes).astype(object), 1
    shares, denominator = integers(as_exact(weights) / as_exact(sizes))
    return np.array(shares, object), denominator


def _weights(subgame: Subgame, mix: Mix, prior: Fraction) -> tuple[Exact, int]:
    """The weight of one candidate of each row, as numerators with their denominator."""
    space = subgame.table.space
    sizes = space.sizes[subgame.rows].astype(object)
    shares, per_share = _shares(space.prior[subgame.rows], sizes) if prior else (0 * sizes, 1)
    places = np.searchsorted(subgame.rows, list(mix))
    extra = [weight / sizes[place] for place, weight in zip(places, mix.values(), strict=True)]
    (each, *extra), unit = integers([prior / (per_share * int(space.prior.sum())), *extra])
    weights = shares * each
    weights[places] += np.array(extra, object)
    return weights, unit
