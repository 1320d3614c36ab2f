"""Every method, forced in turn, against the plain solver."""

import json
import os
from collections import Counter
from contextlib import suppress

import pytest

import discovery_game as dg
from discovery_game.rules import ranges
from discovery_game.solvers.catalogue import METHODS, UNLISTED, with_reductions
from discovery_game.solvers.certificate import from_data, to_data
from discovery_game.solvers.chordal.method import ChordalMethod
from discovery_game.solvers.components import split
from discovery_game.solvers.engine import Engine
from discovery_game.solvers.method import Means
from discovery_game.solvers.reductions.ranges import MostPrices
from discovery_game.solvers.request import Request
from discovery_game.solvers.solve import answer
from discovery_game.support.clock import Clock
from discovery_game.support.errors import PluginError, TooLargeError, UnsupportedError
from plain_solver import Plain
from random_games import class_keys, counted_parents_keys, graph_cost_keys, mixed_keys, symmetric_keys

SEEDS = int(os.environ.get("RANDOM_GAMES", "14"))
MEASURES = {"minimax": "worst_expected", "bayes": "mean", "worst-case": "worst_play"}
SOURCES = {
    "mixed": mixed_keys,
    "class": class_keys,
    "symmetric": symmetric_keys,
    "graph cost": graph_cost_keys,
}
GAMES = [
    (name, seed)
    for name in SOURCES
    for seed in range(SEEDS // 3 if name == "symmetric" else SEEDS * 2 if name == "class" else SEEDS)
]


def solved(game, objective, method):
    """With no method, the reductions compose, and what they lead to is solved with no table."""
    if method:
        return dg.solve(game, objective, method=method, time_limit=20 if method == "table" else 0.3)
    return answer(Request(game, objective), Means(Clock(0.3)), with_reductions(UNLISTED))


def check_method(method, keys, objective, expected):
    """Whether the method took the game. If it did, its bounds hold the value, and its strategy keeps them."""
    game = dg.Game(**keys)
    try:
        solution = solved(game, objective, method)
    except UnsupportedError, TooLargeError:
        return False
    reopened = from_data(dg.Game(**keys), json.loads(json.dumps(to_data(solution))))
    assert (reopened.lower, reopened.upper) == (solution.lower, solution.upper)
    if expected is None:
        assert solution.upper is None
        return True
    assert solution.lower <= expected + 1e-7
    if solution.upper is None and solution.has_strategy:
        with suppress(PluginError):  # with no bound, a price may turn out to be infinite
            assert getattr(dg.evaluate(game, solution.policy), MEASURES[objective]) >= expected - 1e-7
    if solution.upper is not None:
        for each in (solution, reopened):
            assert (
                expected - 1e-7 <= getattr(dg.evaluate(game, each.policy), MEASURES[objective]) <= each.upper
            )
    return True


@pytest.mark.parametrize(("source", "seed"), GAMES)
def test_bounds_hold_the_value_and_strategies_keep_them(source, seed):
    plain = Plain(keys := SOURCES[source](seed))
    if not plain.graphs or plain.prior is None:
        pytest.skip("no candidate")
    objective = list(MEASURES)[seed % 3 if seed % 2 else 0]
    if objective == "worst-case" and dg.Game(**keys).costs.reads_graph:
        objective = "minimax"
    taken = [
        method for method in [*METHODS, None] if check_method(method, keys, objective, plain.value(objective))
    ]
    assert "table" in taken


@pytest.mark.parametrize("seed", range(SEEDS))
def test_prices_by_the_number_of_parents_are_bounded_without_a_table(seed, monkeypatch):
    monkeypatch.setattr(ranges, "LARGEST_TOLD_APART", 0)
    keys, objective = counted_parents_keys(seed), ("minimax", "bayes")[seed % 2]
    plain = Plain(keys)
    if not plain.graphs or plain.prior is None or (expected := plain.value(objective)) is None:
        pytest.skip("no strategy")
    for only in (None, "cores", "openings", "search", "tilting", "mixing"):
        monkeypatch.setitem(METHODS, "most-prices", MostPrices(Engine([ChordalMethod(only)])))
        assert check_method("most-prices", keys, objective, expected)


def test_the_games_reach_every_method():
    reached = Counter()
    for source, seed in GAMES:
        try:
            game = dg.Game(**SOURCES[source](seed))
            game.start()
            parts = {name: split(Request(game, method.objectives[0])) for name, method in METHODS.items()}
        except dg.DiscoveryError:
            continue
        for name, method in METHODS.items():
            reached[name] += bool(parts[name]) and not any(map(method.refusal, parts[name]))
    assert min(reached[name] for name in METHODS) >= 2, reached


def test_a_forced_method_names_the_key_that_it_refuses():
    with pytest.raises(UnsupportedError, match="the method chordal with max_targets = 2"):
        dg.solve(dg.Game(graph=["A -- B"], max_targets=2), method="chordal")
