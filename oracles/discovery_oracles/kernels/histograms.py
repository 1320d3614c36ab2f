"""CDCI as published: bins, conditional histograms, and their divergence.

A clamp names its bounds first, so that even NaN ends up within them and is a safe index.
"""

import numpy as np
from numpy import ndarray

from discovery_oracles.kernels.common import (
    CCS,
    CDS,
    CHD,
    CKM,
    CTV,
    EPSILON,
    SMALL_BIN,
    helper,
)
from discovery_oracles.kernels.vectors import add_moments


@helper
def bin_column(z: ndarray, mean: float, deviation: float, max_dev: int, bins: ndarray) -> None:
    """Standardise, standardise again by the rows within `max_dev`, and cut into half deviations.

    The bins are numbered from 0. The outer two take all beyond `max_dev`.
    """
    reach, inside = max_dev * deviation, 0
    total = squares = 0.0
    for i in range(len(z)):
        near = abs(z[i] - mean) < reach
        value = z[i] if near else 0.0
        inside += near
        total += value
        squares += value * value
    centre = total / max(inside, 1)
    spread = np.sqrt(max(squares / max(inside, 1) - centre * centre, 0.0))
    factor, edge = 2 / (spread + EPSILON * deviation), 2.0 * max_dev
    for i in range(len(z)):
        bins[i] = np.int32(np.rint(min(edge, max(-edge, (z[i] - centre) * factor))) + edge)


@helper
def tabulate(bins: ndarray, z: ndarray, n: int, joint: ndarray, counts: ndarray, moments: ndarray) -> None:
    """Count rows by pair of bins and by bin. In each bin, also sum the other column and its squares."""
    width = len(joint)
    for a in range(width):
        counts[1, a] = 0
        for k in range(2):
            moments[0, a, k] = moments[1, a, k] = 0.0
        for b in range(width):
            joint[a, b] = 0
    given_x, given_y = moments[0], moments[1]
    for i in range(n):
        x_bin, y_bin, x, y = bins[0, i], bins[1, i], z[0, i], z[1, i]
        joint[x_bin, y_bin] += 1
        add_moments(given_x, x_bin, y)
        add_moments(given_y, y_bin, x)
    for a in range(width):
        total = 0
        for b in range(width):
            total += joint[a, b]
            counts[1, b] += joint[a, b]
        counts[0, a] = total


@helper
def standardise_within(counts: ndarray, moments: ndarray, divisor: tuple[float, float]) -> None:
    """Turn each bin's sums into its mean, and the factor that gives half deviations there.

    A deviation is taken as `divisor[0]` times the bin's own, plus `divisor[1]`.
    """
    for a in range(len(counts)):
        if counts[a] > 0:
            mean = moments[a, 0] / counts[a]
            spread = np.sqrt(max(moments[a, 1] / counts[a] - mean * mean, 0.0))
            moments[a, 0], moments[a, 1] = mean, 2 / (divisor[0] * spread + divisor[1])


@helper
def count_histograms(
    bins: ndarray, counts: ndarray, z: ndarray, moments: ndarray, cells: ndarray, out: ndarray
) -> int:
    """Write the histogram of `z` within each kept bin to the first rows of `out`, and count those."""
    width = len(counts)
    reach, places = float(width // 2), np.empty(512, np.uint32)
    for a in range(width):
        for b in range(width):
            cells[a, b] = 0
    flat_cells, flat_moments = cells.reshape(-1), moments.reshape(-1)
    for start in range(0, len(bins), len(places)):  # Working out the cells by themselves uses vectors.
        outer, inner = bins[start : start + len(places)], z[start : start + len(places)]
        for i in range(len(outer)):
            halves = (inner[i] - flat_moments[2 * outer[i]]) * flat_moments[2 * outer[i] + 1]
            places[i] = np.int32(np.rint(min(reach, max(-reach, halves))) + reach) + outer[i] * width
        for i in range(len(outer)):
            flat_cells[places[i]] += 1
    kept = 0
    for a in range(width):
        if counts[a] > SMALL_BIN:
            share = 1 / counts[a]
            for b in range(width):
                out[kept, b] = cells[a, b] * share
            kept += 1
    return kept


@helper
def divergence(histograms: ndarray, kind: int, reference: ndarray) -> float:
    """The plain mean of D(histogram, their plain mean)."""
    kept, width = histograms.shape
    if kept == 0:
        return 0.0
    for b in range(width):
        total = 0.0
        for a in range(kept):
            total += histograms[a, b]
        reference[b] = total / kept
    total = 0.0
    for a in range(kept):
        distance = gap = 0.0
        for b in range(width):
            p, q = histograms[a, b], reference[b]
            if kind == CTV:
                distance += abs(p - q) / 2
            elif kind == CCS:
                distance += (p - q) ** 2 / (q + EPSILON)
            elif kind == CDS:
                distance += (p - q) ** 2 / width
            elif kind == CHD:
                distance += (np.sqrt(p) - np.sqrt(q)) ** 2
            elif kind == CKM:
                gap += p - q
                distance = max(distance, abs(gap))
            elif p > 0:
                distance += p * np.log((p + EPSILON) / (q + EPSILON))
        total += np.sqrt(distance) if kind == CHD else distance
    return np.sqrt(total / kept) if kind == CDS else total / kept
