import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage.morphology import reconstruction
from strategies import seeds

from salient_lib.methods.baselines.mb import _median_down, barrier_distance, without_specks


@given(seeds)
def test_the_scans_bound_the_exact_barrier_from_above_and_nearly_reach_it(seed):
    plane = np.random.default_rng(seed).integers(0, 5, (7, 8)).astype(np.float32)
    exact = np.full(plane.shape, np.inf)
    for low in range(5):
        for high in range(low, 5):
            pieces = ndimage.label((plane >= low) & (plane <= high))[0]
            outside = np.isin(pieces, np.r_[pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1]])
            exact[outside & (pieces > 0)] = np.minimum(exact, high - low)[outside & (pieces > 0)]
    excess = barrier_distance(plane, 3) - exact
    assert excess.min() >= 0 and excess.mean() < 0.25


@given(seeds, st.sampled_from([3, 5, 7]))
def test_specks_go_by_opening_and_closing_by_reconstruction(seed, width):
    levels = np.random.default_rng(seed).integers(0, 256, (5, 6), np.uint8)
    levels = levels.repeat([1, 4, 2, 3, 1], axis=0).repeat([3, 1, 4, 2, 3, 1], axis=1)
    opened = reconstruction(ndimage.minimum_filter(levels, width), levels)
    closed = reconstruction(ndimage.maximum_filter(opened, width), opened, "erosion")
    assert np.array_equal(without_specks(levels, width), closed)


def test_the_median_of_five_rows_is_scipys():
    planes = np.random.default_rng(0).uniform(size=(2, 30, 9))
    assert np.array_equal(
        _median_down(planes), ndimage.median_filter(planes, (1, 5, 1), mode="nearest")
    )
