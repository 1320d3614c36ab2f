"""The table of the DAGs with no v-structure, against the table of all DAGs."""

import json
from fractions import Fraction
from functools import reduce
from itertools import chain, combinations, permutations, product
from operator import and_, or_

import numpy as np
import pytest

import discovery_game as dg
from discovery_game.graphs.batches import label
from discovery_game.graphs.canonical import in_blocks, rename, unlabelled_dags
from discovery_game.graphs.classes import essential_graph
from discovery_game.graphs.moral import glimpse, moral_dags, moral_parts
from discovery_game.graphs.packed import LOW_BITS, byte_mask, patterns
from discovery_game.solvers.certificate import from_data, to_data
from discovery_game.solvers.table.search import shortlist
from discovery_game.solvers.table.spaces.forgetful import ForgetfulSpace

PRICES = {"variables": 4, "target_cost": {"X1": 1, "X2": 2, "X3": 4, "X4": 9}}


def test_a_moral_part_is_what_the_class_leaves_open():
    graphs = dg.Game(5).listing.graphs
    parts = moral_parts(graphs.rows.ravel())
    assert np.unique(parts).tolist() == moral_dags(5).tolist()
    for index in range(0, len(graphs), 37):
        edges = graphs.decode(parts[index : index + 1]).directed
        assert set(edges) <= set(graphs[index].directed)
        assert set(map(frozenset, edges)) == set(map(frozenset, essential_graph(graphs[index]).undirected))


def seen(words, family):
    """What the strategy sees of each graph after experiments on some sets of vertices."""
    pinned = reduce(or_, (byte_mask(targets) ^ targets * LOW_BITS for targets in family))
    if hidden := reduce(and_, family):
        return np.array([glimpse(word, pinned, byte_mask(hidden)) for word in words.tolist()])
    return patterns(moral_parts(words), 0, pinned)


@pytest.mark.parametrize("length", [1, 2, 3])
def test_the_real_outcomes_tell_what_is_seen_of_the_moral_part(length):
    words = dg.Game(4).listing.graphs.rows.ravel()
    for family in combinations(range(15), length):
        outcomes = np.column_stack([patterns(words, byte_mask(targets), 0) for targets in family])
        sights = seen(moral_parts(words), family)
        assert (sights == seen(words, family)).all()
        assert label(np.column_stack([outcomes, sights])).max() == label(outcomes).max()


@pytest.mark.parametrize("method", ["moral", "forgetful"])
@pytest.mark.parametrize("short_list", [0, 500])
@pytest.mark.parametrize(
    "keys",
    [
        PRICES,
        PRICES | {"max_targets": 2, "setup_cost": 4},
        PRICES | {"max_targets": "all", "target_cost": {"X1": 3, "X2": 3, "X3": 1}, "setup_cost": 6},
        PRICES | {"intervention": "soft", "max_targets": 2},
        PRICES | {"max_targets": 2, "target_cost": {"X1": 1, "X2": 5, "X3": 1, "X4": 5}},
        PRICES | {"intervention": "soft", "target_cost": {"X2": 3}},
        PRICES | {"passive": False, "untouchable": ["X4"]},
    ],
)
def test_its_bounds_are_close_and_its_strategy_keeps_them_on_every_dag(monkeypatch, keys, short_list, method):
    monkeypatch.setattr(shortlist, "SHORT_LIST", short_list)
    value = dg.solve(dg.Game(**keys), method="table").value
    solution = dg.solve(dg.Game(**keys), method=method)
    again = from_data(dg.Game(**keys), json.loads(json.dumps(to_data(solution))))
    assert 0.98 * value <= solution.lower == again.lower <= value
    assert value <= dg.evaluate(again.game, again.policy).worst_expected <= solution.upper == again.upper
    assert solution.upper <= 1.02 * value


@pytest.mark.parametrize("blocks", [[[0, 1, 2, 3, 4]], [[0, 3], [1, 2, 4]], [[0], [1, 4], [2, 3]]])
def test_each_orbit_within_blocks_is_found_once(blocks):
    words, copies = in_blocks(unlabelled_dags(5, True)[0], blocks)
    shuffles = [
        dict(zip(chain(*blocks), chain(*each), strict=True)) for each in product(*map(permutations, blocks))
    ]
    orders = [sum(shuffle[place] << 8 * place for place in range(5)) for shuffle in shuffles]
    orbits = [{rename(word, order, 5) for order in orders} for word in words.tolist()]
    assert sorted(chain(*orbits)) == moral_dags(5).tolist()
    assert list(map(len, orbits)) == copies.tolist()


@pytest.mark.parametrize("keys", [{}, {"intervention": "soft"}, {"target_cost": {"X2": 1, "X5": 1}}])
def test_a_rows_carriers_stand_for_all_its_dags(keys):
    space = ForgetfulSpace.of(dg.Game(5, max_targets=3, **keys))
    for opening in space.openings:
        carriers, _ = space.open(opening)
        assert np.bincount(space.row[carriers], space.scale[carriers]).tolist() == space.sizes.tolist()


def test_forgetting_costs_little_on_five_variables():
    solution = dg.solve(dg.Game(5, max_targets="all"), method="forgetful")
    assert solution.lower <= Fraction(397, 160) <= solution.upper <= Fraction(5, 2)


def test_natures_mix_within_blocks_forces_its_bound():
    keys = {"variables": 4, "target_cost": {"X1": 1, "X2": 5, "X3": 1, "X4": 5}}
    solution = dg.solve(dg.Game(**keys), method="forgetful")
    chances = {frozenset(graph.directed): chance for graph, chance in solution.nature}
    assert sum(chances.values()) == 1
    game = dg.Game(**keys, prior=lambda graph: chances.get(frozenset(graph.edges), 0))
    assert dg.solve(game, "bayes").value >= solution.lower


def test_progress_tells_only_what_is_proved(monkeypatch):
    monkeypatch.setattr(shortlist, "SHORT_LIST", 0)
    told, game = [], dg.Game(**PRICES | {"max_targets": 2, "setup_cost": 4})
    solution = dg.solve(game, method="moral", progress=lambda *bounds: told.append(bounds))
    assert min(upper for _, upper in told) == pytest.approx(solution.upper)


def test_a_dead_end_gives_no_bounds():
    game = dg.Game(3, untouchable=["X1", "X2"])
    assert dg.solve(game).status == "impossible"
    assert dg.solve(game, method="forgetful").upper is None


def test_seven_variables_need_few_price_levels():
    game = dg.Game(7, target_cost={f"X{place}": place for place in range(1, 8)})
    with pytest.raises(dg.DiscoveryError, match="so many different prices"):
        dg.solve(game, method="moral")


def test_a_lower_bound_may_not_rest_on_glimpses():
    data = to_data(dg.solve(dg.Game(**PRICES), method="moral"))
    data["parts"][0][0]["relaxed_openings"] = []
    with pytest.raises(dg.DiscoveryError, match="does not see every outcome"):
        from_data(dg.Game(**PRICES), data)
