"""Every documented function takes what has one obvious meaning, and refuses the rest by name."""

import dataclasses
import re
from pathlib import Path

import numpy as np
import pytest
from documented import documented_functions
from PIL import Image

import salient_lib as sl
from salient_lib import (
    color,
    cues,
    editing,
    evaluation,
    filters,
    fitting,
    images,
    regions,
    scaling,
    writing,
)
from salient_lib.cues import boundary, frame, texture
from salient_lib.filters.lattice import lift
from salient_lib.methods import abstraction, fused, learned, rcg, sf
from salient_lib.methods.learned import features, guessing
from salient_lib.regions.superpixels import seed_grid
from salient_lib.teaching import scene

PHOTO, MASK = scene(0, shape=(18, 24))
MAP = np.where(MASK, 0.75, 0.25)
LAB = color.srgb_to_lab(PHOTO).astype(float)
LABELS = np.arange(12).reshape(3, 4).repeat(6, axis=0).repeat(6, axis=1)
ELEMENTS = regions.Elements.from_labels(LABELS, LAB)
EACH, GAPS = np.arange(1, 13) / 16, np.ones(len(ELEMENTS.edges))
SOME = EACH < 0.3
ENERGY = editing.cut_energy(MAP, LAB)
ROWS = [evaluation.score_map(MAP, MASK), evaluation.score_map(1 - MAP, MASK)]
SCORES = evaluation.Scores.gather("ab", ROWS, "mean-curves")
FUSED = fused.FusedParameters(n_elements=12)
LEARNED = learned.LearnedParameters(n_elements=12)
PATCHES = features.as_elements(LAB[::6, ::6])

CALLS = {
    sl.saliency: [PHOTO, "ft", "default"],
    sl.stages: [PHOTO, "ft", "default"],
    sl.between: [0, 1, {"default": 0.5}],
    sl.read_image: [PHOTO],
    sl.gaussian_filter: [EACH, EACH, {"at": EACH, "normalize": True, "backend": "auto"}],
    color.srgb_to_lab: [PHOTO],
    images.read_map: [MAP],
    images.read_mask: [MASK],
    images.read_original: [PHOTO],
    images.resize_map: [MAP, (9, 12)],
    images.to_working_size: [PHOTO, 12],
    writing.write_image: ["a.png", Image.fromarray(PHOTO)],
    writing.write_map: ["a.png", MAP],
    scaling.stretch: [MAP],
    scaling.brighten: [MAP, 0.5],
    scaling.adaptive_threshold: [MAP],
    filters.upsample: [MAP, PHOTO, PHOTO, 30.0, 30.0, "lab", "auto", 1],
    filters.guided_filter: [MAP, PHOTO, 2, 0.001, {"weighted": True, "at": PHOTO}],
    filters.enlarge: [MAP, PHOTO, PHOTO],
    filters.l0_smooth: [PHOTO, 0.02, 2.0],
    lift: [2],
    seed_grid: [9, 12, 4],
    regions.geodesic_superpixels: [LAB, 12, 2, 1.0],
    regions.merged_superpixels: [LAB, 12, 2, 1.0],
    regions.slic_superpixels: [LAB, 12, 2],
    regions.regularize: [EACH, ELEMENTS.edges, GAPS, 1.0, EACH],
    regions.edge_weights: [ELEMENTS, 20.0, True],
    regions.Elements.from_labels: [LABELS, LAB],
    ELEMENTS.color_gaps: [ELEMENTS.edges],
    ELEMENTS.paint: [EACH],
    ELEMENTS.mean: [MAP],
    ELEMENTS.abstraction: [PHOTO],
    cues.uniqueness: [ELEMENTS, 0.25, True, "exact"],
    cues.distribution: [ELEMENTS, 20.0, "exact"],
    cues.compactness: [ELEMENTS, 20.0, 0.1, "exact"],
    cues.objectness: [EACH],
    cues.distinctness: [ELEMENTS, SOME, 0.2, 1.0],
    cues.object_centre: [ELEMENTS, EACH],
    cues.location_prior: [ELEMENTS, np.array([0.5, 0.5]), 0.15],
    cues.peak_contrast: [ELEMENTS.lab],
    boundary.sides: [ELEMENTS, 1],
    boundary.on_border: [ELEMENTS, 1],
    boundary.insignificant_gap: [ELEMENTS],
    boundary.geodesic_distances: [ELEMENTS, SOME, 1.0],
    boundary.boundary_connectivity: [np.ones((12, 12)), SOME, 7.0],
    frame.layout: [ELEMENTS.place, ELEMENTS.lab, 5.0],
    frame.border_contrast: [ELEMENTS.lab, boundary.sides(ELEMENTS), 9.0],
    frame.depth: [ELEMENTS, GAPS, SOME],
    frame.escape_time: [ELEMENTS, GAPS, SOME, 10.0],
    texture.texture_planes: [LAB],
    texture.texture: [ELEMENTS, np.abs(LAB)],
    abstraction.abstract: [PHOTO, sf.SFParameters(n_elements=12)],
    sf.combine: [EACH, EACH, 3.0],
    rcg.in_color_units: [ELEMENTS.lab, 0.6, 0.5],
    rcg.integrate: [EACH, EACH, EACH, 0.5],
    fused.sigmoid: [EACH],
    fused.describe: [PHOTO, FUSED],
    fused.guess: [fused.describe(PHOTO, FUSED)[0], FUSED],
    fused.finish: [MAP, PHOTO, PHOTO, FUSED],
    features.as_elements: [LAB[::6, ::6]],
    features.likeness: [PATCHES, 0.5],
    guessing.guess: [PATCHES, LEARNED],
    learned.snap: [MAP, PHOTO, LEARNED],
    learned.finish: [MAP, PHOTO, PHOTO, LEARNED],
    editing.best_window: [MAP, (6, 6), 0.01],
    editing.largest_size: [(18, 24), (1, 1)],
    editing.crop: [PHOTO, MAP, {"size": (6, 6), "thumbnail": True}],
    editing.crop_box: [PHOTO, MAP, {"size": (6, 6), "thumbnail": True}],
    editing.carve: [PHOTO, (20, 18), MAP, 1.0],
    editing.cutout: [PHOTO, MAP, {"background": (0, 0, 255)}],
    editing.soft_mask: [PHOTO, MAP, 2.0],
    editing.threshold_mask: [MAP, 0.5],
    editing.cut_energy: [MAP, LAB, 2.0, 0.5],
    editing.min_cut: [ENERGY],
    editing.min_cut_mask: [PHOTO, MAP, 2.0, {"threshold": 0.5, "exact": True}],
    ENERGY.of: [MASK],
    evaluation.mae: [MAP, MASK],
    evaluation.precision_recall: [MASK, MASK],
    evaluation.precision_recall_curve: [MAP, MASK],
    evaluation.f_measure: [EACH, EACH, 0.3],
    evaluation.score_map: [MAP, MASK, "per-image", True],
    evaluation.interval: [SCORES, "mae", SCORES],
    evaluation.Scores.gather: [["a", "b"], ROWS, "mean-curves"],
    SCORES.subset: [slice(1)],
    SCORES.value: ["mae"],
    SCORES.curve: [21],
    evaluation.load_dataset: ["set", "all"],
    evaluation.load_maps: ["set/masks", "set/masks", "all"],
    evaluation.compare: ["ft", "set", {"maps": "set/masks", "half": "all", "shared": True}],
    evaluation.sweep: ["ft", "blur_radius", [1], "set", {"half": "all"}],
    fitting.fit_fused: ["set", (), {"without": ["depth"], "half": "all"}],
    fitting.fused_with: [(), {"bias": 1}, "name"],
    fitting.weights_of: [FUSED],
    evaluation.evaluate: ["ft", "set", "per-image", {"resize": True, "unturned": "none"}],
}
NEED_WEIGHTS = [features.patch_features]
NONSENSE = [
    *(None, "word", "", b"\0", object(), {}, [], [[1], [1, 2]], ["a", "b"], 1j),
    *(0, -1, 2.5, np.nan, np.inf, (1, 2, 3, 4, 5), np.zeros((0, 0)), np.ones(5), np.ones((5, 7))),
    *(np.ones((5, 7, 3)), np.ones((2, 2, 2, 2), int), np.full((5, 2), 99), np.zeros(12, bool)),
]
each_function = pytest.mark.parametrize("function", CALLS, ids=lambda f: f.__name__)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for kind, picture in (("images", PHOTO), ("masks", MASK)):
        Path("set", kind).mkdir(parents=True)
        Image.fromarray(picture).save(f"set/{kind}/a.png")


def arguments(function):
    given = CALLS[function]
    named = given[-1] if isinstance(given[-1], dict) else {}
    return dict(enumerate(given[: len(given) - bool(named)])) | named


def call(function, given):
    named = {name: value for name, value in given.items() if isinstance(name, str)}
    return function(*(given[place] for place in given if place not in named), **named)


def flat(result):
    if dataclasses.is_dataclass(result):
        result = vars(result)
    if isinstance(result, dict | tuple):
        parts = result.values() if isinstance(result, dict) else result
        return np.concatenate([flat(part) for part in parts])
    return np.ravel(np.asarray(0 if result is None else result, float))


def test_no_documented_function_is_left_out():
    untried = [f for f in documented_functions() if f not in CALLS]
    assert [f for f in untried if not re.search("teaching|plots", f.__module__)] == NEED_WEIGHTS


@each_function
def test_nonsense_in_any_argument_raises_nothing_but_input_error(function):
    good, faults = arguments(function), []
    call(function, good)
    for name in good:
        for value in NONSENSE:
            try:
                call(function, good | {name: value})
            except sl.InputError:
                pass
            except Exception as error:
                faults.append(f"{name} = {value!r:.40}: {error!r:.100}")
    assert faults == []


@pytest.mark.backbone
@pytest.mark.parametrize("given", [(None, 9), (PHOTO, 0), (PHOTO, 2.5), (PHOTO, 10**6)])
def test_features_refuse_nonsense_too(given):
    with pytest.raises(sl.InputError):
        features.patch_features(*given)


@each_function
@pytest.mark.parametrize(
    "form",
    [np.ndarray.tolist, np.float16, np.asfortranarray, lambda array: array.astype(">f8")],
    ids=["list", "float16", "by columns", "big-endian"],
)
def test_an_array_of_floats_means_the_same_in_any_form(function, form):
    good = arguments(function)
    for name, value in good.items():
        if isinstance(value, np.ndarray) and value.dtype == float:
            exact = value.astype(np.float16).astype(float)
            found, wanted = (flat(call(function, good | {name: v})) for v in (form(exact), exact))
            assert found == pytest.approx(wanted, rel=1e-3, abs=1e-4), name


@pytest.mark.parametrize("aspect", [1.5, "3:2", "1.5", "3 x 2", [3, 2], np.array([3, 2])])
def test_an_aspect_may_be_a_number_or_text(aspect):
    assert editing.crop(PHOTO, MAP, aspect=aspect).size == (24, 16)


def test_a_map_may_be_8_bit_levels_or_a_mask():
    wanted = editing.cutout(PHOTO, MASK * 1.0)
    for saliency in (MASK, MASK * np.uint8(255), MASK.tolist(), Image.fromarray(MASK)):
        assert editing.cutout(PHOTO, saliency) == wanted


@pytest.mark.parametrize("level", [1.2, -0.2, 255.0, np.nan])
def test_a_map_out_of_range_is_not_written(level):
    with pytest.raises(sl.InputError, match="0 to 1"):
        writing.write_map("a.png", np.array([[0, level]]))
    assert not Path("a.png").exists()


def test_upsampling_reads_a_float_photo_and_knows_its_colour_spaces():
    wanted = filters.upsample(MAP, PHOTO, PHOTO, 30, 30)
    assert np.array_equal(filters.upsample(MAP, PHOTO / 255, PHOTO / 255, 30, 30), wanted)
    with pytest.raises(sl.InputError, match="rgb, lab"):
        filters.upsample(MAP, PHOTO, PHOTO, 30, 30, "LAB")


@pytest.mark.parametrize("result", [None, PHOTO, MAP * np.nan])
def test_a_function_that_returns_no_map_is_refused_with_the_photos_name(result):
    with pytest.raises(sl.InputError, match=r"map of .*a\.png"):
        evaluation.evaluate(lambda _: result, "set")
