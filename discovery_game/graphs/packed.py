"""Kernels on DAGs of up to 8 variables, each packed in one 64-bit word: byte c holds the parents of c."""

from itertools import permutations
from math import comb

import numpy as np

from discovery_game.support.arrays import Ints
from discovery_game.support.jit import inlined, kernel

MAX_PACKED = 8  # A word has 8 bytes of 8 bits.
LOW_BITS = 0x0101010101010101
LOW_HALVES = 0x0F0F0F0F0F0F0F0F


def byte_mask(vertices: int) -> int:
    """The word whose bytes are full for a set of vertices, as a signed integer."""
    full = bytes(255 * (vertices >> vertex & 1) for vertex in range(MAX_PACKED))
    return int.from_bytes(full, "little", signed=True)


def one_pair_away(words: Ints, n: int) -> Ints:
    """Each graph with one edge added, removed or reversed, in every way. Some of these have cycles.

    >>> one_pair_away(np.array([0b10]), 2).tolist() == [0, 1 << 8]
    True
    """
    pairs = permutations(range(n), 2)
    return np.concatenate([words & ~(1 << 8 * b + a) ^ 1 << 8 * a + b for a, b in pairs])


def count_dags(n: int) -> int:
    """The number of labelled DAGs, by inclusion and exclusion over their sources.

    >>> count_dags(7)
    1138779265
    """
    terms = ((-1) ** (k + 1) * comb(n, k) * 2 ** (k * (n - k)) * count_dags(n - k) for k in range(1, n + 1))
    return sum(terms) if n else 1


@inlined
def times(first: int, second: int) -> int:
    """A product that may reach the top bit. Numba compiles a signed one as if it never could."""
    return np.int64(np.uint64(np.int64(first)) * np.uint64(np.int64(second)))  # type: ignore[return-value]


@inlined
def nonzero_bytes(word: int) -> int:
    """The lowest bit of each byte that is not 0."""
    return ((word | word >> 4) & LOW_HALVES) + LOW_HALVES >> 4 & LOW_BITS


@inlined
def transpose(word: int) -> int:
    """The graph with every edge reversed."""
    moved = (word ^ (word >> 7)) & 0x00AA00AA00AA00AA
    word ^= moved ^ (moved << 7)
    moved = (word ^ (word >> 14)) & 0x0000CCCC0000CCCC
    word ^= moved ^ (moved << 14)
    moved = (word ^ (word >> 28)) & 0x00000000F0F0F0F0
    return word ^ moved ^ (moved << 28)


@inlined
def pattern(word: int, cut: int, pinned: int) -> int:
    """The skeleton, with v-structures directed, once the edges in `cut` are gone. It names the class.

    An undirected edge has both its bits. Edges in `pinned` are directed too, as a soft intervention's are.
    """
    word &= ~cut
    skeleton = word | transpose(word)
    directed = word & pinned
    for parent in range(MAX_PACKED):
        strangers = ~(skeleton >> 8 * parent | 1 << parent) & 255
        directed |= word & nonzero_bytes(word & times(strangers, LOW_BITS)) << parent
    return skeleton & ~transpose(directed)


@kernel
def patterns(words: Ints, cut: int, pinned: int) -> Ints:
    """The pattern of each word."""
    found = np.empty(len(words), np.int64)
    for index in range(len(words)):
        found[index] = pattern(words[index], cut, pinned)
    return found


@kernel
def list_dags(n: int, allowed: int, required: int, joined: int, max_parents: int, out: Ints) -> int:
    """Fill `out` with the DAGs between `required` and `allowed`, and count them, stopping at one too many.

    Vertices choose their parents in turn, among those that they cannot reach. Required edges stand from the
    start, so no branch is a dead end. Each pair in `joined`, which holds both directions, must have an edge.
    """
    words = np.zeros(n + 1, np.int64)
    free = np.zeros(n + 1, np.int64)
    chosen = np.full(n + 1, -1, np.int64)
    words[0] = required
    count = vertex = 0
    while vertex >= 0 and count <= len(out):
        word = words[vertex]
        if vertex == n:
            if count < len(out):
                out[count] = word
            count += 1
            vertex -= 1
            continue
        if chosen[vertex] < 0:
            below = 1 << vertex
            for _ in range(n - 1):
                for child in range(n):
                    if word >> 8 * child & below:
                        below |= 1 << child
            free[vertex] = (allowed & ~required) >> 8 * vertex & ~below & 255
            chosen[vertex] = 0
        elif chosen[vertex] == free[vertex]:
            chosen[vertex] = -1
            vertex -= 1
            continue
        else:
            chosen[vertex] = (chosen[vertex] - free[vertex]) & free[vertex]
        word |= chosen[vertex] << 8 * vertex
        parents, size = word >> 8 * vertex & 255, 0
        while parents:
            parents &= parents - 1
            size += 1
        apart = (joined & ~word) >> 8 * vertex & 255
        for earlier in range(vertex):
            if apart >> earlier & 1 and not word >> 8 * earlier + vertex & 1:
                size = max_parents + 1
        if size <= max_parents:
            vertex += 1
            words[vertex] = word
    return count


@kernel
def separations(rows: Ints, n: int, cut: int) -> Ints:
    """Which pairs each set m-separates, for rows of (directed word, hidden-cause word).

    Entry [row, given, a] is the set of later vertices that `given` separates from a.
    """
    found = np.zeros((len(rows), 1 << n, n), np.uint8)
    for row in range(len(rows)):
        parents = rows[row, 0] & ~cut
        hidden = rows[row, 1] & ~cut & ~transpose(cut)
        children = transpose(parents)
        for given in range(1 << n):
            for a in range(n - 1):
                if given >> a & 1:
                    continue
                by_tail, by_head, seen = 1 << a, 0, -1
                while seen != by_tail << 8 | by_head:
                    seen = by_tail << 8 | by_head
                    upward = by_tail & ~given | by_head & given
                    downward = (by_tail | by_head) & ~given
                    for vertex in range(n):
                        if upward >> vertex & 1:
                            by_tail |= parents >> 8 * vertex & 255
                            by_head |= hidden >> 8 * vertex & 255
                        if downward >> vertex & 1:
                            by_head |= children >> 8 * vertex & 255
                found[row, given, a] = ~(by_tail | by_head | given) & (1 << n) - (2 << a)
    return found
