"""The guards on a pair's values: missing rows, outliers, units, and columns with few values."""

import math

import numpy as np
from numpy import ndarray

from discovery_oracles.kernels.common import (
    BLAMED,
    COLLINEAR,
    CONSTANT,
    DEVIATION,
    DISCRETE,
    EPSILON,
    FEW_LEVELS,
    FEW_ROWS,
    JITTERED,
    MEAN,
    MIN_ROWS,
    MISSING,
    ORIGIN,
    OUTLIERS,
    PILE,
    PILED,
    SCORED,
    SMALL_BIN,
    UNIT,
    helper,
)

GRID_LEVELS = 100  # A column with more values is rounded too finely to sway its score.
# Of the hash table of levels: so many that few collide, since each collision is a mispredicted branch.
SLOTS = 2048
_OUTLYING = 10.0  # In deviations: well past the bins, so that ordinary tails stay.
_RESOLUTION = 2.0**24  # Standardised values that differ only by the rounding of floats get one key.
_LARGEST = np.finfo(np.float64).max
_Range = tuple[float, float]


@helper
def clean(
    x: ndarray, y: ndarray, guarded: bool, rows: ndarray, z: ndarray, scales: ndarray, facts: ndarray
) -> int:
    """Rescale the usable rows to `z`, and count them. Only if some are dropped do the rest go to `rows`."""
    n = len(x)
    if n == 0:
        return n
    _rescale(x, z[0, :n], scales[0])
    _rescale(y, z[1, :n], scales[1])
    if not np.isfinite(scales[0, MEAN] * scales[0, UNIT] + scales[1, MEAN] * scales[1, UNIT]):
        summable = -_LARGEST / (4 * n), _LARGEST / (4 * n)  # Larger values count as infinite.
        n = _keep_rows(x, y, summable, summable, rows, z, scales)
        facts[MISSING], x, y = len(x) - n, rows[0, :n], rows[1, :n]
    if guarded and n > 0:
        x_range, y_range = _usual_range(z[0, :n], scales[0]), _usual_range(z[1, :n], scales[1])
        if min(x_range[1], y_range[1]) < _LARGEST:
            n = _keep_rows(x, y, x_range, y_range, rows, z, scales)
            facts[OUTLIERS] = len(x) - n
    return n


@helper
def check_columns(
    usable: tuple[ndarray, ndarray],
    rows: ndarray,
    z: ndarray,
    scales: ndarray,
    slots: ndarray,
    levels: ndarray,
    facts: ndarray,
) -> int:
    """The reason why these columns cannot be scored, if any. Rounded columns are jittered, into `rows`."""
    n = len(usable[0])
    if n < MIN_ROWS:
        return FEW_ROWS
    collinear = _collinear(z[0, :n], z[1, :n], scales)
    limit = min(GRID_LEVELS, n // 2)
    for side in range(2):
        count, commonest = _count_levels(z[side, :n], limit, slots, levels)
        if count <= FEW_LEVELS:
            facts[BLAMED] = side
            return CONSTANT if count == 1 and facts[OUTLIERS] == 0 else DISCRETE
        if count <= limit:
            facts[JITTERED] += 1 << side
            _jitter(usable[side], z[side, :n], scales[side, UNIT], levels[:count], rows[side])
            _rescale(rows[side, :n], z[side, :n], scales[side])
        elif _piled(z[side, :n], commonest):
            facts[BLAMED] = side
            return PILED
    return COLLINEAR if collinear else SCORED


@helper
def epsilon(scale: ndarray, guarded: bool) -> float:
    """What is added to a deviation: as published it is in the column's own unit, so that units matter."""
    return EPSILON * scale[DEVIATION] if guarded else EPSILON / scale[UNIT]


@helper
def _rescale(x: ndarray, z: ndarray, scale: ndarray) -> None:
    """Write `x` to `z` in units that neither overflow nor cancel, and describe them in `scale`."""
    n = len(x)
    first, middle, last = x[0], x[n // 2], x[n - 1]
    origin = max(min(first, middle), min(max(first, middle), last))
    total = 0.0
    for i in range(n):
        total += abs(x[i] - origin)
    unit = max(total / n, 1e-300)
    factor = 1 / unit
    total = squares = 0.0
    for i in range(n):
        value = (x[i] - origin) * factor
        z[i] = value
        total += value
        squares += value * value
    mean = total / n
    scale[ORIGIN], scale[UNIT], scale[MEAN] = origin, unit, mean
    scale[DEVIATION] = np.sqrt(max(squares / n - mean * mean, 0.0))


@helper
def _usual_range(z: ndarray, scale: ndarray) -> _Range:
    """The values within 10 winsorised deviations, or every value if none lies further out.

    Winsorising clips at 3 deviations, and repeats until the deviation settles.
    """
    origin, unit, mean, deviation = scale[ORIGIN], scale[UNIT], scale[MEAN], scale[DEVIATION]
    n = len(z)
    for _ in range(100):
        low, high = mean - 3 * deviation, mean + 3 * deviation
        total = squares = 0.0
        for i in range(n):
            value = min(max(z[i], low), high)
            total += value
            squares += value * value
        mean, before = total / n, deviation
        deviation = np.sqrt(max(squares / n - mean * mean, 0.0))
        if deviation >= 0.98 * before:
            break
    reach, beyond = _OUTLYING * deviation, 0
    for i in range(n):
        beyond += abs(z[i] - mean) > reach
    if beyond == 0:
        return -_LARGEST, _LARGEST
    return origin + unit * (mean - reach), origin + unit * (mean + reach)


@helper
def _keep_rows(
    x: ndarray, y: ndarray, x_range: _Range, y_range: _Range, rows: ndarray, z: ndarray, scales: ndarray
) -> int:
    """Copy the rows within both ranges to `rows`, rescale them to `z`, and count them."""
    kept = 0
    for i in range(len(x)):
        a, b = x[i], y[i]
        rows[0, kept], rows[1, kept] = a, b
        kept += (x_range[0] <= a) & (a <= x_range[1]) & (y_range[0] <= b) & (b <= y_range[1])
    for side in range(2 if kept else 0):
        _rescale(rows[side, :kept], z[side, :kept], scales[side])
    return kept


@helper
def _count_levels(z: ndarray, limit: int, slots: ndarray, levels: ndarray) -> tuple[int, float]:
    """List the distinct values in `levels`, stopping one past `limit`. Rounding error makes no new value.

    Also return the value that was repeated most on the way, or NaN. Rows are visited in a scattered order,
    so that those of a sorted table are a fair sample. The rows of `slots` are the keys, which are all zero
    before and after, their counts, and the slots in use.
    """
    n, stride = len(z), int(0.618 * len(z))
    while math.gcd(stride, n) > 1:
        stride += 1
    count, row, most, commonest = 0, 0, 1, np.nan
    for _ in range(n):
        row += stride if row + stride < n else stride - n
        key = 2 * int(np.rint(z[row] * _RESOLUTION)) + 1
        slot = (key * 0x2545F4914F6CDD1D >> 40) & (SLOTS - 1)
        while slots[0, slot] != 0 and slots[0, slot] != key:
            slot = (slot + 1) & (SLOTS - 1)
        if slots[0, slot] == 0:
            slots[0, slot], slots[1, slot], levels[count] = key, 1, z[row]
            slots[2, count] = slot
            count += 1
            if count > limit:
                break
        else:
            slots[1, slot] += 1
            if slots[1, slot] > most:
                most, commonest = slots[1, slot], z[row]
    for level in range(count):
        slots[0, slots[2, level]] = 0
    return count, commonest


@helper
def _piled(z: ndarray, value: float) -> bool:
    """Whether many rows share this value, as at a detection limit. CDCI would call the column the cause."""
    if np.isnan(value):
        return False
    count = 0
    for i in range(len(z)):
        count += z[i] == value
    return count > max(SMALL_BIN, PILE * len(z))


@helper
def _jitter(x: ndarray, z: ndarray, unit: float, levels: ndarray, out: ndarray) -> None:
    """Spread each value evenly over one grid step, the median gap between levels.

    The noise is seeded by the column's own pattern of steps. So it is the same in any unit and in either
    place of a pair, and two columns get unrelated noise.
    """
    _sort(levels)
    gaps = levels[:-1]
    for i in range(len(gaps)):
        gaps[i] = levels[i + 1] - levels[i]
    _sort(gaps)
    step = gaps[len(gaps) // 2]
    state, width = 0, 0.0
    for i in range(len(z)):
        state = state * 1_000_003 + int(abs(z[i]) / step + 0.382)
        if width == 0 and abs(z[i]) > step / 3:
            width = step * unit if z[i] > 0 else -step * unit
    for i in range(len(x)):
        state = state * 6364136223846793005 + 1442695040888963407
        out[i] = x[i] + width * (state >> 11) * 2.0**-53


@helper
def _sort(values: ndarray) -> None:
    """An insertion sort: on so few values it is as fast as numba's own, which takes seconds to compile."""
    for i in range(1, len(values)):
        value, place = values[i], i
        while place > 0 and values[place - 1] > value:
            values[place] = values[place - 1]
            place -= 1
        values[place] = value


@helper
def _collinear(x: ndarray, y: ndarray, scales: ndarray) -> bool:
    products = 0.0
    for i in range(len(x)):
        products += x[i] * y[i]
    covariance = products / len(x) - scales[0, MEAN] * scales[1, MEAN]
    correlation = covariance / (scales[0, DEVIATION] * scales[1, DEVIATION])
    return 1 - correlation * correlation < 1e-7
