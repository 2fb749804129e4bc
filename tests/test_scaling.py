import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from strategies import seeds

from salient_lib.scaling import MAX_GAIN, adaptive_threshold, brighten, stretch


def test_rounding_error_is_not_stretched_into_contrast():
    assert not stretch(np.array([0.3, 0.1 + 0.2])).any()


@given(seeds, st.floats(10, 30))
def test_brighten_finds_the_gain_that_a_root_finder_does(seed, power):
    dim = np.random.default_rng(seed).uniform(size=5000) ** (power + 2)
    gain = brentq(lambda g: np.minimum(g * dim, 1).mean() - 0.1, 1, 1e4)
    assert brighten(dim) == pytest.approx(np.minimum(gain * dim, 1), abs=1e-3)


def test_brighten_leaves_bright_and_black_maps_alone():
    for saliency in (np.linspace(0, 1, 9), np.zeros(9), np.r_[1.0, np.zeros(99)]):
        assert np.array_equal(brighten(saliency), saliency)


def test_brighten_does_not_turn_rounding_noise_into_haze():
    assert brighten(np.r_[1.0, np.full(999, 1e-7)])[1] == pytest.approx(MAX_GAIN * 1e-7)


def test_adaptive_threshold_is_twice_the_mean_and_capped():
    assert adaptive_threshold(np.array([0, 0, 0, 1.0])) == 0.5
    assert adaptive_threshold(np.array([0, 1, 1, 1.0])) == 1
