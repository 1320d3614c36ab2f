"""Predictive regret matching: many cheap passes that come close to an equilibrium with a large support."""

import numpy as np

from discovery_game.solvers.table.behaviour import Behaviour
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.support.arrays import Bools, Floats, Ints
from discovery_game.support.clock import Clock
from discovery_game.support.jit import lean


class Regrets:
    """Both players' regrets, kept by move and by row so that they outlive a subgame."""

    def __init__(self, rows: int) -> None:
        self.by_move, self.by_row = np.zeros(0), np.zeros(rows)

    def play(self, subgame: Subgame, rounds: int, clock: Clock) -> tuple[Behaviour, Floats]:
        """Play some rounds, and return both players' average strategies, later rounds weighing more."""
        table = subgame.table
        amounts, sizes = table.float_amounts, subgame.sizes
        factors, scales = subgame.numbers(amounts.dtype)
        prices = amounts[subgame.prices]
        built = subgame.respond(1 / sizes, amounts).slot_values < np.inf
        self.by_move = np.append(self.by_move, np.zeros(len(table.moves) - len(self.by_move)))
        regrets, own = self.by_move[subgame.moves], self.by_row[subgame.rows]
        mix = _matching(own, np.ones(len(own)))
        chances, values = subgame.usual.astype(float), np.zeros(len(subgame.states))
        total_flows, total_mix = np.zeros(len(chances)), np.zeros(len(mix))
        for step in range(1, rounds + 1):
            weights = mix / sizes
            numbers = (factors, scales, weights, prices, subgame.own_values(weights, amounts))
            _learn(*subgame.shape, *numbers, built, regrets, chances, values)
            flows, totals = subgame.spread(chances, amounts)
            gains = totals / sizes - (mix * totals / sizes).sum()
            own = np.maximum(own + gains, 0)
            flows *= step**2
            total_flows += flows
            mix = _matching(own + gains, mix)
            total_mix += step**2 * mix
            if clock.expired:
                break
        self.by_move[subgame.moves], self.by_row[subgame.rows] = regrets, own
        return Behaviour.following(subgame, total_flows), total_mix / total_mix.sum()


def _matching(regrets: Floats, otherwise: Floats) -> Floats:
    positive = np.maximum(regrets, 0) if regrets.max() > 0 else otherwise
    return positive / positive.sum()


@lean
def _learn(
    slot_bounds: Ints,
    child_bounds: Ints,
    child_nodes: Ints,
    entry_bounds: Ints,
    entry_rows: Ints,
    factors: Floats | None,
    scales: Floats | None,
    weights: Floats,
    prices: Floats,
    slot_values: Floats,
    built: Bools,
    regrets: Floats,
    chances: Floats,
    values: Floats,
) -> None:
    """Update each node's regrets, and match its chances to them with this round's counted once more."""
    for place in range(len(values)):
        node = np.uint32(len(values) - 1 - place)
        mass = expected = total = 0.0
        for entry in range(entry_bounds[node], entry_bounds[node + 1]):
            mass += weights[entry_rows[entry]] * (1.0 if scales is None else scales[entry])
        values[node] = 0
        if mass == 0 and node:
            continue
        slots = range(slot_bounds[node], slot_bounds[node + 1])
        for slot in slots:
            value = slot_values[slot] + prices[slot] * mass
            for link in range(child_bounds[slot], child_bounds[slot + 1]):
                value += values[child_nodes[link]] * (1.0 if factors is None else factors[link])
            slot_values[slot] = value
            expected += chances[slot] * value
        values[node] = expected
        if slot_bounds[node + 1] - slot_bounds[node] == 1:
            continue
        for slot in slots:
            gain = expected - slot_values[slot] if built[slot] else 0.0
            regrets[slot] = max(regrets[slot] + gain, 0.0)
            slot_values[slot] = max(regrets[slot] + gain, 0.0)
            total += slot_values[slot]
        if total > 0:
            for slot in slots:
                chances[slot] = slot_values[slot] / total
