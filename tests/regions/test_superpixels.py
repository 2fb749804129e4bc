import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import binary_dilation
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from skimage.measure import label
from skimage.segmentation import find_boundaries
from strategies import images

from salient_lib import InputError, stages
from salient_lib.color import srgb_to_lab
from salient_lib.regions import Elements, geodesic_superpixels, merged_superpixels, slic_superpixels
from salient_lib.regions.superpixels import COST_UNIT, seed_grid
from salient_lib.teaching import scene


def pieces(labels):
    return label(labels, background=-1, connectivity=1).max()


@given(images(), st.integers(1, 200), st.integers(1, 4), st.sampled_from([0.0625, 1, 20]))
def test_geodesic_superpixels_are_connected_and_numbered_densely(image, count, iterations, cost):
    labels = geodesic_superpixels(srgb_to_lab(image), min(count, image.size // 3), iterations, cost)
    assert pieces(labels) == len(np.unique(labels)) == labels.max() + 1


@given(images(), st.integers(1, 12))
def test_every_pixel_joins_the_seed_that_dijkstra_finds_nearest(image, count):
    # Whole-number greys make every step cost exact, so that ties are real ties.
    lab = np.zeros(image.shape, np.float32)
    lab[..., 0] = image[..., 0] // 3
    count, index = min(count, image.size // 3), np.arange(image.size // 3).reshape(image.shape[:2])
    a = np.r_[index[:, :-1].ravel(), index[:-1].ravel()]
    b = np.r_[index[:, 1:].ravel(), index[1:].ravel()]
    cost = np.abs(lab[..., 0].flat[a] - lab[..., 0].flat[b]) + 8 * COST_UNIT
    graph = coo_array((cost, (a, b)), (index.size,) * 2)
    distance = dijkstra(graph, directed=False, indices=seed_grid(*index.shape, count))
    labels = geodesic_superpixels(lab, count, 1, 8 * COST_UNIT)
    assert np.array_equal(labels.ravel(), distance.argmin(axis=0))


@pytest.mark.parametrize("noise", [0, 25])
def test_a_photo_gets_about_the_number_asked_for(flower, noise):
    image = np.random.default_rng(0).normal(flower, noise).clip(0, 255).astype(np.uint8)
    for split in (geodesic_superpixels, merged_superpixels, slic_superpixels):
        labels = split(srgb_to_lab(image), 400)
        assert 300 < labels.max() + 1 < 440 and pieces(labels) == labels.max() + 1


@pytest.mark.parametrize("split", [geodesic_superpixels, merged_superpixels, slic_superpixels])
def test_superpixels_follow_an_objects_outline(split):
    image, mask = scene(1)
    lab = srgb_to_lab(image)
    elements = Elements.from_labels(split(lab, 400), lab)
    assert np.mean(elements.paint(elements.mean(mask) > 0.5) != mask) < 0.001


@pytest.mark.parametrize(
    "options", [{"count": 0}, {"count": 17}, {"iterations": 0}, {"step_cost": 0}]
)
@pytest.mark.parametrize("split", [geodesic_superpixels, merged_superpixels])
def test_absurd_requests_are_refused(options, split):
    with pytest.raises(InputError):
        split(np.zeros((4, 4, 3)), **{"count": 4} | options)


@given(images(), st.integers(1, 200))
def test_merged_superpixels_are_connected_and_numbered_densely(image, count):
    labels = merged_superpixels(srgb_to_lab(image), min(count, image.size // 3))
    assert pieces(labels) == len(np.unique(labels)) == labels.max() + 1


def test_merged_superpixels_find_95_percent_of_asds_outlines(benchmark_set):
    recalls = []
    for item in benchmark_set("ASD", "reporting").items[:60]:
        labels = stages(item.image, "sf", superpixels="merged").elements.labels
        near = binary_dilation(find_boundaries(labels), iterations=2)
        recalls.append(near[find_boundaries(item.read_mask(), mode="inner")].mean())
        assert labels.max() + 1 == 400
    assert np.mean(recalls) >= 0.95
