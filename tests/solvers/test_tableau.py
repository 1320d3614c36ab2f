"""The dense simplex method, against HiGHS."""

import numpy as np
import pytest

from discovery_game.solvers.lp import tableau
from discovery_game.solvers.lp.backends import Highs, LinearProgramError, Mixing


def value(mixing, shares):
    return shares @ mixing.means + mixing.weight * (shares @ mixing.costs).max()


@pytest.mark.parametrize("seed", range(12))
def test_a_growing_program_keeps_its_optimum(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    costs = rng.integers(0, 3, (60, 50)).astype(float) if seed % 2 else rng.random((60, 50))
    weight, limit = (0, 0.8 * costs.max()) if seed % 3 == 0 else (1, 0)
    costs[0] = limit or costs[0]
    means = rng.random(60) * (seed % 3 < 2)
    sizes = np.sort(rng.integers(1, 51, (8, 2)), axis=0)
    mixings = [Mixing(costs[:a, :b], means[:a], weight, limit) for a, b in sizes]
    expected = [value(mixing, mixing.solved_by(Highs())[0]) for mixing in mixings]
    monkeypatch.delattr(Highs, "solve")
    mixer = Highs().mixer()
    for mixing, best in zip(mixings, expected, strict=True):
        shares, duals = mixer(mixing)
        forced = (mixing.means + mixing.costs @ duals).min() - limit * duals.sum()
        assert (value(mixing, shares), forced) == pytest.approx((best, best), abs=1e-9)
        assert shares.sum() == pytest.approx(1)
        assert weight or (shares @ mixing.costs).max() <= limit + 1e-9


def test_highs_takes_over_from_a_tableau_that_fails(monkeypatch):
    monkeypatch.setattr(tableau, "MOST_DRIFT", -1)
    shares, duals = Highs().mixer()(Mixing(np.array([[2.0, 0], [0, 1]]), np.zeros(2), 1, 0))
    assert [*shares, *duals] == pytest.approx([1 / 3, 2 / 3] * 2)


def test_a_limit_that_no_mix_keeps_is_an_error():
    with pytest.raises(LinearProgramError):
        Highs().mixer()(Mixing(np.array([[2.0, 0], [0, 2]]), np.zeros(2), 0, 0.5))
