import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from references import naive_distribution, naive_uniqueness, relative_rms
from strategies import images

import salient_lib as sl
from salient_lib.cues import distribution, uniqueness
from salient_lib.teaching.samples import PHOTOS, photo


@given(images(), st.floats(0.02, 5), st.booleans())
def test_eq_2_equals_eq_1(image, sigma, normalize):
    elements = sl.stages(image, "sf", n_elements=min(60, image.size // 3)).elements
    truth = naive_uniqueness(elements, sigma, normalize)
    assert uniqueness(elements, sigma, normalize) == pytest.approx(truth, rel=1e-9, abs=1e-7)


@given(images(), st.floats(1, 100))
def test_eq_4_equals_eq_3(image, sigma):
    elements = sl.stages(image, "sf", n_elements=min(60, image.size // 3)).elements
    assert distribution(elements, sigma) == pytest.approx(
        naive_distribution(elements, sigma), abs=1e-11
    )


def test_global_uniqueness_is_distance_to_the_mean_plus_a_constant(flower):
    elements = sl.stages(flower, "sf").elements
    to_mean = np.sum((elements.lab - elements.lab.mean(axis=0)) ** 2, axis=1)
    assert uniqueness(elements, 1e6) == pytest.approx(to_mean + to_mean.mean(), rel=1e-9)


@pytest.mark.parametrize("name", PHOTOS)
@pytest.mark.parametrize(
    ("backend", "ceiling"), [("exact", 1e-11), ("grid", 0.02), ("lattice", 0.06)]
)
def test_cues_on_400_elements_of_a_photo(name, backend, ceiling):
    elements = sl.stages(photo(name), "sf").elements
    for normalize in (True, False):
        found = uniqueness(elements, 0.25, normalize, backend)
        assert relative_rms(found, naive_uniqueness(elements, 0.25, normalize)) < ceiling
    for sigma in (15, 20):
        found = distribution(elements, sigma, backend)
        assert relative_rms(found, naive_distribution(elements, sigma)) < ceiling
