"""Minimum barrier: every path from the border to an object must span a wide range of colour."""

from dataclasses import dataclass

import numpy as np

from salient_lib.arrays import Floats, Pixels
from salient_lib.color import srgb_to_lab
from salient_lib.compiled import kernel
from salient_lib.images import to_levels, to_working_size
from salient_lib.methods.method import Method, Stages
from salient_lib.methods.parameters import Parameters, between
from salient_lib.scaling import sigmoid, stretch


@dataclass(frozen=True)
class MBParameters(Parameters):
    """The settings of MB+.

    Attributes:
        side: The long side, in pixels, at which the photo is analysed.
        passes: How many raster scans approximate the distance.
        margin: The width of the border whose colours are taken for background, as a share.
        floor: Added to the variances of the border's colours, in squared 8-bit levels.
        smoothing: Specks narrower than this many pixels, times the root of the map's mean, go.
        steepness: The slope of the closing sigmoid.
        trim_frame: Whether to look only inside a plain frame.
    """

    side: int = between(8, 400, default=300)
    passes: int = between(1, 100, default=3)
    margin: float = between(0, 0.5, default=0.1)
    floor: float = between(1e-3, 1e6, default=50.0)
    smoothing: float = between(0, 400, default=50.0)
    steepness: float = between(0.1, 50, default=10.0)
    trim_frame: bool = True


@kernel
def barrier_distance(plane: Floats, passes: int) -> Floats:
    """Return, for each pixel, about the least range of values on any path to it from the border."""
    height, width = plane.shape
    distance, low, high = np.zeros_like(plane), plane.copy(), plane.copy()
    distance[1:-1, 1:-1] = np.inf
    for scan in range(passes):
        way = 1 - 2 * (scan % 2)
        for y in range(1, height - 1) if way == 1 else range(height - 2, 0, -1):
            for x in range(1, width - 1) if way == 1 else range(width - 2, 0, -1):
                for row, column in ((y, x - way), (y - way, x)):
                    least = min(low[row, column], plane[y, x])
                    most = max(high[row, column], plane[y, x])
                    if most - least < distance[y, x]:
                        distance[y, x], low[y, x], high[y, x] = most - least, least, most
    return distance


def backgroundness(image: Pixels, margin: float, floor: float) -> Floats:
    """Sum each pixel's whitened distances from the four sides' colours, less the largest."""
    colors = np.moveaxis(image, -1, 0).astype(np.float32, order="C")
    rows, columns = (max(1, round(margin * side)) for side in image.shape[:2])
    distances = []
    for strip in (
        colors[:, :rows],
        colors[:, -rows:],
        colors[..., :columns],
        colors[..., -columns:],
    ):
        samples = strip.reshape(3, -1)
        variances, axes = np.linalg.eigh(np.cov(samples, bias=True) + floor * np.eye(3))
        whiten = (axes / np.sqrt(variances)).T.astype(np.float32)
        offsets = whiten @ colors.reshape(3, -1) - whiten @ samples.mean(axis=1, keepdims=True)
        distances.append(stretch(np.abs(offsets).sum(axis=0)))
    return stretch(np.sum(distances, axis=0) - np.max(distances, axis=0)).reshape(image.shape[:2])


def without_specks(levels: Pixels, width: int) -> Pixels:
    """Remove bright specks, then dark ones, that no square of this width fits in."""
    for _ in ("bright", "dark"):
        levels = ~_regrow(_least_down(_least_down(levels.T, width).T, width), levels)
    return levels


def _least_down(levels: Pixels, width: int) -> Pixels:
    """Take the least of `width` rows. Two windows side by side make one twice as wide."""
    least, covered = np.pad(levels, ((width // 2, (width - 1) // 2), (0, 0)), "edge"), 1
    while step := min(covered, width - covered):
        least, covered = np.minimum(least[:-step], least[step:]), covered + step
    return np.ascontiguousarray(least)


@kernel
def _regrow(seed: Pixels, ceiling: Pixels) -> Pixels:
    """Let values spread to their eight neighbours, never above the ceiling, until none can."""
    height, width = seed.shape
    grown = np.zeros((height + 2, width + 2), np.uint8)
    grown[1:-1, 1:-1] = seed
    # The sweep in which each row last changed. Only those have anything new to offer.
    changed_in, sweep = np.zeros(height + 2, np.int64), 0
    while changed_in.max() >= sweep - 1:
        way = 1 - 2 * (sweep % 2)
        for y in range(1, height + 1) if way == 1 else range(height, 0, -1):
            if changed_in[y - way] < sweep - 1:
                continue
            row, before, limit, changed = grown[y, 1:], grown[y - way], ceiling[y - 1], sweep == 0
            for x in range(width):
                value = min(max(row[x], before[x], before[x + 1], before[x + 2]), limit[x])
                changed |= value != row[x]
                row[x] = value
            if changed:
                changed_in[y], rightwards, leftwards = sweep, row[0], row[width - 1]
                for x in range(width):
                    back = np.uint64(width - 1 - x)
                    row[x] = rightwards = min(max(rightwards, row[x]), limit[x])
                    row[back] = leftwards = min(max(leftwards, row[back]), limit[back])
        sweep += 1
    return grown[1:-1, 1:-1].copy()


def _median_down(planes: Floats) -> Floats:
    """Take the median of five rows, by discarding the least and the greatest of the first four."""
    padded = np.pad(planes, ((0, 0), (2, 2), (0, 0)), "edge")
    a, b, c, d, e = (padded[:, shift : shift + planes.shape[1]] for shift in range(5))
    one = np.maximum(np.minimum(a, b), np.minimum(c, d))
    other = np.minimum(np.maximum(a, b), np.maximum(c, d))
    median: Floats = np.maximum(np.minimum(one, other), np.minimum(np.maximum(one, other), e))
    return median


def score(image: Pixels, p: MBParameters) -> Floats:
    image = to_working_size(image, p.side)
    # The authors' Lab has 8 bits, in which L runs to 255.
    planes = (
        np.moveaxis(srgb_to_lab(image), -1, 0) * np.array([2.55, 1, 1], np.float32)[:, None, None]
    )
    planes = np.ascontiguousarray(_median_down(_median_down(planes.mT).mT))
    barrier = stretch(np.sum([barrier_distance(plane, p.passes) for plane in planes], axis=0))
    y, x = (np.linspace(-1, 1, side, dtype=np.float32) for side in barrier.shape)
    central = 1 - np.sqrt((y[:, None] ** 2 + x**2) / 2)
    both = stretch((barrier + backgroundness(image, p.margin, p.floor)) * central)
    width = max(3, int(p.smoothing * both.mean() ** 0.5 * max(both.shape) / 300))
    smooth = stretch(without_specks(to_levels(both), width).astype(np.float32))
    if not smooth.any():
        # A lone object that is narrower than the square would otherwise leave nothing.
        return both
    middle = (smooth[smooth >= 0.5].mean() + smooth[smooth < 0.5].mean()) / 2
    return sigmoid(p.steepness * (smooth - middle))


METHOD = Method[Stages](
    score,
    "MB+",
    "Zhang, Sclaroff, Lin, Shen, Price and Měch (2015), "
    "Minimum barrier salient object detection at 80 FPS",
    MBParameters(),
    "Checked against the authors' MATLAB and C++, whose constants it uses. Our median filter runs "
    "along rows and then columns, we find picture frames by their colour, and we never enlarge a "
    "photo. A notice with the authors' program says that a patent was pending on part of it.",
    name="mb",
    family="background priors",
    style=("#FDB462", "-"),
)
