from itertools import product

import numpy as np
import pytest
from hypothesis import given
from strategies import seeds

from salient_lib import InputError
from salient_lib.editing import carve
from salient_lib.teaching import scene


def without_cheapest_seam(photo, saliency):
    grey = np.pad(photo.mean(axis=2) / 255, 1, "edge")
    energy = (
        abs(grey[1:-1, 2:] - grey[1:-1, :-2]) + abs(grey[2:, 1:-1] - grey[:-2, 1:-1]) + saliency
    )
    height, width = energy.shape
    seams = [s for s in product(range(width), repeat=height) if abs(np.diff(s)).max() <= 1]
    keep = (
        np.arange(width)
        != np.array(min(seams, key=lambda s: energy[range(height), s].sum()))[:, None]
    )
    return photo[keep].reshape(height, -1, 3), saliency[keep].reshape(height, -1)


@given(seeds)
def test_each_seam_is_the_cheapest_of_all(seed):
    rng = np.random.default_rng(seed)
    photo, saliency = rng.integers(0, 256, (4, 5, 3), np.uint8), rng.uniform(size=(4, 5))
    expected = photo, saliency
    for _ in range(3):
        expected = without_cheapest_seam(*expected)
    assert np.array_equal(carve(photo, (2, 4), saliency), expected[0])
    assert np.array_equal(
        carve(photo.swapaxes(0, 1), (4, 2), saliency.T), expected[0].swapaxes(0, 1)
    )


def test_the_map_protects_a_smooth_object_that_gradients_would_eat():
    photo, mask = scene(0, texture=2, shape=(120, 160))
    photo[mask] = 255, 0, 255

    def kept(saliency):
        return (carve(photo, (90, 100), saliency) == [255, 0, 255]).all(axis=2).sum() / mask.sum()

    assert kept(mask * 1.0) == 1 and kept(None) < 0.7


def test_carving_cannot_enlarge():
    with pytest.raises(InputError, match="at most 5×4"):
        carve(np.zeros((4, 5)), (6, 4))
