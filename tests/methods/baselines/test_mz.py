import numpy as np

from salient_lib.color import srgb_to_lab
from salient_lib.methods.baselines.mz import MZParameters, score


def test_only_blocks_along_an_outline_have_contrast():
    blocks = np.full((12, 16, 3), 100, np.uint8)
    blocks[3:8, 4:10] = (130, 100, 90)
    image = blocks.repeat(5, axis=0).repeat(5, axis=1)
    lab, expected = srgb_to_lab(blocks), np.zeros((12, 16))
    for y, x in np.ndindex(12, 16):
        for neighbour in lab[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].reshape(-1, 3):
            expected[y, x] += 1 - np.exp(-((lab[y, x] - neighbour) ** 2).sum() / 800)
    contrast = score(image, MZParameters())
    np.testing.assert_allclose(contrast, expected, atol=1e-5)
    assert contrast[3, 4] > 0.5 and not contrast[4:7, 5:9].any()
