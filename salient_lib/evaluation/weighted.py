"""The weighted F-measure (Margolin, Zelnik-Manor and Tal 2014)."""

import numpy as np

from salient_lib.arrays import Floats, Integers, Mask, Pixels
from salient_lib.compiled import kernel
from salient_lib.evaluation.metrics import f_measure, share

RADIUS = 3
_BELL = np.exp(-(np.arange(-RADIUS, RADIUS + 1) ** 2) / (2 * 5**2))
_BELL /= _BELL.sum()
_FAR = 150
# A false alarm weighs from 1 beside the object to 2 far from it, by squared distance.
_IMPORTANCE = 2 - 0.5 ** (np.sqrt(np.arange(_FAR**2 + 1)) / 5)


def weighted_f(levels: Pixels, values: Floats, mask: Mask) -> float:
    """Return F (beta = 1) from errors that are weighed by their place, with no threshold.

    A miss is forgiven as far as its neighbours were found, and a false alarm counts for more the
    further it is from the object. The map is `values[levels]`. An empty mask scores 0.
    """
    objects = np.count_nonzero(mask)
    if objects == 0:
        return 0.0
    misses, false_alarms = _weighted_errors(levels, values, mask, _nearest_in_column(mask))
    hits = objects - misses
    return float(f_measure(share(hits, hits + false_alarms), hits / objects, 1))


@kernel
def _nearest_in_column(mask: Mask) -> Integers:
    """Return the row of the nearest object pixel in each pixel's column, the upper one in a tie."""
    height, width = mask.shape
    nearest = np.empty((height, width), np.int32)
    seen = np.full(width, -(2**20), np.int32)
    for y in range(height):
        for x in range(width):
            seen[x] = y if mask[y, x] else seen[x]
            nearest[y, x] = seen[x]
    seen[:] = 2**20
    for y in range(height - 1, -1, -1):
        for x in range(width):
            seen[x] = y if mask[y, x] else seen[x]
            nearest[y, x] = seen[x] if seen[x] - y < y - nearest[y, x] else nearest[y, x]
    return nearest


@kernel
def _nearest_column(y: int, rows: Integers, columns: Integers) -> None:
    """Fill in which column holds the object pixel nearest to each pixel of row y.

    Each column's squared distance is a parabola along the row, and we keep their lower envelope.
    SciPy's transform gives the same answer, ties included, but takes longer than all the rest.
    """
    kept, heights, top = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64), -1
    for x in range(len(rows)):
        if abs(rows[x]) == 2**20:
            continue
        height = (rows[x] - y) ** 2 + x * x
        while top > 0 and (heights[top] - heights[top - 1]) * (x - kept[top]) > (
            height - heights[top]
        ) * (kept[top] - kept[top - 1]):
            top -= 1
        top += 1
        kept[top], heights[top] = x, height
    k = 0
    for x in range(len(rows)):
        while k < top and heights[k + 1] - heights[k] < 2 * x * (kept[k + 1] - kept[k]):
            k += 1
        columns[x] = kept[k]


@kernel
def _weighted_errors(
    levels: Pixels, values: Floats, mask: Mask, rows: Integers
) -> tuple[float, float]:
    height, width = mask.shape
    size = 2 * RADIUS + 1
    columns, errors = np.empty(width, np.int64), np.zeros(width + 2 * RADIUS)
    # The last few rows of errors, blurred along the row. Outside the picture they are zero.
    recent, blurred = np.zeros((size, width)), np.empty(width)
    misses = false_alarms = 0.0
    for y in range(height + RADIUS):
        recent[y % size] = 0
        if y < height:
            _nearest_column(y, rows[y], columns)
            for x in range(width):
                column = np.uint64(columns[x])
                row = rows[y, column]
                # Outside the object, a pixel stands in for the nearest one inside.
                errors[x + RADIUS] = 1 - values[levels[np.uint64(row), column]]
                squared = min((row - y) ** 2 + (columns[x] - x) ** 2, _FAR**2)
                false_alarms += (
                    values[levels[y, x]] * _IMPORTANCE[np.uint64(squared)] * (squared > 0)
                )
            for k in range(size):
                shifted, total = errors[k:], recent[y % size]
                for x in range(width):
                    total[x] += _BELL[k] * shifted[x]
        centre = y - RADIUS
        if centre >= 0 and mask[centre].any():
            blurred[:] = 0
            for k in range(size):
                source = recent[(y + 1 + k) % size]
                for x in range(width):
                    blurred[x] += _BELL[k] * source[x]
            for x in range(width):
                misses += min(1 - values[levels[centre, x]], blurred[x]) * mask[centre, x]
    return misses, false_alarms
