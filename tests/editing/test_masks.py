from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow
from strategies import images, seeds

import salient_lib as sl
from salient_lib.editing import min_cut, min_cut_mask, threshold_mask
from salient_lib.editing.cuts import best_mask
from salient_lib.editing.masks import Energy
from salient_lib.evaluation import f_measure, precision_recall
from salient_lib.images import read_mask
from salient_lib.teaching import results, scene

SCALE = 4096  # Multiples of 1 / SCALE add up exactly.


@given(seeds, st.integers(1, 3), st.integers(1, 4))
def test_the_cut_is_the_best_of_all_masks(seed, height, width):
    rng = np.random.default_rng(seed)
    gain = rng.integers(-SCALE, SCALE, (height, width)) / SCALE
    across, down = (
        rng.integers(0, SCALE // 2, shape) / SCALE
        for shape in [(height, width - 1), (height - 1, width)]
    )
    masks = np.reshape([*product([0, 1], repeat=gain.size)], (-1, height, width))
    costs = sum(
        (terms * weights).sum(axis=(1, 2))
        for terms, weights in [
            (masks, -gain),
            (abs(np.diff(masks, axis=2)), across),
            (abs(np.diff(masks, axis=1)), down),
        ]
    )
    energy = Energy(gain, across, down)
    assert energy.of(min_cut(energy)) == costs.min()


@given(images())
def test_any_picture_gets_a_mask_and_a_blank_map_an_empty_one(image):
    assert min_cut_mask(image, sl.saliency(image, "sf")).shape == image.shape[:2]
    blank = np.zeros(image.shape[:2])
    assert not min_cut_mask(image, blank).any() and not threshold_mask(blank).any()


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("radius", "shape"), [(0.16, (150, 200)), (0.42, (150, 200)), (0.16, (600, 800))]
)
def test_the_cut_cleans_a_speckled_map(exact, radius, shape):
    image, mask = scene(0, radius=radius, shape=shape)
    speckled = np.where(np.random.default_rng(0).uniform(size=shape) < 0.05, ~mask, mask)
    assert np.mean(min_cut_mask(image, speckled * 1.0, exact=exact) != mask) < 0.003


def test_no_smoothness_gives_the_plain_threshold(flower):
    saliency = np.random.default_rng(0).integers(0, 2, flower.shape[:2]) * 1.0
    assert np.array_equal(min_cut_mask(flower, saliency, 0), saliency > 0.5)


def test_thresholds_include_their_own_level():
    saliency = np.array([0, 0, 0, 0.25, 0.5, 0.75])
    assert threshold_mask(saliency).sum() == 2 and threshold_mask(saliency, 0.25).sum() == 3


@pytest.mark.parametrize(
    ("saliency", "options", "fix"),
    [
        (np.zeros((2, 2)), {}, "same size"),
        (np.full((4, 4), 255), {}, "Rescale"),
        (np.zeros((4, 4)), {"smoothness": -1}, "Choose"),
    ],
)
def test_bad_input_names_the_fix(saliency, options, fix):
    with pytest.raises(sl.InputError, match=fix):
        min_cut_mask(np.zeros((4, 4)), saliency, **options)


def test_the_cut_beats_the_adaptive_threshold_on_asd(benchmark_set):
    scores = []
    for item in benchmark_set("ASD", "reporting").items:
        image, mask = sl.read_image(item.image), read_mask(item.mask)
        saliency = sl.saliency(image, "sf")
        chosen = threshold_mask(saliency), min_cut_mask(image, saliency)
        scores.append([f_measure(*precision_recall(one, mask)) for one in chosen])
    adaptive, fast = np.mean(scores, axis=0)
    exact = results("scores")["runs"]["sf mask exact min-cut"]["ASD"]["reporting"]["mean_f"]
    assert fast >= adaptive + 0.015 and abs(fast - exact) <= 0.01


def scipys_least_energy(gain, across, down):
    index = np.arange(gain.size).reshape(gain.shape)
    source, sink = gain.size, gain.size + 1
    one = np.r_[index[:, :-1].ravel(), index[:-1].ravel()]
    other = np.r_[index[:, 1:].ravel(), index[1:].ravel()]
    costs = np.r_[across.ravel(), down.ravel()]
    tails = np.r_[np.where(gain > 0, source, index).ravel(), one, other]
    heads = np.r_[np.where(gain > 0, index, sink).ravel(), other, one]
    capacity = np.r_[abs(gain).ravel(), costs, costs].astype(np.int32)
    graph = csr_array((capacity, (tails, heads)), (sink + 1,) * 2)
    return maximum_flow(graph, source, sink).flow_value - gain[gain > 0].sum()


@given(seeds, st.integers(1, 30), st.integers(1, 30), st.sampled_from([1, 4, 40]))
def test_the_cut_costs_what_scipys_maximum_flow_says(seed, height, width, dearest):
    rng = np.random.default_rng(seed)
    gain = rng.integers(-9, 10, (height, width)) * 1.0
    costs = (rng.integers(0, dearest + 1, part.shape) * 1.0 for part in (gain[:, 1:], gain[1:]))
    energy = Energy(gain, *costs)
    assert energy.of(min_cut(energy)) == scipys_least_energy(*energy)


@given(seeds)
def test_a_cut_between_groups_is_the_best_that_keeps_them_whole_and_the_fixed_pixels_fixed(seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(-2, 5, (4, 5))
    energy = Energy(
        *(rng.integers(low, 9, s) * 1.0 for low, s in [(-9, (4, 5)), (0, (4, 4)), (0, (3, 5))])
    )
    masks = [
        np.array([*chosen, True, False])[groups] for chosen in product([False, True], repeat=5)
    ]
    found = best_mask(*energy, groups)
    assert any(np.array_equal(found, mask) for mask in masks)
    assert energy.of(found) == min(map(energy.of, masks))


@pytest.mark.parametrize(
    ("gain", "cost", "fix"),
    [(np.nan, 1, "finite"), (1, -1, "zero or more"), (1, np.nan, "zero or")],
)
def test_an_energy_that_has_no_cut_is_refused(gain, cost, fix):
    with pytest.raises(sl.InputError, match=fix):
        min_cut(Energy(np.full((1, 2), gain), np.full((1, 1), cost), np.empty((0, 2))))


def test_an_infinite_cost_is_never_paid():
    energy = Energy(np.array([[3.0, -1, -5]]), np.array([[np.inf, 0.5]]), np.empty((0, 3)))
    assert min_cut(energy).tolist() == [[True, True, False]]


def test_a_grid_too_large_to_cut_whole_is_refused():
    gain = np.broadcast_to(0.0, (2049, 2048))
    with pytest.raises(sl.InputError, match="too large"):
        min_cut(Energy(gain, gain[:, 1:], gain[1:]))
