import numpy as np
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from salient_lib.cues.boundary import (
    boundary_connectivity,
    geodesic_distances,
    insignificant_gap,
    on_border,
)
from salient_lib.errors import InputError
from salient_lib.regions import Elements


def cells(lightness):
    """Make one grey element of each pixel."""
    lab = np.dstack([lightness, np.zeros((*np.shape(lightness), 2))])
    return Elements.from_labels(np.arange(np.size(lightness)).reshape(lab.shape[:2]), lab)


@pytest.mark.parametrize("thickness", [1, 2, 50])
def test_the_border_is_a_band(thickness):
    expected = np.ones((6, 9), bool)
    expected[thickness:-thickness, thickness:-thickness] = False
    assert np.array_equal(on_border(cells(np.zeros((6, 9))), thickness), expected.ravel())


def test_the_insignificant_gap_looks_two_steps_away():
    assert insignificant_gap(cells([[0, 10, 3, 0]])) == pytest.approx((3 + 7 + 3 + 3) / 4)
    assert insignificant_gap(cells([[5]])) == 0


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (6, 9)])
@pytest.mark.parametrize("discount", [0, 20])
@pytest.mark.parametrize("join_border", [False, True])
def test_geodesic_distances_match_dijkstra(shape, discount, join_border):
    lightness = np.random.default_rng(0).uniform(0, 100, shape)
    elements = cells(lightness)
    border = on_border(elements) if join_border else None
    steps = np.full((len(elements),) * 2, np.inf)
    for i, (y, x) in enumerate(np.ndindex(shape)):
        for j, (v, u) in enumerate(np.ndindex(shape)):
            if abs(y - v) + abs(x - u) == 1 or (join_border and border[i] and border[j]):
                steps[i, j] = max(abs(lightness[y, x] - lightness[v, u]) - discount, 0)
    expected = dijkstra(csgraph_from_dense(steps, null_value=np.inf))
    assert np.allclose(geodesic_distances(elements, border, discount), expected, atol=1e-3)


def test_connectivity_of_flat_regions_is_border_length_over_root_area():
    lightness = np.zeros((8, 8))
    lightness[2:4, 2:4], lightness[5:, 3:6] = 100, 100
    elements = cells(lightness)
    connectivity = boundary_connectivity(geodesic_distances(elements), on_border(elements))
    island, cropped, background = connectivity.reshape(8, 8)[[2, 6, 0], [2, 4, 0]]
    assert [island, cropped, background] == pytest.approx([0, 3 / 9**0.5, 25 / 51**0.5])


def test_belonging_is_a_gaussian_of_distance():
    connectivity = boundary_connectivity(np.array([[0, 3], [3, 0]]), np.array([True, False]), 3)
    assert np.allclose(connectivity, np.array([1, np.exp(-0.5)]) / np.sqrt(1 + np.exp(-0.5)))


@pytest.mark.parametrize(
    ("call", "word"),
    [
        (lambda pair: on_border(pair, 0), "thickness"),
        (lambda pair: geodesic_distances(pair, discount=np.nan), "discount"),
        (lambda pair: geodesic_distances(pair, np.array([0, 1])), "booleans"),
        (lambda pair: boundary_connectivity(np.zeros((3, 3)), on_border(pair)), "booleans"),
        (lambda pair: boundary_connectivity(np.zeros((2, 2)), on_border(pair), 0), "sigma"),
    ],
)
def test_bad_arguments_are_refused(call, word):
    with pytest.raises(InputError, match=word):
        call(cells([[0, 1]]))
