"""Frames, faint pictures, blank walls and transparency."""

import io

import numpy as np
import pytest
from every_method import RUNNABLE
from PIL import Image, ImageDraw, ImageOps
from scipy.spatial.distance import cdist

import salient_lib as sl
from salient_lib.color import srgb_to_lab
from salient_lib.editing import crop, cutout
from salient_lib.evaluation import mae
from salient_lib.methods.blankness import GREEN_PER_CONTRAST
from salient_lib.teaching import photo, scene

LOOKING = [name for name in RUNNABLE if name != "blob"]
# Left, top, right and bottom, as shares of the long side; the colour; the JPEG quality.
FRAMES = {
    "white 5%": ((0.05,) * 4, "white", None),
    "black 10%": ((0.1,) * 4, "black", 85),
    "thin red": ((0.015,) * 4, "#d02030", 90),
    "thick blue": ((0.1,) * 4, "#3050c0", 75),
    "instant print": ((0.05, 0.05, 0.05, 0.18), "#f5f2ea", 90),
    "letterbox": ((0, 0.15, 0, 0.15), "black", 80),
    "pillarbox": ((0.3, 0, 0.3, 0), "white", None),
}


def saved(picture, quality):
    image = Image.fromarray(np.clip(np.rint(picture), 0, 255).astype(np.uint8))
    image.save(file := io.BytesIO(), "JPEG" if quality else "BMP", quality=quality or 0)
    return sl.read_image(file)


def framed(image, kind):
    shares, color, quality = FRAMES[kind]
    left, top, *_ = border = tuple(round(share * max(image.shape)) for share in shares)
    picture = saved(np.array(ImageOps.expand(Image.fromarray(image), border, color)), quality)
    return picture, np.s_[top : top + len(image), left : left + image.shape[1]]


@pytest.mark.parametrize("kind", FRAMES)
@pytest.mark.parametrize("shape", [(200, 300), (1200, 900)])
def test_the_default_sees_through_a_frame(kind, shape):
    image, mask = scene(2, shape=(200, 300))
    image, mask = (np.array(Image.fromarray(a).resize(shape[::-1])) for a in (image, mask))
    picture, inside = framed(image, kind)
    saliency = sl.saliency(picture)
    assert mae(saliency[inside], mask) < 0.02
    assert saliency[inside].sum() > 0.99 * saliency.sum()


@pytest.mark.parametrize("name", ["ASD", "ECSSD"])
def test_frames_cost_little_on_the_reporting_halves(benchmark_set, name):
    rises = []
    for item in benchmark_set(name, "reporting").items[::16]:
        image, mask = sl.read_image(item.image), item.read_mask()
        pictures = [(image, np.s_[:, :]), *(framed(image, kind) for kind in FRAMES)]
        plain, *errors = (mae(sl.saliency(picture)[inside], mask) for picture, inside in pictures)
        rises.append(np.subtract(errors, plain))
    assert np.mean(rises, axis=0).max() <= 0.015


@pytest.mark.parametrize("name", [name for name in LOOKING if name not in ("fused", "learned")])
def test_other_methods_keep_the_frame_unless_their_authors_code_removes_it(name):
    picture, _ = framed(photo("flower", 100), "white 5%")
    expected = sl.stages(picture, "fused").image if name in ("gmr", "mb") else picture
    assert np.array_equal(sl.stages(picture, name).image, expected)


@pytest.mark.parametrize(
    ("shape", "box", "options"),
    [
        ("ellipse", (20, 20, 280, 280), {}),
        ("rounded_rectangle", (20, 20, 280, 280), {"radius": 25}),
        ("rectangle", (60, 60, 240, 240), {}),
        ("rectangle", (100, 15, 200, 285), {}),
    ],
)
def test_a_product_on_white_is_no_framed_photo(shape, box, options):
    product = Image.new("RGB", (300, 300), "white")
    getattr(ImageDraw.Draw(product), shape)(box, fill="#205090", **options)
    ImageDraw.Draw(product).rectangle((120, 120, 180, 160), fill="orange")
    assert np.array_equal(sl.saliency(product), sl.saliency(product, trim_frame=False))


def test_a_plain_box_in_a_narrow_margin_is_the_subject():
    box = np.pad(np.full((160, 160), 60, np.uint8), 16, constant_values=255)
    assert mae(sl.saliency(box), box == 60) < 0.03


def test_a_small_dark_disc_on_a_sky_is_found_wherever_it_is():
    rng, (y, x) = np.random.default_rng(0), np.indices((300, 400))
    sky = np.multiply.outer(0.95 + y / 3000, (135, 180, 235)) + rng.normal(0, 2, (300, 400, 3))
    for row, column in rng.uniform(0.1, 0.9, (12, 2)) * (300, 400):
        disc = np.hypot(y - row, x - column) < 4
        picture = saved(np.where(disc[..., None], 40, sky), 90)
        saliency = sl.saliency(picture)
        assert saliency[disc].mean() > 0.6 and saliency.mean() < 0.1
        assert sl.saliency(picture, "sf").any() and sl.saliency(picture, "rcg").any()


@pytest.mark.parametrize("method", ["fused", "sf", "rcg"])
@pytest.mark.parametrize("name", ["flower", "china", "rocket"])
def test_fog_changes_a_map_little(method, name):
    clear = photo(name)
    foggy = sl.saliency(saved(0.15 * clear + 175, None), method)
    assert foggy.max() == 1 and np.abs(foggy - sl.saliency(clear, method)).mean() < 0.2


@pytest.mark.parametrize(("level", "quality"), [(250, None), (245, 90), (236, 75)])
def test_a_faint_product_on_clean_white_is_cut_out(level, quality):
    y, x = np.indices((300, 300))
    jar = (np.abs(x - 140) < 50) & (np.abs(y - 160) < 80)
    alpha = cutout(saved(np.where(jar, level, 255), quality)).getchannel("A")
    assert mae(np.array(alpha), jar) < 0.02


@pytest.mark.parametrize("noise", [0, 1, 3, 10])
@pytest.mark.parametrize("quality", [None, 75, 90])
def test_a_shaded_wall_gives_zeros_however_it_was_saved(noise, quality):
    rng, (y, x) = np.random.default_rng(noise), np.indices((300, 400)) / 400
    for shade in (x, np.exp(-((x - 0.3) ** 2 + (y - 0.3) ** 2) / 0.08)):
        wall = np.multiply.outer(0.95 + 0.1 * shade, rng.uniform(0.8, 1, 3) * rng.uniform(40, 230))
        picture = saved(rng.normal(wall, noise), quality)
        assert not any(sl.saliency(picture, method).any() for method in ("fused", "ft"))


@pytest.mark.parametrize("name", LOOKING)
def test_every_method_has_min_contrast(name):
    wall, clear = (
        scene(0, contrast=c, texture=0.3, shape=(90, 120), shading=0.1).image for c in (0, 1)
    )
    assert not sl.saliency(wall, name).any() and sl.saliency(wall, name, min_contrast=0).any()
    assert not sl.saliency(clear, name, min_contrast=1000).any()


@pytest.mark.parametrize("color", ["white", "black", "#3070c0"])
def test_transparency_marks_the_subject(color):
    logo = Image.new("RGBA", (300, 100))
    ImageDraw.Draw(logo).ellipse((210, 15, 280, 85), outline=color, width=2)
    drawn = np.array(logo)[..., 3] > 0
    for name in LOOKING:
        assert np.array_equal(sl.saliency(logo, name), drawn)
    assert cutout(logo) == logo
    assert np.count_nonzero(np.array(crop(logo, aspect=1))[..., 3]) == drawn.sum()


def test_a_photo_with_round_corners_and_a_clear_margin_is_still_analysed():
    image, mask = scene(1, shape=(150, 200))
    alpha = Image.new("L", (220, 170))
    ImageDraw.Draw(alpha).rounded_rectangle((10, 10, 209, 159), 12, fill=255)
    picture = np.dstack([np.pad(image, [(10, 10), (10, 10), (0, 0)]), alpha])
    assert mae(sl.saliency(picture), np.pad(mask, 10)) < 0.03


def test_a_wide_range_of_green_is_enough_contrast_whatever_the_red_and_blue():
    levels = np.arange(0, 256, 15, dtype=np.uint8)
    lab = srgb_to_lab(np.stack(np.meshgrid(levels, levels, levels), axis=-1)).reshape(18, -1, 3)
    steps = GREEN_PER_CONTRAST * 10 // 15
    assert min(cdist(dark, light).min() for dark, light in zip(lab, lab[steps:], strict=False)) > 20
