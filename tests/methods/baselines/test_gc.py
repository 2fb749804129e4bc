import numpy as np

import salient_lib as sl
from salient_lib.methods.baselines.gc import amplify, color_moments, layout, merge


def test_layout_from_the_palette_equals_layout_from_pixels():
    rng = np.random.default_rng(0)
    labels, membership = rng.integers(0, 9, (11, 17)), rng.dirichlet(np.ones(4), 9)
    variance, off_centre = layout(membership, color_moments(labels))
    places = np.argwhere(labels >= 0)
    radius = np.linalg.norm((places + 0.5) / labels.shape - 0.5, axis=1)
    for c, weights in enumerate(membership[labels.ravel()].T):
        assert np.isclose(variance[c], np.cov(places.T, aweights=weights, ddof=0).trace())
        assert np.isclose(off_centre[c], np.average(radius, weights=weights))


def test_components_that_mingle_are_merged():
    # Six stripes, each a speckle of two components of its own.
    labels = np.random.default_rng(0).integers(0, 2, (60, 180)) + np.arange(180) // 30 * 2
    cluster = merge(labels, np.eye(12), np.bincount(labels.ravel()) / labels.size)
    assert cluster.tolist() == (np.arange(12) // 2).tolist()


def test_a_speck_does_not_set_the_scale():
    found = amplify(np.array([0, 0.1, 0.4, 1]), np.array([0.7, 0.2, 0.095, 0.005]), 0.01)
    np.testing.assert_allclose(found, [0, 0.25, 1, 1])


def test_a_compact_central_colour_beats_a_scattered_one_of_more_contrast():
    image = np.full((90, 120, 3), 128, np.uint8)
    image[30:60, 45:75] = 200, 90, 60
    for rows in (slice(0, 15), slice(75, 90)):
        image[rows, :15] = image[rows, -15:] = 0, 0, 255
    by_contrast, found = sl.saliency(image, "hc"), sl.saliency(image, "gc")
    assert by_contrast[5, 5] > by_contrast[45, 60]
    assert found[45, 60] > 0.9 and found[5, 5] < 0.2
