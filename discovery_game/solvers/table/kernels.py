"""The inner loops that choose a state's moves and split it into the states that follow."""

from typing import NamedTuple

import numpy as np

from discovery_game.graphs.moral import glimpse
from discovery_game.graphs.packed import pattern
from discovery_game.support.arrays import Bools, Floats, Ints
from discovery_game.support.jit import lean

# Columns of a state, columns of a move, places in the counts of what is used, and a state's status.
START, SIZE, CONTEXT, LAST_MOVE = range(4)
STATE, ACTION, FIRST_CHILD, CHILDREN, PREVIOUS_MOVE = range(5)
STATES, MOVES, LINKS, POOL = range(4)
NEW, NARROW, WIDE = range(3)
FORBIDDEN = SKIPPED = -1
MIX = 0x2545F4914F6CDD1D
"""An odd multiplier that stirs all the bits of a word into its high ones."""
LEFT = np.array([0, *(size * (1 + np.log(size)) for size in range(1, 64))])
"""What an unfinished outcome of each small size leaves to learn. Most outcomes are this small."""
LEAST_LEFT_EACH = 2.9
"""Each member of an unfinished outcome, after the first, adds at least this much to what it leaves."""
HASTY_STEPS = 3
"""With no more experiments left than this, the greedy move is chosen by what it teaches, not by its price.
Three sets of targets tell almost any few variables' DAGs apart.
"""


@lean
def by_graph(code: int) -> int:
    """The code below FORBIDDEN that stands for a row of prices by graph, and the row that a code
    stands for.
    """
    return FORBIDDEN - 1 - code


class Facts(NamedTuple):
    """What the kernels know of the game.

    A carrier is a state's member; `candidate` gives its index in `goals`, and in `words` or the rows of
    `kinds`. With no `goals`, every candidate has its own. Outcomes are computed from any words with `masks`,
    and otherwise read from `kinds`.
    """

    candidate: Ints
    goals: Ints
    words: Ints
    masks: Ints
    kinds: Ints
    noisy: Bools
    has_likelihoods: bool
    """If not, each carrier is its own candidate."""
    veils: Ints = np.empty((0, 2), np.int64)
    """For each context of a moral space: the edges that are still hidden, and those pinned on the way."""


class Store(NamedTuple):
    """States, their moves, each move's unfinished children, the states' members, and a hash index.

    A state's moves are chained from the last one back. A place in `lookup` holds -1, or a state's hash in its
    high half and the state in its low half.
    """

    states: Ints
    moves: Ints
    links: Ints
    pool: Ints
    lookup: Ints
    used: Ints


class Menus(NamedTuple):
    """For each context, its experiments in `order` of price, their `prices`, and the `steps_left` under a
    cap.

    A price may also be FORBIDDEN, or `by_graph` of a row of `graph_prices`. If `must_finish`, the last step
    has to end the game.
    """

    order: Ints
    prices: Floats
    graph_prices: Floats
    steps_left: Ints
    must_finish: bool


class Scratch(NamedTuple):
    """Room to split one state: a column for each member, a hash table, and rows of outcomes by member.

    Each row is that of the experiment `kept` beside it, which has so many `parts`.
    """

    graphs: Ints
    keys: Ints
    goals: Ints
    candidates: Ints
    sizes: Ints
    first_goals: Ints
    slots: Ints
    labels: Ints
    kept: Ints
    parts: Ints


def scratch_for(largest: int, experiments: int = 1) -> Scratch:
    """Made by numpy, whose large arrays get huge pages. Numba's do not, and are slow to touch."""
    words, numbers = np.empty((2, largest), np.int64), np.empty((4, largest), np.int32)
    slots, labels = np.empty(4 * largest, np.int32), np.empty((experiments, largest), np.int32)
    kept, parts = np.empty((2, experiments), np.int64)
    return Scratch(
        words[0], words[1], numbers[0], numbers[1], numbers[2], numbers[3], slots, labels, kept, parts
    )


@lean
def _see(facts: Facts, work: Scratch, size: int, context: int, experiment: int) -> None:
    """Give each member a key that is equal where the outcomes of an experiment are."""
    graphs, keys = work.graphs, work.keys
    if not len(facts.words):
        for place in range(size):
            keys[place] = facts.kinds[experiment, graphs[place]]
        return
    cut, pinned = facts.masks[experiment, 0], facts.masks[experiment, 1]
    if len(facts.veils):
        cut, pinned = cut & facts.veils[context, 0], pinned | facts.veils[context, 1]
    if len(facts.veils) and cut:
        for place in range(size):
            keys[place] = glimpse(graphs[place], pinned, cut)
    else:
        for place in range(size):
            keys[place] = pattern(graphs[place], cut, pinned)


@lean
def _sort_out(work: Scratch, size: int, held: int, most: float) -> int:
    """Number the outcomes in the keys as they appear, in row `held` of the labels, and count them.

    Each outcome gets its size, or minus it if its members agree on the goal. The count is 0 once more than
    `most` members have joined an unfinished outcome.
    """
    _, keys, goals, _, sizes, first_goals, slots, labels, _, _ = work
    bits = 2
    while 1 << bits < 2 * size:
        bits += 1
    mask = (1 << bits) - 1
    for slot in range(mask + 1):
        slots[slot] = -1
    count = crowded = 0
    for place in range(size):
        key = keys[place]
        slot = key * MIX >> 64 - bits & mask
        while slots[slot] >= 0 and keys[slots[slot]] != key:
            slot = slot + 1 & mask
        part = slots[slot]
        if part < 0:
            part = slots[slot] = count
            keys[part], sizes[part], first_goals[part] = key, -1, goals[place]
            count += 1
        elif sizes[part] > 0 or first_goals[part] != goals[place]:
            sizes[part] = abs(sizes[part]) + 1
            crowded += 1
            if crowded > most:
                return 0
        else:
            sizes[part] -= 1
        labels[held, place] = part
    return count


@lean
def _gather(facts: Facts, store: Store, state: int, work: Scratch) -> None:
    """Copy each member's graph, goal and candidate side by side."""
    for place in range(store.states[state, SIZE]):
        carrier = store.pool[store.states[state, START] + place]
        candidate = facts.candidate[carrier] if facts.has_likelihoods else carrier
        work.graphs[place] = facts.words[candidate] if len(facts.words) else candidate
        work.goals[place] = facts.goals[candidate] if len(facts.goals) else candidate
        work.candidates[place] = candidate


@lean
def _left(size: int) -> float:
    return LEFT[max(size, 0)] if size < len(LEFT) else size * (1.0 + np.log(size))


@lean
def propose(
    facts: Facts,
    store: Store,
    states: Ints,
    menus: Menus,
    wide: bool,
    prune: bool,
    bar: float,
    work: Scratch,
    scores: Floats,
) -> None:
    """Score each state's informative experiments by their price for what they teach; lower is better.

    Unless `wide`, only an experiment that beats `bar` and those before it is sure of a score. With `prune`, a
    dominated experiment gets none. Nor does one whose score starts as SKIPPED.
    """
    for row in range(len(states)):
        size, context = store.states[states[row], SIZE], store.states[states[row], CONTEXT]
        held, best, unknown, is_gathered = 0, bar, _left(size), False
        is_last = menus.must_finish and menus.steps_left[context] == 1
        is_hasty = menus.must_finish and 1 < menus.steps_left[context] <= HASTY_STEPS
        for experiment in menus.order[context]:
            price = listed = menus.prices[context, experiment]
            if scores[row, experiment] == SKIPPED:
                continue
            if listed == FORBIDDEN or (listed > best * unknown / size and not (wide or is_hasty)):
                continue
            if not is_gathered:
                _gather(facts, store, states[row], work)
                is_gathered = True
            if listed < FORBIDDEN:
                price = 0.0
                for place in range(size):
                    price += menus.graph_prices[by_graph(int(listed)), work.candidates[place]] / size
            price = size * (1.0 if is_hasty and price < np.inf else price + 1e-200)
            most = np.inf if wide else (unknown - price / best) / LEAST_LEFT_EACH
            if price == np.inf or most < 0:
                continue
            _see(facts, work, size, context, experiment)
            count = _sort_out(work, size, held, 0.0 if is_last and not facts.noisy[experiment] else most)
            if count <= 1:
                continue
            if facts.noisy[experiment]:
                scores[row, experiment] = 1e300
                continue
            left = 0.0
            for part in range(count):
                left += _left(work.sizes[part])
            scores[row, experiment] = price / (unknown - left)
            best = min(best, scores[row, experiment])
            if wide and prune:
                work.kept[held], work.parts[held] = experiment, count
                held = _drop_dominated(
                    work, held, size, menus.prices[context], menus.graph_prices, scores[row]
                )
            if left == 0 and (not wide or (prune and listed >= 0)):
                break


@lean
def _drop_dominated(
    work: Scratch,
    newest: int,
    size: int,
    prices: Floats,
    graph_prices: Floats,
    scores: Floats,
) -> int:
    """Compare the newest experiment with those held. One that costs no more and tells no less wins."""
    labels, kept, parts, candidates, image = work.labels, work.kept, work.parts, work.candidates, work.slots
    for other in range(newest):
        for better, worse in ((other, newest), (newest, other)):
            low, high = prices[kept[better]], prices[kept[worse]]
            if scores[kept[other]] == np.inf or parts[better] < parts[worse] or (low >= 0 and low > high):
                continue
            met = 0  # Outcomes are numbered as they appear, so a new one has this number.
            for place in range(size):
                part, candidate = labels[better, place], candidates[place]
                if part == met:
                    image[part] = labels[worse, place]
                    met += 1
                elif image[part] != labels[worse, place]:
                    break
                if (
                    low < 0
                    and graph_prices[by_graph(int(low)), candidate]
                    > graph_prices[by_graph(int(high)), candidate]
                ):
                    break
            else:
                scores[kept[worse]] = np.inf
                if worse == newest:
                    return newest
    return newest + 1


@lean
def intern(store: Store, start: int, size: int, context: int) -> int:
    """The state with the members that stand at `start`, past the pool's end. It is added if new."""
    states, pool, used = store.states, store.pool, store.used
    digest = context
    for place in range(start, start + size):
        digest = (digest ^ digest >> 29 ^ pool[place]) * MIX + 1
    digest = digest * MIX >> 32 & 0x7FFFFFFF
    mask = len(store.lookup) - 1
    slot = digest & mask
    while store.lookup[slot] >= 0:
        state = store.lookup[slot] & 0xFFFFFFFF
        if (
            store.lookup[slot] >> 32 == digest
            and states[state, SIZE] == size
            and states[state, CONTEXT] == context
        ):
            for place in range(size):
                if pool[states[state, START] + place] != pool[start + place]:
                    break
            else:
                return state
        slot = slot + 1 & mask
    state = used[STATES]
    store.lookup[slot] = digest << 32 | state
    states[state, START], states[state, SIZE] = used[POOL], size
    states[state, CONTEXT], states[state, LAST_MOVE] = context, -1
    for place in range(size):
        pool[used[POOL] + place] = pool[start + place]
    used[STATES] += 1
    used[POOL] += size
    return state


@lean
def reindex(old: Ints, lookup: Ints) -> None:
    """Enter the states of an index in a larger, empty one."""
    mask = len(lookup) - 1
    for entry in old:
        if entry >= 0:
            slot = entry >> 32 & mask
            while lookup[slot] >= 0:
                slot = slot + 1 & mask
            lookup[slot] = entry


@lean
def enlist(store: Store, count: int, fallback: Ints) -> None:
    """Take the moves that stand past the last one into the table. A state's first move is its fallback."""
    for move in range(store.used[MOVES], store.used[MOVES] + count):
        state = store.moves[move, STATE]
        store.moves[move, PREVIOUS_MOVE] = store.states[state, LAST_MOVE]
        store.states[state, LAST_MOVE] = move
        if fallback[state] < 0:
            fallback[state] = move
    store.used[MOVES] += count


@lean
def find_moves(store: Store, states: Ints, actions: Ints, out: Ints) -> None:
    """Each state's move with the matching action, or -1."""
    for index in range(len(states)):
        move = store.states[states[index], LAST_MOVE]
        while move >= 0 and store.moves[move, ACTION] != actions[index]:
            move = store.moves[move, PREVIOUS_MOVE]
        out[index] = move


@lean
def moves_of(store: Store, states: Ints, out: Ints) -> int:
    """Fill the end of `out` with the states' moves, each state's oldest first. Gives where they start."""
    start = len(out)
    for index in range(len(states) - 1, -1, -1):
        move = store.states[states[index], LAST_MOVE]
        while move >= 0:
            start -= 1
            out[start], move = move, store.moves[move, PREVIOUS_MOVE]
    return start


@lean
def attach(facts: Facts, store: Store, moves: Ints, contexts: Ints, work: Scratch) -> None:
    """Give deterministic moves their children, which get the matching `contexts`."""
    sizes, cursors, labels, used = work.sizes, work.keys, work.labels[0], store.used
    gathered = -1
    for row in range(len(moves)):
        move = store.moves[moves[row]]
        start, size = store.states[move[STATE], START], store.states[move[STATE], SIZE]
        if gathered != move[STATE]:
            gathered = move[STATE]
            _gather(facts, store, gathered, work)
        _see(facts, work, size, store.states[gathered, CONTEXT], move[ACTION])
        count = _sort_out(work, size, 0, np.inf)
        end = used[POOL]
        for part in range(count):
            cursors[part] = end
            end += max(sizes[part], 0)
        for place in range(size):
            if sizes[labels[place]] > 0:
                store.pool[cursors[labels[place]]] = store.pool[start + place]
                cursors[labels[place]] += 1
        move[FIRST_CHILD] = used[LINKS]
        for part in range(count):
            if sizes[part] > 0:
                store.links[used[LINKS]] = intern(
                    store, cursors[part] - sizes[part], sizes[part], contexts[row]
                )
                used[LINKS] += 1
        move[CHILDREN] = used[LINKS] - move[FIRST_CHILD]


@lean
def unseen(store: Store, moves: Ints, seen: Bools, row: Ints, places: Ints, out: Ints) -> int:
    """List in `out` the moves' children that were not `seen`, and count them.

    If there are `places`, a child must hold a row that has one.
    """
    count = 0
    for move in moves:
        first = store.moves[move, FIRST_CHILD]
        for link in range(first, first + store.moves[move, CHILDREN]):
            child = store.links[link]
            if seen[child]:
                continue
            seen[child], start = True, store.states[child, START]
            for place in range(start, start + store.states[child, SIZE]):
                if not len(places) or places[row[store.pool[place]]] >= 0:
                    out[count] = child
                    count += 1
                    break
    return count


@lean
def select(
    store: Store, states: Ints, row: Ints, places: Ints, bounds: Ints, carriers: Ints, rows: Ints
) -> None:
    """List each state's carriers whose row has a place, with those places, and where each list ends."""
    total = bounds[0] = 0
    for index in range(len(states)):
        start = store.states[states[index], START]
        for place in range(start, start + store.states[states[index], SIZE]):
            carrier = store.pool[place]
            found = places[row[carrier]] if len(places) else row[carrier]
            if found >= 0:
                carriers[total], rows[total] = carrier, found
                total += 1
        bounds[index + 1] = total


@lean
def child_lists(store: Store, moves: Ints, nodes: Ints, bounds: Ints, out: Ints) -> None:
    """List each move's children that have one of the `nodes`, by that number, and where each list ends."""
    total = bounds[0] = 0
    for index in range(len(moves)):
        first = store.moves[moves[index], FIRST_CHILD]
        for link in range(first, first + store.moves[moves[index], CHILDREN]):
            if nodes[store.links[link]] >= 0:
                out[total] = nodes[store.links[link]]
                total += 1
        bounds[index + 1] = total
