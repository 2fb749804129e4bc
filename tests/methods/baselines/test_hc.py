import numpy as np
from scipy.ndimage import convolve
from scipy.spatial.distance import cdist
from skimage.color import rgb2lab

from salient_lib.methods.baselines.hc import HCParameters, score


def test_scores_are_mean_distances_to_all_pixels_smoothed_over_similar_colours():
    rng = np.random.default_rng(0)
    # Sixteen colours in different bins, which quantising leaves as they are.
    cells = np.unravel_index(rng.choice(6**3, 16, replace=False), (6, 6, 6))
    colors = (50 * np.column_stack(cells)).astype(np.uint8)
    labels = rng.integers(0, 16, (20, 30))
    lab = rgb2lab(colors)
    contrast = cdist(lab, lab[labels.ravel()]).mean(axis=1)
    smoothed = []
    for gaps in cdist(lab, lab):
        nearest = np.argsort(gaps)[:4]
        total = gaps[nearest].sum()
        smoothed.append(sum((total - gaps[j]) * contrast[j] for j in nearest) / (3 * total))

    expected = convolve(np.array(smoothed)[labels], np.outer([1, 2, 1], [1, 2, 1]) / 16)
    np.testing.assert_allclose(score(colors[labels], HCParameters(coverage=1)), expected, rtol=1e-3)
