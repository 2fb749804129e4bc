"""One Gaussian filter, with three ways to compute it."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from salient_lib.arrays import Floats
from salient_lib.errors import InputError, require_choice
from salient_lib.filters.exact import exact_sums
from salient_lib.filters.grid import Grid
from salient_lib.filters.lattice import lattice_sums

Backend = Literal["auto", "exact", "grid", "lattice"]

MAX_FEATURE = 1e9
"""Features further from the origin than this many sigmas cannot be indexed."""

FEW_PAIRS = 250**2
"""Up to this many pairs, "auto" takes the exact sums: they are then the fastest."""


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
            grid is closer, but grows with the volume that the features span, and the lattice
            suits many dimensions. "auto" picks the fastest of these for the input.

    Returns:
        Shape (M, C), or (M,). It is float32 if values and features both are, else float64.

    >>> gaussian_filter([0.0, 1.0], [[0.0], [1.0]]).round(3).tolist()
    [0.378, 0.622]
    """
    require_choice("backend", backend, get_args(Backend))
    values, features = _numbers("values", values), _numbers("features", features)
    dtype = np.result_type(values, features)
    channels = _planes("values", values, dtype)
    samples = _planes("features", features, dtype)
    readouts = samples if at is None else _planes("at", _numbers("at", at), dtype)
    if channels.shape[1] != samples.shape[1] or len(readouts) != len(samples):
        raise InputError(
            "Pass values of shape (N, C), features (N, D) and at (M, D), not "
            f"{values.shape}, {features.shape} and {readouts.T.shape}."
        )
    low, high = _bounds(samples, readouts)
    if not np.isfinite(channels).all():
        raise InputError("The values hold NaN or infinity. Remove those samples.")

    if normalize:
        channels = np.vstack([channels, np.ones_like(channels[0])])
    if backend == "auto":
        backend = _fastest(Grid.covering(low, high), samples.shape[1], readouts.shape[1])
    if backend == "grid":
        sums = Grid.covering(low, high).sums(channels, samples, readouts)
    else:
        sums = (exact_sums if backend == "exact" else lattice_sums)(channels, samples, readouts)
    if normalize:
        sums = _weighted_means(sums, channels, samples, readouts)
    return sums[0] if values.ndim == 1 else sums.T


def _numbers(name: str, array: ArrayLike) -> Floats:
    try:
        array = np.asarray(array)
        return array if array.dtype == np.float32 else array.astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError(f"Pass {name} as a rectangular array of real numbers.") from error


def _planes(name: str, array: Floats, dtype: np.dtype[np.floating]) -> Floats:
    """Transpose to one row per channel or axis, the layout in which the back ends vectorise."""
    if array.ndim not in (1, 2) or array.size == 0:
        raise InputError(
            f"Pass {name} with one row per point, and at least one point, not shape {array.shape}."
        )
    return np.ascontiguousarray(np.atleast_2d(array.T), dtype)


def _bounds(samples: Floats, readouts: Floats) -> tuple[Floats, Floats]:
    low, high = samples.min(axis=1), samples.max(axis=1)
    if readouts is not samples:
        low, high = np.minimum(low, readouts.min(axis=1)), np.maximum(high, readouts.max(axis=1))
    if not (low.min() >= -MAX_FEATURE and high.max() <= MAX_FEATURE):
        raise InputError(
            f"Features must be finite and within {MAX_FEATURE:g} sigmas of the origin. "
            "Remove NaN and infinity, and check that sigma is not zero or tiny."
        )
    return low, high


def _fastest(grid: Grid, n_samples: int, n_readouts: int) -> Backend:
    if n_samples * n_readouts <= FEW_PAIRS:
        return "exact"
    # A cell costs about a thirtieth of what the lattice spends on a point.
    return "grid" if grid.size <= min(30 * (n_samples + n_readouts), 4e6) else "lattice"


def _weighted_means(sums: Floats, channels: Floats, samples: Floats, readouts: Floats) -> Floats:
    weight, floor = sums[-1], np.sqrt(np.finfo(sums.dtype).tiny)
    means: Floats = sums[:-1] / np.maximum(weight, floor)
    if weight.min() < floor:
        from scipy.spatial import KDTree

        stranded = weight < floor
        means[:, stranded] = channels[:-1, KDTree(samples.T).query(readouts.T[stranded])[1]]
    return means
