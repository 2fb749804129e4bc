"""One Gaussian filter, with three ways to compute it."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from salient_lib.arguments import as_floats, checked
from salient_lib.arrays import Floats
from salient_lib.errors import InputError
from salient_lib.filters.exact import exact_sums
from salient_lib.filters.grid import Grid
from salient_lib.filters.lattice import MAX_DIMENSIONS, lattice_sums

Backend = Literal["auto", "exact", "grid", "lattice"]

MAX_FEATURE = 1e9
"""Features further from the origin than this many sigmas cannot be indexed."""

FEW_PAIRS = 250**2
"""Up to this many pairs, "auto" takes the exact sums, which are then the fastest."""

FEW_DIMENSIONS = 5
"""Up to this many dimensions, an approximate weighted mean is close to the exact one."""

QUICK_WORK = 2 * 10**9
"""Pairs times dimensions that the exact sums get through in about a second."""

_PROBES = 32


@checked()
def gaussian_filter(
    values: ArrayLike,
    features: ArrayLike,
    *,
    at: ArrayLike | None = None,
    normalize: bool = True,
    backend: Backend = "exact",
) -> Floats:
    """Blur values over a feature space.

    Before normalising, ``out[i] = sum_j exp(-‖at[i] - features[j]‖² / 2) values[j]``.

    Args:
        values: Shape (N, C), or (N,) for one channel.
        features: Where the values sit, shape (N, D), in units of sigma.
        at: Where to read the result, shape (M, D). By default, at `features`.
        normalize: Divide by the sum of the weights, making a weighted mean. A point out of
            reach of every sample then gets the nearest one's value, as it would in the limit.
        backend: "exact" takes O(NM) time. "grid" and "lattice" approximate in O(N + M); the
            grid is closer, but grows with the volume that the features span. Beyond about five
            dimensions neither is close. "auto" picks the fastest that is right for the input.

    Returns:
        Shape (M, C), or (M,). It is float32 if values and features both are, else float64.

    >>> gaussian_filter([0.0, 1.0], [[0.0], [1.0]]).round(3).tolist()
    [0.378, 0.622]
    """
    values, features = as_floats("values", values), as_floats("features", features)
    dtype = np.result_type(values, features)
    channels = _planes("values", values, dtype)
    samples = _planes("features", features, dtype)
    readouts = samples if at is None else _planes("at", as_floats("at", at), dtype)
    if channels.shape[1] != samples.shape[1] or len(readouts) != len(samples):
        raise InputError(
            "Pass values of shape (N, C), features (N, D) and at (M, D), not "
            f"{values.shape}, {features.shape} and {readouts.T.shape}."
        )
    grid = covering_grid(samples, readouts)
    if not np.isfinite(channels).all():
        raise InputError("The values hold NaN or infinity. Remove those samples.")

    verify = backend == "auto" and (not normalize or len(samples) > FEW_DIMENSIONS)
    if normalize or verify:
        channels = np.vstack([channels, np.ones_like(channels[0])])
    if verify:
        sums = _verified_sums(channels, samples, readouts, grid)
    else:
        sums = gaussian_sums(channels, samples, readouts, grid, backend)
    if normalize:
        sums = _weighted_means(sums, channels, samples, readouts)
    elif verify:
        sums = sums[:-1]
    return sums[0] if values.ndim == 1 else sums.T


def gaussian_sums(
    channels: Floats, samples: Floats, readouts: Floats, grid: Grid, backend: Backend
) -> Floats:
    """Sum (C, N) values at (D, N) samples around (D, M) readouts. Here "auto" weighs only speed."""
    if backend == "auto":
        backend = _fastest(grid, samples.shape[1], readouts.shape[1])
    sums = {"exact": exact_sums, "grid": grid.sums, "lattice": lattice_sums}[backend]
    return sums(channels, samples, readouts)


def _planes(name: str, array: Floats, dtype: np.dtype[np.floating]) -> Floats:
    """Transpose to one row per channel or axis, the layout in which the back ends vectorise."""
    if array.ndim not in (1, 2) or array.size == 0:
        raise InputError(
            f"Pass {name} with one row per point, and at least one point, not shape {array.shape}."
        )
    return np.ascontiguousarray(np.atleast_2d(array.T), dtype)


def covering_grid(samples: Floats, readouts: Floats) -> Grid:
    """Plan a grid over (D, N) samples and (D, M) readouts, if they can be filtered at all."""
    low, high = samples.min(axis=1), samples.max(axis=1)
    if readouts is not samples:
        low, high = np.minimum(low, readouts.min(axis=1)), np.maximum(high, readouts.max(axis=1))
    if not all(abs(end) <= MAX_FEATURE for end in [*low.tolist(), *high.tolist()]):
        raise InputError(
            f"Features must be finite and within {MAX_FEATURE:g} sigmas of the origin. "
            "Remove NaN and infinity, and check that sigma is not zero or tiny."
        )
    return Grid.covering(low, high)


def _fastest(grid: Grid, n_samples: int, n_readouts: int) -> Backend:
    if n_samples * n_readouts <= FEW_PAIRS:
        return "exact"
    # A cell costs about a thirtieth of what the lattice spends on a point.
    return "grid" if grid.size <= min(30 * (n_samples + n_readouts), 4e6) else "lattice"


def _verified_sums(channels: Floats, samples: Floats, readouts: Floats, grid: Grid) -> Floats:
    """Approximate only if the last channel, of ones, then matches exact sums at a few points.

    The approximations are scaled for points that fill their space evenly. On tight clusters or
    lone points they are out by a factor that grows with each dimension.
    """
    fastest = _fastest(grid, samples.shape[1], readouts.shape[1])
    quick = samples.size * readouts.shape[1] <= QUICK_WORK
    if fastest != "exact" and len(samples) <= (FEW_DIMENSIONS if quick else MAX_DIMENSIONS):
        step = -(-readouts.shape[1] // _PROBES)
        truth = exact_sums(channels[-1:], samples, np.ascontiguousarray(readouts[:, ::step]))[0]
        allowed = (0.1 if quick else 0.25) * np.linalg.norm(truth)
        candidates: list[Backend] = ["grid", "lattice"] if fastest == "grid" else ["lattice"]
        for backend in candidates:
            sums = gaussian_sums(channels, samples, readouts, grid, backend)
            if np.linalg.norm(sums[-1, ::step] - truth) <= allowed:
                return sums
    return exact_sums(channels, samples, readouts)


def _weighted_means(sums: Floats, channels: Floats, samples: Floats, readouts: Floats) -> Floats:
    weight, floor = sums[-1], np.sqrt(np.finfo(sums.dtype).tiny)
    means: Floats = sums[:-1] / np.maximum(weight, floor)
    if weight.min() < floor:
        from scipy.spatial import KDTree

        stranded = weight < floor
        means[:, stranded] = channels[:-1, KDTree(samples.T).query(readouts.T[stranded])[1]]
    return means
