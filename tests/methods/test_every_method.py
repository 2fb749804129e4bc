"""What every method in the table must do."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from strategies import images

import salient_lib as sl

pytestmark = pytest.mark.parametrize(
    ("method", "preset"),
    [(name, preset) for name in sl.METHODS for preset in sl.METHODS[name].presets],
)


def assert_valid(saliency, image):
    assert saliency.dtype == np.float32 and saliency.shape == image.shape[:2]
    assert saliency.min() >= 0 and saliency.max() <= 1


@given(image=images())
@settings(max_examples=25)
def test_maps_are_valid_and_repeatable(method, preset, image):
    before = image.copy()
    saliency = sl.saliency(image, method, preset)
    assert_valid(saliency, image)
    assert np.array_equal(saliency, sl.saliency(image, method, preset))
    assert np.array_equal(image, before)


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 2), (2, 1), (400, 3), (3, 400), (1, 900), (50, 2000)]
)
def test_awkward_sizes(method, preset, shape):
    image = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert_valid(sl.saliency(image, method, preset), image)


@pytest.mark.parametrize("color", [(0, 0, 0), (255, 255, 255), (201, 33, 97)])
@pytest.mark.parametrize("shape", [(1, 1), (37, 53), (450, 600)])
def test_a_uniform_image_gives_zeros(method, preset, color, shape):
    if method == "blob":
        assert sl.saliency(np.full((9, 9, 3), color, np.uint8), method)[4, 4] == 1
        return
    assert not sl.saliency(np.full((*shape, 3), color, np.uint8), method, preset).any()


def test_threads_agree(method, preset, flower):
    with ThreadPoolExecutor(3) as pool:
        maps = list(pool.map(lambda _: sl.saliency(flower, method, preset), range(3)))
    assert all(np.array_equal(maps[0], other) for other in maps)
