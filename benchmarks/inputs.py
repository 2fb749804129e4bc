"""What the benchmark runs on."""

import numpy as np
from PIL import Image, ImageOps

from salient_lib.arrays import Pixels
from salient_lib.errors import InputError
from salient_lib.evaluation import load_dataset
from salient_lib.images import read_image
from salient_lib.teaching.samples import PHOTOS, photo


def fitted(image: Pixels, width: int, height: int) -> Pixels:
    return np.array(ImageOps.fit(Image.fromarray(image), (width, height)))


def small_photos() -> tuple[str, list[Pixels]]:
    """Return a description, and photos of 400×300 pixels that no constant was tuned on."""
    try:
        items = load_dataset("ASD", "reporting").items
    except InputError:
        return "the sample photos", [fitted(photo(name), 400, 300) for name in PHOTOS]
    images = (read_image(item.image) for item in items)
    chosen = [image for image in images if image.shape == (300, 400, 3)][:40]
    return f"{len(chosen)} photos from ASD's reporting half", chosen


def large_photo(width: int = 4000) -> Pixels:
    """Return a sample photo enlarged, by default to 12 MP, with the grain of a real sensor."""
    smooth = fitted(photo("china", 640), width, width * 3 // 4)
    grain = np.random.default_rng(0).integers(-6, 7, smooth.shape, np.int16)
    return np.asarray(np.clip(smooth + grain, 0, 255), np.uint8)
