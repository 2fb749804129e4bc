import numpy as np
import pytest

from salient_lib.methods.baselines.mc import (
    MCParameters,
    absorbed_times,
    affinities,
    greyness,
    score,
)
from salient_lib.regions import Elements


def test_absorbed_times_match_a_walk_followed_step_by_step():
    rng = np.random.default_rng(0)
    affinity, costs = rng.random((7, 7)), rng.random((7, 2))
    affinity += affinity.T
    border, transient = np.arange(7) < 2, np.arange(7) != 4
    chain = np.hstack([affinity, affinity[:, :2]])
    chain /= chain.sum(axis=1, keepdims=True)
    walkers, spent = np.eye(7)[transient], 0
    for _ in range(300):
        spent += walkers @ costs
        walkers = (walkers @ chain)[:, :7] * transient
    assert np.allclose(absorbed_times(affinity, border, transient, costs), spent)


def test_links_reach_two_steps_and_wrap_around():
    lab = np.zeros((1, 8, 3))
    lab[0, :, 0] = np.arange(8)
    affinity = affinities(Elements.from_labels(np.arange(8)[None], lab), 6)
    expected = [1, 1, np.exp(-1), 0, 0, 0, np.exp(-5), np.exp(-6)]
    assert np.allclose(affinity[0], expected, atol=2e-5)


@pytest.mark.parametrize(("scores", "expected"), [([0, 1], 1), ([0.45, 0.55], 5), ([0.25, 1], 2)])
def test_greyness(scores, expected):
    assert greyness(np.array(scores)) == expected


def test_walks_are_trapped_in_an_object_and_a_speck_does_not_outshine_it():
    image = np.full((300, 400, 3), 120, np.uint8)
    image[90:210, 200:320] = (170, 90, 90)
    image[135:155, 75:95] = (0, 0, 255)
    saliency = score(image, MCParameters())
    assert saliency[150, 260] > 0.8 and saliency[20, 20] < 0.1
    # The grey around the speck scores 0.2 to 0.3, and decides whether the speck is salient.
    for level, expected in [(0.1, 1), (0.5, 0)]:
        assert score(image, MCParameters(outlier_level=level))[145, 85] == expected
    assert score(image, MCParameters(min_degree=0))[150, 260] < 0.5


def test_weighted_steps_darken_the_map(flower):
    plain, weighted = (score(flower, MCParameters(max_greyness=limit)) for limit in (10, 0))
    assert not np.allclose(plain, weighted, atol=0.01)
    assert weighted.mean() < plain.mean()
