import numpy as np
import pytest
from skimage.color import rgb2lab

from salient_lib import InputError
from salient_lib.color import srgb_to_lab


def test_lab_agrees_with_scikit_image_across_the_cube():
    levels = np.r_[0:16, 16:256:5, 255].astype(np.uint8)
    cube = np.stack(np.meshgrid(levels, levels, levels), axis=-1)
    assert np.abs(srgb_to_lab(cube) - rgb2lab(cube)).max() < 0.01


def test_greys_have_no_chroma_and_span_the_lightness_scale():
    lab = srgb_to_lab(np.repeat(np.arange(256, dtype=np.uint8)[:, None], 3, axis=1))
    assert np.abs(lab[:, 1:]).max() < 1e-3
    assert lab[[0, -1], 0] == pytest.approx([0, 100], abs=1e-3)


@pytest.mark.parametrize("colors", [np.zeros((2, 3)), np.zeros((2, 4), np.uint8)])
def test_other_arrays_are_refused(colors):
    with pytest.raises(InputError, match="read_image"):
        srgb_to_lab(colors)
