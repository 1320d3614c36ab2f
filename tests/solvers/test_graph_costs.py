"""Costs that read the graph, priced by what each call reads."""

from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import networkx as nx
import pytest

import discovery_game as dg
from discovery_game.rules import cases
from discovery_game.rules.cases import by_cases
from discovery_game.rules.past import NO_PAST
from discovery_game.solvers.table.spaces.unlabelled import is_fully_symmetric
from random_games import GRAPH_MEASURES, graph_cost

STARTS = {
    "no graph": {"variables": list("ABCD")},
    "class": {"graph": [*combinations("ABCD", 2), *map(tuple, ["DE", "FG", "EH", "GH", "HI", "HJ", "IJ"])]},
}


def game_of(start, measure):
    return dg.Game(**STARTS[start], cost=graph_cost(measure))


@pytest.mark.parametrize("measure", GRAPH_MEASURES)
@pytest.mark.parametrize("start", STARTS)
def test_cases_give_each_candidate_its_own_price(start, measure):
    game = game_of(start, measure)
    for targets in map(frozenset, ["", "A", "BD"]):
        priced = by_cases(game.costs, targets, NO_PAST, game.candidates, len(game.candidates))
        expected = [game.costs.price(targets, NO_PAST, graph) for graph in game.listing.networks]
        assert priced.on(slice(None)).tolist() == expected


@pytest.mark.parametrize(("measure", "count"), [("children", 4), ("own edge", 2), ("size", 7), ("copy", 543)])
def test_a_call_stands_for_all_the_graphs_that_answer_alike(measure, count):
    game = game_of("no graph", measure)
    assert len(by_cases(game.costs, frozenset("A"), NO_PAST, game.candidates, 1000).cases) == count


def test_a_function_that_needs_real_rows_is_called_on_each_candidate():
    def rows(targets, graph):
        return 1 + sum(len(graph._adj[name].copy()) for name in targets)

    assert dg.solve(dg.Game(3, cost=rows)).value == dg.solve(dg.Game(3, cost=graph_cost("children"))).value


@pytest.mark.parametrize("measure", ["children", "parents", "size", "own edge", "named children"])
def test_symmetry_is_seen_in_what_is_read(measure):
    game = game_of("no graph", measure)
    assert is_fully_symmetric(game) == (measure in ("children", "parents", "size"))
    for objective in ("minimax", "bayes"):
        assert dg.solve(game, objective).value == dg.solve(game, objective, reductions=()).value


def test_a_shortlist_has_the_value_of_the_whole_table():
    game = game_of("no graph", "named children")
    assert dg.solve(game, method="shortlist").value == dg.solve(game, method="direct").value


def descendants(targets, graph):
    return 1 + sum(len(nx.descendants(graph, name)) for name in targets)


@pytest.mark.parametrize("extra", [0, 1])
def test_symmetry_is_seen_in_the_prices_when_the_cases_are_many(monkeypatch, extra):
    def cost(targets, graph):
        return descendants(targets, graph) + (extra and graph.has_edge("X1", "X2"))

    expected = dg.solve(dg.Game(4, cost=cost), reductions=()).value
    monkeypatch.setattr(cases, "FEW_CASES", 5)
    assert is_fully_symmetric(game := dg.Game(4, cost=cost)) == (not extra)
    assert dg.solve(game).value == expected


def test_a_function_may_cache_by_the_graph():
    @cache
    def below(graph):
        return {name: len(nx.descendants(graph, name)) for name in graph}

    game = dg.Game(3, cost=lambda targets, graph: 1 + sum(below(graph)[name] for name in targets))
    assert dg.solve(game).value == dg.solve(dg.Game(3, cost=descendants)).value


def test_edges_past_the_first_word_are_counted():
    game = dg.Game(graph=list(pairwise(map(str, range(70)))), cost=graph_cost("children"))
    for targets in map(frozenset, combinations(game.variables[::3], 2)):
        priced = by_cases(game.costs, targets, NO_PAST, game.candidates, 100)
        expected = [game.costs.price(targets, NO_PAST, graph) for graph in game.listing.networks]
        assert priced.on(slice(None)).tolist() == expected


def test_millions_of_dags_are_priced():
    assert dg.solve(dg.Game(6, cost=graph_cost("children"))).value == Fraction(77, 6)
