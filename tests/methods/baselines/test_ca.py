import numpy as np

import salient_lib as sl
from salient_lib.color import srgb_to_lab
from salient_lib.methods.baselines.ca import CAParameters, distinctness, keep_context


def patches(image):
    lab = np.pad(srgb_to_lab(image).astype(float), [(1, 1), (1, 1), (0, 0)], mode="edge")
    return [
        (lab[y : y + 3, x : x + 3] / 300, np.array([y + 0.5, x + 0.5]) / max(image.shape[:2]))
        for y, x in np.ndindex(image.shape[:2])
    ]


def test_distinctness_matches_a_search_of_every_patch_at_two_scales():
    rng = np.random.default_rng(0)
    fine, coarse = (rng.integers(0, 256, shape, np.uint8) for shape in [(10, 14, 3), (5, 7, 3)])
    candidates, expected = patches(fine) + patches(coarse), []
    for color, place in patches(fine):
        distances = sorted(
            np.linalg.norm(color - other) / (1 + 3 * np.linalg.norm(place - elsewhere))
            for other, elsewhere in candidates
        )
        expected.append(1 - np.exp(-np.mean(distances[:64])))
    scores = distinctness([fine, coarse], CAParameters(radius=1, stride=1))
    np.testing.assert_allclose(scores.ravel(), expected, rtol=1e-3)


def test_context_fades_with_distance_from_a_focus():
    faded = keep_context(np.array([[1, 0.4, 0.4, 0.4, 0.4]]), 0.8)
    np.testing.assert_allclose(faded, [[1, 0.3, 0.2, 0.1, 0]])


def test_a_unique_spot_beats_repeated_ones():
    y, x = np.mgrid[:120, :160] % 20
    image = np.zeros((120, 160, 3), np.uint8)
    image[(abs(y - 10) < 5) & (abs(x - 10) < 5)] = (200, 0, 0)
    image[26:35, 106:115] = (0, 150, 0)
    saliency = sl.saliency(image, "ca")
    assert saliency[20:40, 100:120].max() == 1 and saliency[:, :80].max() < 0.5
