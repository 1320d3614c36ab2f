"""The space of any game whose candidates can be listed."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, permutations, product
from typing import Any

import numpy as np

from discovery_game.game import symmetry
from discovery_game.graphs.batches import Batch
from discovery_game.graphs.graph import Graph
from discovery_game.knowledge.listed import Listed
from discovery_game.rules.moves import Guess, Move, Stop
from discovery_game.rules.oracles.independence import Independence
from discovery_game.rules.traits import Trait
from discovery_game.solvers.table.kernels import Facts
from discovery_game.solvers.table.spaces.base import Space
from discovery_game.support.arrays import Bools, Exact, Ints, sums, with_room

Frame = tuple[str, ...]
"""The real variable that each variable of the blocks stands for."""


class ListedSpace(Space):
    """Carrier i is candidate i with likelihood 1. A noisy outcome adds carriers with other likelihoods."""

    openings = (0,)

    def __init__(
        self, start: Listed, symmetric: bool | symmetry.Symmetry = True, with_prior: bool = True
    ) -> None:
        self.start, self.game, self.past = start, start.game, start.past
        self.finished, self.is_whole = start.done, not start.steps and start.count == len(start.listing)
        self.listing = listing = start.listing
        self.experiments = listing.experiments
        self.facts = self._facts()
        self.noisy = self.facts.noisy
        self.is_scaled, self.stop = bool(self.noisy.any()), len(self.experiments) + len(listing)
        self.scale = np.ones(len(listing), object if self.noisy.any() else np.int64)
        self._carriers: dict[tuple[int, int], int] = {}
        self._images: dict[Frame, Ints] = {}
        targeted = {name for edge in listing.graphs.slots for name in edge if symmetric and not start.steps}
        found = symmetric
        if isinstance(found, bool):
            found = symmetry.Symmetry(listing, self.game.ordered(targeted), with_prior)
        self._symmetry, self.blocks, self._swaps = found, found.blocks, found.swaps
        least = symmetry.orbits(list(self._swaps.values()), len(listing))
        leading = np.zeros(len(listing), bool)
        leading[least[start.members]] = True
        self.leaders = np.flatnonzero(leading)
        self.row = np.where(leading[least], np.cumsum(leading)[least] - 1, -1).astype(np.int32)
        rows = self.row[start.members]
        self.sizes = sums(
            rows, np.array(start.likelihood or np.ones(len(rows), int), self.scale.dtype), len(self.leaders)
        )
        self.sizes = self.sizes.astype(self.scale.dtype)

    @cached_property
    def prior(self) -> Exact:
        weights = self.start.weights
        return sums(self.row[self.start.members], weights, len(self.leaders)).astype(weights.dtype)

    def edge_counts(self) -> Ints:
        return np.bitwise_count(self.listing.graphs.rows[self.leaders].view(np.uint64)).sum(axis=1)

    def relaxed(self, rows: Ints) -> Space:
        graphs = self.listing.graphs
        found = graphs.positions(self.neighbours(graphs.rows[self.leaders[rows], 0]))
        wanted = np.zeros(len(self.sizes), bool)
        wanted[rows] = wanted[self.row[found[found >= 0]]] = True
        fewer = self._symmetry.among(np.flatnonzero(wanted[self.row]))
        members = np.arange(len(fewer.listing), dtype=np.int32)
        space = type(self)(Listed(fewer.listing, members, None, self.past), fewer)
        space.origins = np.flatnonzero(wanted)
        return space

    def open(self, opening: int) -> tuple[Ints, frozenset[int]]:
        index = {targets: place for place, targets in enumerate(self.experiments)}
        images = [
            np.array([index[symmetry.rename(targets, {a: b, b: a})] for targets in index], np.int64)
            for a, b in self._swaps
        ]
        first = self.only_first or frozenset(symmetry.orbits(images, len(index)).tolist())
        return self._carriers_of(self.start.members, self.start.likelihood), first

    def split(self, carriers: Ints, experiment: int) -> list[tuple[Ints, Fraction | int]]:
        members, likelihood = self.facts.candidate[carriers], tuple(self.scale[carriers])
        goals = self.listing.goals
        parts = self.listing.split(members, likelihood, self.experiments[experiment], merge=True)
        return [
            (self._carriers_of(part.members, part.likelihood), part.factor)
            for part in sorted(parts, key=lambda part: (part.members.tolist(), part.likelihood or ()))
            if len(part.members) > 1 and (goals[part.members] != goals[part.members[0]]).any()
        ]

    def guess_kinds(self, candidates: Ints, first: Bools) -> Ints:
        alike = np.where(first, self.leaders[self.row[candidates]], candidates)
        return self.listing.goals[alike]

    def graph(self, row: int) -> Graph:
        return self.listing.graphs[self.leaders[row]]

    def graphs(self, row: int) -> Batch:
        return self.listing.graphs.take(self.listed_rows() == row)

    def listed_rows(self) -> Ints:
        return self.row[: len(self.listing)]

    def likelihoods(self, frame: Frame, knowledge: Any) -> dict[int, int]:
        members = self.image(frame)[knowledge.members].tolist()
        return dict(zip(members, knowledge.likelihood or [1] * len(members), strict=True))

    def candidate(self, index: int) -> Graph:
        return self.listing.graphs[index]

    def row_of(self, graph: Graph) -> int:
        candidate = self.listing.graphs.find(graph)
        return int(self.row[candidate]) if candidate >= 0 else -1

    def first_frames(self, opening: int) -> Sequence[Hashable]:
        return [tuple(chain(*choice)) for choice in product(*map(permutations, self.blocks))]

    def locate(self, frame: Frame, graph: Graph) -> int:
        return int(self.image(frame)[self.listing.graphs.find(graph)])

    def image(self, frame: Frame) -> Ints:
        """The candidate that stands for each real one in a frame."""
        if frame not in self._images:
            if len(self._images) * len(self.listing) > 50_000_000:
                self._images.clear()
            graphs = self.listing.graphs
            self._images[frame] = graphs.positions(graphs.renamed(dict(zip(frame, self._moved, strict=True))))
        return self._images[frame]

    def move(self, frame: Frame, action: int) -> Move:
        if action < len(self.experiments):
            return symmetry.rename(self.experiments[action], dict(zip(self._moved, frame, strict=True)))
        if action == self.stop:
            return Stop()
        [real] = np.flatnonzero(self.image(frame) == action - len(self.experiments))
        return Guess(self.listing.graphs[real])

    def carriers_needed(self) -> int:
        return self.start.count

    @cached_property
    def _moved(self) -> list[str]:
        return list(chain(*self.blocks))

    def _facts(self) -> Facts:
        listing, oracle = self.listing, self.game.oracle
        candidates = np.arange(len(listing), dtype=np.int32)
        goals = listing.goals if self.game.has(Trait.GOAL | Trait.LATENT) else candidates[:0]
        if listing.graphs.packed and type(oracle) is Independence and not oracle.latent:
            masks = np.array([oracle.masks(self.game.variables, t) for t in self.experiments], np.int64)
            words, no_kinds = listing.graphs.rows.ravel(), np.empty((0, 0), np.int32)
            return Facts(
                candidates, goals, words, masks.reshape(-1, 2), no_kinds, np.zeros(len(masks), bool), False
            )
        kinds, no_masks = listing.kinds, np.empty((0, 2), np.int64)
        noisy = np.array([listing.evidence(targets).noisy for targets in self.experiments], bool)
        return Facts(candidates, goals, no_masks.ravel(), no_masks, kinds, noisy, bool(noisy.any()))

    def _carriers_of(self, members: Ints, likelihood: tuple[int, ...] | None) -> Ints:
        if likelihood is None:
            return members
        known, plain = self._carriers, len(self.listing)
        used = plain + len(known)
        carriers = np.array(
            [
                member if scale == 1 else known.setdefault((member, scale), plain + len(known))
                for member, scale in zip(members.tolist(), likelihood, strict=True)
            ]
        )
        needed = plain + len(known)
        if needed > len(self.row):
            self.facts = self.facts._replace(candidate=with_room(self.facts.candidate, used, needed))
            self.row, self.scale = with_room(self.row, used, needed), with_room(self.scale, used, needed)
        if needed > used:
            self.facts.candidate[carriers], self.row[carriers] = members, self.row[members]
            self.scale[carriers] = likelihood
        return carriers
