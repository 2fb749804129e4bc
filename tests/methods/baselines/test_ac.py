import numpy as np

from salient_lib.color import srgb_to_lab
from salient_lib.methods.baselines.ac import ACParameters, score


def test_matches_a_loop_over_three_surrounds():
    image = np.random.default_rng(0).integers(0, 256, (16, 21, 3), np.uint8)
    lab, expected = srgb_to_lab(image).astype(float), np.zeros((16, 21))
    for y, x in np.ndindex(16, 21):
        for r in (2, 4, 8):
            surround = lab[max(y - r, 0) : y + r + 1, max(x - r, 0) : x + r + 1]
            expected[y, x] += ((lab[y, x] - surround.mean(axis=(0, 1))) ** 2).sum()
    np.testing.assert_allclose(score(image, ACParameters()), expected, rtol=1e-4)
