"""Solving one game on a table, for any objective."""

import time
from fractions import Fraction

import numpy as np

from discovery_game.graphs.canonical import renamings, unlabelled_dags
from discovery_game.graphs.graph import Graph
from discovery_game.knowledge.listed import Listed
from discovery_game.rules.numbers import readable
from discovery_game.rules.traits import Trait
from discovery_game.solvers.lp.backends import Backend
from discovery_game.solvers.method import ImpossibleError
from discovery_game.solvers.request import RELATIVE, Request
from discovery_game.solvers.table.behaviour import Behaviour, DeadEndError
from discovery_game.solvers.table.flows import Aim
from discovery_game.solvers.table.kernels import NEW, SIZE
from discovery_game.solvers.table.proof import BAYES, MINIMAX, WORST_PLAY, Known, Proof
from discovery_game.solvers.table.search.equilibrium import Approach, Search
from discovery_game.solvers.table.search.shortlist import Shortlist, is_large
from discovery_game.solvers.table.spaces import moral
from discovery_game.solvers.table.spaces.listed import ListedSpace
from discovery_game.solvers.table.spaces.unlabelled import (
    SIZES,
    UnlabelledSpace,
    blocks_of,
    is_fully_symmetric,
)
from discovery_game.solvers.table.store import ROOT, Table
from discovery_game.solvers.table.verifying import yardstick_for
from discovery_game.support.clock import Clock
from discovery_game.support.errors import InputError, TooLargeError

AIMS = {"minimax": MINIMAX, "bayes": BAYES, "worst-case": WORST_PLAY, "ratio": MINIMAX, "regret": MINIMAX}


def aim_of(request: Request) -> Aim:
    """What a request weighs."""
    return AIMS[request.objective]._replace(guarantee=request.guarantee)


def can_be_unlabelled(request: Request) -> bool:
    """Whether no renaming changes the game. Only minimax can bound an ending at once without listing."""
    game = request.game
    is_bounded = request.objective == "minimax" or not game.has(Trait.ENDING)
    if game.costs.reads_graph and request.objective in RELATIVE:
        return False
    return is_bounded and not request.start and len(game.variables) <= SIZES[-1] and is_fully_symmetric(game)


def moral_refusal(request: Request) -> str | None:
    """What keeps a table of the moral DAGs from bounding a game, in words, or None."""
    game = request.game
    if game.graph is not None or request.start:
        return "a graph or a history to start from"
    if not 2 <= len(game.variables) <= max(moral.FEWEST_RENAMINGS):
        return f"variables = {len(game.variables)}"
    if request.objective != "minimax":
        return f"the objective {request.objective}"
    if cause := game.cause(moral.REFUSED):
        return cause
    fits = symmetry_of(request) >= moral.FEWEST_RENAMINGS.get(len(game.variables), 1)
    return None if fits else f"so many different prices on {len(game.variables)} variables"


def symmetry_of(request: Request) -> int:
    """How many renamings may be used, in a game with no graph that only its prices can make uneven."""
    return renamings(blocks_of(request.game)) if "symmetry" in request.reductions else 1


def build_table(request: Request, unlabelled: bool | None = None) -> Table:
    """An empty table. Unless `unlabelled` says which, it is on the smallest space that suits the game."""
    game, symmetric = request.game, "symmetry" in request.reductions
    if unlabelled is None:
        unlabelled = symmetric and len(game.variables) in SIZES and can_be_unlabelled(request)
    start = request.start if isinstance(request.start, Listed) else None
    with_prior = bool(aim_of(request).mean)
    space = (
        UnlabelledSpace(game, *unlabelled_dags(len(game.variables)))
        if unlabelled
        else ListedSpace(start or Listed.of(game), symmetric, with_prior)
    )
    return Table(space, "dominance" in request.reductions, yardstick_for(space, request.objective))


def first_proof(table: Table, aim: Aim) -> Proof:
    """The bounds of a greedy strategy that finishes. Raises ImpossibleError if there is none."""
    space = table.space
    if not space.openings:
        raise ImpossibleError((space.graph(0), space.graph(1)))
    open_first(table)
    try:
        return Proof(table, MINIMAX if aim.guarantee is not None else aim, Behaviour(table))
    except DeadEndError as error:
        raise ImpossibleError(_twins(table, error.state)) from None


def open_first(table: Table) -> None:
    """Build openings until the root has a fallback that finishes. Raises ImpossibleError if none does."""
    for opening in table.space.openings:
        if table.viable(np.array([move := table.open(opening)]))[0]:
            table.fallback[ROOT] = move
            return
    stuck = np.flatnonzero(
        (table.fallback < 0)[: len(table.states)] & (table.status > NEW)[: len(table.states)]
    )
    raise ImpossibleError(_twins(table, stuck[table.states[stuck, SIZE].argmin()]))


def solve_table(
    table: Table,
    aim: Aim,
    backend: Backend,
    clock: Clock,
    first: Approach | None = None,
    known: Known | None = None,
) -> Proof:
    """The best proof that the clock allows. Raises ImpossibleError if no strategy finishes."""
    began = time.monotonic()
    proof = first_proof(table, aim)
    proof.known = known if known and aim.guarantee is None else Known()
    clock.report(float(proof.lower), float(proof.upper))
    if proof.is_enough:
        return proof
    if aim in (BAYES, WORST_PLAY):
        with proof.kept_if_stopped():
            _respond(proof, clock)
        return proof
    if not table.space.is_faithful:
        with proof.kept_if_stopped():
            Shortlist(proof, backend, clock).run()
        return proof
    proving, rows = time.monotonic() - began, None
    is_wanted = first == "shortlist" if first else is_large(table)
    if is_wanted and proof.can_relax and not (table.yardstick or table.dead_ends):
        shortlist = Shortlist(proof, backend, clock)
        with proof.kept_if_stopped():
            shortlist.run()
        rows = shortlist.rows
    search = Search(proof, backend, clock, [proof.behaviour], rows)
    search.proving = proving
    if rows is None or not (proof.is_enough or proof.has_converged or proof.stopped):
        search.run(None if first == "shortlist" else first)
    return proof if aim.guarantee is None else _within_guarantee(search, aim, aim.guarantee)


def _respond(proof: Proof, clock: Clock) -> None:
    """Where Nature has no choice, a best response is the solution. Only tempting openings are built."""
    openings = proof.table.space.small_openings
    while True:
        for opening in openings:
            proof.table.open(opening)
        response, tempting = proof.offer_mix({}, clock)
        proof.offer_behaviour(response)
        if tempting is None:
            return
        openings = [tempting]


def _within_guarantee(minimax: Search, aim: Aim, guarantee: Fraction) -> Proof:
    """Start from the minimax strategy, which keeps any guarantee that can be kept."""
    safest = minimax.proof
    if guarantee < safest.lower:
        named = ("" if safest.is_exact else "at least ") + readable(safest.lower)
        raise InputError(
            f"No strategy keeps the guarantee {float(guarantee):.12g}: the game's value is {named}."
        )
    if guarantee < safest.upper:
        raise TooLargeError(
            f"No strategy found so far keeps the guarantee {float(guarantee):.12g}: the game's value is from "
            f"{float(safest.lower):.10g} to {float(safest.upper):.10g}. Allow more time, or loosen it."
        )
    proof = Proof(safest.table, aim, safest.behaviour)
    Search(proof, minimax.backend, minimax.clock, [*minimax.columns, safest.behaviour]).run()
    return proof


def _twins(table: Table, state: int) -> tuple[Graph, Graph]:
    facts = table.space.facts
    candidates = facts.candidate[table.members(np.array([state]))]
    goals = facts.goals[candidates] if len(facts.goals) else candidates
    first, second = candidates[0], candidates[np.argmax(goals != goals[0])]
    return table.space.candidate(first), table.space.candidate(second)
