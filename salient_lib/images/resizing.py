"""Shrink a photo to the size at which it is analysed, and resize maps."""

from functools import lru_cache

import numpy as np
from PIL import Image

from salient_lib.arguments import as_numbers, checked, refuse
from salient_lib.arrays import Floats, Integers, Pixels
from salient_lib.compiled import kernel
from salient_lib.images.levels import as_picture, to_8_bit
from salient_lib.images.opening import MAX_PIXELS

WORKING_SIDE = 400
"""The long side, in pixels, at which larger photos are analysed: the papers' scale."""


@checked(side="> 0")
def to_working_size(image: Pixels, side: int = WORKING_SIDE) -> Pixels:
    """Shrink an image by area averaging until its long side fits. Smaller ones stay as they are.

    Args:
        image: Shape (H, W) or (H, W, C), of a type that `read_image` takes.
        side: The longest side allowed, in pixels.

    Returns:
        The image as uint8, with the same channels.

    >>> to_working_size(np.zeros((600, 800, 3), np.uint8)).shape
    (300, 400, 3)
    """
    image = to_8_bit(as_picture(image))
    height, width = image.shape[:2]
    scale = side / max(height, width)
    if scale >= 1:
        return image
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return np.array(Image.fromarray(image).resize(size, Image.Resampling.BOX, reducing_gap=3))


@checked(values="H W")
def resize_map(values: Floats, shape: tuple[int, ...]) -> Floats:
    """Resize a map, by area averaging down and linear interpolation up.

    Args:
        values: The map, shape (h, w), in any units.
        shape: The (height, width) wanted. A photo's own shape will do.

    Returns:
        The map at that size, float32, unless it had that size already.

    >>> resize_map(np.array([[0.0, 1], [1, 1]]), (1, 1)).tolist()
    [[0.75]]
    """
    height, width = height_and_width(shape)
    if values.shape == (height, width):
        return values
    if height >= values.shape[0] and width >= values.shape[1]:
        larger = np.empty((height, width), np.float32)
        rows, columns = map(between_pixels, values.shape, larger.shape)
        _interpolate(np.ascontiguousarray(values, np.float32), rows, columns, larger)
        return larger
    resample = Image.Resampling.BOX if height < len(values) else Image.Resampling.BILINEAR
    return np.array(
        Image.fromarray(np.asarray(values, np.float32)).resize((width, height), resample)
    )


def block_means(image: Pixels, rows: int, columns: int) -> Floats:
    """Average a photo of working size over a grid of nearly equal blocks, without rounding."""
    means, band = np.empty((rows, columns, 3)), np.empty(3 * image.shape[1], np.uint32)
    _average_blocks(image.reshape(len(image), -1), band, means)
    return means


@kernel
def _average_blocks(lines: Pixels, band: Integers, means: Floats) -> None:
    (rows, columns, _), height, width = means.shape, len(lines), len(band) // 3
    bottom = 0
    for row in range(rows):
        top, bottom, right = bottom, ((row + 1) * height + rows // 2) // rows, 0
        for i in range(len(band)):
            band[i] = 0
        for y in range(top, bottom):
            for i in range(len(band)):
                band[i] += lines[y, i]
        for column in range(columns):
            left, right = right, ((column + 1) * width + columns // 2) // columns
            r = g = b = 0
            for x in range(3 * left, 3 * right, 3):
                r += band[np.uint64(x)]
                g += band[np.uint64(x + 1)]
                b += band[np.uint64(x + 2)]
            share = 1 / ((bottom - top) * (right - left))
            means[row, column, 0] = r * share
            means[row, column, 1] = g * share
            means[row, column, 2] = b * share


def height_and_width(shape: tuple[int, ...]) -> tuple[int, int]:
    """Return the first two lengths of a picture's shape, or refuse what is no such shape."""
    sides = as_numbers("shape", shape)
    whole = sides.shape in ((2,), (3,)) and sides.dtype.kind in "iu"
    if not (whole and sides.min() > 0 and sides[:2].prod(dtype=float) <= MAX_PIXELS):
        raise refuse("shape", "(height, width) in whole pixels", shape)
    return int(sides[0]), int(sides[1])


@lru_cache(8)
def between_pixels(coarse: int, fine: int) -> tuple[Integers, Floats]:
    """Return the coarse pixel before each fine one, and the share of the way to the next."""
    place = np.clip((np.arange(fine) + 0.5) * coarse / fine - 0.5, 0, coarse - 1)
    return place.astype(np.uint32), (place % 1).astype(np.float32)


@kernel
def _interpolate(
    values: Floats, rows: tuple[Integers, Floats], columns: tuple[Integers, Floats], out: Floats
) -> None:
    """Enlarge as Pillow's bilinear filter does, in a fifth of its time."""
    (above, down), (before, across), (height, width) = rows, columns, values.shape
    wide = np.empty((height, len(before)), np.float32)
    for y in range(height):
        for x in range(len(before)):
            left, right = values[y, before[x]], values[y, np.uint32(min(before[x] + 1, width - 1))]
            wide[y, x] = left + across[x] * (right - left)
    for y in range(len(above)):
        upper, lower, share = wide[above[y]], wide[min(above[y] + 1, height - 1)], down[y]
        for x in range(len(before)):
            out[y, x] = upper[x] + share * (lower[x] - upper[x])
