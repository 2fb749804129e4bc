import numpy as np
import pytest
from references import gaussian_weights
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall
from scipy.spatial.distance import mahalanobis

import salient_lib as sl
from salient_lib.color import srgb_to_lab
from salient_lib.cues.boundary import sides
from salient_lib.cues.frame import border_contrast, depth, escape_time, layout
from salient_lib.cues.texture import texture, texture_planes
from salient_lib.regions import Elements


@pytest.fixture(scope="module")
def scale(flower):
    return sl.stages(flower, "fused", n_elements=60).scales[0]


def table(scale, values, absent):
    matrix = np.full((len(scale.elements),) * 2, absent)
    matrix[*scale.elements.edges.T] = matrix[*scale.elements.edges.T[::-1]] = values
    return matrix


def test_layout_is_the_weighted_mean_radius_and_spread(scale):
    place = np.random.default_rng(0).uniform(size=(len(scale.elements), 2))
    weights = gaussian_weights(scale.appearance / 9, scale.appearance / 9)
    variances = [np.diag(np.cov(place.T, aweights=row, bias=True)) for row in weights]
    radius, *spread = layout(place, scale.appearance, 9)
    assert radius == pytest.approx(weights @ np.hypot(*(place - 0.5).T))
    assert np.transpose(spread) ** 2 - 1e-3 == pytest.approx(np.array(variances), abs=1e-9)


def test_border_contrast_sums_the_three_nearest_sides(scale):
    points, distances = scale.appearance, []
    for side in sides(scale.elements):
        inverse = np.linalg.inv(np.cov(points[side].T, bias=True) + 9 * np.eye(4))
        row = np.array([mahalanobis(point, points[side].mean(axis=0), inverse) for point in points])
        distances.append(row / row.max())
    truth = np.sort(distances, axis=0)[:3].sum(axis=0)
    assert border_contrast(points, sides(scale.elements)) == pytest.approx(
        truth / truth.max(), abs=1e-5
    )


def test_depth_is_the_shortest_discounted_path(scale):
    gaps, outside = table(scale, scale.gaps, np.inf), sides(scale.elements)[0]
    steps = csgraph_from_dense(np.maximum(gaps - gaps.min(axis=1).mean(), 0), null_value=np.inf)
    truth = floyd_warshall(steps)[outside].min(axis=0)
    assert depth(scale.elements, scale.gaps, outside) ** 2 == pytest.approx(
        truth / truth.max(), abs=1e-6
    )


def test_escape_time_is_the_expected_length_of_a_walk(scale):
    weights = table(scale, np.exp(-3 * scale.gaps / scale.gaps.max()), 0.0)
    outside = sides(scale.elements).any(axis=0)
    moves = weights / (weights.sum(axis=1) * (1 + outside))[:, None]
    truth = sum(np.linalg.matrix_power(moves, steps) @ (1 / (1 + outside)) for steps in range(1500))
    found = escape_time(scale.elements, scale.gaps, outside, falloff=3)
    ordinary = found < 0.99
    assert np.std(found[ordinary] / truth[ordinary]) < 0.005 * np.mean(found / truth)


def test_texture_tells_flat_from_upright_and_level_stripes():
    y, x = np.indices((20, 60))
    lab = srgb_to_lab(sl.read_image(np.select([x < 20, x < 40], [0.5, x % 2 * 1.0], y % 2)))
    detail, upright = texture(Elements.from_labels(x // 20, lab), texture_planes(lab))
    assert detail[0] < min(detail[1:]) - 2 and upright[1] > 2 and upright[2] < -2
