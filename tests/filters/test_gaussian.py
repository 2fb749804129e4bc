import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from references import gaussian_weights, relative_rms
from scipy.ndimage import convolve1d
from strategies import seeds

from salient_lib import InputError, gaussian_filter
from salient_lib.color import srgb_to_lab
from salient_lib.filters import lattice
from salient_lib.filters.grid import Grid
from salient_lib.teaching import photo

BACKENDS = ["exact", "grid", "lattice"]


@given(seeds, st.integers(1, 60), st.integers(1, 7), st.booleans())
def test_exact_equals_the_weight_matrix(seed, count, dimensions, normalize):
    rng = np.random.default_rng(seed)
    features, at = rng.normal(0, 2, (count, dimensions)), rng.normal(0, 2, (9, dimensions))
    values = rng.normal(size=(count, 3))
    found = gaussian_filter(values, features, at=at, normalize=normalize)
    assert found == pytest.approx(gaussian_weights(at, features, normalize) @ values, abs=1e-10)


@pytest.mark.parametrize("name", ["flower", "china", "astronaut"])
@pytest.mark.parametrize(("dimensions", "ceiling"), [(2, 0.20), (3, 0.20), (5, 0.40)])
def test_white_noise_tells_a_right_filter_from_wrong_ones(name, dimensions, ceiling):
    image, rng = photo(name), np.random.default_rng(0)
    y, x = (rng.integers(0, side, 2000) for side in image.shape[:2])
    features = {
        2: np.c_[x, y] / 100,
        3: srgb_to_lab(image[y, x]) / 20,
        5: np.c_[x, y, image[y, x]] / 30,
    }[dimensions]
    noise = rng.normal(size=(2000, 32))
    truth = gaussian_weights(features, features) @ noise

    def error(backend, sigma=1.0):
        return relative_rms(gaussian_filter(noise, features / sigma, backend=backend), truth)

    assert error("lattice") <= ceiling
    assert error("grid") <= (0.04 if dimensions <= 3 else 0.25)
    assert relative_rms(noise, truth) > ceiling
    assert relative_rms(noise.mean(axis=0), truth) > ceiling
    assert min(error(b, sigma) for b in ("exact", "lattice") for sigma in (1.5, 1 / 1.5)) > ceiling


@pytest.mark.parametrize("backend", ["grid", "lattice"])
@pytest.mark.parametrize("dimensions", [1, 2, 3, 5])
def test_unnormalised_sums_have_the_right_scale_at_other_points(backend, dimensions):
    rng = np.random.default_rng(1)
    features, at = rng.normal(-7, 1.5, (20_000, dimensions)), rng.normal(-7, 1, (50, dimensions))
    found = gaussian_filter(np.ones(20_000), features, at=at, normalize=False, backend=backend)
    assert relative_rms(found, gaussian_weights(at, features, False).sum(axis=1)) < 0.08


@given(seeds, st.sampled_from([1, 2, 3]), st.sampled_from([0.5, 0.75, 1]), st.integers(1, 3))
def test_the_blur_that_skips_empty_lines_equals_a_dense_one(seed, dimensions, spacing, count):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 16, dimensions)
    values = rng.normal(size=(count, *shape)) * (rng.uniform(size=shape) < 0.02)
    values[:, *shape // 2] = 1
    # On the nodes themselves, splat and slice change nothing.
    nodes, used = np.indices(shape).reshape(dimensions, -1) * float(spacing), values[0].ravel() != 0
    grid = Grid.covering(nodes.min(axis=1), nodes.max(axis=1), spacing)
    found = grid.sums(values.reshape(count, -1)[:, used].copy(), nodes[:, used].copy(), nodes)
    gaps, variance = np.arange(-30, 31) * spacing, 1 - spacing**2 / 3
    weights = np.exp(-(gaps**2) / (2 * variance)) / variance**0.5
    for axis in range(dimensions):
        values = convolve1d(values, weights, axis + 1, mode="constant")
    assert found == pytest.approx(values.reshape(count, -1), abs=1e-6)


def test_a_grid_axis_may_be_very_long():
    rng = np.random.default_rng(2)
    features, noise = rng.uniform(-200, 200, (3000, 1)), rng.normal(size=3000)
    truth = gaussian_weights(features, features) @ noise
    assert relative_rms(gaussian_filter(noise, features, backend="grid"), truth) < 0.03


@given(seeds, st.integers(1, 24))
def test_the_lattice_keeps_distant_clusters_apart_in_any_dimension(seed, dimensions):
    rng = np.random.default_rng(seed)
    cluster = np.arange(60) % 3
    features = rng.normal(0, 0.3, (60, dimensions)) + 1e4 * cluster[:, None]
    assert gaussian_filter(cluster, features, backend="lattice") == pytest.approx(cluster)


@given(seeds, st.integers(1, 12), st.booleans())
def test_simplex_weights_are_barycentric(seed, dimensions, ties):
    points = np.random.default_rng(seed).normal(0, 3, (dimensions, 50))
    points = np.zeros_like(points) if ties else points
    steps = lattice._name_steps(dimensions)
    names, weights = lattice._enclosing_simplices(lattice.lift(dimensions), points, steps)
    assert weights.min() > -1e-12 and weights.sum(axis=1) == pytest.approx(1)
    assert all(set(np.diff(row, append=row[0])) == set(steps) for row in names)


@pytest.mark.parametrize("backend", BACKENDS)
@given(seed=seeds, dimensions=st.sampled_from([1, 2, 3, 5]), on_nodes=st.booleans())
def test_a_normalised_filter_is_a_linear_weighted_mean(backend, seed, dimensions, on_nodes):
    rng = np.random.default_rng(seed)
    features = rng.normal(0, 1.5, (40, dimensions))
    features = (4 * features).round() / 4 if on_nodes else features
    a, b = rng.normal(size=(2, 40))
    values = np.c_[a, b, a + 2 * b, np.full(40, 7)]
    found = gaussian_filter(values, features, backend=backend).T
    assert found[2] == pytest.approx(found[0] + 2 * found[1]) and found[3] == pytest.approx(7)
    assert a.min() - 1e-9 <= found[0].min() and found[0].max() <= a.max() + 1e-9


@pytest.mark.parametrize("backend", BACKENDS)
def test_points_out_of_reach_take_the_nearest_value(backend):
    found = gaussian_filter([1, 2], [[0], [3]], at=[[-90], [90]], backend=backend)
    assert found.tolist() == [1, 2]


@pytest.mark.parametrize("backend", BACKENDS)
def test_float32_stays_float32(backend):
    ones = np.ones((4, 5), np.float32)
    assert gaussian_filter(ones, ones, backend=backend).dtype == np.float32


@pytest.mark.parametrize(
    ("values", "features", "options", "fix"),
    [
        ([1, 2], [[0]], {}, r"\(N, C\)"),
        ([1], [[0]], {"at": [[0, 0]]}, r"\(M, D\)"),
        ([], [], {}, "at least one point"),
        ([np.nan], [[0]], {}, "Remove"),
        ([1], [[np.nan]], {"backend": "grid"}, "finite"),
        ([1], [[0]], {"at": [[np.inf]], "backend": "lattice"}, "finite"),
        (["a"], [[0]], {}, "real numbers"),
        ([1], [[0]], {"backend": "fft"}, "exact, grid, lattice"),
        ([1, 2], [[0, 0, 0], [1e6, 1e6, 1e6]], {"backend": "grid"}, "lattice"),
        ([1], [[0] * 128], {"backend": "lattice"}, "64 dimensions"),
    ],
)
def test_bad_input_names_the_fix(values, features, options, fix):
    with pytest.raises(InputError, match=fix):
        gaussian_filter(values, features, **options)


@pytest.mark.parametrize("dimensions", [2, 3, 4, 5, 8, 32, 128])
@pytest.mark.parametrize("spread", [0.05, 0.3, 1, 10])
@pytest.mark.parametrize("hurried", [False, True])
def test_auto_is_right_in_any_dimension(dimensions, spread, hurried, monkeypatch):
    if hurried:
        monkeypatch.setattr("salient_lib.filters.gaussian.QUICK_WORK", 0)
    rng = np.random.default_rng(3)
    features = rng.normal(0, spread, (300, dimensions)).astype(np.float32)
    values = rng.uniform(size=300).astype(np.float32)
    for normalize in (False, True):
        truth = gaussian_weights(features, features, normalize) @ values
        found = gaussian_filter(values, features, normalize=normalize, backend="auto")
        assert relative_rms(found, truth) < (0.3 if hurried else 0.15)
