"""The Scientist's strategies as flows through a subgame: the game as one linear program."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from discovery_game.solvers.lp.backends import Program
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.support.arrays import Floats, Ints, Numbers, offsets, ranges, sums


class Aim(NamedTuple):
    """Minimise `mean` times the mean cost plus `worst` times the worst graph's, within a `guarantee`."""

    mean: Fraction = Fraction(0)
    worst: Fraction = Fraction(1)
    guarantee: Fraction | None = None


def prior_weights(subgame: Subgame, aim: Aim) -> Floats:
    """What the aim weighs each row's cost by, before Nature has a say."""
    if not aim.mean:
        return np.zeros(len(subgame.rows))
    prior = subgame.table.space.prior
    return float(aim.mean) * (prior[subgame.rows] / prior.sum()).astype(float)


def flow_program(subgame: Subgame, aim: Aim, unit: float, slots: Ints, rows: Ints) -> Program:
    """A column for the flow through each of `slots`, and a last one for the worst row's cost.

    An equation for each of their nodes says that what flows in flows out, with one unit at the root. An
    inequality bounds each of `rows`.
    """
    charges = subgame.charges
    amounts, sizes = subgame.table.float_amounts / unit, subgame.sizes
    factors = subgame.numbers(amounts.dtype)[0]
    nodes, owners = np.unique(subgame.owners[slots], return_inverse=True)
    equation, inequality, column = (
        _places(nodes, subgame.states),
        _places(rows, sizes),
        _places(slots, subgame.moves),
    )
    widths = np.diff(subgame.child_bounds)[slots]
    links, sources = ranges(subgame.child_bounds[slots], widths), np.repeat(np.arange(len(slots)), widths)
    children, inflow = subgame.child_nodes[links], np.ones(len(links)) if factors is None else factors[links]
    inside = equation[children] >= 0

    watched = np.flatnonzero(inequality[subgame.entry_rows] >= 0)
    bounds = np.searchsorted(watched, subgame.entry_bounds)
    counts = np.diff(bounds)[nodes][owners] * (subgame.prices[slots] > 0)
    charged = (column[charges.slots] >= 0) & (inequality[subgame.entry_rows[charges.entries]] >= 0)
    entries = np.append(watched[ranges(bounds[nodes][owners], counts)], charges.entries[charged])
    payers = np.append(np.repeat(np.arange(len(slots)), counts), column[charges.slots[charged]])
    paid = amounts[np.append(np.repeat(subgame.prices[slots], counts), charges.amounts[charged])]
    paid = subgame.scaled(paid, entries) / sizes[subgame.entry_rows[entries]]

    objective = np.append(np.zeros(len(slots)), float(aim.worst))
    if aim.mean:
        weights = prior_weights(subgame, aim) / sizes
        holders = np.repeat(np.arange(len(subgame.states)), np.diff(subgame.entry_bounds))
        weighed = subgame.scaled(weights[subgame.entry_rows], np.arange(len(holders)))
        mass = sums(holders, weighed, len(subgame.states))
        objective[:-1] = (
            amounts[subgame.prices] * mass[subgame.owners] + subgame.own_values(weights, amounts)
        )[slots]
    pieces = [
        (np.arange(len(slots)), owners, np.ones(len(slots))),
        (sources[inside], equation[children[inside]], -inflow[inside]),
        (payers, len(nodes) + inequality[subgame.entry_rows[entries]], paid),
        (
            np.full(len(rows), len(slots)),
            len(nodes) + np.arange(len(rows)),
            np.full(len(rows), -float(bool(aim.worst))),
        ),
    ]
    columns, places, values = (np.concatenate(piece) for piece in zip(*pieces, strict=True))
    cells, which = np.unique(columns[values != 0] << 32 | places[values != 0], return_inverse=True)
    ceilings = float(aim.guarantee or 0) / unit - subgame.handicaps(amounts) / sizes
    limits = np.concatenate([nodes == 0, ceilings[rows]])
    starts = offsets(np.bincount(cells >> 32, minlength=len(objective)))
    return Program(
        objective,
        starts,
        cells & 0xFFFFFFFF,
        sums(which, values[values != 0], len(cells)),
        limits,
        len(nodes),
    )


def _places(chosen: Ints, everything: Numbers) -> Ints:
    places = np.full(len(everything), -1)
    places[chosen] = np.arange(len(chosen))
    return places
