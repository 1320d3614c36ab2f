"""The Gambit backend: its rational LP on the game tree, checked like any other answer."""

import io
from contextlib import suppress
from fractions import Fraction

import numpy as np

from discovery_game.solvers.method import Bounds, Means
from discovery_game.solvers.request import RELATIVE, Request
from discovery_game.solvers.table import growth
from discovery_game.solvers.table.behaviour import Behaviour
from discovery_game.solvers.table.extensive import Tree, check_nodes
from discovery_game.solvers.table.flows import Aim
from discovery_game.solvers.table.kernels import ACTION
from discovery_game.solvers.table.method import TableBounds, TableMethod
from discovery_game.solvers.table.proof import BAYES, MINIMAX, Proof
from discovery_game.solvers.table.search.refinement import refine
from discovery_game.solvers.table.solving import aim_of, build_table, first_proof
from discovery_game.solvers.table.store import Table
from discovery_game.solvers.table.subgame import Subgame, as_exact
from discovery_game.support.clock import Clock, OutOfTimeError
from discovery_game.support.errors import UnsupportedError, import_extra

MAX_NODES = 5_000
"""Gambit's rational program takes minutes on a larger tree."""
FAR_APART = 10**5
"""With prices this far apart, Gambit takes seconds over 200 nodes, and minutes over a few more."""


class GambitMethod(TableMethod):
    """The table method, with Gambit in place of the search."""

    def prove(self, request: Request, means: Means) -> Bounds:
        if request.objective in RELATIVE:
            raise UnsupportedError(f"Not supported: the gambit backend with {request.objective}.")
        return TableBounds(_solve_with_gambit(build_table(request), aim_of(request), means.clock))


def _solve_with_gambit(table: Table, aim: Aim, clock: Clock) -> Proof:
    """Solve a table that has no symmetry, in rational mode: Gambit's float LP gives wrong values here."""
    if aim not in (MINIMAX, BAYES) or clock.remaining < np.inf:
        raise UnsupportedError(
            "Not supported: the gambit backend with worst-case, guarantee or a time limit."
        )
    gambit = import_extra("pygambit", "gambit")
    check_nodes(len(table.space.sizes), MAX_NODES)
    proof = first_proof(table, aim)
    if table.space.finished or proof.upper == 0:  # With no payoff but 0, Gambit gives Nature no mix.
        return proof
    subgame = growth.whole_subgame(table, Clock())
    prices = [amount for amount in table.contexts.amounts if amount]
    thinned = max(prices) > FAR_APART * min(prices)
    if thinned:
        kept = np.zeros(len(table.moves), bool)
        cheap = table.float_amounts[subgame.prices] <= float(FAR_APART * min(prices))
        experiments = table.moves[subgame.moves, ACTION] < len(table.space.experiments)
        kept[subgame.moves] = subgame.usual | (cheap & experiments)
        kept[subgame.moves[subgame.owners == 0]] = True
        subgame = Subgame(table, None, kept.__getitem__)
    tree = Tree(subgame, aim == BAYES, MAX_NODES)
    game = gambit.read_efg(io.StringIO(tree.text))
    profile = gambit.nash.lp_solve(game, rational=True).equilibrium
    chances = {
        label.partition(":")[0]: Fraction(chance)
        for player in ("Nature", "Scientist")
        for _, mixed in profile[player]
        for label, chance in mixed
    }
    flows = np.full(len(subgame.moves), Fraction(0))
    own: dict[tuple[int, int], Fraction] = {}
    flows[0] = Fraction(1)
    for number, (node, parent, factor) in enumerate(tree.sets):
        for place, slot in enumerate(tree.slots(node), 1):
            own[number, slot] = (own[parent] if parent else 1) * factor * chances[f"h{number + 1}.{place}"]
            flows[slot] += own[number, slot]
    proof.offer_behaviour(Behaviour.following(subgame, as_exact(flows)))
    mix = {row: weight for row in range(len(subgame.rows)) if (weight := chances.get(str(row + 1)))}
    response = proof.offer_mix(mix, Clock())[0]
    if thinned:
        with suppress(OutOfTimeError):
            refine(proof, [response], subgame.rows, clock)
    return proof
