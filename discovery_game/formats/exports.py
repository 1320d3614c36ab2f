"""A game for other programs: its tree for Gambit, or its linear program."""

import tempfile
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from discovery_game.game.game import Game
from discovery_game.rules.numbers import readable
from discovery_game.solvers.lp.backends import as_pulp
from discovery_game.solvers.method import Means
from discovery_game.solvers.request import Request
from discovery_game.solvers.solve import answer
from discovery_game.solvers.table import growth
from discovery_game.solvers.table.extensive import Tree
from discovery_game.solvers.table.flows import flow_program
from discovery_game.solvers.table.proof import BAYES
from discovery_game.solvers.table.solving import aim_of, build_table, first_proof
from discovery_game.solvers.table.subgame import Subgame
from discovery_game.support.clock import Clock
from discovery_game.support.errors import InputError, TooLargeError, UnsupportedError
from discovery_game.support.outputs import EXPORT
from discovery_game.support.reading import FilePath

MAX_TREE_NODES = 3_000_000  # The text is built in memory, a line for each node.
MAX_EXPORT_CELLS = 1_000_000  # Candidates times experiments. An export tabulates every state at once.
PRICE_RANGE = Fraction(1, 10**3), Fraction(10**9)
PRICE_RATIO = 10**5
"""Solvers of .lp and .mps files work in floats, and by default overlook errors of up to 1e-7."""
GUARANTEE_SECONDS = 10
"""How long to look for proof that a guarantee cannot be kept."""


def export(
    game: Game, path: FilePath, objective: str = "minimax", *, guarantee: Any = None, force: bool = False
) -> None:
    """Write a game as .efg, .lp or .mps, with no symmetry or dominance used. Its value is the game's.

    >>> with tempfile.TemporaryDirectory() as folder:
    ...     export(Game(variables=2), f"{folder}/two.efg")
    ...     Path(folder, "two.efg").read_text().splitlines()[0]
    'EFG 2 R "Causal discovery" { "Nature" "Scientist" }'
    """
    suffix = Path(path).suffix.lower()
    if suffix not in (".efg", ".lp", ".mps"):
        raise InputError(
            f"A game is exported to a file that ends in .efg, .lp or .mps, not {Path(path).name}."
        )
    request = Request.checked(game, objective, guarantee, ())
    if objective not in ("minimax", "bayes"):
        raise UnsupportedError(f"Not supported: an export for {objective}.")
    if suffix == ".efg" and guarantee is not None:
        raise UnsupportedError("Not supported: an .efg file with a guarantee.")
    EXPORT.check(path, force)
    subgame = _whole_subgame(request)
    if suffix == ".efg":
        EXPORT.write(path, Tree(subgame, objective == "bayes", MAX_TREE_NODES).text, force)
        return
    _check_prices(subgame)
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, f"game{suffix}")
        rows = subgame.rows[: 0 if aim_of(request) == BAYES else None]
        problem, _ = as_pulp(flow_program(subgame, aim_of(request), 1, np.arange(len(subgame.moves)), rows))
        problem.writeLP(str(draft)) if suffix == ".lp" else problem.writeMPS(str(draft))
        EXPORT.write(path, draft.read_bytes(), force)


def _check_prices(subgame: Subgame) -> None:
    """Refuse a program that a solver in floats would get wrong."""
    amounts = subgame.table.contexts.amounts
    prices = [amounts[code] for code in np.union1d(subgame.prices, subgame.charges.amounts) if amounts[code]]
    least, most = min(prices, default=Fraction(1)), max(prices, default=Fraction(1))
    ratio = PRICE_RATIO * min(Fraction(1), 10 * least)  # A dear guess can save as little as least / ratio.
    if least < PRICE_RANGE[0] or most > min(PRICE_RANGE[1], ratio * least):
        raise UnsupportedError(
            f"Not supported: an .lp or .mps file with prices from {float(least):g} to {float(most):g}, since "
            f"a solver in floats may get its value wrong. Prices must lie from {float(PRICE_RANGE[0]):g} to "
            f"{float(PRICE_RANGE[1]):g}, within a factor of {max(float(ratio), 1000):,.0f} of each other. "
            "An .efg file is exact."
        )


def _whole_subgame(request: Request) -> Subgame:
    game = request.game
    if len(game.listing) * len(game.listing.experiments) > MAX_EXPORT_CELLS:
        raise TooLargeError(
            f"An export is limited to {MAX_EXPORT_CELLS:,} candidates times experiments. This game has "
            f"{len(game.listing):,} candidates and {len(game.listing.experiments):,} experiments."
        )
    minimax = answer(
        Request(game), Means(Clock(0 if request.guarantee is None else GUARANTEE_SECONDS, patient=True))
    )
    if minimax.obstacle:
        raise InputError(f"The game is impossible, so it has no value to export. {minimax.obstacle.reason}")
    if request.guarantee is not None and minimax.lower is not None and request.guarantee < minimax.lower:
        value = f"{'' if minimax.status == 'exact' else 'at least '}{readable(minimax.lower)}"
        raise InputError(f"No strategy keeps the guarantee {request.guarantee}: the game's value is {value}.")
    table = first_proof(build_table(request), aim_of(request)).table
    return growth.whole_subgame(table, Clock())
