"""The space in which each DAG is known only by its moral part: the edges that its class leaves open."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from discovery_game.game.game import Game
from discovery_game.graphs.batches import Batch
from discovery_game.graphs.bitsets import mask_of
from discovery_game.graphs.graph import Graph
from discovery_game.graphs.moral import are_acyclic, moral_dags, moral_parts
from discovery_game.graphs.packed import byte_mask, transpose
from discovery_game.knowledge.listed import Listed
from discovery_game.knowledge.listing import Listing
from discovery_game.rules.moves import Targets
from discovery_game.rules.past import Past
from discovery_game.rules.traits import Trait
from discovery_game.solvers.table.kernels import Facts
from discovery_game.solvers.table.spaces.base import Space
from discovery_game.solvers.table.spaces.listed import Frame, ListedSpace
from discovery_game.support.arrays import Ints

FEWEST_RENAMINGS = {6: 1, 7: 12, 8: 40_320}
"""For each number of variables that a moral space suits, the symmetry that keeps it within about 10 GB. With
fewer variables, a table of all the DAGs is as quick.
"""
REFUSED = ~(Trait.NO_GRAPH | Trait.SETS | Trait.LISTED_EXPERIMENTS | Trait.SOFT | Trait.PRIOR)
"""With any of these, what is left to pay depends on more than the open edges."""


class Veil(Past):
    """The experiments so far, for as long as some variable has been a target of them all."""

    def after(self, game: Game, targets: Targets, noisy: bool) -> Past:
        run = self.run | {targets}
        return Veil(run) if frozenset.intersection(*run) else Past()


class MoralSpace(Space):
    """A strategy on the moral DAGs alone that serves for all DAGs, because it sees less than it could.

    While some variable has been a target every time, the edges into it are hidden. The strategy then gets
    only a glimpse: the undirected edges among the other variables. After that it sees the open edges of the
    graph's class, with the directions found so far. The real outcomes tell all this, and it is the same on a
    DAG as on its moral part. So no DAG costs more than its moral part does here.
    """

    is_faithful = False

    def facts_in(self, pasts: Sequence[Past]) -> Facts:
        if new := pasts[len(self.facts.veils) :]:
            veils = np.array([self._veil(past) for past in new], np.int64)
            self.facts = self.facts._replace(veils=np.concatenate([self.facts.veils, veils]))
        return self.facts

    def neighbours(self, words: Ints) -> Ints:
        return moral_parts(self._dags_near(words))

    def masks(self, targets: Targets) -> tuple[int, int]:
        """The edges that an experiment hides, and those that it directs."""
        into = byte_mask(mask_of(map(self.game.variables.index, targets)))
        return (0, into) if self.game.soft else (into, into ^ transpose.py_func(into))

    def _dags_near(self, words: Ints) -> Ints:
        """These DAGs and all that are one pair away, moral or not. A `bounding` space holds them."""
        near = np.union1d(words, super().neighbours(words))
        return near[are_acyclic(near, len(self.game.variables))]

    def _veil(self, past: Past) -> tuple[int, int]:
        """The edges that all the experiments so far hid, and those that any directed."""
        hidden = frozenset.intersection(*past.run) if past.run else frozenset()
        return self.masks(hidden)[0], reduce(or_, (self.masks(targets)[1] for targets in past.run), 0)


class ListedMoralSpace(MoralSpace, ListedSpace):
    """It lists the labelled moral DAGs."""

    @classmethod
    def of(cls, game: Game, symmetric: bool) -> ListedMoralSpace:
        """The space of all the moral DAGs on a game's variables."""
        listing = Listing(game, Batch.of_words(game.variables, moral_dags(len(game.variables))), "moral")
        return cls(_start(listing, first_past(game)), symmetric, False)

    def locate(self, frame: Frame, graph: Graph) -> int:
        graphs = self.listing.graphs
        return super().locate(frame, graphs.decode(moral_parts(graphs.encode(graph).copy())))

    def bounding(self, rows: Ints) -> Space:
        graphs, wanted = self.listing.graphs, np.zeros(len(self.sizes), bool)
        wanted[rows] = True
        words = self._dags_near(graphs.rows[wanted[self.row], 0])
        listing = Listing(self.game, Batch.of_words(graphs.variables, words), words.tobytes())
        space = ListedSpace(_start(listing, Past()), bool(self.blocks), False)
        found = graphs.positions(words[space.leaders])
        space.origins = np.where(found < 0, -1, self.row[found])
        return space

    def _facts(self) -> Facts:
        masks = np.array([self.masks(targets) for targets in self.experiments], np.int64).reshape(-1, 2)
        return super()._facts()._replace(masks=masks)


def first_past(game: Game) -> Past:
    """Before any experiment, every edge is hidden, unless none is ever cut."""
    return Past() if game.soft else Veil(frozenset([frozenset(game.variables)]))


def _start(listing: Listing, past: Past) -> Listed:
    return Listed(listing, np.arange(len(listing), dtype=np.int32), None, past)
