from itertools import combinations

import numpy as np

from salient_lib.cues.boundary import on_border
from salient_lib.methods.baselines.rbd import RBDParameters, optimize, score, weighted_contrast
from salient_lib.regions import Elements


def test_the_optimisation_matches_least_squares():
    rng = np.random.default_rng(0)
    elements = Elements.from_labels(np.arange(30).reshape(5, 6), rng.uniform(0, 25, (5, 6, 3)))
    border, (background, foreground) = on_border(elements), rng.random((2, 30))
    background[8] = foreground[8] = 0
    unit = np.eye(30)
    rows = [*np.diag(background**0.5), *np.diag(foreground**0.5)]
    for i, j in combinations(range(30), 2):
        steps = abs(i // 6 - j // 6) + abs(i % 6 - j % 6)
        if steps <= 2 or (border[i] and border[j]):
            weight = np.exp(-np.sum((elements.lab[i] - elements.lab[j]) ** 2) / 200)
            rows.append((weight + 0.1 * (steps == 1)) ** 0.5 * (unit[i] - unit[j]))
    targets = np.zeros(len(rows))
    targets[30:60] = foreground**0.5
    expected = np.linalg.lstsq(np.array(rows), targets)[0]
    assert np.allclose(
        optimize(elements, border, background, foreground, RBDParameters()), expected
    )


def test_contrast_is_taken_against_the_background_only():
    lab = np.zeros((1, 4, 3))
    lab[0, :, 0] = 0, 5, 95, 100
    elements = Elements.from_labels(np.arange(4)[None], lab)
    for background, expected in [(0, [0, 0, 0.95, 1]), (3, [1, 0.95, 0, 0])]:
        contrast = weighted_contrast(elements, np.eye(4)[background], 100)
        assert np.allclose(contrast, expected, atol=1e-3)


def test_an_object_may_touch_the_border_but_a_background_runs_along_it():
    image = np.full((300, 400, 3), (90, 140, 220), np.uint8)
    image[:70] = (30, 90, 30)
    image[110:240, 110:290] = image[240:, 185:215] = (220, 30, 30)
    saliency = score(image, RBDParameters())
    assert saliency[170, 200] > 0.8
    assert saliency[30, 200] < 0.05 and saliency[170, 40] < 0.05
