"""Each input on which the published procedure fails, and what the defaults do with it."""

import numpy as np
import pytest

from discovery_oracles import assess, orient, orient_pairs, read_pairs, simulate_pairs

PAIRS = simulate_pairs(200, seed=5, weights=(1.5, 3))
CLEAN = orient_pairs(PAIRS).scores


def with_effect(change):
    return [(x, change(y)) for x, y in PAIRS]


def rounded(values, levels):
    return np.rint((values - values.min()) / np.ptp(values) * (levels - 1))


def right(pairs, **options):
    return np.mean(orient_pairs(pairs, **options).scores > 0)


def reasons(pairs):
    return {(pair.reason or "scored").split(":")[0] for pair in orient_pairs(pairs)}


@pytest.mark.parametrize("unit", [1e-9, -1e9, 1e-200, 1e200])
def test_units_do_not_matter(unit):
    assert orient_pairs([(x * unit, y) for x, y in PAIRS]).scores == pytest.approx(CLEAN, abs=1e-9)


def test_as_published_calls_a_tiny_column_the_effect():
    assert right([(y, x * 1e-9) for x, y in PAIRS], as_published=True) > 0.95


@pytest.mark.parametrize("levels", [2, 3, 6, 10])
def test_few_levels_abstain(levels):
    assert reasons(with_effect(lambda y: rounded(y, levels))) == {"discrete"}
    assert reasons([(rounded(x, levels), y) for x, y in PAIRS]) == {"discrete"}


@pytest.mark.parametrize("levels", [12, 15, 20, 30])
def test_a_rounded_effect_stays_right(levels):
    pairs = with_effect(lambda y: rounded(y, levels))
    assert right(pairs) >= 0.86
    assert right(pairs, as_published=True) < right(pairs) - 0.1


@pytest.mark.parametrize("share", [0.1, 0.3, 0.6])
def test_a_detection_limit_abstains(share):
    pairs = with_effect(lambda y: np.minimum(y, np.quantile(y, 1 - share)))
    assert right(pairs, as_published=True) < 0.6
    assert reasons(pairs) == reasons([(x[np.argsort(y)], np.sort(y)) for x, y in pairs]) == {"piled"}


def test_jitter_is_seeded_and_ignores_units_and_order():
    x, y = PAIRS[0, 0], rounded(PAIRS[0, 1], 20)
    result = orient(x, y)
    assert result.jittered == ("y",)
    assert orient(y, x).score == -result.score
    assert orient(x, y * 0.1 + 273.15).score == pytest.approx(result.score, abs=1e-9)


@pytest.mark.parametrize("far", [100, -100, 1e30])
def test_one_outlier_is_dropped(far):
    results = orient_pairs([(np.append(x, 0), np.append(y, far * y.std())) for x, y in PAIRS])
    assert results.scores == pytest.approx(CLEAN, abs=1e-9)
    assert {pair.outliers for pair in results} == {1}


@pytest.mark.parametrize("as_published", [False, True])
def test_values_too_large_to_add_up_count_as_missing(as_published):
    x, y = PAIRS[0]
    result = orient([1.7e308, 1.7e308, *x], [1, 2, *y], as_published=as_published)
    assert (result.missing, result.score) == (2, pytest.approx(orient(x, y, as_published=as_published).score))
    assert orient(np.sign(x) * 1.7e308, y, as_published=as_published).cause is None


@pytest.mark.parametrize("gap", [np.nan, None, np.inf])
def test_a_missing_value_drops_its_row_and_is_counted(gap):
    result = orient([gap, *PAIRS[0, 0], 1], [2, *PAIRS[0, 1], gap])
    assert (result.rows, result.missing, result.score) == (1000, 2, pytest.approx(CLEAN[0]))


def test_constant_collinear_or_short_columns_abstain():
    assert reasons(with_effect(lambda y: 0 * y + 0.1)) == {"constant"}
    assert reasons([(x, 1.8 * x + 32) for x, _ in PAIRS]) == {"collinear"}
    assert reasons(PAIRS[:, :, :74]) == {"too few rows"}


def test_one_kept_bin_abstains():
    x = np.concatenate([np.linspace(-0.01, 0.01, 60), np.linspace(-3, 3, 40)])
    assert orient(x, x**3 + np.sin(np.arange(100)) / 10).reason.startswith("too few rows: under two bins")


@pytest.mark.parametrize("rows", [100, 1000])
@pytest.mark.parametrize("shape", [np.positive, np.exp, lambda z: np.round(4 * z)])
def test_independent_columns_are_called_so(rows, shape):
    results = orient_pairs(shape(np.random.default_rng(0).normal(size=(500, 2, rows))))
    assert np.mean([pair.reason == "independent" for pair in results]) > 0.97


@pytest.mark.parametrize(
    "effect",
    [
        lambda x, noise: x**2 + 3 * noise,
        lambda x, noise: noise * np.exp(x / 3),
        lambda x, noise: noise * (1 + abs(x)),
        lambda x, noise: np.cos(4 * x) + noise,
    ],
    ids=["U-shape", "growing spread", "hourglass", "wave"],
)
def test_dependence_without_correlation_is_found(effect):
    draws = np.random.default_rng(0).normal(size=(50, 2, 1000))
    assert reasons([(x, effect(x, noise)) for x, noise in draws]) <= {"scored", "weak"}


@pytest.mark.parametrize("rows", [100, 210, 1000])
def test_linear_gaussian_pairs_get_about_one_half(rows):
    chances = orient_pairs(simulate_pairs(300, rows, mechanism="linear")).probabilities
    assert np.maximum(chances, 1 - chances).mean() <= 0.6


def test_a_hidden_common_cause_is_not_noticed():
    hidden, first, second = np.random.default_rng(0).normal(size=(3, 50, 1000))
    assert reasons(zip(hidden + first / 2, hidden**2 + second / 2, strict=True)) == {"scored"}


def test_the_guards_cost_little_and_the_probabilities_beat_a_coin(data):
    sets = [read_pairs(data / "pairs" / name) for name in ("AN", "LS", "MN-U", "SIM")]
    guarded, published = ([assess(pairs, as_published=flag) for pairs in sets] for flag in (False, True))
    assert np.mean([row.accuracy for row in guarded]) >= np.mean([row.accuracy for row in published]) - 0.01
    assert np.mean([row.log_loss for row in guarded]) <= 0.75
    assert assess(read_pairs(data / "pairs" / "tuebingen")).log_loss <= 1
    assert assess(read_pairs(data / "pairs" / "dream4")).log_loss <= 0.93
