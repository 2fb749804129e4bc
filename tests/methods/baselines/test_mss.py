import numpy as np

import salient_lib as sl
from salient_lib.color import srgb_to_lab
from salient_lib.methods.baselines.mss import MSSParameters, score


def test_matches_a_loop_over_centred_rectangles():
    image = np.random.default_rng(0).integers(0, 256, (11, 14, 3), np.uint8)
    lab, expected = srgb_to_lab(image).astype(float), np.zeros((11, 14))
    padded = np.pad(lab, [(1, 1), (1, 1), (0, 0)], mode="edge")
    weights = np.exp(-np.array([[2, 1, 2], [1, 0, 1], [2, 1, 2]]) / 18)
    for y, x in np.ndindex(11, 14):
        dy, dx = min(y, 10 - y), min(x, 13 - x)
        surround = lab[y - dy : y + dy + 1, x - dx : x + dx + 1].mean(axis=(0, 1))
        blurred = np.tensordot(weights / weights.sum(), padded[y : y + 3, x : x + 3])
        expected[y, x] = ((blurred - surround) ** 2).sum()
    np.testing.assert_allclose(score(image, MSSParameters()), expected, rtol=1e-4)


def test_an_object_cut_by_the_border_is_not_salient():
    image = np.zeros((60, 80))
    image[:14, :14] = image[23:37, 33:47] = 1
    saliency = sl.saliency(image, "mss")
    assert saliency[5, 5] < 0.01 and saliency[30, 40] > 0.9
