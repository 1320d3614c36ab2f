"""Column and row generation: both players' strategies improve in turn until the bounds meet."""

import logging
import math
import time
from contextlib import suppress
from fractions import Fraction
from typing import Literal

import numpy as np

from discovery_game.solvers.lp.backends import Backend, LinearProgramError
from discovery_game.solvers.table import exact as proved
from discovery_game.solvers.table import growth
from discovery_game.solvers.table.behaviour import GRAIN, Behaviour
from discovery_game.solvers.table.flows import prior_weights
from discovery_game.solvers.table.proof import Proof
from discovery_game.solvers.table.search import direct
from discovery_game.solvers.table.search.master import TOLERANCE, Master
from discovery_game.solvers.table.search.refinement import FEW_ROWS, refine
from discovery_game.solvers.table.search.regret import Regrets
from discovery_game.solvers.table.search.rows import first_rows, next_rows
from discovery_game.solvers.table.search.vertex import Vertex
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.support.arrays import Floats, Ints
from discovery_game.support.clock import GRACE, Clock, OutOfTimeError
from discovery_game.support.errors import TooLargeError

SMOOTHING = 0.8
"""The pull toward Nature's best mix so far. Unsmoothed duals swing, and prompt poor responses."""
RESPONSES = 3
"""Responses for each solve of the program, which costs about as much as this many passes."""
FIRST_PRECISION = 0.02
"""The gap on the active rows at which a strategy is first checked on the others."""
TILT = 300
"""Times a gap of at most 0.01, this shifts a row's weight by up to e^3 for each unit that it costs."""
IDLE_ROUNDS = 3
"""A strategy unused for longer seldom returns, and slows every later program."""
REPAIRS = 10
"""Tries at an exact vertex before fractions take over. One or two usually do."""
LARGE_MIX = 25
LARGE_PROGRAM = 450
LARGE_SUBGAME = 250_000
"""Past these many strategies in the mix, rows in the program, or slots, columns are the slower approach."""
REGRET_GAP = 1e-4
"""Regret matching crawls below this, and columns finish sooner."""
REGRET_ROUNDS = 100
"""Rounds between two checks of every row. They grow while the active rows keep the gap open."""
STALLED_ROUNDS = 3
"""Rounds that may move no bound and build nothing. A round adds up to a hundred strategies or more."""
DEAR = 1e3
"""A price of this many units gives Nature's mix tiny weights, which columns find only slowly."""
RESCALE = 1e-3
"""Once the upper bound is this small a part of the unit, tolerances are too coarse for it."""

COARSE = 100
"""Rounding Nature's mix costs about this small a share of the gap. Coarse weights keep the proof in
floats.
"""
PATIENCE = 8
"""A search proves its bounds again after this many times as long as the last proof took."""
LONG_SEARCH = 5
"""After so many seconds without a proof, its table may have grown until one is slow."""

Approach = Literal["direct", "regret", "shortlist"]
Weights = dict[int, float]
"""Nature's weight on each of some rows, in floats."""


class Search:
    """Improves a proof. Only states that hold an active row get more than their greedy move.

    A row becomes active when the best mix so far costs too much on it. All costs here are floats, in `unit`s.
    `upper` is what `best` achieves, and `lower` what `hardest` forces. `estimate` is what `centre` forces as
    far as the table is built.
    """

    def __init__(
        self,
        proof: Proof,
        backend: Backend,
        clock: Clock,
        columns: list[Behaviour],
        active: Ints | None = None,
    ) -> None:
        self.proof, self.backend, self.clock, self.columns = proof, backend, clock, columns
        self.table, self.aim = proof.table, proof.aim
        self.active: Ints = np.empty(0, np.int64) if active is None else active
        self.gap = 0.0
        self.proving = 0.0
        """The seconds that it takes to prove the bounds in hand."""
        self._proved_at, self._regrets = time.monotonic(), Regrets(len(self.table.space.sizes))
        self._rescale()

    def _rescale(self) -> None:
        """Start from the proof, with its upper bound as the unit."""
        proof = self.proof
        self.unit = float(proof.upper) or 1.0
        self.best, self.upper = proof.behaviour, float(proof.upper) / self.unit
        self.centre: Weights = {}
        self.hardest: Weights = {}
        self.estimate = self.lower = -math.inf
        self._marks: set[tuple[float, ...]] = set()
        self._idle = 0

    def run(self, first: Approach | None = None, gap: float = 0) -> None:
        """Work until the proof is exact, or has converged, or time or memory runs out.

        With a `gap`, Nature keeps to the rows that are already active. It then stops once the floats are
        within that share of each other, and proves nothing.
        """
        self.gap = gap
        with self.proof.kept_if_stopped():
            self.clock.check()
            if not self.proof.can_relax:
                self.table.open_all()
            for opening in self.table.space.small_openings:
                self.table.open(opening)
            self._search_in_floats(first)
            while 0 < self.proof.upper < RESCALE * self.unit and not self.proof.is_enough and not gap:
                self._rescale()
                self._search_in_floats()
            if not (gap or self.proof.is_enough):
                refine(self.proof, self.columns, self.active, self.clock)

    def rounded_mix(self) -> dict[int, Fraction]:
        """Nature's best mix so far, in fractions as coarse as the gap allows. Empty if she has none."""
        if not any(self.hardest.values()):
            return {}
        grain = COARSE * len(self.hardest) ** 0.5 / max(self.upper - self.lower, 1 / GRAIN)
        return self._rounded(self.hardest, min(grain, GRAIN))

    @property
    def _is_close(self) -> bool:
        return self.proof.is_enough or (self.gap > 0 and self.upper - self.lower <= self.gap * self.upper)

    def _search_in_floats(self, first: Approach | None = None) -> None:
        """Go as far as floats can, and prove what they found."""
        try:
            self._converge(first)
        except LinearProgramError as error:
            logging.getLogger("discovery_game").info("Floats can do no more. %s", error)
        finally:
            self._offer_rounded()

    def _check_progress(self, *values: float) -> None:
        """Raise LinearProgramError if the search keeps coming back to where it has been."""
        bounds = (round(bound, 11) for bound in (self.lower, self.upper, *values))
        mark = (len(self.active), len(self.table.moves), *bounds)
        self._idle = self._idle + 1 if mark in self._marks else 0
        self._marks.add(mark)
        if self._idle >= STALLED_ROUNDS:
            raise LinearProgramError("The bounds have stopped moving.")

    def _offer_rounded(self) -> None:
        """Prove the bounds in hand, so that they are not lost."""
        proof, began = self.proof, time.monotonic()
        if not (self.gap or proof.is_exact):
            with suppress(TooLargeError, OutOfTimeError):
                if self.upper * self.unit < proof.upper:
                    proof.offer_behaviour(self.best.rounded())
                if self.lower * self.unit > proof.lower and (mix := self.rounded_mix()):
                    proof.offer_mix(mix, Clock())
        self._proved_at = time.monotonic()
        self.proving = max(self._proved_at - began, self.proving / 2)

    def _checkpoint(self) -> None:
        """Prove the bounds now and then, if the last proof may not have the time, or if that may end it."""
        known, waited = self.proof.known, time.monotonic() - self._proved_at
        meets = self.upper * self.unit <= known.lower or self.lower * self.unit >= known.upper
        is_slow = self.proving > GRACE / 4 or waited > LONG_SEARCH
        if meets or (is_slow and waited > min(PATIENCE * self.proving, self.clock.remaining)):
            self._offer_rounded()

    def _converge(self, first: Approach | None) -> None:
        """Take turns between columns and whichever other approach the subgame has come to need."""
        rows, count = self.active, len(self.table.space.sizes)
        subgame = self._activate(rows if len(rows) else first_rows(self.proof))
        has_dear_price = count > FEW_ROWS and self.table.float_amounts.max() > DEAR * self.unit
        approach = first or ("direct" if has_dear_price and direct.suits(subgame) else None)
        master = None
        self._precision, self._repairs = FIRST_PRECISION, 0
        while not self._is_close:
            if approach == "direct":
                if self._solve_directly(subgame):
                    return
                subgame = self._activate(self.active)
            elif approach == "regret" and not self.aim.mean:
                subgame = self._match_regrets(subgame)
                if self._is_close:
                    return
            master = self._restart(subgame, master)
            if (wider := self._mix_columns(master)) is None:
                return
            subgame, approach = wider, _approach_for(master, wider)
            self._check_progress(self.estimate, self._precision, master.value)

    def _mix_columns(self, master: Master) -> Subgame | None:
        """One round of columns. Gives the subgame to go on with, or None if there is no more to gain."""
        finished = self._generate(master, self._precision)
        self.columns = [master.columns[column] for column in master.used]
        duals = master.duals if finished else _as_array(self.centre, master.subgame)
        subgame = self._settle(master.subgame, duals)
        if subgame is not master.subgame and master.value - self.estimate > max(
            2 * self._precision, TOLERANCE
        ):
            return subgame
        wanted = self._check_everywhere(master.mixture(), master.value, master.ceiling)
        self._precision = min(self._precision, max(self.upper - self.estimate, 0) / 4 if len(wanted) else 0)
        if finished and not len(wanted):
            response, self._repairs, self._idle = self._prove(master.vertex()), self._repairs + 1, 0
            if response is None or self._repairs > REPAIRS:
                return None
            response.subgame(self.active, self.clock)
            self.columns.append(response)
        return self._activate(wanted) if finished or len(wanted) else subgame

    def _activate(self, rows: Ints) -> Subgame:
        self.active = np.union1d(self.active, rows)
        sizes = self.table.space.sizes
        everything = self.aim.mean or (2 * sizes[self.active].sum() > sizes.sum() and not self.gap)
        subgame = growth.partial_subgame(self.table, None if everything else self.active, self.clock)
        self.active = subgame.rows
        return subgame

    def _restart(self, subgame: Subgame, old: Master | None) -> Master:
        """A new program, without the strategies and rows that have lain idle."""
        columns, watched = self.columns, self.active[:0]
        if old:
            columns = [
                c
                for c, last in zip(old.columns, old.last_used, strict=False)
                if old.rounds - last <= IDLE_ROUNDS
            ]
            columns = list(dict.fromkeys([*columns, *self.columns, self.proof.behaviour]))
            watched = old.subgame.rows[old.watched[old.mixed[old.watched] > old.ceiling - 0.002]]
        return Master(subgame, self.aim, self.unit, self.backend, columns, watched)

    def _generate(self, master: Master, precision: float) -> bool:
        """Add best responses until the gap on the active rows is within `precision`. True if none is left.

        Nature's mix is drawn toward her best so far, and spread thinly over every active row so that each
        state gets a sensible move. After each response it tilts toward that response's dearest rows, to find
        several for one program. Only a response to her own mix can end the search.
        """
        subgame, worst = master.subgame, float(self.aim.worst)
        centre, pull = _as_array(self.centre, subgame), SMOOTHING
        most = 100 + 3 * len(master.columns) // 2
        while len(master.columns) < most:
            self.clock.check()
            gap = master.value - self.estimate
            if precision and gap < precision:
                return False
            duals = pull * centre + (1 - pull) * master.duals if self.centre else master.duals
            thin = min(max(gap, 1e-6), 1) * 1e-3 if pull else 0
            duals = (1 - thin) * duals + thin * worst / len(duals)
            before, tried = len(master.columns), 0
            while tried < (RESPONSES if pull and len(master.used) > 10 else 1):
                value, found = master.respond(duals)
                if value > self.estimate:
                    self.estimate, centre, self.centre = value, duals, _as_weights(duals, subgame)
                for column, costs in found:
                    master.offer(column, costs)
                costs, tried = found[0][1], tried + len(found)
                tilted = duals * np.exp(TILT * min(max(gap, 0), 0.01) * (costs - costs.max()))
                duals = tilted * (duals.sum() / (tilted.sum() or 1))
            added = len(master.columns) > before
            if added:
                master.solve()
            elif not pull:
                return True
            pull = SMOOTHING if added else max(pull - 0.3, 0)
        return False

    def _solve_directly(self, subgame: Subgame) -> bool:
        """Finish without columns. False if the subgame outgrows that."""
        while direct.fits(subgame):
            optimum = direct.Direct(subgame, self.aim, self.unit, self.backend, self.clock)
            self._settle(subgame, optimum.duals)
            wanted = self._check_everywhere(optimum.behaviour, optimum.value, optimum.ceiling)
            if not len(wanted):
                opened = len(self.table.opened)
                self._prove(optimum.vertex())
                if len(self.table.opened) > opened:
                    subgame = self._activate(wanted)
                    continue
                if not self.proof.has_converged:
                    self.columns = [*self.columns, *optimum.strategies()]
                return True
            subgame = self._activate(wanted)
        return False

    def _match_regrets(self, subgame: Subgame) -> Subgame:
        """Close most of the gap without a linear program, which is slow when Nature mixes many graphs."""
        rounds = REGRET_ROUNDS
        while self.upper - self.lower > REGRET_GAP and not self._is_close:
            behaviour, duals = self._regrets.play(subgame, rounds, self.clock)
            self.clock.check()
            ceiling = float(proved.row_costs(behaviour, subgame).max()) / self.unit
            wider = self._settle(subgame, duals)
            if len(wanted := self._check_everywhere(behaviour, ceiling, ceiling)) or wider is not subgame:
                subgame = self._activate(wanted)
            self.estimate, self.centre = self.lower, self.hardest
            self._check_progress()
            if self.gap or ceiling - self.lower > (self.upper - ceiling) / 4:
                rounds += rounds // 3
        return subgame

    def _settle(self, subgame: Subgame, duals: Floats) -> Subgame:
        """Widen the large states that could beat the responses so far, which gives a true lower bound."""
        prior, limit = prior_weights(subgame, self.aim), float(self.aim.guarantee or 0) / self.unit
        wider, value = growth.settled(subgame, (prior + duals) / subgame.sizes, self.clock)
        bound, mix = value / self.unit - limit * float(duals.sum()), _as_weights(duals, subgame)
        if wider is not subgame:
            self.estimate, self.centre = bound, mix
        if bound > self.lower:
            self.lower, self.hardest = bound, mix
        return wider

    def _check_everywhere(self, behaviour: Behaviour, value: float, ceiling: float) -> Ints:
        """Note a strategy's upper bound. If a row costs over `ceiling`, return the dearest inactive ones."""
        wanted = self.active[:0]
        if len(self.active) < len(self.table.space.sizes) and not self.gap:
            costs = proved.row_costs(behaviour, behaviour.subgame(clock=self.clock)) / self.unit
            value, wanted = float(costs.max()), next_rows(costs, self.active, ceiling + TOLERANCE)
        if value < self.upper:
            self.best, self.upper = behaviour, value
        found = self.lower * self.unit if self.table.is_all_open else 0.0
        self.clock.report(max(found, float(self.proof.lower)), self.upper * self.unit)
        self._checkpoint()
        return wanted

    def _prove(self, vertex: Vertex) -> Behaviour | None:
        """Offer an exact vertex to the proof. If that leaves a gap, gives the best response to Nature's mix.

        An opening that may do better is built.
        """
        proof, tried = self.proof, None
        if self.aim.worst and not vertex.duals.any():
            raise LinearProgramError("Nature's mix is lost in rounding.")
        for attempt in range(REPAIRS):
            mix = vertex.mix()
            mix = self._rounded(_as_weights(vertex.duals, vertex.subgame)) if mix is None else mix
            if mix == tried:
                break
            response, tempting = proof.offer_mix(tried := mix, self.clock)
            if tempting is not None:
                self.table.open(tempting)
                self.lower = self.estimate = -math.inf
                break
            if not attempt and (behaviour := vertex.behaviour()):
                proof.offer_behaviour(behaviour)
            if proof.is_enough:
                return None
            vertex.tie(response)
        return response

    def _rounded(self, duals: Weights, grain: float = GRAIN) -> dict[int, Fraction]:
        grain = grain / sum(duals.values()) if self.aim.worst else GRAIN
        parts = {row: part for row, weight in duals.items() if (part := round(weight * grain))}
        unit = self.aim.worst / sum(parts.values()) if self.aim.worst else Fraction(1, GRAIN)
        return {row: part * unit for row, part in parts.items()}


def _approach_for(master: Master, subgame: Subgame) -> Approach | None:
    """What would be quicker than more columns: they are slow if the program is large, or each is dear."""
    is_wide = len(master.used) > LARGE_MIX
    if is_wide and direct.suits(subgame):
        return "direct"
    return (
        "regret"
        if len(master.watched) > LARGE_PROGRAM or (is_wide and len(subgame.moves) > LARGE_SUBGAME)
        else None
    )


def _as_weights(duals: Floats, subgame: Subgame) -> Weights:
    return dict(zip(subgame.rows.tolist(), duals.tolist(), strict=True))


def _as_array(weights: Weights, subgame: Subgame) -> Floats:
    duals = np.zeros(len(subgame.rows))
    duals[np.searchsorted(subgame.rows, list(weights))] = list(weights.values())
    return duals
