"""The part of a table that some rows can reach, packed for passes in floats or in exact numbers."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from discovery_game.graphs.batches import label
from discovery_game.solvers.table import kernels
from discovery_game.solvers.table.guesses import Guesses
from discovery_game.solvers.table.kernels import ACTION, CONTEXT, LINKS, POOL, SIZE, STATE, WIDE
from discovery_game.solvers.table.passes import backward, forward, run, worst_backward
from discovery_game.solvers.table.store import Table
from discovery_game.support.arrays import Bools, Exact, Floats, Ints, Numbers, offsets, ranges, sums
from discovery_game.support.clock import check_time
from discovery_game.support.jit import Kernel
from discovery_game.support.resources import check_memory

SHORT_LOOP = 12
"""A loop of this many steps or more runs at full speed whatever the loop before it."""
BYTES_PER_CHARGE = 80
"""Its slot, entry and amount, and the arrays that they are worked out from."""


class Charges(NamedTuple):
    """What some slots cost on each entry of their nodes, as the numbers of amounts. Slots are in order."""

    slots: Ints
    entries: Ints
    amounts: Ints


class Response(NamedTuple):
    """The value of each node and of each slot, and the slot that each node picks, or -1."""

    values: Numbers
    slot_values: Numbers
    choices: Ints


class Subgame:
    """Nodes are states, parents first; slots are their moves; entries are their members from the `rows`.

    Arrays by row follow the order of `rows`. A pass is in floats if its amounts are, and otherwise exact.
    Most slots have one price. A cost that reads the graph has a charge for each entry instead, and
    `guesses` have their losses.
    """

    def __init__(
        self,
        table: Table,
        rows: Ints | None,
        usable: Callable[[Ints], Bools],
        prepare: Callable[[Ints], object] | None = None,
    ) -> None:
        self.table, space = table, table.space
        self.rows = np.arange(len(space.sizes)) if rows is None else rows
        places = np.full(0 if rows is None else len(space.sizes), -1, np.int32)
        if rows is not None:
            places[rows] = np.arange(len(rows))
        waves = list(table.reach(usable, places, prepare))
        states, moves = (np.concatenate(part) for part in zip(*waves, strict=True))
        counts = np.diff(_entries(table, states, places)[0]) if len(places) else table.states[states, SIZE]
        widths = np.bincount(table.moves[moves, STATE], minlength=len(table.states))[states]
        check_time()
        order = _parents_first(table, states, widths, counts)
        self.states, self.slot_bounds = states[order], offsets(widths[order])
        nodes = np.full(len(table.states), -1, np.int32)
        nodes[self.states] = self._nodes = np.arange(len(states), dtype=np.uint32)
        self.owners, self.moves = _sorted_pairs(nodes[table.moves[moves, STATE]], moves)
        self.open = table.status[self.states] < WIDE
        """The nodes that lack some of their moves."""
        check_time()
        self._find_children(nodes)
        self._find_entries(places)
        check_time()
        self._find_charges()
        self._apply_yardstick()

    @cached_property
    def usual(self) -> Bools:
        """The slots of fallback moves."""
        return self.table.fallback[self.states[self.owners]] == self.moves

    @cached_property
    def sizes(self) -> Floats:
        """How many candidates each row stands for, in floats."""
        return self.table.space.sizes[self.rows].astype(float)

    def picking(self, moves: Ints) -> Floats:
        """Each slot's chance when nodes make these moves, and otherwise their fallbacks."""
        slots = self._slots[moves[moves < len(self._slots)]]
        slots = slots[slots >= 0]
        chances = self.usual.astype(float)
        owners = self.owners[slots]
        chances[ranges(self.slot_bounds[owners], self.slot_bounds[owners + 1] - self.slot_bounds[owners])] = 0
        chances[slots] = 1
        return chances

    def reached(self, usable: Bools) -> Bools:
        """The nodes that some path of usable slots leads to."""
        reach = self._forward(usable.astype(float), self.table.float_amounts)[0]
        return reach != 0

    @cached_property
    def _slots(self) -> Ints:
        slots = np.full(len(self.table.moves), -1, np.int32)
        slots[self.moves] = np.arange(len(self.moves))
        return slots

    def respond(
        self, weights: Numbers, amounts: Numbers, slack: float = 0, floor: Fraction | int | None = None
    ) -> Response:
        """The best response when each candidate of a row has the row's weight.

        A later slot wins only if it is better by the fraction `slack`. A node with no slots costs infinity.
        With `floor`, each open node costs that much instead, which makes the result a lower bound.
        """
        own, floor = self.own_values(weights, amounts), -1 if floor is None else floor
        settings = (1, floor) if own.dtype == object else (1.0 - slack, float(floor))
        numbers = *self.numbers(amounts.dtype), weights, self.prices, amounts
        return self._backward(backward, (*self.shape, *numbers, self.open, *settings), own)

    def own_values(self, weights: Numbers, amounts: Numbers) -> Numbers:
        """What each slot's charges for its entries come to. The root's slots bear the handicaps."""
        slots, entries, charges = self.by_graph
        own = sums(
            slots, amounts[charges] * self.scaled(weights[self.entry_rows[entries]], entries), len(self.moves)
        )
        if self.guesses:
            own[self.guesses.slots] = self.guesses.by_slot(weights.astype(amounts.dtype, copy=False), amounts)
        if self._handicaps is not None:
            own[: self.slot_bounds[1]] += weights @ self.handicaps(amounts)
        return own

    def handicaps(self, amounts: Numbers) -> Numbers | int:
        """What the table's yardstick adds to the total cost of each row."""
        if self._handicaps is None:
            return 0
        return amounts[self._handicaps] * self.table.space.sizes[self.rows].astype(amounts.dtype)

    def worst(self, amounts: Floats, dearest: bool = False) -> Response:
        """The choices that make the worst play cheapest, or `dearest`. A dead end costs infinity."""
        charges = self.charges if self.guesses and self.guesses.pairs else self.by_graph
        own = amounts[self.prices]
        if self.guesses and not self.guesses.pairs:
            own[self.guesses.slots] = amounts[self.guesses.losses[0]]
        np.maximum.at(own, charges.slots, amounts[charges.amounts])
        return self._backward(worst_backward, (*self.shape[:3], dearest), own)

    def spread(self, chances: Numbers, amounts: Numbers) -> tuple[Numbers, Numbers]:
        """The flow through each slot when nodes choose by `chances`, and the total cost of each row."""
        _, flows, totals = self._forward(chances.astype(amounts.dtype, copy=False), amounts)
        if len(self.by_graph.slots):
            live = np.flatnonzero(flows[self.by_graph.slots].astype(bool))
            slots, entries, charges = (column[live] for column in self.by_graph)
            totals += sums(
                self.entry_rows[entries], self.scaled(flows[slots] * amounts[charges], entries), len(totals)
            )
        if self.guesses:
            totals += self.guesses.by_row(flows, amounts[self.guesses.losses])
        totals += self.handicaps(amounts)
        return flows, totals

    def wrong_answers(self, flows: Exact) -> Exact:
        """Each row's total chance of a wrong guess under these flows."""
        if not self.guesses:
            return np.zeros(len(self.rows), object)
        return self.guesses.by_row(flows, np.array([1, 0], flows.dtype))

    def scaled(self, values: Numbers, entries: Ints) -> Numbers:
        """A value for each of some entries, times the entry's scale."""
        scales = self.numbers(values.dtype)[1]
        return values if scales is None else values * scales[entries]

    @cached_property
    def charges(self) -> Charges:
        """All that depends on the graph, with each guess written out on every member of its state."""
        if not self.guesses:
            return self.by_graph
        listing, guesses = self.guesses.listing, self.guesses
        slots, entries = self._entries_of(guesses.slots)
        guessed = guesses.guessed[np.searchsorted(guesses.slots, slots)]
        mistakes = listing.mistakes(guessed, self.table.space.facts.candidate[self.carriers[entries]])
        penalties = guesses.penalties[np.minimum(mistakes, len(guesses.penalties) - 1)]
        both = [np.append(*pair) for pair in zip(self.by_graph, (slots, entries, penalties), strict=True)]
        order = np.argsort(both[0], kind="stable")
        return Charges(*(column[order] for column in both))

    @property
    def is_whole(self) -> bool:
        """Whether passes on whole numbers stay whole."""
        return not len(self._factors) and self._scales.dtype != object

    @cached_property
    def shape(self) -> tuple[Ints, ...]:
        """The arrays that every pass starts with, unsigned."""
        slots, links, entries = (
            bounds.astype(np.uint32) for bounds in (self.slot_bounds, self.child_bounds, self.entry_bounds)
        )
        return slots, links, self.child_nodes.view(np.uint32), entries, self.entry_rows.view(np.uint32)

    def numbers(self, kind: np.dtype[Any]) -> tuple[Numbers | None, ...]:
        """The links' factors, and the entries' scales. Either may be None if all are 1."""
        if kind not in self._by_kind:
            both = self._factors, self._scales
            self._by_kind[kind] = tuple(each.astype(kind) if len(each) else None for each in both)
        return self._by_kind[kind]

    def _backward(self, function: Kernel, inputs: tuple[object, ...], own: Numbers) -> Response:
        values, choices = np.full(len(self.states), np.inf, own.dtype), np.full(len(self.states), -1)
        run(function, inputs, (own, values, choices), self._nodes[::-1].copy())
        return Response(values, own, choices)

    def _forward(self, chances: Numbers, amounts: Numbers) -> tuple[Numbers, ...]:
        """What reaches each node, what flows through each slot, and what each row pays in plain prices."""
        found = tuple(np.zeros(len(like), amounts.dtype) for like in (self.states, self.moves, self.rows))
        found[0][0] = 1
        inputs = *self.shape, *self.numbers(amounts.dtype), chances, self.prices, amounts
        run(forward, inputs, found, self._nodes)
        return found

    def _find_children(self, nodes: Ints) -> None:
        table = self.table
        self.child_bounds = np.empty(len(self.moves) + 1, np.int64)
        children = np.empty(table.store.used[LINKS], np.int32)
        kernels.child_lists(table.store, self.moves, nodes, self.child_bounds, children)
        self.child_nodes = children[: self.child_bounds[-1]]
        links = table.links(self.moves if table.factors else self.moves[:0])
        inside = links[nodes[table.store.links[links]] >= 0]
        self._factors = np.fromiter(
            map(table.factors.get, inside.tolist(), repeat(fmpq(1)), strict=False), object
        )

    def _find_entries(self, places: Ints) -> None:
        table, space = self.table, self.table.space
        self.entry_bounds, self.carriers, self.entry_rows = _entries(table, self.states, places)
        is_scaled = space.is_scaled or table.yardstick
        self._scales = space.scale[self.carriers if is_scaled else self.carriers[:0]]
        self._by_kind: dict[np.dtype[Any], tuple[Numbers | None, ...]] = {}

    def _apply_yardstick(self) -> None:
        """Every pass then works with costs as the yardstick counts them."""
        self._handicaps: Ints | None = None
        if yardstick := self.table.yardstick:
            places = yardstick.places[self.rows]
            self._scales = self._scales * yardstick.stretches[places][self.entry_rows]
            if any(yardstick.handicaps):
                self._handicaps = np.array(list(map(self.table.contexts.amount, yardstick.handicaps)))[places]

    def _find_charges(self) -> None:
        table, contexts = self.table, self.table.contexts
        actions, experiments = table.moves[self.moves, ACTION], len(table.space.experiments)
        paid, ending = actions < experiments, actions >= experiments
        paid[: self.slot_bounds[1]] = ending[: self.slot_bounds[1]] = False
        codes = np.zeros(len(actions), np.int32)
        codes[paid] = contexts.charges[table.states[self.states, CONTEXT][self.owners[paid]], actions[paid]]
        if (stops := ending & (actions == table.stop)).any():
            states = self.states[self.owners[stops]]
            members = table.space.facts.candidate[table.members(states)]
            pairs = table.space.listing.open_pairs(members, table.states[states, SIZE])
            losses = [contexts.amount((table.game.goal.open_edge or 0) * n) for n in range(pairs.max() + 1)]
            codes[stops] = np.array(losses)[pairs]
        self.prices = np.maximum(codes, 0).view(np.uint32)
        slots, entries = self._entries_of(np.flatnonzero(codes < 0))
        charges = np.zeros(len(slots), np.int32)
        if len(slots):
            candidates = table.space.facts.candidate[self.carriers[entries]]
            charges = contexts.graph_charges[kernels.by_graph.py_func(codes[slots]), candidates]
        self.by_graph = Charges(slots, entries, charges)
        guesses = np.flatnonzero(ending & ~stops)
        self.guesses = Guesses(self, guesses, actions[guesses] - experiments) if len(guesses) else None

    def _entries_of(self, slots: Ints) -> tuple[Ints, Ints]:
        """Each of some slots beside each entry of its node."""
        starts = self.entry_bounds[self.owners[slots]]
        counts = self.entry_bounds[self.owners[slots] + 1] - starts
        check_memory(
            BYTES_PER_CHARGE * int(counts.sum()), f"{counts.sum():,} pairs of a move and a candidate"
        )
        return np.repeat(slots, counts), ranges(starts, counts)


def _entries(table: Table, states: Ints, places: Ints) -> tuple[Ints, Ints, Ints]:
    """Where each state's entries start, and their carriers and rows."""
    bounds = np.empty(len(states) + 1, np.int64)
    carriers, rows = np.empty((2, table.store.used[POOL]), np.int32)
    kernels.select(table.store, states, table.space.row, places, bounds, carriers, rows)
    return bounds, carriers[: bounds[-1]], rows[: bounds[-1]]


def _parents_first(table: Table, states: Ints, *counts: Ints) -> Ints:
    """The order that has the root, and then the states by falling size and rising stage.

    Among those, states with the same small `counts` stand together, so that a pass's short loops run alike.
    """
    stages, sizes = table.contexts.stages(), table.states[states, SIZE].astype(np.int64)
    ranks = (sizes.max() + 1 - sizes) * (stages.max(initial=0) + 1)
    if stages.any():
        ranks += stages[table.states[states, CONTEXT]]
    for each in counts:
        ranks = ranks * SHORT_LOOP + np.minimum(each, SHORT_LOOP - 1)
    ranks[0] = 0
    if ranks.max() >> 32:
        ranks = label(ranks)
    return _sorted_pairs(ranks, np.arange(len(states)))[1]


def _sorted_pairs(keys: Ints, items: Ints) -> tuple[Ints, Ints]:
    """Keys and items of 32 bits in order. Sorting them as one word is many times quicker than `argsort`."""
    words = keys.astype(np.uint64) << np.uint64(32)
    words |= items.astype(np.uint64)
    words.sort()
    return (words >> np.uint64(32)).astype(np.int32), words.astype(np.int32)


def as_exact(numbers: Sequence[Any] | Exact) -> Exact:
    """Whole numbers and fractions as an array for an exact pass."""
    exact = np.empty(len(numbers), object)
    exact[:] = [fmpq(int(number.numerator), int(number.denominator)) for number in numbers]
    return exact
