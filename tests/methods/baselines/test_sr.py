import numpy as np
from scipy.linalg import dft

import salient_lib as sl
from salient_lib.methods.baselines.sr import SRParameters, score


def test_matches_the_formula_in_amplitude_and_phase():
    grey = np.random.default_rng(0).integers(0, 256, (9, 12), np.uint8)
    spectrum = dft(9) @ grey @ dft(12)
    log = np.log(abs(spectrum))
    padded = np.pad(log, 1, mode="edge")
    trend = np.array([[padded[y : y + 3, x : x + 3].mean() for x in range(12)] for y in range(9)])
    residual = np.exp(log - trend + 1j * np.angle(spectrum))
    expected = abs(dft(9).conj() @ residual @ dft(12).conj() / grey.size) ** 2
    np.testing.assert_allclose(score(np.dstack([grey] * 3), SRParameters(sigma=0)), expected)


def test_a_small_spot_beats_brighter_smooth_shading():
    y, x = np.mgrid[:192, :256]
    image = 0.2 + 0.7 * np.exp(-((y - 96) ** 2 + (x - 90) ** 2) / 1500)
    image[40:52, 200:212] = 0.4
    saliency = sl.saliency(image, "sr")
    assert saliency[40:52, 200:212].max() == 1 and saliency[96, 90] < 0.5
