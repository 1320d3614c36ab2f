"""A slow solver that shares no code with the product: the whole tree of histories, and one linear program."""

import math
from functools import cache, cached_property
from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array


def subsets(items):
    return [frozenset(chosen) for size in range(len(items) + 1) for chosen in combinations(items, size)]


@cache
def all_dags(names):
    """Each DAG as a set of edges: the subsets of the forward pairs of each order."""
    found = {edges for order in permutations(names) for edges in subsets(list(combinations(order, 2)))}
    return sorted(found, key=sorted)


def network(names, edges, hidden=()):
    graph = nx.DiGraph(confounded=tuple(sorted(hidden)))
    graph.add_nodes_from(names)
    graph.add_edges_from(edges)
    return graph


@cache
def separations(names, edges, hidden=frozenset(), targets=frozenset(), soft=False):
    """Every d-separation among the observed variables, and a soft intervention's fresh parents."""
    graph = network(names, edges)
    graph.add_edges_from((f"hidden {a} {b}", end) for a, b in hidden for end in (a, b))
    observed = list(names)
    if soft:
        graph.add_edges_from((f"set {name}", name) for name in targets)
        observed += sorted(f"set {name}" for name in targets)
    else:
        graph.remove_edges_from(list(graph.in_edges(targets)))
    return frozenset(
        (a, b, given)
        for a, b in combinations(observed, 2)
        for given in subsets([name for name in observed if name not in (a, b)])
        if nx.is_d_separator(graph, a, b, set(given))
    )


def equivalents(names, edges):
    return [other for other in all_dags(names) if same_class(names, other, edges)]


def same_class(names, first, second):
    same_skeleton = set(map(frozenset, first)) == set(map(frozenset, second))
    return same_skeleton and separations(names, first) == separations(names, second)


class Plain:
    """Takes the keys of a game, with `variables` as names and `graph` as the edges of a DAG."""

    def __init__(self, keys, solved=True):
        self.keys, self.names = keys, tuple(keys["variables"])
        dags = equivalents(self.names, frozenset(keys["graph"])) if "graph" in keys else all_dags(self.names)
        hidden = subsets(list(combinations(self.names, 2))) if keys.get("latent") else [frozenset()]
        self.graphs = [pair for pair in product(dags, hidden) if self.fits(*pair)]
        self.networks = [network(self.names, *pair) for pair in self.graphs]
        self.answers = [self.answer(graph) for graph in self.networks]
        most = keys.get("max_targets", 1)
        self.experiments = [frozenset(targets) for targets in keys.get("experiments", [])] or [
            targets
            for targets in subsets([name for name in self.names if name not in keys.get("untouchable", ())])
            if (most == "all" or len(targets) <= most) and (targets or keys.get("passive", True))
        ]
        self.outcomes = {t: [self.chances(i, t) for i in range(len(self.graphs))] for t in self.experiments}
        weights = np.array([float(self.weight(graph)) for graph in self.networks])
        self.prior = weights / weights.sum() if weights.any() else None
        self.root = self.tree(dict.fromkeys(range(len(self.graphs)), 1.0), (), 0) if solved else None

    def weight(self, graph):
        prior = self.keys.get("prior", {})
        return (
            prior(graph)
            if callable(prior)
            else math.prod(prior.get(f"{a} -> {b}", 1) for a, b in graph.edges)
        )

    def fits(self, edges, hidden):
        keys, graph = self.keys, network(self.names, edges, hidden)
        tier = {name: place for place, names in enumerate(keys.get("tiers", [])) for name in names}
        return (
            all(tuple(text.split(" -> ")) in edges for text in keys.get("required", []))
            and not any(tuple(text.split(" -> ")) in edges for text in keys.get("forbidden", []))
            and not any(a in tier and b in tier and tier[a] > tier[b] for a, b in edges)
            and max(degree for _, degree in graph.in_degree) <= keys.get("max_parents", 99)
            and keys.get("candidates", lambda _: True)(graph)
        )

    def answer(self, graph):
        goal = self.keys.get("goal")
        if callable(goal):
            return (goal(graph),)
        pairs = combinations(self.names, 2) if goal is None else (text.split(" -- ") for text in goal)
        return tuple((graph.has_edge(a, b), graph.has_edge(b, a)) for a, b in pairs)

    def chances(self, index, targets):
        oracle, (edges, hidden) = self.keys.get("oracle"), self.graphs[index]
        if callable(oracle):
            result = oracle(self.networks[index], targets)
            return {k: float(p) for k, p in result.items() if p} if isinstance(result, dict) else {result: 1}
        exact = frozenset() if oracle == "noisy" else targets
        seen = separations(self.names, edges, hidden, exact, self.keys.get("intervention") == "soft")
        if oracle is None or exact:
            return {seen: 1}
        right = self.keys["oracle_options"]["accuracy"]
        loose = [edge for edge in edges if any(edge not in other for other in equivalents(self.names, edges))]
        loose = [edge for edge in loose if oracle != "noisy" or len(targets & set(edge)) == 1]
        signals = product(*([(edge, right), (edge[::-1], 1 - right)] for edge in loose))
        found = {(seen, frozenset(e for e, _ in each)): math.prod(p for _, p in each) for each in signals}
        return {outcome: round(chance, 12) for outcome, chance in found.items() if chance}

    def price(self, targets, index, history):
        if cost := self.keys.get("cost"):
            given = {"targets": targets, "graph": self.networks[index], "history": frozenset(history)}
            given |= {
                "size": len(targets),
                "fresh": len(targets - set().union(*history)),
                "step": len(history),
            }
            return float(
                cost(**{name: given[name] for name in cost.__code__.co_varnames[: cost.__code__.co_argcount]})
            )
        each = self.keys.get("target_cost", {})
        return float(self.keys.get("setup_cost", 1) + sum(each.get(name, 0) for name in targets))

    def tree(self, likelihood, history, spent, only=None):
        """A list of moves, each (likelihood, cost by candidate, subtrees). None if the game is over."""
        keys, moves = self.keys, []
        if len({self.answers[index] for index in likelihood}) <= 1:
            return None
        for targets in self.experiments if len(history) < keys.get("max_experiments", 99) else ():
            if only not in (None, targets):
                continue
            chances = {index: self.outcomes[targets][index] for index in likelihood}
            most = 1 if keys.get("oracle") == "orientation" and not targets else keys.get("repeats", 1)
            if history.count(targets) == most or all(
                each == chances[min(chances)] for each in chances.values()
            ):
                continue
            costs = {index: self.price(targets, index, history) for index in likelihood}
            total = spent + max(costs.values())
            if total < math.inf and total <= keys.get("budget", math.inf):
                after = [
                    {i: likelihood[i] * each[outcome] for i, each in chances.items() if outcome in each}
                    for outcome in {outcome for each in chances.values() for outcome in each}
                ]
                subtrees = [self.tree(each, (*history, targets), total) for each in after]
                if [] not in subtrees:
                    moves.append((likelihood, costs, [tree for tree in subtrees if tree]))
        if only is not None:
            return moves
        if "open_edge" in keys:
            open_pairs = sum(
                len(set(marks)) > 1 for marks in zip(*(self.answers[i] for i in likelihood), strict=True)
            )
            moves.append((likelihood, dict.fromkeys(likelihood, float(keys["open_edge"] * open_pairs)), []))
        if "wrong_guess" in keys or "wrong_edge" in keys:
            for guess in {self.answers[index] for index in likelihood}:
                wrong = {
                    i: sum(a != b for a, b in zip(guess, self.answers[i], strict=True)) for i in likelihood
                }
                costs = {
                    i: bool(k) * keys.get("wrong_guess", 0) + k * keys.get("wrong_edge", 0)
                    for i, k in wrong.items()
                }
                moves.append((likelihood, costs, []))
        return moves

    @cached_property
    def verification_costs(self):
        """For each graph, the cheapest set of experiments that leaves only its answer, in its
        cheapest order.
        """

        @cache
        def cheapest(index, left, history):
            if len({self.answers[i] for i in left}) == 1:
                return 0
            best = math.inf
            for targets in self.experiments:
                after = tuple(i for i in left if self.outcomes[targets][i] == self.outcomes[targets][index])
                if after != left and all(self.price(targets, i, history) < math.inf for i in left):
                    rest = cheapest(index, after, history | {targets} if "cost" in self.keys else history)
                    best = min(best, self.price(targets, index, history) + rest)
            return best

        everyone = tuple(range(len(self.graphs)))
        return np.array([cheapest(index, everyone, frozenset()) for index in everyone], float)

    def value(self, objective, guarantee=None):
        """None if the game is impossible."""
        if not self.root:
            return None if self.root == [] else 0
        return worst_play(self.root) if objective == "worst-case" else self.program(objective, guarantee)

    def program(self, objective, guarantee):
        sequences, sets, waiting = [], [], [(self.root, None)]
        while waiting:
            moves, parent = waiting.pop()
            sets.append((range(len(sequences), len(sequences) + len(moves)), parent))
            for move in moves:
                waiting += [(tree, len(sequences)) for tree in move[2]]
                sequences.append(move)
        terms = [(1, row, column) for row, (own, _) in enumerate(sets) for column in own]
        terms += [(-1, row, parent) for row, (_, parent) in enumerate(sets) if parent is not None]
        signs, *places = np.array(terms).T
        balance = coo_array((signs, tuple(places)), (len(sets), len(sequences) + 1))
        paid = np.zeros((len(self.graphs), len(sequences) + 1))
        for column, (likelihood, costs, _) in enumerate(sequences):
            paid[list(costs), column] = [likelihood[index] * cost for index, cost in costs.items()]
        aim = self.prior @ paid if objective == "bayes" else np.append(np.zeros(len(sequences)), 1)
        if objective == "ratio":
            paid /= self.verification_costs[:, None]
        limits = self.verification_costs if objective == "regret" else np.zeros(len(paid))
        paid[:, -1] = -1
        bounds = [(0, None)] * len(sequences) + [(0, guarantee)]
        start = np.append(1, np.zeros(len(sets) - 1))
        return linprog(aim, paid, limits, balance.tocsr(), start, bounds).fun


def worst_play(moves):
    return min(
        max(costs.values()) + max(map(worst_play, subtrees), default=0) for _, costs, subtrees in moves
    )
