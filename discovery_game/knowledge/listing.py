"""A game's rules, tabulated on a list of candidates."""

import math
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
lazy import networkx as nx

from discovery_game.graphs.batches import Batch, label, pack
from discovery_game.graphs.chordal.essential import Essential
from discovery_game.graphs.chordal.orientations import Chordal
from discovery_game.graphs.graph import Graph
from discovery_game.rules import numbers, plugins
from discovery_game.rules.candidates import MAX_FOR_FUNCTIONS, networks
from discovery_game.rules.cases import FEW_CASES, Priced, by_cases
from discovery_game.rules.costs import Price
from discovery_game.rules.moves import Targets
from discovery_game.rules.oracles.base import Evidence, Signal
from discovery_game.rules.past import NO_PAST, Past
from discovery_game.rules.traits import Trait
from discovery_game.support.arrays import Exact, Ints, offsets
from discovery_game.support.clock import check_time, in_time
from discovery_game.support.errors import InputError, PluginError, TooLargeError

if TYPE_CHECKING:
    from discovery_game.game.game import Game

MAX_OUTCOMES = 200_000
"""Each is a Python tuple of likelihoods, so more for one experiment would take gigabytes."""
MAX_CELLS = 500_000_000
"""Candidates times experiments, at 4 bytes each."""
MAX_REMEMBERED = 1_000_000
"""Variables in all the remembered graphs, which take about 100 bytes each."""
MOST_CASES = 4_000_000
"""For all the experiments together. Finding so many takes a minute or two."""
FEWEST_CASES, CALLS_PER_CASE = 40, 4
"""A case takes as long as so many plain calls, but the first few are always tried."""

Likelihood = tuple[int, ...] | None
"""In proportion to each member's chance of the outcomes so far, in lowest terms. None if all are equal."""


class Part(NamedTuple):
    """What an outcome leaves. Times `factor`, the likelihood is the old one times the outcome's chance."""

    members: Ints
    likelihood: Likelihood
    factor: Fraction | int
    readings: tuple[Hashable, ...] = ()


class Listing:
    """Goals, outcomes, prices and the prior, by the index of a candidate in `graphs`.

    One that holds only some of the candidates has a `name`, which is the same for the same ones.
    """

    def __init__(self, game: Game, graphs: Batch, name: Hashable = None) -> None:
        self.game, self.graphs, self.name = game, graphs, name
        self._evidence: dict[Targets, Evidence] = {}
        self._certain: dict[tuple[Targets, int], Hashable] = {}
        self._priced: dict[tuple[Targets, Past], Priced] = {}
        self._reads_little = not game.latent
        self._image: tuple[dict[str, str] | None, Ints] = None, np.empty(0, np.int64)
        self._places: Ints | None = None
        self._essentials: dict[bytes, Essential] = {}
        self._skeletons = lru_cache(maxsize=1024)(Chordal)

    def __len__(self) -> int:
        return len(self.graphs)

    @cached_property
    def experiments(self) -> tuple[Targets, ...]:
        """The game's experiments, less those with a target that can only add to the price."""
        game = self.game
        if game.graph is None or game.rewards_padding:
            return game.experiments
        return game.allowed.among(game.ordered({*edge for edge in game.graph.undirected}))

    @cached_property
    def networks(self) -> list[nx.DiGraph]:
        """The candidates as users' functions see them."""
        return networks(self.graphs)

    @cached_property
    def pairs(self) -> list[tuple[str, ...]]:
        """The pairs in the goal on which candidates can differ."""
        return sorted({tuple(sorted(edge)) for edge in self.graphs.slots if self.game.goal.wants(edge)})

    @cached_property
    def marks(self) -> Ints:
        """Words with two adjacent bits for each pair in the goal. For a function, a number for its value."""
        goal, graphs = self.game.goal, self.graphs
        if goal.function:
            seen: dict[Hashable, int] = {}
            return np.array([[seen.setdefault(goal.answer(g), len(seen))] for g in self.networks], np.int64)
        bits = np.empty((len(graphs), 2 * len(self.pairs)), bool)
        for place, (a, b) in enumerate(self.pairs):
            bits[:, 2 * place], bits[:, 2 * place + 1] = graphs.has_edge(a, b), graphs.has_edge(b, a)
        return pack(bits)

    @cached_property
    def goals(self) -> Ints:
        """Equal for candidates that agree on the goal."""
        if self.game.has(Trait.GOAL | Trait.LATENT):
            return label(self.marks)
        return np.arange(len(self), dtype=np.int32)

    def mistakes(self, guess: int | Ints, members: Ints) -> Ints:
        """How many pairs a guess gets wrong on each member. For a function as goal, 1 if it is wrong."""
        differing = (self.marks[members] ^ self.marks[guess]).view(np.uint64)
        if self.game.goal.function:
            return differing[:, 0].astype(bool).astype(np.int64)
        return _pairs_in(differing)

    def open_pairs(self, members: Ints, sizes: Ints) -> Ints:
        """For each of some sets of members, one after another, the wanted pairs on which they disagree."""
        marks, starts = self.marks[members].view(np.uint64), offsets(sizes)[:-1]
        return _pairs_in(np.bitwise_or.reduceat(marks, starts) ^ np.bitwise_and.reduceat(marks, starts))

    @cached_property
    def penalties(self) -> Exact:
        """The loss of a guess, by the number of its mistakes."""
        most = 1 if self.game.goal.function else 32 * self.marks.shape[1]
        return np.array([self.game.goal.penalty(count) for count in range(most + 1)], object)

    @cached_property
    def prior(self) -> Exact:
        """Whole numbers in proportion to the prior."""
        if (function := self.game.prior.function) is None:
            return self._by_odds()
        name = plugins.name_of(function)
        given = [plugins.call(function, "weighing a graph", graph) for graph in self.networks]
        try:
            weights, _ = numbers.integers([numbers.amount(weight, "A weight") for weight in given])
        except InputError as error:
            raise PluginError(f"The prior {name}: {error}") from None
        if not any(weights):
            raise PluginError(f"The prior {name} gives every candidate weight 0.")
        return np.array(weights, object)

    def _by_odds(self) -> Exact:
        odds = self.game.prior.odds
        heaviest = math.prod(max(each.as_integer_ratio()) for each in odds.values()) * len(self)
        weights = np.ones(len(self), np.int64 if heaviest < 2**53 else object)
        for edge, each in odds.items():
            factors = np.array([each.denominator, each.numerator], weights.dtype)
            weights *= factors[self.graphs.has_edge(*edge).astype(np.int8)]
        if not weights.any() and self is self.game.listing:
            raise InputError("The odds in prior give every candidate weight 0.")
        return weights

    def essential(self, key: bytes, known: Callable[[], Graph]) -> Essential:
        """The bitsets of what is `known` of some members. Many plays meet the same members and skeletons."""
        if key not in self._essentials:
            if len(self._essentials) * len(self.game.variables) > MAX_REMEMBERED:
                self._essentials.clear()
            self._essentials[key] = Essential.of(known(), self._skeletons)
        return self._essentials[key]

    def evidence(self, targets: Targets) -> Evidence:
        """What an experiment shows of each candidate."""
        if targets not in self._evidence:
            check_time()
            self._evidence[targets] = self.game.oracle.evidence(self.graphs, targets)
        return self._evidence[targets]

    @cached_property
    def kinds(self) -> Ints:
        """Entry [experiment, candidate] is equal where the distributions of the outcome are equal."""
        if len(self.experiments) * len(self) > MAX_CELLS:
            raise TooLargeError(
                f"{len(self):,} candidates with {len(self.experiments):,} experiments are too many to "
                "tabulate. Lower max_targets, or add background knowledge."
            )
        kinds = np.empty((len(self.experiments), len(self)), np.int32)
        for row, targets in zip(kinds, self.experiments, strict=True):
            row[:] = self.evidence(targets).kinds
        return kinds

    @cached_property
    def twins(self) -> dict[Targets, tuple[Targets, ...]]:
        """For a noisy experiment, those before it that always cost and tell the same, if runs repeat.

        Both ends of a lone edge are such. It loses nothing to use up the earlier ones first.
        """
        game, alike, twins = self.game, dict[Hashable, list[Targets]](), {}
        for targets in () if game.repeats == 1 or game.has(Trait.CHANGING_PRICES) else self.experiments:
            if (evidence := self.evidence(targets)).noisy:
                told = frozenset(
                    (group.tobytes(), _unnamed(evidence.signals(group)))
                    for group in self.groups(np.arange(len(self)), targets)
                )
                if earlier := alike.setdefault((game.costs.price(targets), told), []):
                    twins[targets] = tuple(earlier)
                earlier.append(targets)
        return twins

    def certain(self, targets: Targets, member: int) -> Hashable:
        """The certain part of an experiment's outcome on one candidate."""
        evidence = self.evidence(targets)
        key = (targets, int(evidence.codes[member]))
        if key not in self._certain:
            self._certain[key] = evidence.certain(member)
        return self._certain[key]

    def priced(self, targets: Targets, past: Past) -> Priced:
        """An experiment's cost on each candidate, for a cost that reads the graph."""
        costs = self.game.costs
        key = (targets, past if costs.reads_past else NO_PAST)
        if key not in self._priced:
            self._priced[key] = self._looked_up(*key) or self._by_cases(*key) or self._one_by_one(*key)
        return self._priced[key]

    def image(self, names: dict[str, str]) -> Ints:
        """Where a renaming sends each candidate, or -1. The last one is remembered."""
        if self._image[0] != names:
            self._image = names, self.graphs.positions(self.graphs.renamed(names))
        return self._image[1]

    def _looked_up(self, targets: Targets, past: Past) -> Priced | None:
        """Prices that took many calls are taken from the listing of all the candidates."""
        whole = vars(self.game).get("listing")
        if not (whole and (found := whole._priced.get((targets, past))) and not found.cases and self.name):
            return None
        if self._places is None:
            self._places = whole.graphs.positions(self.graphs.rows)
        return Priced(found.amounts, found.places[self._places])

    def _by_cases(self, targets: Targets, past: Past) -> Priced | None:
        most = FEWEST_CASES + len(self) // CALLS_PER_CASE
        if len(self) > MAX_FOR_FUNCTIONS:
            most = max(FEW_CASES, MOST_CASES // len(self.experiments))
        found = by_cases(self.game.costs, targets, past, self.graphs, most) if self._reads_little else None
        self._reads_little = found is not None
        return found

    def _one_by_one(self, targets: Targets, past: Past) -> Priced:
        seen: dict[Price, int] = {}
        prices = (self.game.costs.price(targets, past, graph) for graph in in_time(self.networks))
        places = np.array([seen.setdefault(price, len(seen)) for price in prices], np.int32)
        return Priced(list(seen), places)

    def groups(self, members: Ints, targets: Targets) -> list[Ints]:
        """The places in `members` that share each certain part, in order of first appearance."""
        codes = self.evidence(targets).codes[members]
        order = np.argsort(codes, kind="stable")
        ends = [*(np.flatnonzero(np.diff(codes[order])) + 1).tolist(), len(order)]
        return sorted(
            (order[a:b] for a, b in zip([0, *ends], ends, strict=False)), key=lambda group: group[0]
        )

    def split(
        self, members: Ints, likelihood: Likelihood, targets: Targets, merge: bool = False
    ) -> Iterator[Part]:
        """What each outcome leaves. With `merge`, outcomes that teach the same count as one."""
        for group in self.groups(members, targets):
            start = None if likelihood is None else [likelihood[place] for place in group.tolist()]
            check_time()
            yield from self.read(members[group], start, targets, merge)

    def read(
        self, members: Ints, start: Any, targets: Targets, merge: bool = False, only: Any = None
    ) -> Iterator[Part]:
        """Split members that share the certain part by the signals' readings, or by `only` those given."""
        signals = self.evidence(targets).signals(members)
        if start is None and not signals:
            yield Part(members, None, 1)
            return
        if only is not None and len(only) != len(signals):
            return
        parts: list[Any] = [(*_lowest_terms(start or [1] * len(members)), ())]
        for place, (table, _) in enumerate(signals):
            if len(parts) * len(table) > MAX_OUTCOMES:
                raise TooLargeError(
                    f"An experiment has more than {MAX_OUTCOMES:,} noisy outcomes, from {len(signals)} "
                    "signals. Start from a graph with fewer undirected edges."
                )
            found: dict[Hashable, list[Any]] = {}
            for vector, multiple, readings in parts:
                for reading, chances in table.items():
                    if only is None or reading == only[place]:
                        lowest, divisor = _lowest_terms([a * b for a, b in zip(vector, chances, strict=True)])
                        if divisor:
                            entry = [lowest, 0, (*readings, reading)]
                            found.setdefault(lowest if merge else len(found), entry)[1] += multiple * divisor
            parts = list(found.values())
        denominator = math.prod(denominator for _, denominator in signals)
        for vector, multiple, readings in parts:
            kept = members if all(vector) else members[np.array(vector, bool)]
            likelihood = None if max(vector) == 1 else tuple(filter(None, vector))
            yield Part(kept, likelihood, Fraction(multiple, denominator), readings)


def _unnamed(signals: list[Signal]) -> Hashable:
    """What some signals tell, whatever their order and the names of their readings."""
    return tuple(sorted((total, *sorted(map(tuple, table.values()))) for table, total in signals))


def _pairs_in(bits: Exact) -> Ints:
    """How many pairs have either of their two bits set, in each row of marks."""
    return np.bitwise_count((bits | bits >> 1) & 0x5555555555555555).sum(axis=1, dtype=np.int64)


def _lowest_terms(vector: list[int]) -> tuple[tuple[int, ...], int]:
    divisor = math.gcd(*vector)
    return tuple([entry // divisor for entry in vector] if divisor > 1 else vector), divisor
