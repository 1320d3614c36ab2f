"""A networkx graph that holds no edges, and asks for each one that a user's function looks at.

A function is pure, so one call on it gives the result for every DAG that would answer in the same way.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, Protocol

import networkx as nx
from networkx.classes.reportviews import OutEdgeView

Attributes = dict[str, object]


class Answers(Protocol):
    """All that a function can learn of a DAG. None stands for any variable."""

    def count(self, cause: str | None, effect: str | None) -> int:
        """The number of such edges."""

    def ends(self, cause: str | None, effect: str | None) -> list[str]:
        """The children of `cause` or the parents of `effect`, in the order of the variables."""


class Watcher:
    """Makes DAGs as `frozen_network` gives them, whose views and algorithms all go through `answers`."""

    def __init__(self, variables: Mapping[str, int], answers: Answers) -> None:
        graph = nx.DiGraph(confounded=())
        attributes = defaultdict[tuple[str, str], Attributes](dict)
        graph._node = {name: {} for name in variables}
        graph._succ = _Rows(variables, answers, attributes, outward=True)
        graph._pred = _Rows(variables, answers, attributes, outward=False)
        # Counting the edges row by row would ask about every variable.
        graph.size = lambda weight=None: (
            answers.count(None, None) if weight is None else nx.DiGraph.size(graph, weight)
        )
        graph.edges = graph.out_edges = _Edges(graph)
        self._fields = dict(vars(nx.freeze(graph)))

    def graph(self) -> nx.DiGraph:
        """A DAG for one call. It is a new object, since a function may cache what it finds by the graph."""
        graph = object.__new__(nx.DiGraph)
        graph.__dict__ = self._fields | {"graph": {"confounded": ()}, "__networkx_cache__": {}}
        return graph


class _Rows(Mapping[str, Mapping[str, Attributes]]):
    """Each variable's children or parents. It is no dict, since C code could read one unseen."""

    def __init__(
        self,
        variables: Mapping[str, int],
        answers: Answers,
        attributes: Mapping[tuple[str, str], Attributes],
        outward: bool,
    ) -> None:
        self.variables, self.answers, self.attributes, self.outward = variables, answers, attributes, outward
        self._rows = {name: _Row(self, name) for name in variables}

    def __getitem__(self, name: str) -> _Row:
        return self._rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.variables)

    def __len__(self) -> int:
        return len(self.variables)

    def items(self) -> Any:
        """`adjacency` hands these rows to the user, so they are real dicts."""
        return ((name, self[name].as_dict()) for name in self)

    def __reduce__(self) -> tuple[object, ...]:
        """A deep copy could not be watched, so it reads everything."""
        return dict, (list(self.items()),)


class _Row(Mapping[str, Attributes]):
    def __init__(self, rows: _Rows, name: str) -> None:
        self.rows, self.name = rows, name
        self._every = self._edge(None)

    def __getitem__(self, end: str) -> Attributes:
        if end not in self.rows.variables or not self.rows.answers.count(*self._edge(end)):
            raise KeyError(end)
        return self.rows.attributes[self._edge(end)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows.answers.ends(*self._every))

    def __len__(self) -> int:
        return self.rows.answers.count(*self._every)

    def as_dict(self) -> dict[str, Attributes]:
        return {end: self.rows.attributes[self._edge(end)] for end in self}

    def _edge(self, end: Any) -> tuple[str, str]:
        return (self.name, end) if self.rows.outward else (end, self.name)


class _Edges(OutEdgeView):
    def __len__(self) -> int:
        return int(self._graph.size())
