"""What the table does only on large games, forced on small ones."""

import json
from fractions import Fraction

import numpy as np
import pytest

import discovery_game as dg
from discovery_game.graphs.canonical import unlabelled_dags
from discovery_game.solvers.certificate import from_data, to_data
from discovery_game.solvers.method import Bounds, Means, Part
from discovery_game.solvers.request import Request
from discovery_game.solvers.table import growth, proposals, store
from discovery_game.solvers.table.exact import best_response
from discovery_game.solvers.table.method import TableMethod
from discovery_game.solvers.table.proof import MINIMAX
from discovery_game.solvers.table.search import shortlist
from discovery_game.solvers.table.solving import build_table, first_proof
from discovery_game.solvers.table.spaces.unlabelled import UnlabelledSpace
from discovery_game.solvers.table.store import Table
from discovery_game.support.clock import Clock
from plain_solver import Plain

PRICES = {"variables": 4, "target_cost": {"X1": 1, "X2": 2, "X3": 3, "X4": 5}}
NAMED = ["A", "B", "C"]


def reopened(solution):
    return from_data(dg.Game(**solution.game.keys), json.loads(json.dumps(to_data(solution))))


def check_value(solution, value):
    again = reopened(solution)
    assert solution.value == again.value == dg.evaluate(solution.game, again.policy).worst_expected
    assert solution.value == pytest.approx(value, abs=1e-7)


@pytest.mark.parametrize("short_list", [0, 500])
@pytest.mark.parametrize(
    ("keys", "method"),
    [
        (PRICES, "table"),
        (PRICES | {"max_targets": "all", "target_cost": {"X1": 3, "X2": 3, "X3": 1}}, "table"),
        (PRICES | {"goal": ["X1 -- X2", "X3 -- X4"]}, "table"),
        (PRICES | {"required": ["X4 -> X1"], "intervention": "soft"}, "table"),
        ({"variables": 4, "max_targets": "all"}, "unlabelled"),
    ],
)
def test_a_shortlist_changes_no_value(monkeypatch, keys, method, short_list):
    value = dg.solve(dg.Game(**keys), method="table", reductions=()).value
    monkeypatch.setattr(shortlist, "LARGE_SPACE", 0)
    monkeypatch.setattr(shortlist, "SHORT_LIST", short_list)
    monkeypatch.setattr(shortlist, "FEWEST_ADDED", 10)
    check_value(dg.solve(dg.Game(**keys), method=method), value)


def test_each_round_of_a_shortlist_proves_what_its_strategy_costs(monkeypatch):
    monkeypatch.setattr(shortlist, "SHORT_LIST", 0)
    monkeypatch.setattr(shortlist, "FEWEST_ADDED", 3)
    game, uppers = dg.Game(**PRICES, max_targets=2), set()
    value = dg.solve(game).value
    for reports in (3, 5, 7, 9):
        clock, left = Clock(), iter(range(reports))
        clock.progress = lambda *_, clock=clock, left=left: (
            next(left, None) is None and setattr(clock, "deadline", 0)
        )
        found = TableMethod(search="shortlist").prove(Request(game), Means(clock))
        again = TableMethod().check(Request(game), found.save())
        assert found.lower == again.lower <= value <= found.upper == again.upper
        assert max(found.evaluation().costs) == found.upper
        uppers.add(found.upper)
    assert len(uppers) > 1


@pytest.mark.parametrize(
    "keys",
    [
        {"wrong_guess": 1},
        {"wrong_guess": 4, "max_targets": 2},
        {"wrong_edge": 0.5, "wrong_guess": 1},
        {"wrong_edge": 1, "max_experiments": 1, "setup_cost": 0},
        {"wrong_edge": 1, "max_experiments": 0},
        {"open_edge": 0.5},
        {"open_edge": 1, "wrong_guess": 3, "intervention": "soft"},
    ],
)
def test_endings_on_unlabelled_dags(keys):
    keys = {"variables": NAMED, **keys}
    check_value(dg.solve(dg.Game(**keys), method="unlabelled"), Plain(keys).value("minimax"))


def test_a_proof_may_not_leave_out_candidates_that_could_be_guessed():
    game = dg.Game(3, wrong_edge=1)
    data = to_data(dg.solve(game, method="table"))
    data["parts"][0][0]["relaxed_openings"] = [0]
    with pytest.raises(dg.DiscoveryError, match="left out of the proof"):
        from_data(game, data)


def test_a_cap_gets_a_first_strategy_from_a_small_part_of_the_table():
    table = build_table(Request(dg.Game(**PRICES, max_targets="all", max_experiments=3)))
    first_proof(table, MINIMAX)
    first = len(table.moves)
    growth.whole_subgame(table, Clock())
    assert first < len(table.moves) / 5


def test_a_huge_state_is_worked_on_in_steps(monkeypatch):
    game = dg.Game(**PRICES, max_targets=2)
    value = dg.solve(game, reductions=()).value
    monkeypatch.setattr(proposals, "HUGE_STEP", 1000)
    check_value(dg.solve(game, method="table"), value)


def test_the_table_stops_at_a_bound_that_another_method_proved():
    request, floor = Request(dg.Game(4, intervention="soft")), Bounds()
    floor.lower = Fraction(first_proof(build_table(request), MINIMAX).upper)
    found = TableMethod().prove(request, Means(Clock(), best=Part(request.game, floor)))
    assert (found.upper, found.orbits()) == (floor.lower, [])


def test_guesses_keep_their_accuracy_when_one_graph_has_nearly_all_the_weight():
    table = build_table(Request(dg.Game(graph=["A -- B"], wrong_guess=1), reductions=()))
    table.open(0)
    subgame = growth.whole_subgame(table, Clock())
    losses = subgame.guesses.by_slot(np.array([1, 1e-30]), table.float_amounts)
    assert sorted(losses) == [1e-30, 1]


@pytest.mark.parametrize(
    "keys",
    [{}, {"intervention": "soft"}, {"setup_cost": 3, "target_cost": 1}, {"cost": lambda size: 5 - size}],
)
def test_openings_that_are_never_built_leave_the_mean_cost_proved(keys):
    game = dg.Game(4, max_targets="all", **keys)
    solution = dg.solve(game, "bayes", method="unlabelled")
    again = from_data(game, json.loads(json.dumps(to_data(solution))))
    assert solution.parts[0].floor.proof.bounded
    assert solution.value == again.value == dg.solve(game, "bayes", reductions=()).value


@pytest.mark.parametrize("keys", [{}, {"intervention": "soft"}, {"setup_cost": 3, "target_cost": 1}])
def test_verification_bounds_the_mean_cost_of_each_opening(keys):
    game = dg.Game(4, max_targets="all", **keys)
    for opening in UnlabelledSpace(game, *unlabelled_dags(4)).openings:
        table = Table(UnlabelledSpace(game, *unlabelled_dags(4)))
        table.open(opening)
        mean = best_response(table, {}, Fraction(1), Clock())[0]
        assert mean * Fraction(3, 4) < table.space.least_mean(opening) <= mean


@pytest.mark.parametrize("keys", [{}, {"max_experiments": 3}, {"target_cost": {"X1": 2}, "wrong_guess": 9}])
def test_a_greedy_move_from_a_sample_keeps_the_value(monkeypatch, keys):
    game = dg.Game(4, max_targets="all", **keys)
    expected = dg.solve(game, "bayes").value
    monkeypatch.setattr(proposals, "SAMPLE", 2)
    monkeypatch.setattr(store, "WORK_PER_STEP", 200)
    assert dg.solve(game, "bayes").value == expected
