"""The first step of the methods built on regions, and its settings."""

from dataclasses import dataclass

from salient_lib.arguments import checked
from salient_lib.arrays import Pixels
from salient_lib.color import srgb_to_lab
from salient_lib.errors import InputError
from salient_lib.images import read_image
from salient_lib.methods.parameters import Parameters, between
from salient_lib.regions import (
    Elements,
    Superpixels,
    geodesic_superpixels,
    merged_superpixels,
    slic_superpixels,
)
from salient_lib.regions.superpixels import COST_UNIT, MAX_STEP_COST


@dataclass(frozen=True)
class RegionParameters(Parameters):
    """The settings that region-based methods share.

    Attributes:
        n_elements: About how many superpixels to make. The default adapts to a tiny image.
        superpixels: "geodesic", "merged" (which keeps more outlines) or "slic".
        iterations: Rounds of k-means for the superpixels.
        step_cost: What a geodesic step costs beyond its colour difference.
    """

    n_elements: int = between(1, 40_000, default=400)
    superpixels: Superpixels = "geodesic"
    iterations: int = between(1, 100, default=1)
    step_cost: float = between(COST_UNIT, MAX_STEP_COST, default=1.0)


def element_count(wanted: int, default: int, image: Pixels) -> int:
    """Fit the default to a tiny image, but refuse a request for more elements than pixels."""
    pixels = image.size // 3
    if wanted > pixels and wanted != default:
        raise InputError(f"Set n_elements to at most {pixels}, the number of pixels analysed.")
    return min(wanted, pixels)


@checked()
def abstract(image: Pixels, p: RegionParameters) -> Elements:
    """Reduce an image to its elements: Perazzi et al. (2012), §4.1; Wu et al. (2016), Eq. 1.

    Args:
        image: A photo; see `read_image`. It is not shrunk.
        p: The settings.

    Returns:
        About `p.n_elements` elements.

    >>> import numpy as np
    >>> image = np.array([[[0, 0, 0]] * 2 + [[255, 255, 255]] * 4], np.uint8)
    >>> abstract(image, RegionParameters(n_elements=2)).area.tolist()
    [2.0, 4.0]
    """
    image = read_image(image)
    lab = srgb_to_lab(image)
    count = element_count(p.n_elements, type(p).n_elements, image)
    if p.superpixels == "slic":
        return Elements.from_labels(slic_superpixels(lab, count, p.iterations), lab)
    split = merged_superpixels if p.superpixels == "merged" else geodesic_superpixels
    return Elements.from_labels(split(lab, count, p.iterations, p.step_cost), lab)
