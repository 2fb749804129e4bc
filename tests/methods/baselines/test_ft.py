import numpy as np
from scipy.ndimage import convolve
from skimage.color import rgb2lab

from salient_lib.methods.baselines.ft import FTParameters, score


def test_scores_are_squared_distances_of_blurred_pixels_from_the_mean(flower):
    lab = rgb2lab(flower)
    blurred = convolve(lab, np.outer([1, 2, 1], [1, 2, 1])[..., None] / 16)
    expected = np.linalg.norm(blurred - lab.mean(axis=(0, 1)), axis=2)
    np.testing.assert_allclose(np.sqrt(score(flower, FTParameters())), expected, atol=0.02)
