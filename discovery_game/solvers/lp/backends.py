"""The solvers of linear programs, behind one small interface."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
lazy import highspy
lazy import pulp
lazy from pulp import PulpSolverError

from discovery_game.solvers.lp.tableau import Tableau
from discovery_game.support.arrays import Floats, Ints
from discovery_game.support.clock import Clock
from discovery_game.support.errors import UnsupportedError, unknown

BACKENDS = ("highs", "pulp", "gambit")
TOLERANCES: dict[str, Any] = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
LARGEST_ENTRY = 1e14
"""HiGHS leaves out a row or column with an entry from 1e15, and solves the rest."""
MOST_PIVOTS = 1_000_000
"""A program needs a tenth of this at most, so this many means that HiGHS is going round in circles."""

Optimum = tuple[Floats, Floats]
"""An optimal x, and the weight of each inequality."""


class Program(NamedTuple):
    """Minimise `objective @ x` for x >= 0, with a sparse matrix stored by columns.

    The first rows of the matrix times x, as many as `equations`, equal their `limits`. The rest are at most
    theirs.
    """

    objective: Floats
    starts: Ints
    rows: Ints
    values: Floats
    limits: Floats
    equations: int


class Mixing(NamedTuple):
    """Minimise `means @ x + weight * t` over mixes x with `x @ costs - t <= limit`. Weight 0 makes t 0."""

    costs: Floats
    means: Floats
    weight: float
    limit: float

    def program(self) -> Program:
        """The same in the general form. The last column is t + 1, which keeps clear of its bound."""
        strategies, graphs = self.costs.shape
        matrix = np.block(
            [[np.ones((strategies, 1)), self.costs], [0, np.full(graphs, -float(self.weight > 0))]]
        )
        starts, rows = (
            (graphs + 1) * np.arange(strategies + 2),
            np.tile(np.arange(graphs + 1), strategies + 1),
        )
        limits = np.append(1.0, np.full(graphs, self.limit - (self.weight > 0)))
        return Program(np.append(self.means, self.weight), starts, rows, matrix.ravel(), limits, 1)

    def matrix(self) -> Floats:
        """The same for a `Tableau`. The first variable is t + 1, and the mix sums to at least 1."""
        matrix = np.zeros((self.costs.shape[1] + 2, len(self.costs) + 2))
        matrix[0, 1], matrix[0, 2:] = -self.weight, -self.means
        matrix[1, 0] = matrix[1, 2:] = -1
        matrix[2:, :2] = self.limit - (self.weight > 0), -(self.weight > 0)
        matrix[2:, 2:] = self.costs.T
        return matrix

    def solved_by(self, backend: Backend) -> Optimum:
        """The mix and the weight of each graph, from a program that is built afresh."""
        values, duals = backend.solve(self.program(), Clock())
        return values[:-1], duals


class Backend(Protocol):
    def solve(self, program: Program, clock: Clock) -> Optimum:
        """Solve one program."""

    def mixer(self) -> Callable[[Mixing], Optimum]:
        """What solves a series of mixings, each of which adds strategies or graphs to the one before."""


class LinearProgramError(UnsupportedError):
    """The backend failed."""


def choose_backend(choice: Any) -> Backend:
    """The backend for "highs", "pulp" or a PuLP solver."""
    if isinstance(choice, str) and choice not in BACKENDS:
        raise unknown("backend", choice, BACKENDS)
    return Highs() if choice == "highs" else Pulp(None if choice == "pulp" else choice)


class Highs:
    """HiGHS's simplex method."""

    def solve(self, program: Program, clock: Clock) -> Optimum:
        _check_entries(program.values, program.objective)
        model = _highs(time_limit=clock.remaining, simplex_iteration_limit=MOST_PIVOTS)
        count, lower = len(program.objective), program.limits.copy()
        lower[program.equations :] = -np.inf
        model.addRows(len(lower), lower, program.limits, 0, [], [], [])
        bounds = np.zeros(count), np.full(count, np.inf)
        model.addCols(
            count, program.objective, *bounds, len(program.rows), program.starts[:-1], *program[2:4]
        )
        try:
            values, duals = _optimum(model)
        finally:
            clock.check()
        return values, duals[program.equations :]

    def mixer(self) -> Callable[[Mixing], Optimum]:
        return _Mixer(self).solve


class _Mixer:
    """Starts from the last mixing's tableau. If that fails, a new one takes over, and then the backend."""

    def __init__(self, backend: Backend) -> None:
        self.backend, self.tableau = backend, Tableau()

    def solve(self, mixing: Mixing) -> Optimum:
        matrix = mixing.matrix()
        _check_entries(matrix)
        if not (optimum := self.tableau.solve(matrix)):
            self.tableau = Tableau()
            optimum = self.tableau.solve(matrix)
        if not optimum:
            self.tableau = Tableau()
            return mixing.solved_by(self.backend)
        shares, duals = optimum[0][1:], optimum[1][1:]
        return shares / shares.sum(), duals


def _check_entries(*arrays: Floats) -> None:
    if not all(entries.max(initial=0) < LARGEST_ENTRY for entries in arrays):
        raise LinearProgramError("The prices are too far apart for a program in floats.")


def _highs(**settings: Any) -> Any:
    model = highspy.Highs()
    for name, value in {"output_flag": False, **TOLERANCES, **settings}.items():
        model.setOptionValue(name, value)
    return model


def _optimum(model: Any) -> Optimum:
    """If HiGHS cannot meet the tight tolerances, it starts afresh with looser ones."""
    for retry in (False, True):
        if retry:
            model.clearSolver()
            for name, value in {**dict.fromkeys(TOLERANCES, 1e-8), "simplex_strategy": 1}.items():
                model.setOptionValue(name, value)
        model.run()
        if (status := model.modelStatusToString(model.getModelStatus())) == "Optimal":
            solution = model.getSolution()
            return np.array(solution.col_value), -np.array(solution.row_dual)
    raise LinearProgramError(f"HiGHS ended with: {status}.")


class Pulp:
    """Any solver that PuLP drives. It builds each program afresh."""

    def __init__(self, solver: Any = None) -> None:
        self.solver = (
            pulp.HiGHS(msg=False, mip=False, simplex_iteration_limit=MOST_PIVOTS, **TOLERANCES)
            if solver is None
            else solver
        )
        if not isinstance(self.solver, pulp.LpSolver):
            raise unknown("backend", solver, BACKENDS)
        if not self.solver.available():
            raise UnsupportedError(f"PuLP cannot find the solver {self.solver.name} on this machine.")

    def solve(self, program: Program, clock: Clock) -> Optimum:
        _check_entries(program.values, program.objective)
        problem, variables = as_pulp(program)
        try:
            problem.solve(self.solver)
        except PulpSolverError as error:
            raise LinearProgramError(f"{self.solver.name} failed: {error}") from error
        values = [variable.value() or 0.0 for variable in variables]
        graphs = range(len(program.limits) - program.equations)
        duals = [problem.get_constraint_by_name(f"graph{row}").pi for row in graphs]
        if None in duals or not any(values):
            raise LinearProgramError(f"{self.solver.name} gave no optimal solution with duals.")
        return np.array(values), -np.array(duals, float)

    def mixer(self) -> Callable[[Mixing], Optimum]:
        return lambda mixing: mixing.solved_by(self)


def as_pulp(program: Program) -> tuple[Any, list[Any]]:
    """A program as a PuLP problem, and its variables."""
    expression = pulp.LpAffineExpression.from_list
    problem = pulp.LpProblem("causal_discovery", pulp.LpMinimize)
    names = [*(f"flow{column}" for column in range(len(program.objective) - 1)), "worst"]
    variables = [problem.add_variable(name, 0) for name in names]
    problem += expression(list(zip(variables, program.objective.tolist(), strict=True)))
    terms: list[list[Any]] = [[] for _ in program.limits]
    columns = np.repeat(np.arange(len(variables)), np.diff(program.starts))
    for column, row, value in zip(
        columns.tolist(), program.rows.tolist(), program.values.tolist(), strict=True
    ):
        terms[row].append((variables[column], value))
    for row, limit in enumerate(program.limits.tolist()):
        total = expression(terms[row] or [(variables[0], 0.0)])
        if row < program.equations:
            problem += total == limit, f"state{row}"
        else:
            problem += total <= limit, f"graph{row - program.equations}"
    return problem, variables
