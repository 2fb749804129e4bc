"""Files and arrays in, upright 8-bit sRGB out; masks; writing."""

import io
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageCms, ImageOps

from salient_lib.arrays import Floats, Mask, Pixels
from salient_lib.errors import InputError

PathLike = str | os.PathLike[str]
ImageSource = PathLike | Image.Image | NDArray[Any]

WORKING_SIDE = 400
"""The long side, in pixels, at which larger photos are analysed: the papers' scale."""

IMAGE_SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in "avif bmp gif heic heif jfif jpeg jpg pgm png ppm tif tiff webp".split()  # noqa: SIM905
)


def read_image(source: ImageSource) -> Pixels:
    """Return a path, PIL image or array as upright sRGB: uint8, shape (H, W, 3).

    EXIF orientation and colour profiles are applied, and transparency is laid over white.
    Arrays may be grey, RGB or RGBA: uint8, uint16, bool, or float in 0..1.

    >>> read_image(np.ones((2, 3))).shape
    (2, 3, 3)
    """
    if isinstance(source, np.ndarray):
        return _from_array(source)
    with _opened(source) as image:
        return _from_pillow(image)


@contextmanager
def _opened(source: PathLike | Image.Image) -> Iterator[Image.Image]:
    """Open an image upright, and explain whatever goes wrong while it is being decoded."""
    if not isinstance(source, str | os.PathLike | Image.Image):
        raise InputError(
            f"Cannot read a {type(source).__name__} as an image. "
            "Pass a path, a PIL image or a NumPy array."
        )
    try:
        with (
            nullcontext(source) if isinstance(source, Image.Image) else Image.open(source) as image
        ):
            yield ImageOps.exif_transpose(image)
    except FileNotFoundError as error:
        raise InputError(f"There is no file {source}. Check the path.") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"{source} is too large: {error} Scale it down first.") from error
    except (OSError, SyntaxError, ValueError, ImageCms.PyCMSError) as error:
        raise InputError(
            f"Cannot read {source} as an image ({error}). Save it again as JPEG or PNG."
        ) from error


def _from_pillow(image: Image.Image) -> Pixels:
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _deep_grey_to_8_bit(image)
    alpha = None
    if image.has_transparency_data:
        image = image.convert("LA" if image.mode in ("1", "L", "LA") else "RGBA")
        alpha = image.getchannel("A")
    image = _to_srgb(image, profile)
    return np.array(image if alpha is None else _over_white(image, alpha))


def _deep_grey_to_8_bit(image: Image.Image) -> Image.Image:
    """Scale by bit depth, where Pillow's own conversion would clip at 255."""
    levels = np.asarray(image)
    if image.mode == "I" and levels.min() >= 0 and levels.max() <= 0xFFFF:
        levels = levels.astype(np.uint16)
    grey = Image.fromarray(_to_8_bit(levels))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(levels != image.info["transparency"]))
    return grey


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        mode = {"GRAY": "L", "CMYK": "CMYK"}.get(source.profile.xcolor_space.strip(), "RGB")
        # Editors leave a profile behind when they change the mode; it then describes nothing.
        if (mode == "CMYK") == (image.mode == "CMYK") and (mode != "L" or image.mode[0] in "1L"):
            srgb = ImageCms.createProfile("sRGB")
            transform = ImageCms.buildTransform(source, srgb, mode, "RGB")
            return transform.apply(image.convert(mode))
    return image if image.mode == "RGB" else image.convert("RGB")


def _over_white(image: Image.Image, alpha: Image.Image) -> Image.Image:
    return Image.composite(image, Image.new("RGB", image.size, "white"), alpha)


def _from_array(array: NDArray[Any]) -> Pixels:
    if array.size == 0:
        raise InputError(f"The image is empty (shape {array.shape}). Pass at least one pixel.")
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] > 4:
        channels_first = array.ndim == 3 and array.shape[0] <= 4
        fix = "Move the channels last with np.moveaxis(image, 0, -1)." if channels_first else ""
        raise InputError(
            f"An image array has shape (H, W), (H, W, 3) or (H, W, 4), not {array.shape}. "
            + (fix or "Pass one grey, RGB or RGBA image.")
        )
    pixels = _to_8_bit(array)
    if pixels.shape[2] == 3:
        return np.ascontiguousarray(pixels)
    return _from_pillow(Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels))


def _to_8_bit(array: NDArray[Any]) -> Pixels:
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind == "u" and size == 1:
        return np.asarray(array, np.uint8)
    if kind == "u" and size == 2:
        return ((array.astype(np.uint32) + 128) // 257).astype(np.uint8)
    if kind not in "bf":
        raise InputError(
            f"The full scale of a {array.dtype} image is ambiguous. "
            "Convert it to uint8 (0..255), uint16, or float in 0..1."
        )
    levels = array.astype(np.float32)
    low, high = levels.min(), levels.max()
    if not np.isfinite([low, high]).all():
        raise InputError("The image holds NaN or infinity. Replace them, as np.nan_to_num does.")
    # Half a level of slack lets through the rounding error of a resize.
    if low < -0.5 / 255 or high >= 255.5 / 255:
        raise InputError(
            f"A float image runs from 0 to 1, but this one runs from {low:g} to {high:g}. "
            "Divide by 255 if it holds 8-bit levels; otherwise clip or rescale it."
        )
    return to_levels(levels)


def to_levels(values: ArrayLike) -> Pixels:
    """Round values in 0..1 to the 256 levels of an 8-bit image."""
    return (np.asarray(values, np.float32) * 255 + 0.5).astype(np.uint8)


def read_mask(source: ImageSource) -> Mask:
    """Return a mask's foreground: whatever is above half its full scale.

    A mask that holds only 0 and 1 has a full scale of 1.
    """
    if not isinstance(source, np.ndarray):
        with _opened(source) as image:
            source = np.array(image) if image.mode.startswith("I") else _from_pillow(image)
    if source.dtype.kind in "iu" and (source <= 1).all():
        source = source > 0
    grey = np.asarray(Image.fromarray(read_image(source)).convert("L"))
    return grey > 127


def to_working_size(image: Pixels, side: int = WORKING_SIDE) -> Pixels:
    """Shrink an image by area averaging until its long side fits. Smaller ones stay as they are."""
    height, width = image.shape[:2]
    scale = side / max(height, width)
    if scale >= 1:
        return image
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return np.array(Image.fromarray(image).resize(size, Image.Resampling.BOX, reducing_gap=3))


def resize_map(values: Floats, shape: tuple[int, ...]) -> Floats:
    """Resize a map to (height, width), by area averaging down and linear interpolation up."""
    if values.shape == shape:
        return values
    resample = Image.Resampling.BOX if shape[0] < len(values) else Image.Resampling.BILINEAR
    image = Image.fromarray(np.asarray(values, np.float32))
    return np.array(image.resize((shape[1], shape[0]), resample))


def list_images(folder: PathLike) -> list[Path]:
    """List a folder's image files by name, passing over hidden files and other clutter."""
    return sorted(
        (
            path
            for path in Path(folder).iterdir()
            if path.suffix.lower() in IMAGE_SUFFIXES and path.name[0] != "." and path.is_file()
        ),
        key=lambda path: path.name,
    )


def write_map(path: PathLike, saliency: Floats) -> None:
    """Write a map in 0..1 as an 8-bit grey PNG. The file appears whole or not at all."""
    partial = Path(path).with_name(f".{uuid.uuid4().hex}.part")
    try:
        # Run-length coding is three times faster on maps than the default, and no larger.
        Image.fromarray(to_levels(saliency)).save(partial, "PNG", compress_level=1, compress_type=3)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
