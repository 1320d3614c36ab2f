"""Pricing many listed graphs with few calls: those that agree on what a call read have its price."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from discovery_game.graphs.batches import Batch
from discovery_game.rules.costs import Costs, Price
from discovery_game.rules.moves import Targets
from discovery_game.rules.past import Past
from discovery_game.support.arrays import Bools, Exact, Ints
from discovery_game.support.clock import check_share, check_time, in_time
from discovery_game.support.errors import PluginError
from discovery_game.support.jit import lean
lazy from discovery_game.rules.watching import Watcher

FEW_CASES = 10_000
"""So many are kept, and are found even if a method's share of the time is over. They take under a second."""
CASES_PER_LOOK = 10
"""A look at the clock takes a tenth as long as a quick function does."""

Read = tuple[str | None, str | None, bool]
"""The edges from a cause to an effect, where None is any variable, and whether they were only counted."""


class Question(NamedTuple):
    """A read's `number`, the bits of its edges, how many `fixed` edges it has, and the answers so far."""

    number: int
    mask: int
    fixed: int
    answers: dict[int, list[str]]


class Reader:
    """Calls a cost function on rows of a batch, and notes in `reads` what the last call asked, in order."""

    def __init__(self, costs: Costs, graphs: Batch) -> None:
        self.costs, self.graphs, self.row = costs, graphs, 0
        self.reads: dict[Read, int] = {}
        self.masks, self.counted = graphs.rows[:0].copy(), np.empty(0, bool)
        """Each question's bits, and whether it only counts them."""
        self._questions: dict[Read, Question] = {}
        self._watcher = Watcher({name: place for place, name in enumerate(graphs.variables)}, self)

    def price(self, targets: Targets, past: Past, row: int) -> Price:
        """The price on the graph with these bits. Raises PluginError if the function fails."""
        self.row, self.reads = row, {}
        return self.costs.price(targets, past, self._watcher.graph())

    def count(self, cause: str | None, effect: str | None) -> int:
        question = self._ask((cause, effect, True))
        return question.fixed + (self.row & question.mask).bit_count()

    def ends(self, cause: str | None, effect: str | None) -> list[str]:
        _, mask, _, answers = self._ask((cause, effect, False))
        if (bits := self.row & mask) not in answers:
            slots, fixed = self.graphs.slots, self.graphs.fixed
            edges = {name: (cause or name, effect or name) for name in self.graphs.variables}
            answers[bits] = [
                name
                for name, edge in edges.items()
                if (bits >> slots[edge] & 1 if edge in slots else edge in fixed)
            ]
        return answers[bits]

    def _ask(self, read: Read) -> Question:
        if not (question := self._questions.get(read)):
            cause, effect, is_counted = read
            open_edges, fixed = (
                [(a, b) for a, b in edges if cause in (None, a) and effect in (None, b)]
                for edges in (self.graphs.slots, self.graphs.fixed)
            )
            mask = self.graphs.mask(open_edges)
            question = self._questions[read] = Question(len(self.masks), _bits(mask), len(fixed), {})
            self.masks, self.counted = np.vstack([self.masks, mask]), np.append(self.counted, is_counted)
        self.reads[read] = question.number
        return question


class Case(NamedTuple):
    """One call of a cost function: the graph's place in its batch, what was read of it, and the price."""

    member: int
    reads: Sequence[Read]
    price: Price


class Priced(NamedTuple):
    """Some prices, and the place among them of each graph's. It has the `cases` if they are few."""

    amounts: Sequence[Price]
    places: Ints
    cases: Sequence[Case] = ()

    def on(self, members: Ints | slice) -> Exact:
        """The price on each of some graphs."""
        return np.array(self.amounts, object)[self.places[members]]


def by_cases(costs: Costs, targets: Targets, past: Past, graphs: Batch, most: int) -> Priced | None:
    """None if there are more than `most` cases, or if the function fails on a watched graph."""
    reader, cases, numbers = Reader(costs, graphs), list[Case](), dict[Price, int]()
    members, rows = np.arange(len(graphs), dtype=np.int32), graphs.rows.copy()
    places, group_ends = np.empty(len(graphs), np.int32), np.zeros(len(graphs) + 1, bool)
    group_ends[-1], start = True, 0
    for count in range(most):
        if not count % CASES_PER_LOOK:
            check_time() if count < FEW_CASES else check_share()
        try:
            price = reader.price(targets, past, _bits(rows[start]))
        except PluginError:
            return None
        if count < FEW_CASES:
            cases.append(Case(int(members[start]), list(reader.reads), price))
        reads, number = np.fromiter(reader.reads.values(), np.int64), numbers.setdefault(price, len(numbers))
        start = _close_case(
            members, rows, group_ends, start, reads, reader.masks, reader.counted, places, number
        )
        if start == len(graphs):
            return Priced(
                list(numbers), places.astype(np.min_scalar_type(len(numbers))), cases * (count < FEW_CASES)
            )
    return None


def carry_over(
    cases: Sequence[Case], costs: Costs, graphs: Batch, targets: Targets, past: Past, names: dict[str, str]
) -> bool:
    """Whether another experiment has each case's price on the renaming of every graph of that case."""
    reader, images = (
        Reader(costs, graphs),
        graphs.take(np.array([case.member for case in cases])).renamed(names),
    )
    for case, image in zip(in_time(cases), images, strict=True):
        known = {(a and names.get(a, a), b and names.get(b, b), only) for a, b, only in case.reads}
        if reader.price(targets, past, _bits(image)) != case.price or not known >= reader.reads.keys():
            return False
    return True


def _bits(row: Ints) -> int:
    return int.from_bytes(row.tobytes(), "little")


@lean
def _close_case(
    members: Ints,
    rows: Ints,
    group_ends: Bools,
    start: int,
    reads: Ints,
    masks: Ints,
    counted: Bools,
    places: Ints,
    number: int,
) -> int:
    """Give `number` to the graphs of a group that agree with its first on all the reads, and give their end.

    The members, with their rows, stand in groups. Those that first differ on each read become a new one.
    """
    end = start + 1
    while not group_ends[end]:
        end += 1
    for read in reads:
        kept = start + 1
        for place in range(start + 1, end):
            if _agree(rows[start], rows[place], masks[read], counted[read]):
                members[kept], members[place] = members[place], members[kept]
                for word in range(rows.shape[1]):
                    rows[kept, word], rows[place, word] = rows[place, word], rows[kept, word]
                kept += 1
        end = kept
        group_ends[end] = True
    for place in range(start, end):
        places[members[place]] = number
    return end


@lean
def _agree(first: Ints, second: Ints, mask: Ints, is_counted: bool) -> bool:
    surplus = 0
    for word in range(len(mask)):
        differing = (first[word] ^ second[word]) & mask[word]
        if differing and not is_counted:
            return False
        for half in (0, 32):  # Arithmetic on the top bit would overflow.
            bits = differing >> half & 0xFFFFFFFF
            while bits:
                surplus += 1 if first[word] >> half & bits & -bits else -1
                bits &= bits - 1
    return surplus == 0
