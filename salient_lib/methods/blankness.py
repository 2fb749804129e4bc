"""Tell a photo in which nothing stands out from one that is only faint, and amplify the latter."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from salient_lib.arrays import Floats, Pixels
from salient_lib.color import srgb_to_lab
from salient_lib.cues import peak_contrast
from salient_lib.images import resize_map, to_working_size
from salient_lib.images.resizing import block_means

CLEAR_OF_NOISE = 5.75
"""How many standard deviations of the noise an edge must have. Noise alone reaches about 5."""

FAINTEST_EDGE = np.array([0.8, 1.6, 1.6])
"""The least step in luma and chroma, in levels per unit of `min_contrast`: over JPEG's bands."""

GREEN_PER_CONTRAST = 12
"""Colours 120 levels of green apart are over 20 apart in Lab, so one is 10 from any mean."""

_TO_YCBCR = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], "f4")

FAINT_SPAN, USUAL_SPAN = 80, 160
"""A photo whose 8-bit levels span less than the first is amplified to span the second."""


def is_blank(image: Pixels, min_contrast: float) -> bool:
    """Say whether nothing stands out, so that stretching a map would only magnify noise.

    A patch that is `min_contrast` from the mean colour stands out. So does a smaller or fainter
    thing, if its edge is far sharper than is usual in this photo. Shading has no such edge.
    """
    longest = max(image.shape[:2])
    across = min(max(longest // 5, 4), 16)
    # Most photos show by their green alone that they are not blank.
    green = block_means(
        image, *(max(1, n * across // max(longest, across)) for n in image.shape[:2])
    )[..., 1]
    if green.max() - green.min() >= GREEN_PER_CONTRAST * max(min_contrast, 10):
        return False
    patches = to_working_size(image, across)
    if peak_contrast(srgb_to_lab(patches).reshape(-1, 3)) >= min_contrast:
        return False
    planes = np.moveaxis(image @ _TO_YCBCR.T, -1, 0)
    for block in {max(2, longest // 100), max(2, longest // 40)}:
        shape = tuple(max(1, side // block) for side in image.shape[:2])
        means = np.dstack([resize_map(plane, shape) for plane in planes])
        bends = np.vstack([_bends(means), _bends(means.swapaxes(0, 1))])
        if len(bends) >= 40:
            usual, rare, sharpest = np.quantile(bends, [0.5, 0.85, 1], axis=0)
            # A ground that is quite flat has no bands, and so shows an edge of half the size.
            floor = min_contrast * FAINTEST_EDGE * (0.5 if rare.max() < 0.1 else 1)
            # The median size of Gaussian noise is 0.6745 standard deviations.
            if (sharpest > np.hypot(CLEAR_OF_NOISE * usual / 0.6745, floor)).any():
                return False
    return True


def _bends(means: Floats) -> Floats:
    """Return the size of each second difference down an (H, W, 3) array: a step's own height."""
    return np.abs(means[:-4] - 2 * means[2:-2] + means[4:]).reshape(-1, 3)


def amplifier(image: Pixels) -> Callable[[Pixels], Pixels] | None:
    """Return what gives a faint photo the contrast that methods' constants expect, if it is one."""
    # Most photos show at a glance that they are not faint.
    if np.ptp(image[::16, ::16, 1]) >= 1.5 * FAINT_SPAN:
        return None
    low, high = np.transpose(Image.fromarray(to_working_size(image, 100)).getextrema())
    span = (high - low).max()
    if not 0 < span < FAINT_SPAN:
        return None
    levels = (np.arange(256) - (low + high)[:, None] / 2) * (USUAL_SPAN / span) + 128
    table = np.rint(levels.clip(0, 255)).astype(int).ravel().tolist()
    return lambda pixels: np.array(Image.fromarray(pixels).point(table))
