import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import images

from salient_lib import InputError
from salient_lib.filters import enlarge, guided_filter
from salient_lib.images import to_working_size


def window(array, y, x, radius):
    return array[max(y - radius, 0) : y + radius + 1, max(x - radius, 0) : x + radius + 1]


def naive_guided(values, guide, radius, epsilon, weighted):
    colors, pixels = guide / 255, list(np.ndindex(values.shape))
    variance = np.array([window(colors.mean(axis=2), *at, 1).var() for at in pixels]) + 1e-6
    gamma = variance * np.mean(1 / variance) if weighted else np.ones(len(pixels))
    models = np.empty((*values.shape, 4))
    for at, weight in zip(pixels, gamma, strict=True):
        c, v = window(colors, *at, radius).reshape(-1, 3), window(values, *at, radius).ravel()
        centred = c - c.mean(axis=0)
        ridge = max(epsilon / weight, 1e-5) * len(v) * np.eye(3)
        slope = np.linalg.solve(centred.T @ centred + ridge, centred.T @ v)
        models[at] = *slope, v.mean() - slope @ c.mean(axis=0)
    out = [window(models, *at, radius).mean(axis=(0, 1)) @ [*colors[at], 1] for at in pixels]
    return np.reshape(out, values.shape).clip(values.min(), values.max())


@given(images(max_side=12), st.integers(1, 15), st.booleans())
def test_guided_filter_is_ridge_regression_in_every_window(guide, radius, weighted):
    values = np.random.default_rng(0).uniform(size=guide.shape[:2])
    found = guided_filter(values, guide, radius, 1e-2, weighted=weighted)
    assert found == pytest.approx(naive_guided(values, guide, radius, 1e-2, weighted), abs=2e-3)


def test_enlarging_puts_an_edge_where_the_photo_has_it():
    photo = np.full((600, 1000, 3), (40, 90, 160), np.uint8)
    photo[:, 503:] = 220, 120, 40
    small = to_working_size(photo, 100)
    blocky = np.tile(np.arange(100) >= 50, (60, 1)).astype(np.float32)
    assert np.array_equal(enlarge(blocky, small, photo) > 0.5, photo[..., 0] > 128)


def test_a_map_of_another_size_is_refused():
    with pytest.raises(InputError, match="guide's size"):
        guided_filter(np.zeros((3, 3)), np.zeros((4, 4, 3), np.uint8))
