"""Superpixels: k-means under geodesic distance, and textbook SLIC."""

from typing import Literal

import numpy as np

from salient_lib.arguments import checked
from salient_lib.arrays import Floats, Integers
from salient_lib.compiled import inner, kernel
from salient_lib.errors import InputError
from salient_lib.regions.elements import region_means

Superpixels = Literal["geodesic", "merged", "slic"]

COST_UNIT = 1 / 16
"""Step costs are rounded down to whole multiples of this, so that paths add up exactly."""

MAX_STEP_COST = 1000.0


@checked(iterations="> 0")
def geodesic_superpixels(
    lab: Floats, count: int = 400, iterations: int = 1, step_cost: float = 1.0
) -> Integers:
    """Split a Lab image into about `count` connected regions, and return their labels.

    Perazzi et al. (2012), §4.1. Each pixel joins the seed that it reaches most cheaply, where a
    step to one of its four neighbours costs their colour difference plus `step_cost`. Between
    iterations each seed moves to its region's centroid. A cheapest path to a seed runs through
    that seed's own pixels, so every region is connected.

    Args:
        lab: A Lab image, shape (H, W, 3).
        count: About how many regions to make.
        iterations: Rounds of k-means.
        step_cost: In Lab units. A higher one gives squarer regions; a lower one follows fainter
            edges.

    Returns:
        Each pixel's region, from 0, int32, shape (H, W).

    >>> lab = np.array([[[0, 0, 0]] * 2 + [[90, 0, 0]] * 4])
    >>> geodesic_superpixels(lab, 2).tolist()
    [[0, 0, 1, 1, 1, 1]]
    """
    _check(lab, count)
    if not COST_UNIT <= step_cost <= MAX_STEP_COST:
        raise InputError(f"Choose a step_cost from {COST_UNIT} to {MAX_STEP_COST:g}.")
    planes = np.ascontiguousarray(lab.transpose(2, 0, 1), np.float32).reshape(3, -1)
    across, down = np.zeros((2, *lab.shape[:2]), np.uint16)
    for costs, gap in ((across, 1), (down, lab.shape[1])):
        _step_costs(planes, gap, np.float32(step_cost), costs.ravel())
    seeds = seed_grid(lab.shape[0], lab.shape[1], count)
    for _ in range(iterations - 1):
        # One round of sweeps is enough to place centroids. Only the last must be exact.
        labels = _nearest_seed(across, down, seeds, 1)
        x, y = np.rint(region_means(labels, lab[..., :0])[1]).astype(np.int64).T
        seeds = np.unique(y * lab.shape[1] + x)
    return _nearest_seed(across, down, seeds, across.size)


@checked(iterations="> 0")
def slic_superpixels(lab: Floats, count: int = 400, iterations: int = 5) -> Integers:
    """Split a Lab image by k-means on colour and position (Achanta et al. 2010), and label it.

    A cluster may come out in pieces. Its largest piece stays, and neighbours absorb the others.

    Args:
        lab: A Lab image, shape (H, W, 3).
        count: About how many regions to make.
        iterations: Rounds of k-means.

    Returns:
        Each pixel's region, from 0, int32, shape (H, W).

    >>> lab = np.array([[[0.0, 0, 0]] * 2 + [[90, 0, 0]] * 4])
    >>> slic_superpixels(lab, 2).tolist()
    [[0, 0, 1, 1, 1, 1]]
    """
    from skimage.measure import label
    from skimage.segmentation import slic, watershed

    _check(lab, count)
    # scikit-image stretches its input to 0..1, so the usual compactness of 10 shrinks to match.
    compactness = 10 / max(float(np.ptp(lab)), 1.0)
    # Its own repair chains small pieces together, and can leave a noisy photo as one region.
    clusters = slic(
        lab, count, compactness, iterations, convert2lab=False, enforce_connectivity=False
    )
    pieces = label(clusters, background=-1, connectivity=1)
    _, first, size = np.unique(pieces, return_index=True, return_counts=True)
    by_size = np.argsort(-size, kind="stable")
    largest = by_size[np.unique(clusters.flat[first[by_size]], return_index=True)[1]]
    marker = np.zeros(len(size) + 1, np.int32)
    marker[largest + 1] = np.arange(1, len(largest) + 1)
    return np.asarray(watershed(np.zeros(pieces.shape), marker[pieces]) - 1, np.int32)


@checked(height="> 0", width="> 0", count="> 0")
def seed_grid(height: int, width: int, count: int) -> Integers:
    """Spread about `count` seeds evenly over an image, as indices into its flattened pixels.

    Args:
        height: Of the image, in pixels.
        width: Likewise.
        count: About how many seeds to place.

    Returns:
        The indices, row by row, shape (N,).

    >>> seed_grid(height=1, width=9, count=3).tolist()
    [1, 4, 7]
    """
    rows = min(max(round((count * height / width) ** 0.5), 1), height, count)
    columns = min(max(round(count / rows), 1), width)
    y = (2 * np.arange(rows) + 1) * height // (2 * rows)
    x = (2 * np.arange(columns) + 1) * width // (2 * columns)
    return np.ravel(y[:, None] * width + x)


def _check(lab: Floats, count: int) -> None:
    if lab.ndim != 3 or lab.shape[2] != 3 or not (lab.size and -1e3 < lab.min() <= lab.max() < 1e3):
        raise InputError("Pass a Lab image of shape (H, W, 3), such as srgb_to_lab returns.")
    if not 1 <= count <= lab.size // 3:
        raise InputError(f"Ask for 1 to {lab.size // 3} superpixels (one per pixel), not {count}.")


@kernel
def _step_costs(planes: Floats, gap: int, step_cost: np.float32, costs: Integers) -> None:
    """Fill in the cost of the step into each pixel from the one `gap` before it."""
    for before in range(len(costs) - gap):
        here, squared = np.uint64(before + gap), np.float32(0)
        for channel in range(3):
            change = planes[channel, here] - planes[channel, before]
            squared += change * change
        units = (np.sqrt(squared) + step_cost) * np.float32(1 / COST_UNIT)
        costs[here] = np.int32(units if units < np.float32(0xFFFF) else np.float32(0xFFFF))


def _nearest_seed(across: Integers, down: Integers, seeds: Integers, rounds: int) -> Integers:
    """Label each pixel with its nearest seed, by sweeping down and up until nothing changes."""
    # A pixel's state is its whole distance plus its label as a fraction, so `min` picks both at
    # once. In floats that takes no branch, and a power of two keeps the fractions exact.
    slots = float(2 ** len(seeds).bit_length())
    state, labels = np.full(across.shape, 1e300), np.empty(across.shape, np.int32)
    state.ravel()[seeds] = np.arange(len(seeds)) / slots
    changed_in = np.full(len(state), -2)
    changed_in[seeds // across.shape[1]] = 0
    _sweep(state, across, down, changed_in, rounds, slots, labels)
    return labels


@inner
def _relax_from(row: Floats, neighbour: Floats, costs: Integers) -> bool:
    """Offer each pixel of a row the path through the next row. Say whether any took it."""
    changed = False
    for x in range(len(row)):
        offer = neighbour[x] + costs[x]
        changed |= offer < row[x]
        row[x] = offer if offer < row[x] else row[x]
    return changed


@inner
def _step(row: Floats, x: int, offer: float) -> float:
    best: float = row[np.uint64(x)] if row[np.uint64(x)] < offer else offer
    row[np.uint64(x)] = best
    return best


@inner
def _relax_along(row: Floats, costs: Integers) -> None:
    """Carry the cheapest paths along a row, rightwards and leftwards."""
    last, half = len(row) - 1, len(row) // 2
    # Each step waits for the one before, so both ways start from the middle as well as the end.
    a, b, c, d = row[0], row[last - half], row[half], row[last]
    for i in range(half):
        a = _step(row, i + 1, a + costs[np.uint64(i + 1)])
        b = _step(row, last - half + i + 1, b + costs[np.uint64(last - half + i + 1)])
        c = _step(row, half - i - 1, c + costs[np.uint64(half - i)])
        d = _step(row, last - i - 1, d + costs[np.uint64(last - i)])
    right, left = half, last - half
    while right < last and row[right] + costs[right + 1] < row[right + 1]:
        row[right + 1], right = row[right] + costs[right + 1], right + 1
    while left > 0 and row[left] + costs[left] < row[left - 1]:
        row[left - 1], left = row[left] + costs[left], left - 1


@kernel
def _sweep(
    state: Floats,
    across: Integers,
    down: Integers,
    changed_in: Integers,
    rounds: int,
    slots: float,
    labels: Integers,
) -> None:
    """`changed_in` is the sweep in which each row last changed: only those have news to offer."""
    height, width = state.shape
    for sweep in range(2 * rounds):
        settled, upwards = sweep > 0, sweep % 2
        for i in range(height):
            y = height - 1 - i if upwards else i
            source, changed = y - 1 + 2 * upwards, sweep == changed_in[y] == 0
            if i > 0 and changed_in[source] >= sweep - 1:
                changed |= _relax_from(state[y], state[source], down[y + upwards])
            if changed:
                _relax_along(state[y], across[y])
                changed_in[y], settled = sweep, False
        if settled:
            break
    for y in range(height):
        for x in range(width):
            labels[y, x] = np.int32((state[y, x] - np.floor(state[y, x])) * slots)
