"""Verification as a covering problem, which needs no list of the candidates.

A graph is the only candidate left once none is left that differs from it in one pair. So an experiment must
show each open covered edge. If no graph is given, each variable must also be spared by some experiment, which
shows its parents, unless all the others descend from it and so it can have none.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from discovery_game.game.game import Game
from discovery_game.graphs.batches import Batch, label, pack
from discovery_game.graphs.bitsets import mask_of, members
from discovery_game.graphs.dags import ordered
from discovery_game.graphs.graph import Edge, Graph
from discovery_game.graphs.verification import cover_cost, covered_edges
from discovery_game.rules.costs import Price
from discovery_game.rules.moves import Targets
from discovery_game.rules.traits import Trait
from discovery_game.support.arrays import Exact, Ints, sums
from discovery_game.support.clock import check_time
from discovery_game.support.errors import TooLargeError

MOST_STEPS = 30_000_000
"""Trying this many experiments takes about ten seconds."""


class Covering:
    """The verification costs of a game that it `suits`.

    >>> Covering(Game(graph=["A -- B", "B -- C"], target_cost={"B": 2})).of(Graph("ABC", ["BA", "BC"]))
    Fraction(2, 1)
    """

    def __init__(self, game: Game) -> None:
        self.game = game

    @staticmethod
    def suits(game: Game) -> bool:
        """Whether each experiment has one price, and all of a graph must be told from all its neighbours."""
        refused = Trait.LATENT | Trait.FILTER | Trait.GOAL | Trait.NOISE | Trait.CHANGING_PRICES
        return not game.has(refused | (Trait.KNOWN_EDGES if game.graph is None else Trait.NONE))

    def of(self, graph: Graph) -> Price:
        """The verification cost of one candidate."""
        game, names, dag = self.game, graph.variables, ordered(graph)
        edges = covered_edges(dag)
        if game.graph is not None:
            loose = set(map(frozenset, game.known.undirected))
            edges = [(a, b) for a, b in edges if {names[a], names[b]} in loose]
            if not game.has(Trait.SETS):
                return Fraction(0) + cover_cost(edges, lambda vertex: game.single_price(names[vertex]))
            is_free = game.costs.function is None and not game.has(Trait.LISTED_EXPERIMENTS)
            if is_free and edges and game.max_targets >= len({*edge for edge in edges}):
                return self._at_once(edges)
        pairs = [(names[a], names[b]) for a, b in edges]
        if game.graph is not None and not game.rewards_padding:
            cover = _Cover(game, game.allowed.among(game.ordered({*pair for pair in pairs})), pairs)
        else:
            sources = [names[vertex] for vertex, parents in dag.items() if not parents]
            spared = [] if game.graph else [name for name in names if sources != [name]]
            cover = _Cover(game, game.experiments, pairs, spared)
        return cover.least(cover.everything)

    def _at_once(self, edges: Sequence[tuple[int, int]]) -> Price:
        """With no limit on the targets, one experiment takes alternate levels of each tree of covered edges.

        Two can share any cover by level, and a soft one takes any cover alone.
        """
        game, setup = self.game, self.game.costs.setup

        def price(vertex: int) -> Price:
            name = game.variables[vertex]
            return math.inf if name in game.allowed.untouchable else game.costs.per_target.get(name, 0)

        homes: dict[int, tuple[int, int]] = {}
        for parent, child in edges:
            root, level = homes.setdefault(parent, (parent, 0))
            homes[child] = root, 1 - level
        levels: dict[int, list[Price]] = defaultdict(lambda: [0, 0])
        for vertex, (root, level) in homes.items():
            levels[root][level] += price(vertex)
        return setup + min(sum(map(min, levels.values())), cover_cost(edges, price) + setup * (not game.soft))

    def of_batch(self, graphs: Batch, experiments: Sequence[Targets]) -> tuple[list[Price], Ints]:
        """For many candidates, and all the experiments that matter: some amounts, and each graph's place."""
        cover, needs, places = self._needs(graphs, experiments)
        return list(map(cover.least, needs)), places

    def mean_after(self, graphs: Batch, weights: Exact, firsts: Sequence[Targets]) -> Price:
        """The mean cost on weighted graphs, for one who must start with an experiment drawn from `firsts`."""
        cover, needs, places = self._needs(graphs, self.game.experiments)
        totals, left = sums(places, weights.astype(object), len(needs)).tolist(), Counter[int]()
        for met in map(cover.met_by, firsts):
            for need, total in zip(needs, totals, strict=True):
                left[need & ~met] += total
        rest = sum(cover.least(need) * total for need, total in left.items()) / sum(totals)
        return (sum(map(self.game.costs.price, firsts)) + rest) / len(firsts)

    def _needs(self, graphs: Batch, experiments: Sequence[Targets]) -> tuple[_Cover, list[int], Ints]:
        """How needs are met, the distinct sets of them, and each graph's place among those."""
        game, names = self.game, self.game.variables
        pairs = game.known.undirected if game.graph else list(combinations(names, 2))
        parents: dict[str, set[str]] = {name: set() for name in names}
        for a, b in (*graphs.slots, *graphs.fixed):
            parents[b].add(a)
        needs = []
        for a, b in pairs:
            needs.append(graphs.has_edge(a, b) | graphs.has_edge(b, a))
            for other in (parents[a] | parents[b]) - {a, b}:
                needs[-1] &= graphs.has_edge(other, a) == graphs.has_edge(other, b)
        if game.graph is None:
            has_parent = np.array([np.any([graphs.has_edge(a, b) for a in names], axis=0) for b in names])
            needs += list(has_parent | ((~has_parent).sum(axis=0) > 1))
        cover = _Cover(game, experiments, pairs, () if game.graph else names)
        words = pack(np.column_stack(needs))
        places = label(words)
        distinct = words[np.unique(places, return_index=True)[1]]
        return cover, [int.from_bytes(each.tobytes(), "little") for each in distinct], places


class _Cover:
    """The cheapest experiments that meet some needs. A need is a bit: to show a pair, or spare a variable."""

    def __init__(
        self, game: Game, experiments: Sequence[Targets], pairs: Sequence[Edge], spared: Collection[str] = ()
    ) -> None:
        self.game, self.pairs, self.spared = game, pairs, spared
        self.everything = (1 << len(pairs) + len(spared)) - 1
        prices: dict[int, Price] = {}
        for targets in experiments:
            mask = self.met_by(targets)
            prices[mask] = min(prices.get(mask, math.inf), game.costs.price(targets))
        self.coin = math.lcm(*(price.denominator for price in prices.values() if isinstance(price, Fraction)))
        offers = sorted((int(price * self.coin), mask) for mask, price in prices.items() if price < math.inf)
        self.offers = [[each for each in offers if each[1] >> bit & 1] for bit in members(self.everything)]
        self.known: dict[int, float] = {0: 0}
        self.steps = 0

    def met_by(self, targets: Targets) -> int:
        met = [self.game.shows(targets, pair) for pair in self.pairs]
        met += [self.game.soft or name not in targets for name in self.spared]
        return mask_of(bit for bit, is_met in enumerate(met) if is_met)

    def least(self, needs: int) -> Price:
        whole = self._least(needs)
        return whole if whole == math.inf else Fraction(int(whole), self.coin)

    def _least(self, needs: int) -> float:
        if needs not in self.known:
            check_time()
            offers, best = self.offers[(needs & -needs).bit_length() - 1], math.inf
            self.steps += len(offers)
            if self.steps > MOST_STEPS:
                raise TooLargeError(
                    "There are too many ways to verify the graph with several targets at once."
                )
            for price, met in offers:
                if price >= best:
                    break
                best = min(best, price + self._least(needs & ~met))
            self.known[needs] = best
        return self.known[needs]
