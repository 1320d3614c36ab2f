"""The space of a game with no graph whose variables can trade places. Labelled DAGs are never listed."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, combinations, permutations, product
from math import comb
from typing import Self

import numpy as np

from discovery_game.game import symmetry
from discovery_game.game.covering import Covering
from discovery_game.game.game import Game
from discovery_game.graphs.batches import Batch
from discovery_game.graphs.bitsets import mask_of
from discovery_game.graphs.canonical import (
    Blocks,
    canonical,
    canonical_orders,
    images,
    kept_apart,
    mark_images,
    rename,
    renamings,
)
from discovery_game.graphs.graph import Graph
from discovery_game.graphs.moral import sight
from discovery_game.knowledge.all_dags import MOST_LISTED
from discovery_game.knowledge.base import Knowledge
from discovery_game.knowledge.listing import Listing
from discovery_game.rules.costs import Price
from discovery_game.rules.moves import Guess, Move, Stop, Targets
from discovery_game.rules.oracles.independence import Independence
from discovery_game.rules.traits import Trait
from discovery_game.solvers.table.kernels import Facts
from discovery_game.solvers.table.spaces.base import Space
from discovery_game.support.arrays import Bools, Ints
from discovery_game.support.clock import in_time
from discovery_game.support.resources import in_threads

SIZES = range(4, 8)
"""With fewer variables, listing the DAGs is quicker. With more, the unlabelled ones outgrow memory."""
VIEWS_PER_STEP = 50_000
"""Outcomes put in canonical form between two looks at the clock: some hundredths of a second."""
IMAGES_EACH = 4
"""With 7 variables and 2 targets, an outcome has about this many automorphisms on average."""

Frame = tuple[int, tuple[int, ...], bool]
"""The opening, the real vertex that each one stands for, and whether the first outcome has fixed them."""


def blocks_of(game: Game) -> Blocks:
    """The variables by number, in blocks within which any two can be swapped and no price changes."""
    if blocks_of in game.memory:
        return game.memory[blocks_of]
    names, blocks = game.variables, Blocks()
    for vertex, name in enumerate(names):
        for block in blocks:
            first = names[block[0]]
            if symmetry.keeps_prices(game, game.experiments, {first: name, name: first}):
                block.append(vertex)
                break
        else:
            blocks.append([vertex])
    return game.memory.setdefault(blocks_of, blocks)


def is_fully_symmetric(game: Game) -> bool:
    """Whether no renaming changes a game."""
    first, *others = game.variables
    return (
        game.graph is None
        and not game.has(Trait.UNEVEN)
        and (len(game.variables) <= MOST_LISTED or not game.costs.reads_graph)
        and all(symmetry.keeps_prices(game, game.experiments, {first: name, name: first}) for name in others)
    )


class UnlabelledSpace(Space):
    """A row is a DAG up to renamings within `blocks`. An opening intervenes on the first few of each block.

    Its carriers are the members of the outcomes in canonical form. One such outcome stands for as many as the
    experiment's stabiliser has elements, divided by its own automorphisms. A game with endings needs a single
    block. A last opening makes one at once, and only its carriers are all the labelled DAGs.
    """

    stop = 2**31 - 1

    def __init__(self, game: Game, words: Ints, sizes: Ints, blocks: Blocks | None = None) -> None:
        """It holds the canonical `words`, each of which stands for `sizes` DAGs."""
        self.game, self.experiments, self.n = game, game.experiments, len(game.variables)
        self.words, self.sizes, self.blocks = words, sizes, blocks or [list(range(self.n))]
        self.apart = kept_apart(self.blocks)
        self.layout = Batch.of_words(game.variables, self.words)
        self.noisy = np.zeros(len(self.experiments), bool)
        masks = np.array(list(map(self.masks, self.experiments)), np.int64).reshape(-1, 2)
        nobody = np.empty(0, np.int32)
        self.facts = Facts(
            nobody, nobody, np.empty(0, np.int64), masks, np.empty((0, 0), np.int32), self.noisy, False
        )
        self.row, self.scale = nobody, nobody
        self._counts = list(product(*(range(len(block) + 1) for block in self.blocks)))
        """For each opening, how many targets it has in each block."""
        self.openings = [
            opening
            for opening, counts in enumerate(self._counts)
            if (targets := self._first_experiment(opening)) in self.experiments
            and not self.past.refusal(game, targets)
            and (game.soft or sum(counts) < self.n)
        ]
        if game.has(Trait.ENDING):
            self.at_once = len(self._counts)
            self.openings = [*self.openings, self.at_once]
        self._spans: dict[int, slice] = {}
        self._orders: dict[int, Ints] = {}

    @property
    def small_openings(self) -> list[int]:
        return [each for each in self.openings if each != self.at_once and sum(self._counts[each]) <= 1]

    def masks(self, targets: Targets) -> tuple[int, int]:
        """The edges that an experiment cuts, and those that it pins."""
        assert isinstance(self.game.oracle, Independence)
        return self.game.oracle.masks(self.game.variables, targets)

    def open(self, opening: int) -> tuple[Ints, frozenset[int]]:
        # A guess names a carrier, so their numbers must not depend on the order in which openings are built.
        for each in self.openings:
            if each not in self._spans and (each == opening or (self.at_once and each < opening)):
                self._add(each)
        only = [] if opening == self.at_once else [self.experiments.index(self._first_experiment(opening))]
        return self.facts.candidate[self._spans[opening]], frozenset(only)

    def relaxed(self, rows: Ints) -> Self:
        found = rows if len(rows) == len(self.words) else self._rows_of(self.neighbours(self.words[rows]))
        kept = np.union1d(rows, found[found >= 0])
        space = type(self)(self.game, self.words[kept], self.sizes[kept], self.blocks)
        space.origins = kept
        return space

    def edge_counts(self) -> Ints:
        return np.bitwise_count(self.words)

    def alike_experiments(self, carriers: Ints) -> Bools:
        """An outcome's automorphisms keep its members' rows, so one experiment of each orbit is enough."""
        sets = np.array(
            [mask_of(map(self.game.index.__getitem__, each)) for each in self.experiments], np.int64
        )
        alike = np.zeros((len(carriers), len(sets)), bool)
        for opening, span in self._spans.items():
            if opening != self.at_once and (own := (span.start <= carriers) & (carriers < span.stop)).any():
                view, found = np.array(self._view(self._target_sets(opening)[0]), np.int64), alike[own]
                mark_images(self.facts.words[carriers[own]], self.n, self.apart, view, sets, found)
                alike[own] = found
        return alike

    def least_mean(self, opening: int) -> Price:
        """It is the cost to someone who is told the graph after the first experiment, and must verify it."""
        if not Covering.suits(self.game):
            return Fraction(0)
        firsts = [frozenset(self.game.variables[v] for v in each) for each in self._target_sets(opening)]
        return Covering(self.game).mean_after(self.layout, self.sizes, firsts)

    def least_at_once(self, mix: Mapping[int, Fraction]) -> Fraction:
        """No graph is likelier than the likeliest, and under a random renaming all pairs are alike."""
        goal, pairs = self.game.goal, comb(self.n, 2)
        likeliest = max(weight / int(self.sizes[row]) for row, weight in mix.items())
        edges = sum(weight * int(self.words[row]).bit_count() for row, weight in mix.items())
        guess = goal.wrong_guess * (1 - likeliest) + goal.wrong_edge * min(edges, pairs - Fraction(edges, 2))
        stop = (goal.open_edge or 0) * pairs
        endings = ((Trait.GUESS, guess), (Trait.STOP, stop))
        return Fraction(min(loss for trait, loss in endings if self.game.has(trait)))

    def guess_kinds(self, candidates: Ints, first: Bools) -> Ints:
        return np.where(first, self.row[candidates], candidates)

    def graph(self, row: int) -> Graph:
        return self.layout[row]

    def graphs(self, row: int) -> Batch:
        homes = np.argsort([*chain(*self.blocks)])
        shuffles = np.array([[*chain(*each)] for each in product(*map(permutations, self.blocks))], np.uint8)
        orders = (int.from_bytes(bytes(order), "little") for order in shuffles[:, homes].tolist())
        words = {rename(int(self.words[row]), order, self.n) for order in orders}
        return Batch.of_words(self.game.variables, np.array(sorted(words), np.int64))

    def listed_rows(self) -> Ints:
        return self._rows_of(self.game.listing.graphs.rows.ravel())

    def candidate(self, index: int) -> Graph:
        return self.layout.decode(self.facts.words[index : index + 1])

    def row_of(self, graph: Graph) -> int:
        return int(self._rows_of(self.layout.encode(graph).copy())[0])

    def first_frames(self, opening: int) -> Sequence[Hashable]:
        if opening == self.at_once:
            return [(opening, order, True) for order in permutations(range(self.n))]
        return [(opening, targets, False) for targets in self._target_sets(opening)]

    def later_frames(self, frame: Frame, knowledge: Knowledge) -> Sequence[Hashable]:
        opening, targets, fixed = frame
        if fixed:
            return [frame]
        marked, *view = self._view(targets)
        seen = sight(self._kept(self._word(knowledge.example), targets), *view)
        orders = canonical_orders(seen, marked, self.apart, self.n)
        return [(opening, tuple(order.to_bytes(self.n, "little")), True) for order in orders]

    def locate(self, frame: Frame, graph: Graph) -> int:
        opening, order, _ = frame
        word = rename(self._word(graph), int.from_bytes(bytes(order), "little"), self.n)
        word = word if opening == self.at_once else self._kept(word, self._target_sets(opening)[0])
        words = self.facts.words[self._spans[opening]]
        if opening not in self._orders:
            self._orders[opening] = np.argsort(words)
        sorter = self._orders[opening]
        return self._spans[opening].start + int(sorter[np.searchsorted(words, word, sorter=sorter)])

    def move(self, frame: Frame, action: int) -> Move:
        names = self.game.variables
        if action == self.stop:
            return Stop()
        if action >= len(self.experiments):
            back = int.from_bytes(bytes(map(frame[1].index, range(self.n))), "little")
            word = rename(int(self.facts.words[action - len(self.experiments)]), back, self.n)
            return Guess(self.layout.decode(np.array([word])))
        if not frame[2]:
            return frozenset(names[vertex] for vertex in frame[1])
        return frozenset(names[frame[1][names.index(name)]] for name in self.experiments[action])

    def carriers_needed(self) -> int:
        experimenting = (opening for opening in self.openings if opening != self.at_once)
        return IMAGES_EACH * len(self.words) * sum(len(self._target_sets(each)) for each in experimenting)

    def _add(self, opening: int) -> None:
        """Give an opening its carriers."""
        words, rows, copies = self._carriers(opening)
        words = np.concatenate([self.facts.words, words])
        self._spans[opening] = slice(len(self.row), len(words))
        self.facts = self.facts._replace(candidate=np.arange(len(words), dtype=np.int32), words=words)
        self.listing = Listing(self.game, Batch.of_words(self.game.variables, words), tuple(self._spans))
        self.row = np.concatenate([self.row, rows], dtype=np.int32)
        self.scale = np.concatenate([self.scale, copies], dtype=np.int32)

    def _carriers(self, opening: int) -> tuple[Ints, Ints, Ints]:
        """The word, row and scale of each, with those of a row in an order that other rows do not change."""
        if opening == self.at_once:
            rows = self.listed_rows()
            return self.game.listing.graphs.rows.ravel(), rows, np.ones(len(rows), np.int32)
        views = np.array(list(map(self._view, self._target_sets(opening))), np.int64)
        steps = np.array_split(np.arange(len(self.words)), 1 + len(self.words) * len(views) // VIEWS_PER_STEP)
        found = list(in_time(in_threads(lambda rows: self._images(rows, views), steps)))
        words, rows, automorphisms = (np.concatenate([each[line] for each in found]) for line in range(3))
        return words, rows, renamings(self.blocks) // len(views) // automorphisms

    def _kept(self, word: int, targets: Sequence[int]) -> int:
        """What a carrier keeps of a graph after a first experiment."""
        return word

    def _word(self, graph: Graph) -> int:
        return int(self.layout.encode(graph)[0])

    def _rows_of(self, words: Ints) -> Ints:
        return self.layout.positions(canonical(words, self.n, self.apart)[0])

    def _target_sets(self, opening: int) -> list[tuple[int, ...]]:
        """The real first experiments that an opening stands for, with its own first."""
        picks = map(combinations, self.blocks, self._counts[opening], strict=True)
        return [tuple(chain(*each)) for each in product(*picks)]

    def _first_experiment(self, opening: int) -> Targets:
        return frozenset(self.game.variables[vertex] for vertex in self._target_sets(opening)[0])

    def _view(self, targets: Sequence[int]) -> tuple[int, int, int, bool]:
        masks = self.masks(frozenset(self.game.variables[vertex] for vertex in targets))
        return mask_of(targets), *masks, not self.is_faithful

    def _images(self, rows: Ints, views: Ints) -> Ints:
        """A DAG yields each of its images once for each of its own automorphisms; one of those is kept."""
        found = images(self.words[rows], self.n, self.apart, views)
        found[1] = rows[found[1]]
        keep = self.sizes[found[1]] == renamings(self.blocks)
        repeated = np.flatnonzero(~keep)
        keep[repeated[np.unique(found[0, repeated], return_index=True)[1]]] = True
        return found[:, keep]
