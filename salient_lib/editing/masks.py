"""From a map to a mask: thresholds, and the minimum cut of Perazzi et al. (2012), §5.4."""

from typing import NamedTuple

import numpy as np

from salient_lib.arguments import as_floats, checked, refuse
from salient_lib.arrays import Floats, Mask, Numbers, Pixels
from salient_lib.color import srgb_to_lab
from salient_lib.editing.cuts import best_mask, refine_border
from salient_lib.editing.source import MapSource, map_of
from salient_lib.errors import InputError
from salient_lib.filters import enlarge
from salient_lib.images import WORKING_SIDE, ImageSource, read_photo, resize_map, to_working_size
from salient_lib.regions import geodesic_superpixels
from salient_lib.scaling import adaptive_threshold, as_map

SMOOTHNESS = 2.0
"""The default cost of a pixel of border where the colour does not change."""

PIXELS_PER_GROUP = 64
"""The size of the superpixels between which the fast cut is first made."""

MAX_CUT_PIXELS = 2048**2


class Energy(NamedTuple):
    """What a mask costs: the sum of the weights of the neighbours it parts, less its `gain`.

    Attributes:
        gain: What each pixel earns by being in the mask, from -1 to 1, shape (H, W).
        across: The cost of parting a pixel from the one on its right, shape (H, W - 1).
        down: The cost of parting a pixel from the one below, shape (H - 1, W).
    """

    gain: Floats
    across: Floats
    down: Floats

    @checked()
    def of(self, mask: Mask) -> float:
        """Return the energy of one mask.

        >>> energy = Energy(np.array([[1.0, -1]]), np.array([[0.25]]), np.empty((0, 2)))
        >>> energy.of(np.array([[True, False]]))
        -0.75
        """
        if mask.shape != self.gain.shape:
            raise refuse("mask", f"an array of shape {self.gain.shape}", mask)
        border = (
            self.across[mask[:, 1:] != mask[:, :-1]].sum() + self.down[mask[1:] != mask[:-1]].sum()
        )
        return float(border - self.gain[mask].sum())


@checked()
def threshold_mask(saliency: Numbers, threshold: float | None = None) -> Mask:
    """Choose the pixels at or above a threshold, by default twice the map's mean.

    The adaptive threshold chooses nothing from an all-zero map.

    Args:
        saliency: A map in 0..1, of any shape.
        threshold: From 0 to 1. By default, Eq. 7 of Perazzi et al. (2012).

    Returns:
        Booleans of the map's shape.

    >>> threshold_mask(np.array([0, 0, 0.2, 0.6])).tolist()
    [False, False, False, True]
    """
    saliency = as_map(saliency)
    if threshold is None:
        return (saliency >= adaptive_threshold(saliency)) & (saliency > 0)
    if not 0 <= threshold <= 1:
        raise InputError(f"Choose a threshold from 0 to 1, not {threshold}.")
    return saliency >= threshold


@checked(saliency="H W", lab="H W 3")
def cut_energy(
    saliency: Numbers, lab: Floats, smoothness: float = SMOOTHNESS, threshold: float | None = None
) -> Energy:
    """Set up the cut: the map is the data term, and colour differences the smoothness term.

    A pixel gains its saliency less the threshold: by default the adaptive one, but at most 0.5,
    since twice the mean would leave an object that fills half the photo nothing to gain. Parting
    two neighbours costs `smoothness` × exp(-ΔE² / 2m), where m is the mean ΔE² of neighbours.
    That term is GrabCut's (Rother, Kolmogorov and Blake 2004), after Boykov and Jolly (2001).

    Args:
        saliency: A map in 0..1, shape (H, W).
        lab: A Lab image, shape (H, W, 3).
        smoothness: The cost of a pixel of border where the colour does not change.
        threshold: The saliency at which a pixel gains nothing, from 0 to 1.

    Returns:
        The gains and costs of every mask.

    >>> energy = cut_energy(np.array([[0.0, 1]]), np.zeros((1, 2, 3)), smoothness=2)
    >>> energy.gain.tolist(), energy.across.tolist()
    ([[-0.5, 0.5]], [[2.0]])
    """
    if not (0 <= smoothness <= 1000 and (threshold is None or 0 <= threshold <= 1)):
        raise InputError("Choose a smoothness from 0 to 1000, and a threshold from 0 to 1.")
    saliency = as_map(saliency)
    planes = np.moveaxis(lab, -1, 0)
    gaps = [np.sum(np.diff(planes, axis=axis) ** 2, axis=0) for axis in (2, 1)]
    mean = float(sum(gap.sum() for gap in gaps)) / max(sum(gap.size for gap in gaps), 1)
    across, down = (smoothness * np.exp(gap / (-2 * mean - 1e-6)) for gap in gaps)
    if threshold is None:
        threshold = min(adaptive_threshold(saliency), 0.5)
    return Energy(saliency - threshold, across, down)


@checked()
def min_cut(energy: Energy) -> Mask:
    """Return the mask of least energy, exactly.

    Args:
        energy: Such as `cut_energy` returns, for at most 2048 × 2048 pixels.

    Returns:
        Booleans of shape (H, W).

    >>> gain, across = np.array([[1, -0.2, 1]]), np.array([[0.5, 0.5]])
    >>> # a hole saves 0.2, and costs 1
    >>> min_cut(Energy(gain, across, np.empty((0, 3)))).tolist()
    [[True, True, True]]
    """
    gain, across, down = (as_floats(name, part) for name, part in energy._asdict().items())
    if gain.ndim != 2 or (across.shape, down.shape) != (gain[:, 1:].shape, gain[1:].shape):
        raise InputError("An Energy's parts have shapes (H, W), (H, W - 1) and (H - 1, W).")
    if gain.size > MAX_CUT_PIXELS:
        raise InputError("This grid is too large to cut whole. min_cut_mask shrinks it first.")
    if not (np.isfinite(gain).all() and (across >= 0).all() and (down >= 0).all()):
        raise InputError("An Energy's gains must be finite, and its costs zero or more.")
    return best_mask(gain, across, down, np.arange(gain.size).reshape(gain.shape))


@checked()
def min_cut_mask(
    image: ImageSource,
    saliency: MapSource,
    smoothness: float = SMOOTHNESS,
    *,
    threshold: float | None = None,
    exact: bool = False,
) -> Mask:
    """Choose the salient pixels so that the mask's border is short and follows colour edges.

    Args:
        image: The photo. The cut is made at working size, then brought back to full size.
        saliency: Its map in 0..1, or a method that makes one.
        smoothness: The cost of a pixel of border where the colour does not change, at a long
            side of 400. Zero gives the plain threshold; more removes specks, then thin parts.
        threshold: The saliency above which a pixel would rather be chosen; by default adaptive.
        exact: Cut the whole pixel grid. The default is many times faster: it cuts between small
            superpixels, and then between the pixels near that border. At a high smoothness it
            gives up on a small object sooner.

    Returns:
        Booleans of shape (H, W).

    >>> saliency = np.array([[0.0] * 300 + [1.0] * 100])
    >>> saliency[0, 50] = 1  # a speck, which cannot pay for its border
    >>> int(min_cut_mask(np.zeros((1, 400)), saliency).sum())
    100
    """
    source = read_photo(image)
    photo, found = source.pixels, map_of(source, saliency, source.pixels.shape)
    small, mask = cut_at_working_size(photo, found, smoothness, threshold, exact)
    return enlarge(mask.astype(np.float32), small, photo) > 0.5


def cut_at_working_size(
    photo: Pixels, saliency: Floats, smoothness: float, threshold: float | None, exact: bool
) -> tuple[Pixels, Mask]:
    """Return the shrunken photo and its mask; see `min_cut_mask`."""
    small = to_working_size(photo)
    lab = srgb_to_lab(small)
    # Area grows faster than border, so a smaller picture needs a smaller price.
    price = smoothness * max(small.shape[:2]) / WORKING_SIDE
    energy = cut_energy(resize_map(saliency, small.shape[:2]), lab, price, threshold)
    # Below a quarter, one pixel can pay for its own border, and superpixels would hide that.
    if exact or price < 0.25 or energy.gain.size < 100 * PIXELS_PER_GROUP:
        mask = min_cut(energy)
    else:
        groups = geodesic_superpixels(lab, energy.gain.size // PIXELS_PER_GROUP, 1)
        mask = refine_border(*energy, best_mask(*energy, groups))
    return small, mask
