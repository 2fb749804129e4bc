"""How close a map is to a mask."""

import numpy as np
from numpy.typing import ArrayLike

from salient_lib.arrays import Floats, Mask
from salient_lib.errors import InputError
from salient_lib.images import to_levels
from salient_lib.scaling import check_map

BETA_SQUARED = 0.3
"""The weight of recall in F. Both papers favour precision by this much."""


def mae(saliency: Floats, mask: Mask) -> float:
    """Return the mean absolute error of a map in 0..1: Perazzi et al. (2012), Eq. 9."""
    _check(saliency, mask)
    return float(np.mean(np.abs(np.subtract(saliency, mask, dtype=np.float64))))


def precision_recall(chosen: Mask, mask: Mask) -> tuple[float, float]:
    """Return the share of chosen pixels that are object, and of object pixels that are chosen.

    A share of nothing counts as 0.
    """
    _check(chosen, mask)
    if chosen.dtype != bool:
        raise InputError("Pass the chosen pixels as a boolean array, such as saliency >= 0.5.")
    hits = np.count_nonzero(chosen & mask)
    return float(_share(hits, np.count_nonzero(chosen))), float(_share(hits, mask.sum()))


def precision_recall_curve(saliency: Floats, mask: Mask) -> tuple[Floats, Floats]:
    """Return precision and recall on choosing the pixels at or above each 8-bit level, 0 to 255."""
    _check(saliency, mask)
    levels = to_levels(saliency)
    chosen, hits = (
        np.bincount(pixels, minlength=256)[::-1].cumsum()[::-1]
        for pixels in (levels.ravel(), levels[mask])
    )
    return _share(hits, chosen), _share(hits, hits[0])


def f_measure(
    precision: ArrayLike, recall: ArrayLike, beta_squared: float = BETA_SQUARED
) -> Floats:
    """Return the weighted harmonic mean of precision and recall: Perazzi et al. (2012), Eq. 8.

    >>> round(float(f_measure(0.8, 0.5)), 3)
    0.703
    """
    p, r = np.asarray(precision), np.asarray(recall)
    return _share((1 + beta_squared) * p * r, beta_squared * p + r)


def _share(part: ArrayLike, whole: ArrayLike) -> Floats:
    share: Floats = np.divide(part, np.where(np.equal(whole, 0), np.inf, whole))
    return share


def _check(saliency: Floats | Mask, mask: Mask) -> None:
    check_map(saliency, mask.shape)
    if mask.dtype != bool:
        raise InputError(f"The mask is {mask.dtype}. Make it boolean, as read_mask does.")
