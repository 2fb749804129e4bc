"""Files that Pillow alone would misread or refuse. Each is put right, or refused by name."""

import io
import re
import struct
from typing import IO, Any
from zlib import crc32

import numpy as np
from PIL import Image, UnidentifiedImageError
from PIL import TiffImagePlugin as tiff

from salient_lib.errors import InputError

_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftypmsf1")
_JPEG_SIGNATURE, _JPEG_EXIF = b"\xff\xd8\xff", re.compile(rb"\xff\xe1(..)Exif\0\0", re.DOTALL)
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_METADATA = (b"iCCP", b"eXIf", b"iTXt", b"tEXt", b"zTXt")
_NEW_SUBFILE_TYPE = 254


def open_again(file: IO[bytes], name: str) -> Image.Image:
    """Open a file that Pillow did not recognise, if its signature says why."""
    start = file.read(12)
    # Phones' HEIC files often end in .jpg, so the name is no guide.
    if start[4:] in _HEIC_BRANDS:
        try:
            from pillow_heif import register_heif_opener
        except ImportError as error:
            raise InputError(
                f"{name} is a HEIC photo, which needs the [heic] extra. "
                "To add it, run: pip install pillow-heif"
            ) from error
        register_heif_opener()
        return Image.open(file)
    if start.startswith(_JPEG_SIGNATURE):
        return _open_past_exif(start + file.read())
    if start.startswith(_PNG_SIGNATURE):
        return Image.open(io.BytesIO(_without_damaged_metadata(start + file.read())))
    if start[:4] in tiff.PREFIXES:
        raise ValueError("it is a damaged TIFF, or has samples that Pillow cannot decode")
    raise UnidentifiedImageError


def _open_past_exif(jpeg: bytes) -> Image.Image:
    """Hide the EXIF while Pillow opens a JPEG: one bad tag stops it, but may spare orientation."""
    if not (exif := _JPEG_EXIF.search(jpeg)):
        raise UnidentifiedImageError
    end = exif.start(1) + int.from_bytes(exif[1])
    image = Image.open(io.BytesIO(jpeg[: exif.start()] + jpeg[end:]))
    image.info["exif"] = jpeg[exif.end(1) : end]
    return image


def _without_damaged_metadata(png: bytes) -> bytes:
    """Drop the metadata, on which a browser would not give up, but for EXIF that is whole."""
    kept, start = [_PNG_SIGNATURE], len(_PNG_SIGNATURE)
    while start < len(png):
        chunk = png[start : start + 12 + struct.unpack_from(">I", png, start)[0]]
        whole = crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:])
        if chunk[4:8] not in _PNG_METADATA or (whole and chunk[4:8] == b"eXIf"):
            kept.append(chunk)
        start += len(chunk)
    return b"".join(kept)


def main_page(image: Image.Image) -> Image.Image:
    """Move past a TIFF's first page if it is a thumbnail: marked as one, or a small copy."""
    if not isinstance(image, tiff.TiffImageFile):
        return image
    marked, (width, height) = _is_marked(image), image.size
    if image.is_animated:
        image.seek(1)
        same_shape = abs(image.width * height - image.height * width) <= 2 * max(image.size)
        if image.width > width and (marked or (same_shape and image.width >= 2 * width)):
            return image
        only_a_thumbnail = _is_marked(image) and image.n_frames == 2
        image.seek(0)
        image.is_animated = not only_a_thumbnail
    if marked and (image.is_animated or tiff.SUBIFD in image.tag_v2):
        raise ValueError("it is a TIFF or raw file of which Pillow finds only the thumbnail")
    return image


def _is_marked(page: tiff.TiffImageFile) -> bool:
    return bool(page.tag_v2.get(_NEW_SUBFILE_TYPE, 0) & 1)


def has_other_frames(image: Image.Image) -> bool:
    """Say whether we read the first of several pictures. Previews and layers do not count."""
    several = getattr(image, "is_animated", False) and image.format not in ("MPO", "PSD", "HEIF")
    return bool(several and image.tell() == 0)


def is_deep_color(image: Image.Image) -> bool:
    """Say whether an image has 16-bit channels, of which Pillow will keep the upper 8 bits."""
    return len(image.getbands()) > 1 and any(
        ";16" in str(tile.args) for tile in getattr(image, "tile", [])
    )


def decode(image: Image.Image) -> Image.Image:
    """Return a copy of an image's pixels."""
    if isinstance(image, tiff.TiffImageFile):
        return _decode_tiff(image)
    key = _transparent_key(image)
    copy = image.copy()
    copy.info |= key
    return copy


def _decode_tiff(image: tiff.TiffImageFile) -> Image.Image:
    tags = image.tag_v2
    bits = max(tags.get(tiff.BITSPERSAMPLE, (1,)))
    min_is_white = tags.get(tiff.PHOTOMETRIC_INTERPRETATION) == 0
    compressed = tags.get(tiff.COMPRESSION, 1) != 1
    if tags.get(tiff.PLANAR_CONFIGURATION) == 2:
        plain = bits == 8 and not min_is_white and tags.get(tiff.EXTRASAMPLES) != (1,)
        if image.mode == "LA" or not (plain or compressed):
            raise ValueError(f"it is a planar {bits}-bit TIFF of a kind that Pillow scrambles")
    if compressed and tags.prefix == tiff.MM and image.mode in ("I", "F"):
        raise ValueError(f"it is a compressed big-endian {bits}-bit TIFF, which Pillow scrambles")
    copy = image.copy()
    if not image.mode.startswith(("I;16", "F")) or (bits != 12 and not min_is_white):
        return copy
    # Pillow inverts and scales only the samples of 8 bits or fewer.
    levels = np.asarray(copy)
    if bits == 12:
        levels = (levels << 4) | (levels >> 8)
    mended = Image.fromarray((1 - levels if bits == 32 else ~levels) if min_is_white else levels)
    mended.info = copy.info
    return mended


def _transparent_key(image: Image.Image) -> dict[Any, Any]:
    """Scale a PNG's transparent colour to 8 bits. Pillow scales the pixels, but not this."""
    if image.format != "PNG" or "transparency" not in image.info:
        return {}
    key = image.info["transparency"]
    match [tile.args for tile in getattr(image, "tile", [])]:
        case ["L;2"] if key < 4:
            key *= 85
        case ["L;4"] if key < 16:
            key *= 17
        case ["RGB;16B"]:
            key = tuple(level >> 8 for level in key)
    return {"transparency": key}
