"""The passes over a subgame's arrays. `factors` or `scales` are None if all are 1.

Indices come unsigned, which spares numba a test for negative ones at every step.
"""

import numpy as np

from discovery_game.support.arrays import Bools, Floats, Ints, Numbers
from discovery_game.support.clock import in_time
from discovery_game.support.jit import Kernel, lean

NODES_PER_LOOK = 1000
"""An exact pass takes some milliseconds over this many nodes, and then looks at the clock."""


def run(
    function: Kernel, inputs: tuple[object, ...], outputs: tuple[Numbers, ...], nodes: Ints | None = None
) -> None:
    """Run a pass compiled on floats, or the same code interpreted on exact numbers.

    If there are `nodes`, it takes those to visit as its first argument.
    """
    if outputs[0].dtype != object:
        function(*([] if nodes is None else [nodes]), *inputs, *outputs)
        return
    results = [output.tolist() for output in outputs]
    given = [item.tolist() if isinstance(item, np.ndarray) else item for item in in_time(inputs)]
    if nodes is None:
        function.py_func(*given, *results)
    else:
        for start in in_time(range(0, len(nodes), NODES_PER_LOOK)):
            function.py_func(nodes[start : start + NODES_PER_LOOK].tolist(), *given, *results)
    for output, result in zip(outputs, results, strict=True):
        output[:] = result


@lean
def backward(
    nodes: Ints,
    slot_bounds: Ints,
    child_bounds: Ints,
    child_nodes: Ints,
    entry_bounds: Ints,
    entry_rows: Ints,
    factors: Floats | None,
    scales: Floats | None,
    weights: Floats,
    prices: Ints,
    amounts: Floats,
    is_open: Bools,
    margin: float,
    floor: float,
    slot_values: Floats,
    values: Floats,
    choices: Ints,
) -> None:
    """Give each node its expected cost and its best slot, children first. Slots start at their own values."""
    for node in nodes:
        mass = best = 0
        for entry in range(entry_bounds[node], entry_bounds[node + 1]):
            weight = weights[entry_rows[entry]]
            mass += weight if scales is None else weight * scales[entry]
        if floor >= 0 and is_open[node]:
            values[node] = floor * mass
            continue
        choice = -1
        for slot in range(slot_bounds[node], slot_bounds[node + 1]):
            value = slot_values[slot] + amounts[prices[slot]] * mass
            for link in range(child_bounds[slot], child_bounds[slot + 1]):
                rest = values[child_nodes[link]]
                value += rest if factors is None else rest * factors[link]
            slot_values[slot] = value
            if choice < 0 or value < best * margin:
                best, choice = value, int(slot)
        if choice >= 0:
            values[node], choices[node] = best, choice


@lean
def worst_backward(
    nodes: Ints,
    slot_bounds: Ints,
    child_bounds: Ints,
    child_nodes: Ints,
    dearest: bool,
    slot_values: Floats,
    values: Floats,
    choices: Ints,
) -> None:
    """As `backward`, for the cost of the worst play. A node picks its cheapest slot, or its `dearest`."""
    for node in nodes:
        for slot in range(slot_bounds[node], slot_bounds[node + 1]):
            rest = 0
            for link in range(child_bounds[slot], child_bounds[slot + 1]):
                rest = max(rest, values[child_nodes[link]])
            slot_values[slot] += rest
            if choices[node] < 0 or (slot_values[slot] < values[node]) != dearest:
                values[node], choices[node] = slot_values[slot], slot


@lean
def forward(
    nodes: Ints,
    slot_bounds: Ints,
    child_bounds: Ints,
    child_nodes: Ints,
    entry_bounds: Ints,
    entry_rows: Ints,
    factors: Floats | None,
    scales: Floats | None,
    chances: Floats,
    prices: Ints,
    amounts: Floats,
    reach: Floats,
    flows: Floats,
    totals: Floats,
) -> None:
    """Send what reaches each node on through its slots, and charge its rows for them."""
    for node in nodes:
        if reach[node] == 0:
            continue
        paid = 0
        for slot in range(slot_bounds[node], slot_bounds[node + 1]):
            if chances[slot] != 0:
                flow = flows[slot] = reach[node] * chances[slot]
                paid += flow * amounts[prices[slot]]
                for link in range(child_bounds[slot], child_bounds[slot + 1]):
                    reach[child_nodes[link]] += flow if factors is None else flow * factors[link]
        for entry in range(entry_bounds[node], entry_bounds[node + 1]):
            totals[entry_rows[entry]] += paid if scales is None else paid * scales[entry]
