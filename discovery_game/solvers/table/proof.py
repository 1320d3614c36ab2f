"""A strategy for each player on one table, with the exact bounds that they prove."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

from discovery_game.solvers.method import agree
from discovery_game.solvers.table import exact as proved
from discovery_game.solvers.table import growth
from discovery_game.solvers.table.behaviour import Behaviour
from discovery_game.solvers.table.exact import Mix
from discovery_game.solvers.table.flows import Aim
from discovery_game.solvers.table.store import Table, TableFullError
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.support.arrays import Floats
from discovery_game.support.clock import Clock, OutOfTimeError
from discovery_game.support.errors import TooLargeError

MINIMAX = Aim()
BAYES = Aim(Fraction(1), Fraction(0))
WORST_PLAY = Aim(Fraction(0), Fraction(0))
"""The aim of the worst-case objective, which weighs no expected cost."""


class Known(NamedTuple):
    """The bounds that other methods have proved."""

    lower: Fraction = Fraction(0)
    upper: Fraction | float = math.inf


class Proof:
    """Keeps the best of the strategies offered. Every bound in it is computed here, in exact arithmetic.

    `mix` is None while the lower bound is only the price of the cheapest experiment.
    """

    def __init__(self, table: Table, aim: Aim, behaviour: Behaviour) -> None:
        self.table, self.aim = table, aim
        self.lower = table.floor * (aim.mean + aim.worst or 1)
        self.upper: Fraction | float = math.inf
        self.mix: Mix | None = None
        self.bounded: list[int] = []
        """The openings that the lower bound covers by a relaxation."""
        self.stopped: str | None = None
        """Why the search gave up, unless that was for lack of time."""
        self.known = Known()
        self.behaviour = behaviour
        self._everywhere: Subgame | None = None
        self.offer_behaviour(behaviour)

    @property
    def everywhere(self) -> Subgame:
        """Every state that the strategy reaches."""
        self._everywhere = self._everywhere or self.behaviour.subgame()
        return self._everywhere

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper

    @property
    def has_converged(self) -> bool:
        return agree(self.lower, self.upper)

    @property
    def is_enough(self) -> bool:
        """Whether the value is proved, if need be with one bound from another method."""
        is_forced = self.mix is not None and self.lower >= min(self.upper, self.known.upper)
        return is_forced or 0 < self.known.lower >= self.upper

    @property
    def can_relax(self) -> bool:
        """Whether a game with fewer candidates bounds this one."""
        return self.aim in (MINIMAX, BAYES) and self.table.can_relax

    def can_bound(self, opening: int) -> bool:
        """Whether an opening can be ruled out without building it."""
        space = self.table.space
        return opening in space.openings and (
            self.can_relax or (opening == space.at_once and self.aim == MINIMAX)
        )

    @contextmanager
    def kept_if_stopped(self) -> Iterator[None]:
        """Inside, running out of time or room ends the work and keeps the bounds."""
        try:
            yield
        except OutOfTimeError, TableFullError:
            pass
        except (TooLargeError, MemoryError) as error:
            self.stopped = str(error) if isinstance(error, TooLargeError) else "Memory ran out."

    def offer_behaviour(self, behaviour: Behaviour, rough: Floats | None = None) -> None:
        """Keep a strategy of the Scientist's if it lowers the upper bound.

        For minimax, its cost on each row in floats may be given, which saves a walk over all its states.
        """
        aim = self.aim
        if behaviour is self.behaviour and self.upper < math.inf:
            return
        if rough is not None:
            everywhere, upper = None, proved.worst_cost(behaviour, None, rough)
        elif aim == WORST_PLAY:
            everywhere = behaviour.subgame()
            upper = proved.worst_play(everywhere, dearest=True)[0]
        else:
            everywhere = behaviour.subgame()
            worst = Fraction(0)
            if aim.worst or aim.guarantee is not None:
                worst = proved.worst_cost(behaviour, everywhere)
            if aim.guarantee is not None and worst > aim.guarantee:
                return
            upper = aim.worst * worst + (aim.mean and aim.mean * proved.mean_cost(behaviour, everywhere))
        if upper <= self.upper:
            self.upper, self.behaviour, self._everywhere = upper, behaviour, everywhere

    def offer_mix(self, mix: Mix, clock: Clock, relax: Sequence[int] = ()) -> tuple[Behaviour, int | None]:
        """Keep a mix of Nature's if it raises the lower bound.

        Returns the best response, and an opening not yet built that may do better. The openings in `relax`
        are bounded as if they were not built.
        """
        aim, table, tempting = self.aim, self.table, None
        relaxed: dict[int, Fraction | float] = {}
        if not self.can_relax:
            table.open_all()
        if aim == WORST_PLAY:
            subgame = growth.whole_subgame(table, clock)
            lower, choices = proved.worst_play(subgame, dearest=False)
            response = Behaviour.choosing(subgame, choices)
        else:
            lower, response = proved.best_response(table, mix, aim.mean, clock)
            missing = [each for each in table.space.openings if each not in table.opened or each in relax]
            relaxed = proved.relaxed_responses(table, mix, clock, missing, lower)
            if min(relaxed.values(), default=lower) < lower:
                tempting = min(relaxed, key=relaxed.__getitem__)
                lower = Fraction(relaxed[tempting])
            lower -= (aim.guarantee or 0) * sum(mix.values())
        if lower >= self.lower:
            self.lower, self.mix, self.bounded = lower, mix, list(relaxed)
        return response, tempting

    def offer_relaxed(self, mix: Mix, clock: Clock) -> dict[int, Fraction | float]:
        """Keep a mix if it raises the lower bound even with every opening relaxed. Gives each one's bound."""
        relaxed = proved.relaxed_responses(self.table, mix, clock, self.table.space.openings)
        if (lower := Fraction(min(relaxed.values()))) >= self.lower:
            self.lower, self.mix, self.bounded = lower, mix, list(relaxed)
        return relaxed
