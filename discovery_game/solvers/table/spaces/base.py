"""What a table is built from: the candidates, grouped in the orbits of the game's symmetry."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from discovery_game.game.game import Game
from discovery_game.graphs.batches import Batch
from discovery_game.graphs.graph import Graph
from discovery_game.graphs.packed import one_pair_away
from discovery_game.knowledge.base import Knowledge
from discovery_game.knowledge.listing import Listing
from discovery_game.rules.costs import Price
from discovery_game.rules.moves import Move, Targets
from discovery_game.rules.past import Past
from discovery_game.solvers.table.kernels import Facts
from discovery_game.support.arrays import Bools, Exact, Ints


class Space(ABC):
    """Nature mixes over `rows`, each an orbit of `sizes` candidates that has `prior` weight in all.

    A state's members are carriers. Each has a `row`, and a `scale`: its likelihood, or the number of
    candidates that it stands for. A strategy on the table is played in a random frame, which is a renaming of
    the variables.
    """

    game: Game
    experiments: Sequence[Targets]
    noisy: Bools
    facts: Facts
    listing: Listing
    """The graphs that `facts.candidate` numbers."""
    stop: int
    """The action of stopping, which comes after every guess."""
    row: Ints
    scale: Exact
    sizes: Exact
    openings: Sequence[int]
    is_scaled = True
    """Whether any scale can differ from 1."""
    at_once: int | None = None
    """The opening that guesses or stops with no experiment, if that is an opening of its own."""
    origins: Ints
    """In a `relaxed` space, the row that each one has in the space that it came from, or -1."""
    is_faithful = True
    """Whether its outcomes tell all that the real ones do. If not, only `bounding` gives lower bounds."""
    only_first: frozenset[int] | None = None
    """The only first experiments that need trying, if a search has narrowed them down."""
    is_whole = True
    """Whether it starts where the game does."""
    past = Past()
    finished = False
    """Whether the goal is known from the start."""

    @cached_property
    def prior(self) -> Exact:
        """Each row's weight under the prior."""
        return self.sizes

    @property
    def small_openings(self) -> list[int]:
        """Those with at most one target, which are quicker to build than to rule out."""
        return [opening for opening in self.openings if opening <= 1]

    @abstractmethod
    def open(self, opening: int) -> tuple[Ints, frozenset[int]]:
        """The carriers of an opening's first state, and the experiments to try there."""

    @abstractmethod
    def graph(self, row: int) -> Graph:
        """One graph of a row."""

    @abstractmethod
    def graphs(self, row: int) -> Batch:
        """All the graphs of a row."""

    @abstractmethod
    def listed_rows(self) -> Ints:
        """The row of each of the game's candidates."""

    @abstractmethod
    def candidate(self, index: int) -> Graph:
        """The graph of a candidate."""

    @abstractmethod
    def row_of(self, graph: Graph) -> int:
        """A graph's row, or -1 if it is no candidate."""

    @abstractmethod
    def first_frames(self, opening: int) -> Sequence[Hashable]:
        """The frames to draw from before the first move. The first is the one for a deterministic play."""

    def facts_in(self, pasts: Sequence[Past]) -> Facts:
        """The facts, with whatever they need to say of a table's contexts, which have these pasts."""
        return self.facts

    def later_frames(self, frame: Any, knowledge: Knowledge) -> Sequence[Hashable]:
        """The frames to draw from once an outcome is known."""
        return [frame]

    @abstractmethod
    def locate(self, frame: Any, graph: Graph) -> int:
        """The candidate that stands for a graph in a frame."""

    @abstractmethod
    def move(self, frame: Any, action: int) -> Move:
        """The real move that an action stands for in a frame."""

    @abstractmethod
    def carriers_needed(self) -> int:
        """About how many carriers all the openings have."""

    @abstractmethod
    def relaxed(self, rows: Ints) -> Space:
        """The space of the given rows and of those that differ from one of them in a single pair.

        Rows and carriers keep their order.
        """

    def neighbours(self, words: Ints) -> Ints:
        """The packed graphs that a relaxed space keeps beside these, as far as they are candidates."""
        return one_pair_away(words, len(self.game.variables))

    def bounding(self, rows: Ints) -> Space:
        """A faithful space with these rows and few others, where no mix costs more than it really does."""
        return self.relaxed(rows)

    def places_of(self, rows: Ints) -> Ints:
        """Which rows of a `relaxed` or `bounding` space have these origins."""
        order = np.argsort(self.origins)
        return order[np.searchsorted(self.origins, rows, sorter=order)]

    @abstractmethod
    def edge_counts(self) -> Ints:
        """How many edges each row's graphs have, apart from any that all rows have."""

    def alike_experiments(self, carriers: Ints) -> Bools | None:
        """Given one member of each of some first outcomes, the experiments there that others stand for."""
        return None

    def least_mean(self, opening: int) -> Price:
        """A lower bound on an opening's mean cost under the prior, which needs none of its states."""
        return Fraction(0)

    def least_at_once(self, mix: Mapping[int, Fraction]) -> Fraction:
        """A lower bound on what the opening `at_once` costs against a mix."""
        raise NotImplementedError

    def split(self, carriers: Ints, experiment: int) -> list[tuple[Ints, Fraction | int]]:
        """The unfinished states after a noisy experiment, each with its factor."""
        raise NotImplementedError

    def likelihoods(self, frame: Any, knowledge: Knowledge) -> dict[int, int]:
        """After a noisy experiment, the likelihood of each candidate in a frame."""
        raise NotImplementedError

    def guess_kinds(self, candidates: Ints, first: Bools) -> Ints:
        """Equal for guesses of which one is enough to try. `first` says which are made in the first state."""
        raise NotImplementedError
