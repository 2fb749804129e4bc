import numpy as np
import pytest

import salient_lib as sl
from salient_lib.methods.baselines.gb import activate, concentrate, nearness


@pytest.mark.parametrize(
    ("equilibrium", "pull"), [(activate, lambda a, b: abs(a - b)), (concentrate, lambda a, b: b)]
)
def test_closed_forms_match_a_long_walk(equilibrium, pull):
    values = np.random.default_rng(0).random((4, 6))
    nodes = list(np.ndindex(4, 6))
    steps = np.zeros((24, 24))
    for i, j in np.ndindex(24, 24):
        squared_distance = (np.subtract(nodes[i], nodes[j]) ** 2).sum()
        steps[i, j] = pull(values[nodes[i]], values[nodes[j]]) * np.exp(-squared_distance / 4.5)
    steps /= steps.sum(axis=1, keepdims=True)
    expected = np.linalg.matrix_power(steps, 4096)[0]
    np.testing.assert_allclose(equilibrium(values.ravel(), nearness((4, 6), 0.3)), expected)


def test_mass_gathers_on_a_spot_that_differs_only_in_hue():
    image = np.full((150, 200, 3), (0, 180, 0), np.uint8)
    image[40:60, 130:150] = (180, 0, 0)
    saliency = sl.saliency(image, "gb")
    assert saliency[40:60, 130:150].max() == 1 and saliency[:, :100].max() < 0.05
