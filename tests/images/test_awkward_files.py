"""TIFFs, damaged metadata, animations and streams."""

import io
import os
import subprocess
import sys

import files
import numpy as np
import pytest
import tifffile
from hypothesis import given
from PIL import Image
from strategies import seeds

import salient_lib as sl
from salient_lib.editing import cutout
from salient_lib.images import read_original

RGB = np.random.default_rng(0).integers(0, 256, (24, 36, 3), np.uint8)
GREY, DEEP = RGB[..., 0], RGB.astype(np.uint16) * 257
STORED_BY = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "I;16"])
def test_a_tiff_of_any_mode_is_turned_upright(tmp_path, mode, compression):
    image = Image.fromarray(DEEP[..., 0]) if mode == "I;16" else Image.fromarray(RGB).convert(mode)
    for orientation, turn in STORED_BY.items():
        path = tmp_path / f"{orientation}.tif"
        image.transpose(turn).save(path, tiffinfo={274: orientation}, compression=compression)
        with Image.open(path) as unread:
            for source in (path, unread, unread):
                assert np.array_equal(sl.read_image(source), sl.read_image(image))


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("byteorder", "<>")
@pytest.mark.parametrize(
    ("samples", "options", "shown"),
    [
        (np.moveaxis(RGB, -1, 0), {"photometric": "rgb", "planarconfig": "separate"}, RGB),
        (np.moveaxis(DEEP, -1, 0), {"photometric": "rgb", "planarconfig": "separate"}, RGB),
        (DEEP, {"photometric": "rgb"}, RGB),
        (RGB / np.float32(255), {"photometric": "rgb"}, RGB),
        (~GREY, {"photometric": "miniswhite"}, GREY),
        (~DEEP[..., 0], {"photometric": "miniswhite"}, GREY),
        (1 - GREY / np.float32(255), {"photometric": "miniswhite"}, GREY),
        (
            np.stack([GREY, np.full_like(GREY, 255)]),
            {"photometric": "minisblack", "planarconfig": "separate", "extrasamples": [2]},
            GREY,
        ),
        (
            np.stack([*np.moveaxis(RGB // 2, -1, 0), np.full_like(GREY, 128)]),
            {"photometric": "rgb", "planarconfig": "separate", "extrasamples": [1]},
            RGB // 2 + 127,
        ),
    ],
    ids=range(9),
)
def test_a_tiff_is_read_right_or_refused_as_a_tiff(
    tmp_path, samples, options, shown, byteorder, compression
):
    path = tmp_path / "a.tiff"
    tifffile.imwrite(path, samples, byteorder=byteorder, compression=compression, **options)
    try:
        found = sl.read_image(path)
    except sl.InputError as error:
        assert "TIFF" in str(error)
    else:
        assert np.abs(found - np.atleast_3d(shown).astype(int)).max() <= 2


def test_16_bit_min_is_white_is_read(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", ~DEEP[..., 0], photometric="miniswhite")
    assert np.array_equal(sl.read_image(tmp_path / "a.tif")[..., 0], GREY)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("first", "marked"), [(True, 1), (True, 0), (False, 1)])
def test_a_tiffs_thumbnail_is_passed_over(tmp_path, first, marked):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        for step in (4, 1) if first else (1, 4):
            file.write(RGB[::step, ::step], subfiletype=marked * (step > 1), metadata=None)
    assert np.array_equal(sl.read_image(tmp_path / "a.tif"), RGB)


def test_a_photo_that_lies_behind_its_thumbnail_as_in_a_raw_file_is_refused(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(RGB[::4, ::4], subfiletype=1, subifds=1)
        file.write(RGB)
    with pytest.raises(sl.InputError, match="thumbnail"):
        sl.read_image(tmp_path / "a.tif")


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "a.tif"])
def test_an_animation_gives_its_first_frame_and_says_so(tmp_path, name):
    first, second = (Image.new("RGB", (8, 8), color) for color in ("red", "blue"))
    first.save(tmp_path / name, save_all=True, append_images=[second], lossless=True)
    with pytest.warns(UserWarning, match=f"{name}.*first"):
        assert sl.read_image(tmp_path / name)[0, 0].tolist() == [255, 0, 0]


@pytest.mark.filterwarnings("error")
def test_a_phones_jpeg_with_a_preview_is_no_animation(tmp_path):
    image = Image.fromarray(RGB)
    image.save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[image.reduce(2)])
    assert sl.read_image(tmp_path / "a.jpg").shape == RGB.shape


def saved(kind, **options):
    Image.fromarray(RGB).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def damaged(block, seed):
    rng, block = np.random.default_rng(seed), bytearray(block)
    if seed % 2:
        return bytes(block[: rng.integers(1, len(block))])
    start = rng.integers(len(block))
    block[start : start + 8] = rng.bytes(8)
    return bytes(block)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@given(seed=seeds)
def test_a_damaged_exif_block_is_ignored(kind, seed):
    exif = Image.Exif()
    exif[0x010F], exif[0x0112], exif[0x011A], exif[0x0128] = "maker", 1, 72, 2
    block = b"Exif\0\0" + damaged(exif.tobytes()[6:], seed)
    assert np.array_equal(sl.read_image(saved(kind, exif=block)), sl.read_image(saved(kind)))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("orientation", [3, 6])
def test_a_jpeg_whose_exif_is_cut_short_after_its_table_of_tags_is_turned(orientation):
    exif = Image.Exif()
    exif[0x0112], exif[0x011A], exif[0x0128] = orientation, 72, 2
    block = exif.tobytes()
    whole = sl.read_image(saved("JPEG", exif=block))
    assert not np.array_equal(whole, sl.read_image(saved("JPEG")))
    # The two headers, the count of tags, and the tags. The resolution's value comes after them.
    for length in range(6 + 8 + 2 + 3 * 12, len(block)):
        assert np.array_equal(sl.read_image(saved("JPEG", exif=block[:length])), whole)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("length", [1, 100, 140, len(files.WIDE_GAMUT) - 40])
def test_a_photo_with_a_cut_short_profile_is_taken_for_srgb(tmp_path, kind, length):
    (path := tmp_path / "a").write_bytes(saved(kind, icc_profile=files.WIDE_GAMUT[:length]))
    assert np.array_equal(sl.read_image(path), sl.read_image(Image.open(io.BytesIO(saved(kind)))))
    assert read_original(path).info == {}
    assert cutout(path, np.ones(GREY.shape), background="white").size == (36, 24)


@pytest.mark.parametrize("chunk", [b"iCCP", b"eXIf"])
def test_png_metadata_that_fails_its_checksum_is_ignored(chunk):
    exif = Image.Exif()
    exif[0x0112] = 3
    options = {"icc_profile": files.WIDE_GAMUT} if chunk == b"iCCP" else {"exif": exif}
    data = bytearray(saved("PNG", **options))
    data[data.index(chunk) + 20] ^= 0xFF
    assert np.array_equal(sl.read_image(data), RGB)


def test_bytes_and_file_objects_are_read_and_left_open(tmp_path):
    data = saved("PNG")
    (tmp_path / "a.png").write_bytes(data)
    reading, writing = os.pipe()
    os.write(writing, data)
    os.close(writing)
    with (tmp_path / "a.png").open("rb") as file, os.fdopen(reading, "rb") as pipe:
        for source in (data, bytearray(data), memoryview(data), io.BytesIO(data), file, file, pipe):
            assert np.array_equal(sl.saliency(source, "ft"), sl.saliency(RGB, "ft"))
        assert not file.closed
    with (tmp_path / "a.png").open() as text, pytest.raises(sl.InputError, match='"rb"'):
        sl.read_image(text)


def test_the_heic_hint_needs_no_checkout(tmp_path):
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic")
    code = (
        "import sys, salient_lib as sl; sys.modules['pillow_heif'] = None; sl.read_image('a.heic')"
    )
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert b"pip install pillow-heif" in result.stderr
