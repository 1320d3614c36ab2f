"""Prices from 1e-12 to 1e12, checked by playing the strategy and by the plain solver's tree in fractions."""

import os
from fractions import Fraction

import highspy
import numpy as np
import pytest

import discovery_game as dg
from discovery_game.solvers.lp import backends, simplex
from discovery_game.solvers.table.search import refinement
from plain_solver import Plain
from random_games import far_apart_keys, random_keys

SEEDS = range(int(os.environ.get("RANDOM_GAMES", "120")) // 4)
UNEQUAL = {"setup_cost": 0, "target_cost": {"X1": 1e6, "X2": 1e-9, "X3": 1e-6}}
GAMES = [
    {"variables": 3, "wrong_guess": 1e8},
    {"variables": 3, "wrong_guess": 1e16},
    {"variables": 3, "wrong_guess": 3e12, **UNEQUAL},
    {"variables": 2, "setup_cost": 1e12, "wrong_guess": 1},
    {"variables": 2, "setup_cost": 1e-100},
]


def least_cost(moves, weights):
    """The best response on the plain solver's tree. Its sums have no negative term, so floats will do."""
    return min(
        sum(weights[index] * likelihood[index] * cost for index, cost in costs.items())
        + sum(least_cost(tree, weights) for tree in subtrees)
        for likelihood, costs, subtrees in moves
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_both_players_achieve_the_value(seed):
    keys = far_apart_keys(seed)
    plain = Plain(keys)
    if not plain.graphs or plain.prior is None or not plain.root:
        return
    game = dg.Game(**keys)
    solution = dg.solve(game, backend="highs" if seed % 3 else "pulp")
    assert solution.status in ("exact", "converged")
    assert dg.evaluate(game, solution.policy).worst_expected == solution.upper
    mix = {(frozenset(g.directed), frozenset(map(frozenset, g.confounded))): p for g, p in solution.nature}
    weights = [mix.get((edges, frozenset(map(frozenset, hidden))), 0) for edges, hidden in plain.graphs]
    if mix:
        assert least_cost(plain.root, weights) == pytest.approx(float(solution.value), rel=1e-8, abs=0)
    assert dg.solve(game, "bayes").value == pytest.approx(
        least_cost(plain.root, plain.prior), rel=1e-9, abs=0
    )


@pytest.mark.parametrize("keys", GAMES)
@pytest.mark.parametrize("backend", ["pulp", "gambit"])
def test_backends_agree(keys, backend):
    if backend == "gambit":
        pytest.importorskip("pygambit")
    ours, theirs = dg.solve(dg.Game(**keys)), dg.solve(dg.Game(**keys), backend=backend)
    assert (ours.status, theirs.status, ours.value) == ("exact", "exact", theirs.value)


def test_values_at_the_extremes():
    assert dg.solve(dg.Game(variables=2, setup_cost=1e12, wrong_guess=1)).value == Fraction(2, 3)
    assert dg.solve(dg.Game(variables=2, setup_cost=1e-100)).value == Fraction(5, 3 * 10**100)
    dear = dg.solve(dg.Game(variables=4, max_targets=2, wrong_guess=1e6))
    assert Fraction(7, 3) - Fraction(1, 1000) < dear.value < Fraction(7, 3)


def test_guarantees_hold_with_a_dear_guess():
    game = dg.Game(variables=3, wrong_guess=1e12)
    curve = dg.tradeoff(game)
    assert curve.exact
    assert curve.points[0].guarantee == dg.solve(game).value
    assert dg.solve(game, "bayes", guarantee=curve.points[0].guarantee).value == curve.points[0].mean


@pytest.fixture
def useless_floats(monkeypatch):
    """A backend that always answers with the first strategy and the first graph."""

    def first(self, program):
        return tuple(np.eye(1, count)[0] for count in program.costs.shape)

    monkeypatch.setattr(backends._Mixer, "solve", first)


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_fractions_alone_find_the_value(seed, useless_floats, monkeypatch):
    monkeypatch.setattr(refinement, "FEW_ROWS", 2)
    plain = Plain(keys := random_keys(seed))
    if plain.graphs and plain.prior is not None and (expected := plain.value("minimax")):
        assert dg.solve(dg.Game(**keys)).value == pytest.approx(expected)


@pytest.mark.parametrize("limit", [(refinement, "MOST_MIXED"), (simplex, "MOST_EFFORT")])
def test_a_search_that_cannot_go_on_says_why(limit, useless_floats, monkeypatch):
    monkeypatch.setattr(*limit, 1)
    solution = dg.solve(dg.Game(variables=3, wrong_guess=5))
    assert solution.status == "bounded"
    assert "too far apart for floats" in solution.reason


@pytest.mark.parametrize("scale", [1e-12, 1e-3, 0.1, 1, 1e4, 1e12])
@pytest.mark.parametrize("ratio", [1e-5, 1e5, 1e9])
@pytest.mark.parametrize("name", ["game.lp", "game.mps"])
def test_exports_have_the_value_or_are_refused(scale, ratio, name, tmp_path):
    game, path = dg.Game(variables=3, setup_cost=scale, wrong_guess=scale * ratio), tmp_path / name
    if (scale, ratio) not in [(0.1, 1e5), (1, 1e5), (1e4, 1e5), (1e4, 1e-5)]:
        with pytest.raises(dg.DiscoveryError, match="a solver in floats"):
            dg.export(game, path)
        assert not path.exists()
        return
    dg.export(game, path)
    model = highspy.Highs()
    model.setOptionValue("output_flag", False)
    model.readModel(str(path))
    model.run()
    assert model.getObjectiveValue() == pytest.approx(float(dg.solve(game).value), rel=1e-7, abs=0)
