"""Every method, by name."""

from discovery_game.solvers.chordal.method import ChordalMethod
from discovery_game.solvers.cliques.method import CliqueMethod
from discovery_game.solvers.counting.design import FixedDesign
from discovery_game.solvers.counting.random_order import RandomOrder
from discovery_game.solvers.counting.verification import Verification
from discovery_game.solvers.engine import Engine
from discovery_game.solvers.method import Method
from discovery_game.solvers.reductions.prices import MeanPrices, Singles
from discovery_game.solvers.reductions.ranges import LeastPrices, MostPrices
from discovery_game.solvers.reductions.rules import Dense, Endless, Plainer, Uncapped, WithinCaps
from discovery_game.solvers.relative.method import RelativeMethod
from discovery_game.solvers.table.method import MoralMethod, TableMethod
from discovery_game.support.errors import unknown


def with_reductions(methods: list[Method]) -> Engine:
    """Each reduction may use those before it, so no two are tried in both orders."""
    engine = Engine(methods)
    for reduction in (
        Singles,
        LeastPrices,
        MostPrices,
        MeanPrices,
        Dense,
        Plainer,
        Endless,
        WithinCaps,
        Uncapped,
    ):
        engine = Engine([*engine.methods, reduction(engine)])
    return engine


UNLISTED = [
    ChordalMethod(),
    FixedDesign(),
    RandomOrder(),
    Verification(),
    CliqueMethod(quick=True),
    CliqueMethod(),
]
MINIMAX = with_reductions([TableMethod(), MoralMethod(), *UNLISTED])
USUAL = Engine([*MINIMAX.methods, RelativeMethod(MINIMAX)])

VARIANTS: list[Method] = [
    TableMethod("direct", search="direct"),
    TableMethod("regret", search="regret"),
    TableMethod("shortlist", search="shortlist"),
    TableMethod("unlabelled", unlabelled=True),
    MoralMethod("forgetful", unlabelled=True),
    RelativeMethod(MINIMAX, "spans", tables=False),
    *(ChordalMethod(only=name) for name in ("cores", "tree", "openings", "search", "tilting", "mixing")),
]
"""What a usual method turns to when it sees fit. Forcing one lets a small game test it."""

METHODS = {method.name: method for method in (*USUAL.methods, *VARIANTS)}


def engine_for(method: str | None) -> Engine:
    """The usual methods, or just the one named."""
    if method is None:
        return USUAL
    if not isinstance(method, str) or method not in METHODS:
        raise unknown("method", method, METHODS)
    return Engine([METHODS[method]])
