"""Bring a coarse map to every pixel of a photo, along the photo's own edges.

This is a joint bilateral filter (Petschnigg et al. 2004; Eisemann and Durand 2004), used to
up-sample as by Kopf et al. (2007). Perazzi et al. (2012) take the idea from Dolson et al. (2010).
"""

from typing import Literal

import numpy as np

from salient_lib.arguments import checked
from salient_lib.arrays import Floats, Numbers, Pixels
from salient_lib.color import srgb_to_lab
from salient_lib.compiled import kernel
from salient_lib.errors import InputError
from salient_lib.filters.gaussian import Backend, covering_grid, gaussian_sums
from salient_lib.images import WORKING_SIDE, ImageSource, read_image

ColorSpace = Literal["rgb", "lab"]

_BAND_PIXELS = 2**20
_LEAST_WEIGHT = 1e-12


@checked(coarse="h w", sigma_xy="> 0", sigma_color="> 0", step="> 0")
def upsample(
    coarse: Floats,
    colors: ImageSource,
    image: ImageSource,
    sigma_xy: float,
    sigma_color: float,
    space: ColorSpace = "rgb",
    backend: Backend = "auto",
    step: int = 1,
) -> Floats:
    """Give each pixel the mean of the coarse values that are near it and of its colour.

    Perazzi et al. (2012), Eq. 6: a Gaussian filter over position and colour. A pixel whose colour
    matches no sample nearby keeps the coarse value at its position.

    Args:
        coarse: The map to refine, shape (h, w).
        colors: The sRGB colour at which each of its values sits, shape (h, w, 3).
        image: The photo at full size, H by W. Both are read by `read_image`.
        sigma_xy: The reach in position, in pixels of a photo whose long side is 400.
        sigma_color: The reach in colour, in 8-bit levels or in Lab units.
        space: Where colours are compared: "rgb" or "lab".
        backend: As in `gaussian_filter`.
        step: The gap between samples of the coarse map, in the units of `sigma_xy`.

    Returns:
        The map at full size, float32, shape (H, W).

    >>> colors = np.array([[[0, 0, 0], [255, 255, 255]]], np.uint8)
    >>> image = colors[:, [0, 1, 1, 1]]  # one black pixel, then three white
    >>> upsample(np.array([[0.0, 1]]), colors, image, 400, 30).round(2).tolist()
    [[0.0, 1.0, 1.0, 1.0]]
    """
    colors, image = read_image(colors), read_image(image)
    if colors.shape[:2] != coarse.shape or not np.isfinite(coarse).all():
        raise InputError(f"Pass a finite coarse map of the size of its colors, {colors.shape[:2]}.")
    height, width = image.shape[:2]
    sigma = sigma_xy * max(height, width) / WORKING_SIDE

    def features(pixels: Pixels, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        colors = np.ravel(srgb_to_lab(pixels) if space == "lab" else pixels)
        return _features(colors, x / sigma, y / sigma, np.float32(1 / sigma_color))

    rows, columns = coarse.shape
    step = max(1, round(step * max(rows, columns) / WORKING_SIDE))
    samples, sampled_box = features(
        colors[::step].take(np.arange(0, columns, step), axis=1),
        _centres(columns, width)[::step],
        _centres(rows, height)[::step],
    )
    values = np.ones((2, samples.shape[1]), np.float32)
    values[0] = coarse[::step, ::step].ravel()

    fine = np.empty((height, width), np.float32)
    x, y = _centres(width, width), _centres(height, height)
    band_rows = max(1, _BAND_PIXELS // width)
    for top in range(0, height, band_rows):
        band = slice(top, top + band_rows)
        at, box = features(image[band], x, y[band])
        sums = gaussian_sums(values, samples, at, covering_grid(sampled_box, box), backend)
        total, weight = sums.reshape(2, -1, width)
        if weight.min() < _LEAST_WEIGHT:
            row, column = np.nonzero(weight < _LEAST_WEIGHT)
            total[row, column] = coarse[(top + row) * rows // height, column * columns // width]
            weight[row, column] = 1
        np.divide(total, weight, out=fine[band])
    return fine


def _centres(count: int, length: int) -> Floats:
    """Return the centres of `count` equal cells that cover `length` pixels."""
    return (np.arange(count, dtype=np.float32) + 0.5) * np.float32(length / count)


@kernel
def _features(colors: Numbers, x: Floats, y: Floats, scale: np.float32) -> tuple[Floats, Floats]:
    """Return each pixel's x, y and scaled colour, shape (5, N), and their box, shape (5, 2)."""
    planes = np.empty((5, len(y), len(x)), np.float32)
    r0, g0, b0 = r1, g1, b1 = colors[0] * scale, colors[1] * scale, colors[2] * scale
    for row in range(len(y)):
        line, down = colors[3 * row * len(x) :], y[row]
        for i in range(len(x)):
            planes[0, row, i], planes[1, row, i] = x[i], down
        for i in range(len(x)):
            r, g, b = line[3 * i] * scale, line[3 * i + 1] * scale, line[3 * i + 2] * scale
            planes[2, row, i], planes[3, row, i], planes[4, row, i] = r, g, b
            r0, g0, b0 = np.fmin(r0, r), np.fmin(g0, g), np.fmin(b0, b)
            r1, g1, b1 = np.fmax(r1, r), np.fmax(g1, g), np.fmax(b1, b)
    box = np.array(((x[0], x[-1]), (y[0], y[-1]), (r0, r1), (g0, g1), (b0, b1)))
    return planes.reshape(5, -1), box
