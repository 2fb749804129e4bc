"""Gaussian sums over every pair of points: O(N²) time, O(N) memory."""

import numpy as np

from salient_lib.arrays import Floats
from salient_lib.compiled import inner, kernel
from salient_lib.errors import InputError

MAX_PAIRS = 2 * 10**10
"""The most pairs that one call will sum in up to 8 dimensions: about a minute's work."""

_PAIRS_PER_CALL = 10**8


def exact_sums(channels: Floats, samples: Floats, readouts: Floats) -> Floats:
    """Sum (C, N) values at (D, N) samples under a unit Gaussian around each of (D, M) readouts."""
    work_per_readout = samples.shape[1] * -(-len(samples) // 8)
    if work_per_readout * readouts.shape[1] > MAX_PAIRS:
        raise InputError(
            f"Exact sums over {samples.shape[1]:,} × {readouts.shape[1]:,} pairs would take too "
            'long. Filter fewer points, or accept an approximation with backend="lattice".'
        )
    wide = [np.ascontiguousarray(array, np.float64) for array in (channels, samples, readouts)]
    sums, weights = np.zeros((len(channels), readouts.shape[1])), np.empty(samples.shape[1])
    # Coming back to Python now and then lets Ctrl-C stop a long run.
    step = max(1, _PAIRS_PER_CALL // work_per_readout)
    for start in range(0, readouts.shape[1], step):
        stop = min(start + step, readouts.shape[1])
        _add_pairs(wide[0], wide[1], wide[2], start, stop, weights, sums)
    return sums.astype(channels.dtype, copy=False)


@inner
def _gaussian(squared_distance: float) -> float:
    """exp(-d² / 2), to about 1e-13, as exp(-d² / 2048) ** 1024. math.exp does not vectorise."""
    x = (squared_distance if squared_distance < 1000.0 else 1000.0) * (-1 / 2048)
    x2 = x * x
    x4 = x2 * x2
    low = 1 + x + x2 * (1 / 2 + x * (1 / 6))
    middle = 1 / 24 + x * (1 / 120) + x2 * (1 / 720 + x * (1 / 5040))
    high = 1 / 40320 + x * (1 / 362880) + x2 * (1 / 3628800 + x * (1 / 39916800))
    weight = low + x4 * (middle + x4 * high)
    for _ in range(10):
        weight *= weight
    return weight if squared_distance < 1000.0 else 0.0


@kernel
def _add_pairs(
    channels: Floats,
    samples: Floats,
    readouts: Floats,
    start: int,
    stop: int,
    weights: Floats,
    sums: Floats,
) -> None:
    count = samples.shape[1]
    for i in range(start, stop):
        for j in range(count):
            weights[j] = 0.0
        for axis in range(len(samples)):
            here = readouts[axis, i]
            for j in range(count):
                gap = samples[axis, j] - here
                weights[j] += gap * gap
        for j in range(count):
            weights[j] = _gaussian(weights[j])
        for channel in range(len(channels)):
            total = 0.0
            for j in range(count):
                total += weights[j] * channels[channel, j]
            sums[channel, i] = total
