"""When to stop, and whom to tell the bounds."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import Any

from discovery_game.support.errors import InputError

Progress = Callable[[float, float], object]

GRACE, GRACE_SHARE = 1.0, 0.05
"""A first strategy or a last proof may overrun by so many seconds, and this share of the limit. With the time
that a command takes to start and to print, that keeps within 2 s plus 10%."""

_running: ContextVar[Clock | None] = ContextVar("running", default=None)


class OutOfTimeError(Exception):
    """Leaves the work in hand; the solver then returns the bounds that it has."""


def check_time() -> None:
    """Raise OutOfTimeError if a clock is running and its grace is over. Any long loop calls this."""
    if (clock := _running.get()) and clock.overdue:
        raise OutOfTimeError


def check_share() -> None:
    """As `check_time`, but with no grace. It is for work that a first strategy can do without."""
    if clock := _running.get():
        clock.check()


def in_time[Item](items: Iterable[Item]) -> Iterator[Item]:
    """The items, with `check_time` before each."""
    for item in items:
        check_time()
        yield item


def excuse_delay() -> None:
    """Let the grace start now, after a wait that could not be broken off, such as compiling."""
    if clock := _running.get():
        clock.root.excused = time.monotonic()


class Clock:
    """A time limit that Ctrl-C also ends, and a callback for the bounds.

    Searching stops when it has `expired`, and all work when it is `overdue`, which a `patient` one never is.

    >>> Clock(0).expired, Clock().expired
    (True, False)
    """

    def __init__(
        self, time_limit: float | None = None, progress: Progress | None = None, patient: bool = False
    ) -> None:
        self.started = self.excused = time.monotonic()
        self.grace = math.inf if patient else GRACE + GRACE_SHARE * (time_limit or 0)
        self.deadline = math.inf if time_limit is None else self.started + time_limit
        self.progress = progress
        self.interrupted = False
        self.parent: Clock | None = None

    @classmethod
    def checked(cls, time_limit: Any, progress: Any = None) -> Clock:
        """A clock from a user's arguments. Raises InputError if one is wrong."""
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function of the two bounds, not {progress!r}.")
        is_number = isinstance(time_limit, Real) and not isinstance(time_limit, bool)
        if time_limit is not None and not (is_number and time_limit >= 0):
            raise InputError(
                f"time_limit must be a number of seconds, and cannot be negative: {time_limit!r}."
            )
        return cls(None if time_limit in (None, math.inf) else float(min(time_limit, 10**300)), progress)

    @property
    def remaining(self) -> float:
        """Seconds left."""
        own = max(0.0, self.deadline - time.monotonic())
        return min(own, self.parent.remaining) if self.parent else own

    @property
    def expired(self) -> bool:
        """Whether time is up, or Ctrl-C was pressed."""
        return self.remaining <= 0

    @property
    def root(self) -> Clock:
        """The clock of the whole solve."""
        return self.parent.root if self.parent else self

    @property
    def overdue(self) -> bool:
        """Whether the whole solve has used up its time and its grace."""
        root = self.root
        return time.monotonic() > max(root.deadline, root.excused) + root.grace

    @contextmanager
    def running(self) -> Iterator[None]:
        """Inside, `check_time` hears this clock."""
        token = _running.set(self)
        try:
            yield
        finally:
            _running.reset(token)

    def check(self) -> None:
        """Raise OutOfTimeError if the clock has expired."""
        if self.expired:
            raise OutOfTimeError

    def report(self, lower: float, upper: float) -> None:
        """Pass on the current bounds."""
        if self.progress:
            self.progress(float(lower), float(upper))

    def share(self, fraction: float, progress: Progress | None = None, most: float = math.inf) -> Clock:
        """A clock with a part of the time left, up to `most` seconds. It stops when this one does."""
        part = Clock(min(self.remaining * fraction, most), progress)
        part.parent = self
        return part

    @contextmanager
    def catching_interrupts(self) -> Iterator[None]:
        """Inside, the first Ctrl-C expires the clock and the second interrupts as usual."""
        in_main = threading.current_thread() is threading.main_thread()
        if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return

        def interrupt(*_: object) -> None:
            self.interrupted, self.deadline, self.grace = True, time.monotonic(), GRACE
            signal.signal(signal.SIGINT, signal.default_int_handler)

        signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
