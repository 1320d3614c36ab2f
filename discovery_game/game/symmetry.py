"""Finding the variables that can trade places without changing a game."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import factorial, prod

import numpy as np

from discovery_game.game.game import Game
from discovery_game.graphs.batches import label
from discovery_game.knowledge.listing import Listing
from discovery_game.rules.cases import carry_over
from discovery_game.rules.moves import Targets
from discovery_game.rules.past import Past
from discovery_game.support.arrays import Ints
from discovery_game.support.clock import check_time, in_time
from discovery_game.support.errors import PluginError

MAX_ORDER = 40_320
"""All the renamings of 8 variables. A policy lists each one."""
MAX_PRICE_CHECKS = 300_000
"""A second or two of calls to a user's function. Past that, no symmetry is used."""
MAX_COMPARED = 40
"""A variable is compared with only so many blocks, to keep the search linear on a large graph."""
SAMPLE = 5000
"""Nearly every swap that fails does so on this many candidates, which take a millisecond to try."""

Renaming = dict[str, str]
Input = tuple[Targets, Past]
Blocks = list[list[str]]


class Symmetry:
    """The `blocks` of variables within which any two can be swapped, as long as the renamings are few enough.

    The prior counts only `with_prior`. `keeps` is a further test of a swap and where it sends the candidates.

    >>> game = Game(variables=3, target_cost={"X2": 1})
    >>> Symmetry(game.listing, game.variables).blocks
    [['X1', 'X3']]
    """

    def __init__(
        self,
        listing: Listing,
        variables: Sequence[str],
        with_prior: bool = False,
        most_renamings: float = MAX_ORDER,
        keeps: Callable[[Renaming, Ints], bool] | None = None,
    ) -> None:
        self.listing, self.with_prior, self.keeps = listing, with_prior, keeps
        self.swaps: dict[tuple[str, str], Ints] = {}
        """Swaps that generate all the renamings, each with where it sends each candidate."""
        blocks: Blocks = []
        for name in variables:
            order = prod(factorial(len(block)) for block in blocks if len(block) > 1)
            roomy = (block for block in blocks[-MAX_COMPARED:] if order * (len(block) + 1) <= most_renamings)
            if block := next((block for block in roomy if self._try(block[-1], name)), None):
                block.append(name)
            else:
                blocks.append([name])
        self.blocks = [block for block in blocks if len(block) > 1]

    def image(self, a: str, b: str) -> Ints:
        """Where each candidate goes when two neighbours in a block are swapped."""
        return self.swaps[a, b]

    def among(self, kept: Ints) -> Symmetry:
        """The same swaps on the listing of some candidates, which are whole orbits in rising order."""
        listing = self.listing
        fewer = Symmetry(Listing(listing.game, listing.graphs.take(kept), kept.tobytes()), ())
        fewer.blocks = self.blocks
        fewer.swaps = {pair: np.searchsorted(kept, image[kept]) for pair, image in self.swaps.items()}
        return fewer

    def _try(self, a: str, b: str) -> bool:
        check_time()
        image = _candidate_image(self.listing, {a: b, b: a}, self.with_prior)
        if image is None or (self.keeps and not self.keeps({a: b, b: a}, image)):
            return False
        self.swaps[a, b] = image
        return True


def rename(targets: Targets, names: Renaming) -> Targets:
    """A target set under a renaming."""
    return frozenset([names.get(name, name) for name in targets])


def keeps_prices(
    game: Game, experiments: Sequence[Targets], names: Renaming, image: Ints | None = None
) -> bool:
    """Whether a renaming keeps the experiments and, on every input, their prices.

    `image` says where each candidate goes. Without it, the renaming must keep the candidates, and a cost that
    reads little of the graph must show by what it reads that it keeps its prices.
    """
    costs = game.costs
    if {rename(targets, names) for targets in experiments} != set(experiments):
        return False
    if costs.reads_counts:
        return True
    if costs.reads_past and game.repeats > 1:
        return False
    each = len(experiments) * (len(game.listing) if costs.reads_graph else 1)
    if costs.reads_past and each << len(experiments) - 1 > MAX_PRICE_CHECKS:
        return False
    try:
        for given, renamed in in_time(_inputs(game, experiments, names)):
            if costs.reads_graph:
                same = _same_by_graph(game.listing, given, renamed, names, image)
            else:
                same = costs.price(*given) == costs.price(*renamed)
            if not same:
                return False
    except PluginError:
        # The input may be one that no play reaches. If a play does, the error is raised then.
        return False
    return True


def _same_by_graph(
    listing: Listing, given: Input, renamed: Input, names: Renaming, image: Ints | None
) -> bool:
    priced = listing.priced(*given)
    if image is None and priced.cases:
        return carry_over(priced.cases, listing.game.costs, listing.graphs, *renamed, names)
    other = listing.priced(*renamed)
    numbers = {amount: place for place, amount in enumerate(other.amounts)}
    expected = np.array([numbers.get(amount, -1) for amount in priced.amounts], np.int32)[priced.places]
    return bool((expected == other.places[listing.image(names) if image is None else image]).all())


def _candidate_image(listing: Listing, names: Renaming, with_prior: bool) -> Ints | None:
    """Where a swap sends each candidate, or None if it changes the game."""
    game, graphs = listing.game, listing.graphs
    by_graph = game.costs.reads_graph
    if not game.oracle.symmetric and any(listing.evidence(targets).noisy for targets in listing.experiments):
        return None
    if not graphs.keeps_slots(names) or not (by_graph or keeps_prices(game, listing.experiments, names)):
        return None
    if game.goal.pairs and {rename(pair, names) for pair in game.goal.pairs} != game.goal.pairs:
        return None
    for step in sorted({1 + len(graphs) // SAMPLE, 1}, reverse=True):
        some = np.arange(0, len(graphs), step)
        image = graphs.positions(graphs.take(some).renamed(names))
        if (image < 0).any() or (with_prior and (listing.prior[image] != listing.prior[some]).any()):
            return None
    same = (
        (not game.goal.function or _same_partition(listing.goals, listing.goals[image]))
        and (not by_graph or keeps_prices(game, listing.experiments, names, image))
        and (game.oracle.symmetric or _keeps_outcomes(listing, names, image))
    )
    return image if same else None


def orbits(images: Sequence[Ints], count: int) -> Ints:
    """The least member of each one's orbit under the group that some permutations generate."""
    least = np.arange(count)
    while True:
        before = least
        for image in images:
            least = np.minimum(least, least[image])
        least = least[least]
        if (least == before).all():
            return least


def _inputs(game: Game, experiments: Sequence[Targets], names: Renaming) -> Iterator[tuple[Input, Input]]:
    """Each input of the cost, beside its renaming."""
    image = {targets: rename(targets, names) for targets in experiments}
    for length in range(len(experiments) if game.costs.reads_past else 1):
        for history in combinations(experiments, length):
            past, renamed = Past.of(game, history), Past.of(game, [image[step] for step in history])
            yield from (((t, past), (image[t], renamed)) for t in experiments if t not in history)


def _keeps_outcomes(listing: Listing, names: Renaming, image: Ints) -> bool:
    return all(
        _same_partition(
            listing.evidence(targets).codes, listing.evidence(rename(targets, names)).codes[image]
        )
        for targets in listing.experiments
    )


def _same_partition(first: Ints, second: Ints) -> bool:
    both = label(first.astype(np.int64) << 32 | second)
    return bool(both.max() == label(first).max() == label(second).max())
