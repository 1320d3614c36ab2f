"""Packed graphs up to a renaming of variables. An order is a word whose byte i is the new i-th vertex.

Renamings may be kept within blocks of vertices. In the word `apart`, byte v holds those outside v's block.
"""

from functools import cache
from itertools import chain, permutations
from math import factorial, prod

import numpy as np

from discovery_game.graphs.bitsets import mask_of
from discovery_game.graphs.moral import moral_parts, sight
from discovery_game.graphs.packed import times
from discovery_game.support.arrays import Bools, Ints
from discovery_game.support.clock import in_time
from discovery_game.support.jit import kernel

Blocks = list[list[int]]


def renamings(blocks: Blocks) -> int:
    """How many renamings keep within the blocks."""
    return prod(factorial(len(block)) for block in blocks)


def kept_apart(blocks: Blocks) -> int:
    """The word `apart` for some blocks that hold each vertex once.

    >>> kept_apart([[0, 1, 2]]), hex(kept_apart([[0, 1], [2]]))
    (0, '0x30404')
    """
    everyone = sum(map(mask_of, blocks))
    return sum((everyone ^ mask_of(block)) << 8 * vertex for block in blocks for vertex in block)


@kernel
def rename(word: int, order: int, n: int) -> int:
    """A graph with its vertices put in `order`."""
    rows = renamed = 0
    for place in range(n):
        rows |= (word >> 8 * (order >> 8 * place & 7) & 255) << 8 * place
    for place in range(n):
        renamed |= (rows >> (order >> 8 * place & 7) & 0x0101010101010101) << place
    return renamed


@kernel
def best_orders(word: int, marked: int, apart: int, n: int, scratch: Ints, out: Ints) -> int:
    """Fill `out` with the orders that give a graph its canonical form, and count them.

    Marked vertices come first in their blocks. Vertices are coloured by their neighbourhoods, and every order
    within the colours is tried, so the count is that of the automorphisms. `scratch` has five rows of n.
    """
    colour, refined, order, kind, homes = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    for vertex in range(n):
        kind[vertex] = (apart >> 8 * vertex & 255) << 1 | ~marked >> vertex & 1
        colour[vertex] = (kind[vertex] ^ 1) + 1
    for _ in range(3):
        for vertex in range(n):
            total = colour[vertex]
            for other in range(n):
                link = (word >> 8 * vertex + other & 1) * 0x3C6EF372 + (
                    word >> 8 * other + vertex & 1
                ) * 0x1F83D9AB
                total += link * colour[other]
            total = times(total ^ total >> 23, 0x2545F4914F6CDD1D)
            refined[vertex] = total >> 36 & 0xFFFFFFF
        for vertex in range(n):
            colour[vertex] = refined[vertex] | kind[vertex] << 28
    for vertex in range(n):
        refined[vertex] = kind[vertex] >> 1
    _sort(order, colour, n)
    _sort(homes, refined, n)
    count = least = 0
    while True:
        packed = 0
        for place in range(n):
            packed |= order[place] << 8 * homes[place]
        renamed = rename(word, packed, n)
        if count == 0 or renamed < least:
            count, least = 0, renamed
        if renamed == least:
            out[count] = packed
            count += 1
        if not _advance(order, colour, n):
            return count


@kernel
def _sort(order: Ints, keys: Ints, n: int) -> None:
    """List the vertices by their keys, and in their own order where those tie."""
    for vertex in range(n):
        place = vertex
        while place and keys[order[place - 1]] > keys[vertex]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = vertex


@kernel
def _advance(order: Ints, colour: Ints, n: int) -> bool:
    """Step to the next order that keeps the colours in place, like an odometer. False after the last."""
    end = n
    while end:
        start = end - 1
        while start and colour[order[start - 1]] == colour[order[start]]:
            start -= 1
        pivot = end - 2
        while pivot >= start and order[pivot] > order[pivot + 1]:
            pivot -= 1
        if pivot >= start:
            larger = end - 1
            while order[larger] < order[pivot]:
                larger -= 1
            order[pivot], order[larger] = order[larger], order[pivot]
        for step in range((end - pivot - 1) // 2):
            left, right = pivot + 1 + step, end - 1 - step
            order[left], order[right] = order[right], order[left]
        if pivot >= start:
            return True
        end = start
    return False


@kernel
def _images(words: Ints, n: int, apart: int, views: Ints, whole: bool, out: Ints) -> int:
    """Fill the columns of `out` with (image, index of the word, automorphisms), and count them all."""
    scratch, orders = np.empty((5, n), np.int64), np.empty(40320, np.int64)
    count = 0
    for index in range(len(words)):
        for view in range(len(views)):
            marked, cut, pinned, veiled = views[view, 0], views[view, 1], views[view, 2], views[view, 3]
            seen = words[index] if whole else sight(words[index], cut, pinned, veiled)
            found = best_orders(seen, marked, apart, n, scratch, orders)
            for choice in range(1 if whole else found):
                if count < out.shape[1]:
                    out[0, count] = rename(words[index], orders[choice], n)
                    out[1, count], out[2, count] = index, found
                count += 1
    return count


def images(words: Ints, n: int, apart: int, views: Ints) -> Ints:
    """Each DAG under each renaming that makes its outcome canonical.

    A view is the targets, and then the arguments of `sight`. The rows of the result are the renamed DAG, the
    index of the original, and the outcome's automorphisms.
    """
    room = 8 * len(words) * len(views)
    while True:
        out = np.empty((3, room), np.int64)
        if (count := _images(words, n, apart, views, False, out)) <= room:
            return out[:, :count]
        room = count


@kernel
def mark_images(words: Ints, n: int, apart: int, view: Ints, sets: Ints, out: Bools) -> None:
    """For each DAG, mark the sets of vertices that an automorphism of its outcome sends to a lesser one.

    The outcomes in this view must be canonical.
    """
    scratch, orders = np.empty((5, n), np.int64), np.empty(40320, np.int64)
    for index in range(len(words)):
        seen = sight(words[index], view[1], view[2], view[3])
        count = best_orders(seen, view[0], apart, n, scratch, orders)
        for place in range(len(sets) if count > 1 else 0):
            for choice in range(count):
                image = 0
                for vertex in range(n):
                    image |= (sets[place] >> (orders[choice] >> 8 * vertex & 7) & 1) << vertex
                if image < sets[place]:
                    out[index, place] = True
                    break


def canonical(words: Ints, n: int, apart: int = 0) -> tuple[Ints, Ints]:
    """Each DAG's canonical form, and its number of automorphisms."""
    out = np.empty((3, len(words)), np.int64)
    _images(words, n, apart, np.zeros((1, 4), np.int64), True, out)
    return out[0], out[2]


def canonical_orders(word: int, marked: int, apart: int, n: int) -> list[int]:
    """Every order that gives a graph with marked vertices its canonical form."""
    out = np.empty(factorial(n), np.int64)
    return out[: best_orders(word, marked, apart, n, np.empty((5, n), np.int64), out)].tolist()


def distinct(words: Ints, blocks: Blocks) -> tuple[Ints, Ints]:
    """The DAGs' canonical forms in rising order, and how many labelled DAGs each stands for."""
    forms, automorphisms = canonical(words, sum(map(len, blocks)), kept_apart(blocks))
    forms, first = np.unique(forms, return_index=True)
    return forms, renamings(blocks) // automorphisms[first]


@cache
def unlabelled_dags(n: int, moral: bool = False) -> tuple[Ints, Ints]:
    """All the `distinct` DAGs, or the `moral` ones.

    >>> words, copies = unlabelled_dags(4)
    >>> len(words), int(copies.sum()), int(unlabelled_dags(4, True)[1].sum())
    (31, 543, 329)
    """
    if n == 1:
        return np.zeros(1, np.int64), np.ones(1, np.int64)
    words = (unlabelled_dags(n - 1, moral)[0][:, None] | np.arange(1 << n - 1) << 8 * (n - 1)).ravel()
    return distinct(words[moral_parts(words) == words] if moral else words, [list(range(n))])


def in_blocks(words: Ints, blocks: Blocks) -> tuple[Ints, Ints]:
    """The `distinct` DAGs that come of sharing out the vertices of these among the blocks, in every way.

    >>> words, copies = in_blocks(unlabelled_dags(3)[0], [[0, 1], [2]])
    >>> len(words), int(copies.sum())
    (14, 25)
    """
    homes, found = [*chain(*blocks)], []
    for shared in in_time(set(permutations(k for k, block in enumerate(blocks) for _ in block))):
        order = np.empty(len(homes), np.uint8)
        order[homes] = np.argsort(shared)
        found.append(distinct(rename.py_func(words, int.from_bytes(order, "little"), len(homes)), blocks))
    forms, copies = map(np.concatenate, zip(*found, strict=True))
    forms, first = np.unique(forms, return_index=True)
    return forms, copies[first]
