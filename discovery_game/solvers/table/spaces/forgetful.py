"""The unlabelled moral DAGs, for a Scientist who forgets the edges that her first experiment settles."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from discovery_game.game.game import Game
from discovery_game.graphs.canonical import (
    Blocks,
    canonical,
    distinct,
    images,
    in_blocks,
    kept_apart,
    rename,
    unlabelled_dags,
)
from discovery_game.graphs.graph import Graph
from discovery_game.graphs.moral import UNSEEN, moral_parts, open_edges
from discovery_game.graphs.packed import transpose
from discovery_game.solvers.table.kernels import Facts
from discovery_game.solvers.table.spaces.base import Space
from discovery_game.solvers.table.spaces.moral import MoralSpace, first_past
from discovery_game.solvers.table.spaces.unlabelled import UnlabelledSpace, blocks_of
from discovery_game.support.arrays import Ints, offsets, ranges
from discovery_game.support.clock import check_time, in_time

FORMS_PER_STEP = 10_000
"""Between two looks at the clock: about a tenth of a second."""


class Remains(NamedTuple):
    """The edges that an opening leaves open. Each form of them, up to renaming, has `widths` of the `words`.

    So many `counts` of the opening's first experiments leave each of the `rows` with one of the `forms`.
    """

    words: Ints
    widths: Ints
    rows: Ints
    forms: Ints
    counts: Ints

    def among(self, rows: Ints) -> Remains:
        """The same for some rising rows, and a last one that has each form 0 times."""
        kept, every = np.isin(self.rows, rows), np.arange(len(self.widths))
        return self._replace(
            rows=np.append(np.searchsorted(rows, self.rows[kept]), np.full(len(every), len(rows))),
            forms=np.append(self.forms[kept], every),
            counts=np.append(self.counts[kept], 0 * every),
        )


class ForgetfulSpace(MoralSpace, UnlabelledSpace):
    """A carrier keeps only the edges that are open after its opening, so far fewer stand for a row.

    Carriers with the same edges have the same goal. Knowing those does not end the game while a variable has
    been a target every time. So each has a double of scale 0, which differs from it only once that is over.
    """

    def __init__(self, game: Game, words: Ints, sizes: Ints, blocks: Blocks) -> None:
        self.past = first_past(game)
        super().__init__(game, words, sizes, blocks)
        self._remains: Callable[[int], Remains] = cache(self._find_remains)

    @classmethod
    def of(cls, game: Game) -> ForgetfulSpace:
        """The space of all the moral DAGs on a game's variables."""
        words, blocks = unlabelled_dags(len(game.variables), True)[0], blocks_of(game)
        return cls(game, *in_blocks(words, blocks), blocks)

    def relaxed(self, rows: Ints) -> Self:
        """These rows, and a last one with every set of open edges at scale 0. So she is told nothing."""
        rest = self.sizes.sum() - self.sizes[rows].sum() + 1
        space = type(self)(
            self.game, np.append(self.words[rows], 0), np.append(self.sizes[rows], rest), self.blocks
        )
        space.origins = np.append(rows, -1)
        space._remains = lambda opening: self._remains(opening).among(rows)
        return space

    def bounding(self, rows: Ints) -> Space:
        words, sizes = distinct(self._dags_near(self.words[rows]), self.blocks)
        space = UnlabelledSpace(self.game, words, sizes, self.blocks)
        space.origins = self.layout.positions(words)
        return space

    def candidate(self, index: int) -> Graph:
        return self.layout.decode(self.facts.words[index : index + 1] & ~UNSEEN)

    def _carriers(self, opening: int) -> tuple[Ints, Ints, Ints]:
        """It also adds their goals to the facts."""
        words, widths, rows, forms, counts = self._remains(opening)
        shares = self.sizes[rows] * counts // len(self._target_sets(opening)) // widths[forms]
        goals = np.repeat(ranges(offsets(widths)[forms], widths[forms]).astype(np.int32), 2)
        words, shares = words[goals], np.repeat(shares, 2 * widths[forms])
        words[1::2] |= UNSEEN
        shares[1::2], goals[1::2] = 0, -1
        self.facts: Facts = self.facts._replace(goals=np.append(self.facts.goals, goals))
        check_time()
        return words, np.repeat(rows, 2 * widths[forms]), shares

    def _find_remains(self, opening: int) -> Remains:
        own, *_ = every = self._target_sets(opening)
        homes, left = self._targets_first(own), []
        for targets in in_time(every):
            order = np.empty(self.n, np.uint8)
            order[homes] = self._targets_first(targets)
            words = rename.py_func(self.words, int.from_bytes(order, "little"), self.n)
            left.append(moral_parts(words, self._settled(own)))
        words, places = np.unique(np.concatenate(left), return_inverse=True)
        check_time()
        halves = [[v for v in block if (v in own) == side] for block in self.blocks for side in (True, False)]
        forms, kinds = np.unique(canonical(words, self.n, kept_apart(halves))[0], return_inverse=True)
        pairs = np.tile(np.arange(len(self.words)), len(every)) * len(forms) + kinds[places]
        pairs, counts = np.unique(pairs, return_counts=True)
        return Remains(*self._words_of(forms, own), *np.divmod(pairs, len(forms)), counts)

    def _words_of(self, forms: Ints, targets: Sequence[int]) -> tuple[Ints, Ints]:
        """Each form under every renaming that makes its first outcome canonical, and how many those are."""
        view, words, widths = np.array([self._view(targets)], np.int64), [], []
        for some in in_time(np.array_split(forms, 1 + len(forms) // FORMS_PER_STEP)):
            found, owners, _ = images(some, self.n, self.apart, view)
            first = np.sort(np.unique(found, return_index=True)[1])
            words.append(found[first])
            widths.append(np.bincount(owners[first]))
        return np.concatenate(words), np.concatenate(widths)

    def _targets_first(self, targets: tuple[int, ...]) -> list[int]:
        return [*targets, *(vertex for vertex in chain(*self.blocks) if vertex not in targets)]

    def _kept(self, word: int, targets: Sequence[int]) -> int:
        return open_edges(word, self._settled(targets))

    def _settled(self, targets: Sequence[int]) -> int:
        """The edges that an experiment directs, both ways round."""
        pinned = self._view(targets)[2]
        return pinned | transpose.py_func(pinned)
