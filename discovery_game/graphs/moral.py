"""Packed DAGs with no v-structure, which are called moral, and the moral part of any packed DAG."""

import numpy as np

from discovery_game.graphs.bitsets import members
from discovery_game.graphs.packed import (
    LOW_BITS,
    MAX_PACKED,
    byte_mask,
    nonzero_bytes,
    pattern,
    times,
    transpose,
)
from discovery_game.support.arrays import Bools, Ints
from discovery_game.support.clock import in_time
from discovery_game.support.jit import inlined, kernel

UNSEEN = 1
"""A bit that stands for no edge. A pattern shows it, but a glimpse does not."""


def moral_dags(n: int) -> Ints:
    """All of them on n vertices, in rising order.

    Each is found once, by adding its highest sink, whose parents are a clique, to one on the other vertices.

    >>> [len(moral_dags(n)) for n in range(1, 6)]
    [1, 3, 22, 329, 8756]
    """
    found = [np.zeros(1, np.int64)]
    for vertices in range(1, 1 << n):
        parts = []
        for sink in in_time(members(vertices)):
            rest = vertices ^ 1 << sink
            words = found[rest]
            joined = words | transpose.py_func(words.copy())
            causes = np.bitwise_or.reduce([words >> 8 * child & 255 for child in range(n)])
            for parents in (subset for subset in range(rest + 1) if not subset & ~rest):
                pairs = sum((parents ^ 1 << child) << 8 * child for child in members(parents))
                higher = (rest & ~parents) >> sink << sink
                fits = (joined & pairs == pairs) & (causes & higher == higher)
                parts.append(words[fits] | parents << 8 * sink)
        found.append(np.concatenate(parts))
    return np.sort(found[-1])


def are_acyclic(words: Ints, n: int) -> Bools:
    """Which graphs have no cycle. Taking away the edges out of sources, n times, leaves only those of cycles.

    >>> are_acyclic(np.array([0x0002, 0x0102]), 2).tolist()
    [True, False]
    """
    for _ in range(n):
        sources = sum((words & byte_mask(1 << vertex) == 0) << vertex for vertex in range(n))
        words = words & ~(sources * LOW_BITS)
    return words == 0


@kernel
def open_edges(word: int, pinned: int) -> int:
    """The edges of a DAG that its class leaves undirected, once experiments have directed those in `pinned`.

    They form a moral DAG. A vertex has open edges only if it follows a parent: their edge is not pinned, and
    that parent has all its other parents. It must also have every parent by which that one has a directed
    edge, and its own edges from those are directed too.

    >>> chain = 0b001 << 8 | 0b010 << 16
    >>> open_edges(chain, 0) == chain, open_edges(chain, 0b001 << 8), open_edges(0b011 << 16, 0)
    (True, 0, 0)
    """
    follows = 0
    for parent in range(MAX_PACKED):
        family = word >> 8 * parent & 255 | 1 << parent
        have_others = nonzero_bytes(word & ~times(family, LOW_BITS))
        follows |= word & ~pinned & (LOW_BITS & ~have_others) << parent
    kept, before = word & times(nonzero_bytes(follows), 255), -1
    while kept != before:
        before = kept
        for parent in range(MAX_PACKED):
            directed = times((word & ~before) >> 8 * parent & 255, follows >> parent & LOW_BITS)
            kept &= ~(directed | times(nonzero_bytes(directed & ~word), 255))
    return kept


@inlined
def glimpse(word: int, pinned: int, hidden: int) -> int:
    """The skeleton of the open edges, without those in `hidden`."""
    kept = open_edges(word & ~UNSEEN, pinned) & ~hidden
    return kept | transpose(kept)


@inlined
def sight(word: int, cut: int, pinned: int, veiled: bool) -> int:
    """What an experiment shows of a DAG. If it is `veiled`, that is only a glimpse while edges are cut."""
    return glimpse(word, pinned, cut) if veiled and cut else pattern(word, cut, pinned)


@kernel
def moral_parts(words: Ints, pinned: int = 0) -> Ints:
    """The open edges of each DAG."""
    found = np.empty(len(words), np.int64)
    for index in range(len(words)):
        found[index] = open_edges(words[index], pinned)
    return found
