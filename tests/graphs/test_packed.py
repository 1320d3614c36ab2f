"""The compiled kernels on packed DAGs of the full 8 variables, where a word's top byte is in use."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

import discovery_game as dg
from discovery_game.graphs.batches import Batch
from discovery_game.graphs.classes import essential_graph
from discovery_game.graphs.moral import moral_parts
from discovery_game.rules.oracles.independence import Independence

NAMES = tuple("ABCDEFGH")


def dags_on_one_skeleton(seed):
    rng = Random(seed)
    pairs = [pair for pair in combinations(NAMES, 2) if rng.random() < 0.2 + 0.15 * seed]
    orders = [rng.sample(NAMES, 8) for _ in range(60)]
    return [dg.Graph(NAMES, [tuple(sorted(pair, key=order.index)) for pair in pairs]) for order in orders]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("soft", [False, True])
def test_packed_outcomes_agree_with_those_of_single_graphs(seed, soft):
    graphs, oracle = dags_on_one_skeleton(seed), Independence(soft)
    for targets in map(frozenset, ["", "A", "H", "BCD", "ABCDEF"]):
        codes = oracle.evidence(Batch.of_graphs(NAMES, graphs), targets).codes.tolist()
        outcomes = [oracle.outcome(graph, targets) for graph in graphs]
        assert len(set(codes)) == len(set(outcomes)) == len(set(zip(codes, outcomes, strict=True)))


@pytest.mark.parametrize("seed", range(5))
def test_open_edges_are_those_of_the_essential_graph(seed):
    batch = Batch.of_graphs(NAMES, dags_on_one_skeleton(seed))
    for graph, word in zip(batch, moral_parts(batch.rows.ravel()), strict=True):
        edges = batch.decode(np.array([word])).directed
        assert set(map(frozenset, edges)) == set(map(frozenset, essential_graph(graph).undirected))


def test_a_collider_at_the_last_variable_is_seen():
    candidates = [dg.Graph(NAMES, [("A", "H"), edge]) for edge in (("B", "H"), ("H", "B"))]
    assert dg.solve(dg.Game(NAMES, candidates=candidates, experiments=[[]])).value == 1
