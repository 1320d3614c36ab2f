"""The states of a game and the moves between them, filled in on demand."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq

from discovery_game.rules.traits import Trait
from discovery_game.solvers.table import kernels
from discovery_game.solvers.table.contexts import Contexts
from discovery_game.solvers.table.dead_ends import DeadEnds
from discovery_game.solvers.table.kernels import (
    ACTION,
    CHILDREN,
    CONTEXT,
    FIRST_CHILD,
    LINKS,
    MOVES,
    NEW,
    POOL,
    SIZE,
    START,
    STATE,
    STATES,
    WIDE,
    Facts,
    Store,
)
from discovery_game.solvers.table.proposals import proposed
from discovery_game.support.arrays import Bools, Floats, Ints, chunks, ranges, with_room
from discovery_game.support.clock import Clock, check_time
from discovery_game.support.errors import TooLargeError
from discovery_game.support.resources import check_memory, in_threads
lazy from discovery_game.solvers.table.spaces.base import Space
lazy from discovery_game.solvers.table.yardstick import Yardstick

ROOT = 0
WORK_PER_STEP = 2_000_000
"""Outcomes worked out between two looks at the clock: some hundredths of a second."""
NOISY_WORK = 2000
"""A noisy outcome is worked out in Python's whole numbers, about this many times slower."""
BYTES_EACH = (150, 120, 40, 30)
"""For a state, a move, a link and a member, with their shares of the subgames and of room to grow."""
BYTES_PER_CARRIER = 150
"""For a member of a first state: its graph, and its share of the states that a greedy strategy reaches."""
MOST_ITEMS = 2**31 - 1
"""The store numbers everything in 32 bits."""


class TableFullError(TooLargeError):
    """A table has reached the size that its caller allowed."""


class Table:
    """An acyclic graph in which a state is a set of carriers with a context. Finished states are left out.

    The root holds nobody, and its moves are the space's openings. Elsewhere an action is the index of an
    experiment, or the number of experiments plus the candidate guessed, or `stop`. A NARROW state has a
    greedy move, its `fallback`; a WIDE state has every move that can matter.
    """

    def __init__(self, space: Space, prune: bool = True, yardstick: Yardstick | None = None) -> None:
        game = space.game
        self.space, self.game, self.yardstick = space, game, yardstick
        self.prune = prune and "wrong_edge" not in game.keys and not game.costs.reads_past
        self.contexts = Contexts(space)
        if prune and game.repeats > 1 and space.noisy.any():
            self.contexts.twins = game.listing.twins
        states, moves = np.array([[0, 0, 0, -1]], np.int32), np.empty((0, 5), np.int32)
        empty, index = np.empty(0, np.int32), np.full(4, -1)
        self.store = Store(states, moves, empty, empty, index, np.array([1, 0, 0, 0]))
        self.status = np.full(1, WIDE, np.int8)
        self.fallback = np.full(1, -1, np.int32)
        self.factors: dict[int, fmpq] = {}
        """What a link multiplies its child's likelihoods by, where that is not 1."""
        self.stop = space.stop if game.has(Trait.STOP) else -1
        """The action of stopping, which comes after every guess."""
        self.most_members = np.inf
        self.opened: dict[int, int] = {}

    @property
    def states(self) -> Ints:
        return self.store.states[: self.store.used[STATES]]

    @property
    def moves(self) -> Ints:
        return self.store.moves[: self.store.used[MOVES]]

    @property
    def facts(self) -> Facts:
        """What the kernels know, with every context so far."""
        return self.space.facts_in([past for past, _ in self.contexts.contexts])

    @property
    def float_amounts(self) -> Floats:
        return self.contexts.float_amounts

    @property
    def is_all_open(self) -> bool:
        """Whether every opening has been built."""
        return len(self.opened) == len(self.space.openings)

    @cached_property
    def floor(self) -> Fraction:
        """An amount that the Scientist must still pay in any unfinished state."""
        if self.space.finished or self.game.has(Trait.ENDING):
            return Fraction(0)
        return Fraction(
            min((price for price in self.contexts.every_price or () if price != np.inf), default=0)
        )

    @cached_property
    def dead_ends(self) -> DeadEnds | None:
        """None unless a poor choice can leave no way to finish a game that a better one would finish."""
        game = self.game
        if game.has(Trait.ENDING) or not game.has(Trait.CAP | Trait.CHANGING_PRICES):
            return None
        prices = None if game.has(Trait.CAP) else self.contexts.every_price
        return DeadEnds(self) if prices is None or np.inf in prices else None

    def members(self, states: Ints) -> Ints:
        """The carriers of each state, one state after another."""
        return self.store.pool[ranges(self.states[states, START], self.states[states, SIZE])]

    def links(self, moves: Ints) -> Ints:
        """The links of each move, one move after another."""
        return ranges(self.moves[moves, FIRST_CHILD], self.moves[moves, CHILDREN])

    def children(self, moves: Ints) -> Ints:
        """The unfinished states that follow each move."""
        return self.store.links[self.links(moves)]

    def moves_of(self, states: Ints) -> Ints:
        """The moves of each of some distinct states, one state after another."""
        moves = np.empty(len(self.moves), np.int32)
        return moves[kernels.moves_of(self.store, states.astype(np.int32, copy=False), moves) :]

    def viable(self, moves: Ints, clock: Clock | None = None) -> Bools:
        """Which of these moves can lead to the end of the game, whatever their outcomes."""
        return self.dead_ends.viable(moves, clock or Clock()) if self.dead_ends else np.ones(len(moves), bool)

    def open(self, opening: int) -> int:
        """The root's move to one of the space's openings, which is built if it is new."""
        if opening not in self.opened:
            carriers, only = self.space.open(opening)
            [move] = self._draft(np.array([ROOT]), np.array([opening]))
            context = self.contexts.number(self.space.past, only)
            self._link(move, [] if self.space.finished else [(carriers, 1)], context)
            kernels.enlist(self.store, 1, self.fallback)
            self.opened[opening] = int(move)
        return self.opened[opening]

    def open_all(self) -> None:
        """Build every opening that is an experiment. Raises TooLargeError if they would not fit in memory."""
        space = self.space
        size = f"{space.sizes.sum():,} candidates and {len(space.experiments):,} experiments"
        check_memory(BYTES_PER_CARRIER * space.carriers_needed(), size)
        for opening in space.openings:
            if opening != space.at_once:
                self.open(opening)

    @cached_property
    def can_relax(self) -> bool:
        """Whether a `relaxed` space applies: leaving out candidates can only make the game cheaper.

        It need not where an experiment that teaches nothing can lower a later price, or where a good guess
        may be one of those left out.
        """
        barred = Trait.ENDING | Trait.COST_READS_PAST | Trait.NOISE | Trait.LATENT
        return self.game.graph is None and not self.game.has(barred) and self.space.is_whole

    def on(self, space: Space) -> Table:
        """An empty table like this one, on a `relaxed` or `bounding` space that came from its own."""
        yardstick = self.yardstick
        return Table(
            space, self.prune, yardstick and yardstick._replace(places=yardstick.places[space.origins])
        )

    def reach(
        self,
        usable: Callable[[Ints], Bools],
        places: Ints,
        prepare: Callable[[Ints], object] | None = None,
    ) -> Iterator[tuple[Ints, Ints]]:
        """Walk from the root in waves, giving each wave's states and the moves that `usable` lets through.

        If there are `places`, only states that hold a row with one are entered. `prepare` may first add moves
        to a wave.
        """
        wave: Ints = np.array([ROOT], np.int32)
        seen = np.ones(1, bool)
        while len(wave):
            check_time()
            if prepare:
                prepare(wave)
            moves = self.moves_of(wave)
            moves = moves[usable(moves)]
            yield wave, moves
            seen = np.append(seen, np.zeros(len(self.states) - len(seen), bool))
            wave = np.empty(len(self.states), np.int32)
            wave = wave[: kernels.unseen(self.store, moves, seen, self.space.row, places, wave)]

    def expand(self, states: Ints, status: int, clock: Clock) -> None:
        """Bring states up to a status."""
        states = states[self.status[states] < status].astype(np.int32, copy=False)
        if not len(states):
            return
        self.contexts.tabulate(self.states[states, CONTEXT])
        facts = self.facts
        work = (self.states[states, SIZE] + 2) * (len(self.space.experiments) + 1)
        are_first = np.zeros(len(self.states), bool)
        are_first[self.children(self.moves_of(self.first_states(self.opened)))] = True
        parts = [states[part] for part in chunks(work, WORK_PER_STEP)]
        for part, (rows, actions) in in_threads(
            lambda part: (part, proposed(self, facts, part, are_first[part], status == WIDE, clock)), parts
        ):
            self.attach(part[rows], actions, clock)
            self.status[part] = status

    def attach(self, states: Ints, actions: Ints, clock: Clock) -> Ints:
        """The move for each state and action, which is added if new. A state's first move is its fallback."""
        found = np.empty(len(states), np.int32)
        kernels.find_moves(
            self.store, states.astype(np.int32, copy=False), actions.astype(np.int64, copy=False), found
        )
        new = np.flatnonzero(found < 0)
        found[new] = len(self.moves) + np.arange(len(new))
        states, actions = states[new], actions[new]
        for part in chunks(
            self.states[states, SIZE], WORK_PER_STEP / (NOISY_WORK if self.space.noisy.any() else 1)
        ):
            clock.check()
            check_time()
            moves = self._draft(states[part], actions[part])
            self._give_children(moves[actions[part] < len(self.space.experiments)])
            kernels.enlist(self.store, len(moves), self.fallback)
        return found

    def _give_children(self, moves: Ints) -> None:
        owners, experiments = self.store.moves[moves, STATE], self.store.moves[moves, ACTION]
        contexts = self.contexts.following[self.states[owners, CONTEXT], experiments]
        noisy = self.space.noisy[experiments]
        if not noisy.all():
            sizes = self.states[owners[~noisy], SIZE]
            self._make_room(int(sizes.sum()) // 2, int(sizes.sum()))
            work = kernels.scratch_for(int(sizes.max()))
            kernels.attach(self.facts, self.store, moves[~noisy], contexts[~noisy], work)
        for place in np.flatnonzero(noisy).tolist():
            children = self.space.split(self.members(owners[place : place + 1]), experiments[place])
            self._link(moves[place], children, int(contexts[place]))

    def may_end(self, states: Ints) -> Bools:
        """Which states a guess or a stop can be made in, if the game has those."""
        at_once = self.space.at_once
        experimenting = [] if at_once is None else self.opened.keys() - {at_once}
        return ~np.isin(states, self.first_states(experimenting))

    def first_states(self, openings: Iterable[int]) -> Ints:
        """The states that some built openings lead to."""
        return self.children(np.array([self.opened[opening] for opening in openings], np.int32))

    def _draft(self, states: Ints, actions: Ints) -> Ints:
        """Write moves past the last one. They count only once enlisted, so none ever lacks its children."""
        first = len(self.moves)
        self.store = self.store._replace(moves=with_room(self.store.moves, first, first + len(states)))
        drafts = self.store.moves[first : first + len(states)]
        drafts[:] = 0
        drafts[:, STATE], drafts[:, ACTION] = states, actions
        return np.arange(first, first + len(states), dtype=np.int32)

    def _link(self, move: int, children: list[tuple[Ints, Fraction | int]], context: int) -> None:
        """Give a move children that are already listed, each with its factor."""
        self._make_room(len(children), sum(len(carriers) for carriers, _ in children))
        store, used = self.store, self.store.used
        store.moves[move, [FIRST_CHILD, CHILDREN]] = used[LINKS], len(children)
        for carriers, factor in children:
            store.pool[used[POOL] : used[POOL] + len(carriers)] = carriers
            store.links[used[LINKS]] = kernels.intern(store, int(used[POOL]), len(carriers), context)
            if factor != 1:
                self.factors[int(used[LINKS])] = fmpq(*factor.as_integer_ratio())
            used[LINKS] += 1

    def _make_room(self, children: int, members: int) -> None:
        old, used = self.store, self.store.used
        if used[POOL] > self.most_members or int(used.max()) + members > MOST_ITEMS:
            raise TableFullError
        check_memory(int(used @ BYTES_EACH), f"{used[STATES]:,} states so far")
        states = with_room(old.states, used[STATES], used[STATES] + children)
        links = with_room(old.links, used[LINKS], used[LINKS] + children)
        pool = with_room(old.pool, used[POOL], used[POOL] + members)
        store = old._replace(states=states, links=links, pool=pool)
        if states is not old.states:
            extra = len(states) - len(self.status)
            self.status = np.concatenate([self.status, np.full(extra, NEW, np.int8)])
            self.fallback = np.concatenate([self.fallback, np.full(extra, -1, np.int32)])
        if len(old.lookup) < 1.25 * (used[STATES] + children):
            store = store._replace(lookup=np.full(1 << int(2 * (used[STATES] + children)).bit_length(), -1))
            kernels.reindex(old.lookup, store.lookup)
        self.store = store
