"""A rough guess at how long a game's table takes, made without listing anything."""

from math import comb, inf

from discovery_game.game.game import Game
from discovery_game.graphs.chordal.essential import Essential
from discovery_game.graphs.packed import MAX_PACKED, count_dags
from discovery_game.knowledge.all_dags import MOST_LISTED
from discovery_game.rules.candidates import MAX_CANDIDATES
from discovery_game.rules.traits import Trait
from discovery_game.solvers import components
from discovery_game.solvers.method import AT_ONCE, HOPELESS, QUICK
from discovery_game.solvers.request import Request
from discovery_game.solvers.table.solving import can_be_unlabelled, moral_refusal
from discovery_game.solvers.table.spaces import moral
from discovery_game.solvers.table.spaces.unlabelled import SIZES

LARGEST_COMPONENT = 10_000
LARGEST_COMPONENT_WORK = 5_000_000
"""Past these many DAGs, or DAGs times variables squared, a table of one component does not finish within a
minute, and the chordal method gives better bounds."""
FEW_DAGS = 60
"""A table of this many DAGs takes a few hundredths of a second."""
WORK_PER_SECOND = 1_000_000
"""Work is candidates times experiments."""
SLOWING = Trait.ENDING | Trait.NOISE | Trait.CAP | Trait.CHANGING_PRICES
SLOWER = 20
"""Those rules keep histories apart or need every state, which takes about this many times as long."""
MOST_SIGNALS = 17
"""The readings of more edges than this do not fit in memory."""
FAIR_SHARE = 8
"""What a table asks for if it may finish, which is most of the time."""


def seconds(request: Request) -> float:
    """As `Method.seconds`."""
    game = request.game
    if request.start is not None or game.source.given is not None:
        return AT_ONCE
    if components.are_independent(request):
        edges, size = Essential.of(game.known), len(game.variables)
        if edges.exceeds(min(LARGEST_COMPONENT, LARGEST_COMPONENT_WORK // size**2)):
            return inf
        return AT_ONCE if edges.count <= FEW_DAGS else 2 * QUICK
    if game.graph is None and game.costs.reads_graph:
        if len(game.variables) == MOST_LISTED:  # Only pricing them tells whether the DAGs are alike.
            return FAIR_SHARE
    elif "symmetry" in request.reductions and can_be_unlabelled(request):
        return AT_ONCE if len(game.variables) + game.has(SLOWING) < SIZES[-1] else FAIR_SHARE
    needed = _work(request) * (SLOWER if game.has(SLOWING) else 1) / WORK_PER_SECOND
    if suits_moral(request):
        return max(needed, HOPELESS)
    is_small = needed < 2 * QUICK and not game.has(Trait.OWN_ORACLE)  # Its outcomes may be any number.
    return AT_ONCE if is_small else FAIR_SHARE if needed < HOPELESS else needed


def suits_moral(request: Request) -> bool:
    """Whether a table of the moral DAGs should come first, and leave one of all DAGs only spare time."""
    if len(request.game.variables) not in moral.FEWEST_RENAMINGS or moral_refusal(request):
        return False
    return not ("symmetry" in request.reductions and can_be_unlabelled(request))


def moral_seconds(request: Request) -> float:
    """As `Method.seconds`, for a table of the moral DAGs."""
    if not suits_moral(request):
        return inf
    return FAIR_SHARE if len(request.game.variables) < MAX_PACKED else HOPELESS


def _work(request: Request) -> float:
    game, size = request.game, len(request.game.variables)
    if game.graph is not None:
        edges = Essential.of(game.known)
        signals = edges.undirected_edges() * game.has(Trait.SIGNALS)
        if signals > MOST_SIGNALS or edges.exceeds(MAX_CANDIDATES):
            return inf
        return edges.count * (_experiments(game, edges.open.bit_count()) + 2**signals)
    if size > MAX_PACKED:
        return inf
    work = count_dags(size) * _experiments(game, size)
    return min(work, WORK_PER_SECOND) if game.has(Trait.BACKGROUND) else work


def _experiments(game: Game, variables: int) -> int:
    if game.allowed.listed is not None:
        return len(game.allowed.listed)
    return sum(comb(variables, size) for size in range(min(game.max_targets, variables, MAX_PACKED * 2) + 1))
