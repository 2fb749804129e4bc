"""What the cut-out and the crop both start from."""

from PIL import Image

from salient_lib import methods
from salient_lib.arrays import Floats, Pixels
from salient_lib.images import ImageSource, read_image, read_original
from salient_lib.scaling import check_map


def photo_and_map(
    source: ImageSource, saliency: Floats | None
) -> tuple[Image.Image, Pixels, Floats]:
    """Return the photo in its own colours and in sRGB, and its map: the default's if not given."""
    original = read_original(source)
    photo = read_image(original)
    saliency = methods.saliency(photo) if saliency is None else saliency
    check_map(saliency, photo.shape[:2])
    return original, photo, saliency
