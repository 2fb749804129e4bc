import numpy as np
import pytest
from references import gaussian_weights

from salient_lib.color import srgb_to_lab
from salient_lib.filters import upsample, upsampling
from salient_lib.teaching import photo

IMAGE = photo("flower", 60)
COARSE = np.kron(np.random.default_rng(0).uniform(size=(4, 6)), np.ones((10, 10)))


@pytest.mark.parametrize("space", ["rgb", "lab"])
@pytest.mark.parametrize(
    ("backend", "tolerance"), [("exact", 1e-5), ("grid", 0.02), ("lattice", 0.02)]
)
def test_upsampling_is_eq_6(space, backend, tolerance):
    y, x = np.indices(COARSE.shape).reshape(2, -1)
    colors = (srgb_to_lab(IMAGE) if space == "lab" else IMAGE).reshape(-1, 3)
    features = np.c_[x / 4.5, y / 4.5, colors / 25]
    truth = gaussian_weights(features, features) @ COARSE.ravel()
    found = upsample(COARSE, IMAGE, IMAGE, 30, 25, space, backend)
    assert np.abs(found.ravel() - truth).mean() < tolerance


def test_bands_leave_no_seams(monkeypatch):
    large = photo("flower", 240)
    whole = upsample(COARSE, IMAGE, large, 30, 30, backend="grid")
    monkeypatch.setattr(upsampling, "_BAND_PIXELS", 5000)
    assert upsample(COARSE, IMAGE, large, 30, 30, backend="grid") == pytest.approx(whole, abs=1e-5)


@pytest.mark.parametrize("backend", ["exact", "grid", "lattice"])
def test_a_colour_with_no_samples_keeps_its_coarse_value(backend):
    black, white = np.zeros_like(IMAGE), np.full_like(IMAGE, 255)
    assert upsample(COARSE, black, white, 30, 30, backend=backend) == pytest.approx(COARSE)
