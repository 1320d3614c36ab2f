"""Searching a game with few candidates in place of one with millions."""

import math
import time
from collections import deque
from contextlib import suppress

import numpy as np

from discovery_game.solvers.lp.backends import Backend, LinearProgramError, Mixing
from discovery_game.solvers.table import exact as proved
from discovery_game.solvers.table.behaviour import Behaviour
from discovery_game.solvers.table.carrying import carried
from discovery_game.solvers.table.exact import Mix
from discovery_game.solvers.table.kernels import ACTION
from discovery_game.solvers.table.proof import Proof
from discovery_game.solvers.table.search.equilibrium import Search
from discovery_game.solvers.table.search.master import TOLERANCE
from discovery_game.solvers.table.search.rows import dearest, first_rows
from discovery_game.solvers.table.store import Table
from discovery_game.solvers.table.tracing import Trace, traced
from discovery_game.support.arrays import Floats, Ints
from discovery_game.support.clock import Clock, OutOfTimeError

LARGE_SPACE = 300_000
"""In carriers. All the DAGs on 5 variables are quicker without a shortlist, and those on 6 with one."""
SHORT_START, SHORT_LIST = 100, 500
"""A list that starts so short has few rows in Nature's mix. Up to this length it is solved exactly."""
ROWS_FOR_EACH_ADDED, FEWEST_ADDED = 250, 50
"""A round adds at most one row in so many, and no fewer than this. Mending one row mends others in
its states, so taking all that cost too much wastes work.
"""
SPARE = 4
"""For each row that costs too much, so many of the dearest are added, since the next are the next to fail."""
FIRST_GAP, NARROWING, LAST_GAP = 0.008, 5, 1e-4
"""The gap that a round aims at narrows whenever no row costs too much. Regret matching reaches the first in
about a hundred passes, and past the last one linear programs are quicker.
"""
MIXED_ROUNDS, WATCHED_EACH = 5, 400
"""The strategies of so many rounds are mixed, judging by so many of the dearest rows of each."""
ROUGH = 1e-6
"""Costs within this share of each other count as the same."""
SIMPLE_PARTS = 16
"""Shares are rounded to so many parts where that costs nothing, so that an optimal mix stays exactly so."""
LAST_ROUNDS = 2
"""With less time left than so many checks of every row take, a mix is proved at once."""
WORTH_PROVING = 0.8
"""Proving a mix takes as long as a round, so it must leave at most this share of the gap."""


def is_large(table: Table) -> bool:
    """Whether a shortlist is quicker than widening the table's own states."""
    return table.space.carriers_needed() > LARGE_SPACE


class Shortlist:
    """Some `rows`, with their neighbours, make a relaxed game. Its value is a lower bound.

    Its strategy, carried over and completed greedily, gives an upper bound. The rows on which that costs too
    much join the list. The whole table only ever gets the moves that are played.
    """

    def __init__(self, proof: Proof, backend: Backend, clock: Clock) -> None:
        self.proof, self.table, self.backend, self.clock = proof, proof.table, backend, clock
        self.rows, self.openings = (
            first_rows(proof),
            sorted({*self.table.opened, *self.table.space.small_openings}),
        )
        self._recent: deque[Trace] = deque(maxlen=MIXED_ROUNDS)
        self._offered: Mix = {}

    def run(self) -> None:
        """Improve the proof as far as this can."""
        with suppress(OutOfTimeError):
            self._take_rounds()
        self._offer_mixture(math.inf)

    def _take_rounds(self) -> None:
        proof, clock = self.proof, self.clock
        aimed, reserve, is_mending, search = FIRST_GAP, 0.0, False, None
        most_exact = SHORT_LIST if len(self.rows) <= SHORT_START else 0
        while not proof.is_enough:
            clock.check()
            gap = aimed if len(self.rows) > most_exact else 0
            search = search if search and gap else self._search(is_mending)
            if search.table.space.finished:
                return
            search.clock = clock.share(max(1 - reserve / max(clock.remaining, TOLERANCE), 1 / 2))
            search.run("regret" if gap else None, gap)
            tried = len(self.openings)
            has_risen = search.lower * search.unit > float(proof.lower) * (1 + gap + ROUGH)
            if has_risen or not is_mending:
                self._offer_mix(search, gap)
            if proof.is_enough or len(self.openings) > tried:
                is_mending, search = False, None
                continue
            if search.clock.expired and search.upper * search.unit >= proof.upper:
                reserve = 0
                continue
            began, goal = time.monotonic(), float(proof.lower) * (1 + gap + ROUGH)
            wanted = self._offer_behaviour(search, gap)
            reserve = time.monotonic() - began
            if len(wanted):
                self._offer_mixture(goal if clock.remaining > LAST_ROUNDS * reserve else math.inf)
                self.rows, search = np.union1d(self.rows, wanted), None
            if len(wanted) and (not gap or proof.upper > goal):
                is_mending = not has_risen  # If so, Nature has found new rows, and other first moves may pay.
            elif gap:
                aimed = aimed / NARROWING if aimed > LAST_GAP else 0
                is_mending, search = False, None if is_mending else search
            elif is_mending:
                is_mending = False
            else:
                return

    def _search(self, is_mending: bool) -> Search:
        """A search of the relaxed game, with the openings that have proved worth trying.

        Rows are mended with the first experiments already in use, which makes both tables far smaller.
        """
        small = self.table.on(self.table.space.relaxed(self.rows))
        small.space.openings = self.openings
        if is_mending:
            played = self._played_first()
            small.space.openings, small.space.only_first = list(played), frozenset().union(*played.values())
        return self._search_on(small, self.rows)

    def _played_first(self) -> dict[int, list[int]]:
        """The openings of the recent strategies, each with the first experiments that they make there."""
        table, flows, played = self.table, self._summed(np.ones(len(self._recent))), {}
        for opening in sorted(table.opened):
            moves = table.moves_of(table.first_states([opening]))
            if flows[moves].any():
                played[opening] = table.moves[moves[flows[moves] > 0], ACTION].tolist()
        return played

    def _search_on(self, small: Table, rows: Ints) -> Search:
        """Its clock reports nothing, since its upper bounds hold for the smaller game alone."""
        small.open_all()
        proof, clock = Proof(small, self.proof.aim, Behaviour(small)), self.clock.share(1)
        return Search(proof, self.backend, clock, [proof.behaviour], np.sort(small.space.places_of(rows)))

    def _hardened(self, mix: Mix, gap: float) -> Mix:
        """The best mix of the same rows against a Scientist who sees the real outcomes."""
        rows = np.array(list(mix))
        search = self._search_on(self.table.on(self.table.space.bounding(rows)), rows)
        search.run("regret" if gap else None, gap / 4)
        return _mix_of(search) or mix

    def _offer_mix(self, search: Search, gap: float) -> None:
        """Prove a lower bound, and note the most promising opening if it may beat those tried."""
        mix = _mix_of(search)
        if mix and mix != self._offered:
            self._offered, mix = mix, mix if self.table.space.is_faithful else self._hardened(mix, gap)
            bounds = self.proof.offer_relaxed(mix, Clock())
            if min(bounds.values()) < min(bounds[opening] for opening in self.openings):
                self.openings = sorted([*self.openings, min(bounds, key=bounds.__getitem__)])
            self.clock.report(float(self.proof.lower), float(self.proof.upper))

    def _offer_behaviour(self, search: Search, gap: float) -> Ints:
        """Prove an upper bound, and give the rows to add."""
        own = search.best.rounded(gap / 4) if gap else search.proof.behaviour
        subgame = own.subgame(search.active[search.table.space.origins[search.active] >= 0])
        ceiling = proved.row_costs(own, subgame).max() * (1 + TOLERANCE + gap / 2)
        self._recent.append(self._offer(carried(own, subgame, self.table, self.clock)))
        costs = self._recent[-1].costs.copy()
        costs[self.rows] = 0
        if not (over := int(np.count_nonzero(costs > ceiling))):
            return self.rows[:0]
        return dearest(costs, max(FEWEST_ADDED, min(SPARE * over, len(costs) // ROWS_FOR_EACH_ADDED)))

    def _offer_mixture(self, goal: float) -> None:
        """Each round's strategy fails on a few rows of its own, so a mix of them does better than any.

        It is proved only if it costs no more than `goal`.
        """
        if len(self._recent) < 2 or self.proof.is_enough:
            return
        costs = [trace.costs for trace in self._recent]
        lower, upper = float(self.proof.lower), float(self.proof.upper)
        rows = np.unique(np.concatenate([dearest(each, WATCHED_EACH) for each in costs]))
        watched = np.array([each[rows] for each in costs], float) / upper
        watched = watched[:, np.ptp(watched, axis=0) > ROUGH]
        if not watched.size:
            return
        with suppress(LinearProgramError):
            best = self.backend.mixer()(Mixing(watched, np.zeros(len(costs)), 1, 0))[0]
            simple = np.diff(np.rint(np.append(0, best.cumsum()) * SIMPLE_PARTS)) / SIMPLE_PARTS
            worst, rough = (np.array([best, simple]) @ np.array(costs)).max(axis=1)
            shares = simple if rough <= worst * (1 + ROUGH) else best
            if worst <= goal and worst - lower < WORTH_PROVING * (upper - lower):
                flows = self._summed(np.where(shares > TOLERANCE, shares, 0))
                moves = np.flatnonzero(flows)
                self._offer(Behaviour.of_flows(self.table, moves, flows[moves]).rounded())

    def _summed(self, shares: Floats) -> Floats:
        """The flow through each move when the recent strategies have these shares."""
        flows = np.zeros(len(self.table.moves))
        for trace, share in zip(self._recent, shares, strict=True):
            flows[: len(trace.flows)] += share * trace.flows
        return flows

    def _offer(self, behaviour: Behaviour) -> Trace:
        """Give the proof a strategy on the whole table."""
        trace = traced(behaviour, self.clock)
        if trace.costs.max() <= float(self.proof.upper) * (1 + TOLERANCE):
            self.proof.offer_behaviour(behaviour, trace.costs)
            self.clock.report(float(self.proof.lower), float(self.proof.upper))
        return trace


def _mix_of(search: Search) -> Mix:
    """Nature's best mix in a search on a smaller table, among the rows of the table that it came from."""
    origins, own = search.table.space.origins, search.rounded_mix() if search.gap else search.proof.mix or {}
    mix = {int(origins[row]): share for row, share in own.items() if origins[row] >= 0}
    total = sum(mix.values())
    return {row: share / total for row, share in mix.items()}
