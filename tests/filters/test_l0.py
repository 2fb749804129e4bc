import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import spsolve

from salient_lib import InputError
from salient_lib.filters import l0_smooth
from salient_lib.teaching import photo


def plain_l0(image, penalty, kappa):
    """The alternating scheme with explicit difference matrices and an exact solve each round."""
    height, width, _ = image.shape

    def difference(n):
        return sparse.diags_array([np.r_[-np.ones(n - 1), 0], np.ones(n - 1)], offsets=[0, 1])

    dx = sparse.kron(sparse.eye_array(height), difference(width))
    dy = sparse.kron(difference(height), sparse.eye_array(width))
    original = smooth = image.reshape(-1, 3) / 255
    beta = 2 * penalty
    while beta < penalty * 255**2:
        h, v = dx @ smooth, dy @ smooth
        keep = (h**2 + v**2).sum(axis=1, keepdims=True) > penalty / beta
        system = sparse.eye_array(height * width) + beta * (dx.T @ dx + dy.T @ dy)
        smooth = spsolve(system.tocsc(), original + beta * (dx.T @ (h * keep) + dy.T @ (v * keep)))
        beta *= kappa
    return smooth.reshape(image.shape) * 255


@pytest.mark.parametrize(("side", "kappa"), [(60, 2), (47, 4)])
def test_l0_agrees_with_a_sparse_solver(side, kappa):
    image = photo("rocket", side)
    truth = plain_l0(image, 0.02, kappa)
    assert np.abs(l0_smooth(image, 0.02, kappa) - truth).mean() < 1
    assert np.abs(image - truth).mean() > 4


def test_noise_goes_and_a_step_stays_sharp():
    step = np.repeat([60, 190], 25)[None, :, None] + np.zeros((40, 1, 3))
    noisy = np.random.default_rng(0).normal(step, 6).round().astype(np.uint8)
    assert np.abs(l0_smooth(noisy) - step).max() < np.abs(noisy - step).max() / 4


@pytest.mark.parametrize("options", [{"penalty": 0}, {"kappa": 1}, {"penalty": np.nan}])
def test_settings_that_would_never_finish_are_refused(options):
    with pytest.raises(InputError, match="Choose"):
        l0_smooth(np.zeros((4, 4, 3), np.uint8), **options)
