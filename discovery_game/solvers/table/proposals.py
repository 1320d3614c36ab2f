"""The moves that are worth adding to some states of a table."""

from typing import TYPE_CHECKING

import numpy as np

from discovery_game.rules.traits import Trait
from discovery_game.solvers.table import kernels
from discovery_game.solvers.table.kernels import SIZE, SKIPPED, START, Facts, Menus
from discovery_game.support.arrays import Bools, Floats, Ints
from discovery_game.support.clock import Clock, in_time

if TYPE_CHECKING:
    from discovery_game.solvers.table.store import Table

HUGE_STEP = 20_000_000
"""In members times experiments: about half a second. A state with more is worked on in several steps, and
loses some of its dominance.
"""
SAMPLE, SAMPLED, FINALISTS = 2000, 5, 3
"""A state of so many times a sample's size takes its greedy move from the few that do best on a sample."""


def proposed(
    table: Table, facts: Facts, states: Ints, are_first: Bools, wide: bool, clock: Clock
) -> tuple[Ints, Ints]:
    """Places in `states` with their actions, each state's greedy action first. Some `are_first` outcomes."""
    sizes = table.states[states, SIZE]
    scores = np.full((len(states), len(table.space.experiments) + 1), np.inf)  # The last stands for no move.
    if len(first := np.flatnonzero(are_first)):
        alike = table.space.alike_experiments(table.store.pool[table.states[states[first], START]])
        scores[first, :-1] = np.inf if alike is None else np.where(alike, SKIPPED, np.inf)
    _score(table, facts, states, wide, clock, scores)
    scores[scores == SKIPPED] = np.inf
    best = scores.argmin(axis=1)
    movable = scores[np.arange(len(states)), best] < np.inf
    rows: list[Ints] = [np.flatnonzero(movable)]
    actions: list[Ints] = [best[movable]]
    if wide:
        scores[np.arange(len(states)), best] = np.inf
        for found, column in zip((rows, actions), np.nonzero(scores < np.inf), strict=True):
            found.append(column)
    if not table.game.has(Trait.ENDING) and not wide:
        return rows[0], actions[0]
    enders = np.flatnonzero((wide | ~movable) & table.may_end(states))
    if table.game.has(Trait.STOP):
        rows.append(enders)
        actions.append(np.full(len(enders), table.stop))
    if table.game.has(Trait.GUESS):
        owners = np.repeat(enders, sizes[enders])
        candidates = table.space.facts.candidate[table.members(states[enders])]
        is_first = np.isin(states, table.first_states(table.opened))[owners]
        answers = table.space.guess_kinds(candidates, is_first) if wide else 0
        first = np.unique(owners << 32 | answers, return_index=True)[1]
        rows.append(owners[first])
        actions.append(len(table.space.experiments) + candidates[first])
    order = np.argsort(np.concatenate(rows), kind="stable")
    return np.concatenate(rows)[order], np.concatenate(actions)[order]


def _score(table: Table, facts: Facts, states: Ints, wide: bool, clock: Clock, scores: Floats) -> None:
    """Fill a row for each state. An experiment that is not worth a move keeps what it has.

    A huge state, which comes alone, takes a few experiments at a time, so that the clock is heard.
    """
    menus, count = table.contexts.menus(), len(table.space.experiments)
    largest = int(table.states[states, SIZE].max())
    step = max(1, min(count, HUGE_STEP // largest))
    work = kernels.scratch_for(largest, step + 1 if wide and table.prune else 1)
    orders = [menus.order[:, start : start + step] for start in range(0, count, step)]
    is_sampled = not wide and len(states) == 1 and largest > SAMPLED * SAMPLE and count > FINALISTS
    if is_sampled:
        finalists = _finalists(table, facts, states[0], menus, scores.copy())
        orders.insert(0, np.tile(finalists, (len(menus.order), 1)))
    for order in in_time(orders):
        clock.check()
        some = menus._replace(order=np.ascontiguousarray(order))
        bar = _least(scores) if len(states) == 1 else np.inf
        kernels.propose(facts, table.store, states, some, wide, table.prune, bar, work, scores)
        if is_sampled and order is orders[0] and _least(scores) < np.inf:
            break


def _least(scores: Floats) -> float:
    return float(scores.min(where=scores != SKIPPED, initial=np.inf))


def _finalists(table: Table, facts: Facts, state: int, menus: Menus, scores: Floats) -> Ints:
    """The experiments that score best on a sample of a state's members."""
    start, size = table.states[state, [START, SIZE]]
    picks = np.random.default_rng(0).choice(size, SAMPLE, replace=False)
    sample = table.store._replace(states=table.states[[state]], pool=table.store.pool[start + picks])
    sample.states[0, [START, SIZE]] = 0, SAMPLE
    work = kernels.scratch_for(SAMPLE)
    kernels.propose(facts, sample, np.zeros(1, np.int32), menus, True, False, np.inf, work, scores)
    return np.argsort(np.where(scores == SKIPPED, np.inf, scores)[0, :-1], kind="stable")[:FINALISTS]
