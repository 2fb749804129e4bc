"""What every method does first and last: transparency, frames, shrinking and the blank test."""

from dataclasses import dataclass

import numpy as np

from salient_lib.arrays import Floats, Pixels
from salient_lib.filters import enlarge
from salient_lib.images import Photo, resize_map, to_working_size
from salient_lib.methods.blankness import amplifier, is_blank
from salient_lib.methods.framing import Window, inside_frame, inside_margin
from salient_lib.scaling import stretch


@dataclass(frozen=True)
class Prepared:
    """A photo made ready for a method.

    Attributes:
        source: The whole photo, as it was read.
        inside: The rows and columns of it that are analysed.
        photo: That part, at full size, and amplified if it is faint.
        image: The same at working size.
        settled: The finished map, if it is known without any method.
    """

    source: Photo
    inside: Window
    photo: Pixels
    image: Pixels
    settled: Floats | None

    def enlarge(self, scores: Floats) -> Floats:
        """Stretch scores of any size, and bring them to `photo`'s size along its edges."""
        coarse = resize_map(stretch(scores), self.image.shape[:2])
        if self.image.shape != self.photo.shape:
            coarse = enlarge(coarse, self.image, self.photo)
        return stretch(coarse.astype(np.float32, copy=False))

    def restore(self, saliency: Floats) -> Floats:
        """Turn a map of `photo` into one of the whole photo."""
        if self.settled is not None:
            return self.settled
        if saliency.shape != self.source.pixels.shape[:2]:
            whole = np.zeros(self.source.pixels.shape[:2], np.float32)
            whole[self.inside] = saliency
            saliency = whole
        if self.source.alpha is not None:
            return stretch(saliency * self.source.alpha)
        return saliency


def prepare(source: Photo, side: int, min_contrast: float, trim_frame: bool) -> Prepared:
    """Find the part of a photo that is worth analysing, and shrink it to a long side of `side`."""
    margin = np.s_[:, :] if source.alpha is None else inside_margin(source.alpha)
    inside = margin or np.s_[:, :]
    if trim_frame and margin:
        inside = inside_frame(source.pixels, margin)
    photo = np.ascontiguousarray(source.pixels[inside])
    image = to_working_size(photo, side) if max(photo.shape[:2]) > side else photo
    blank = is_blank(image, min_contrast)
    if blank and margin and photo.shape != source.pixels[margin].shape:
        # What a frame holds is never plain, so this was a plain box on a plain ground.
        return prepare(source, side, min_contrast, trim_frame=False)

    settled = None
    if source.alpha is not None and (blank or margin is None):
        settled = source.coverage
    elif blank:
        settled = np.zeros(source.pixels.shape[:2], np.float32)
    elif (amplify := amplifier(image)) is not None:
        photo, image = amplify(photo), amplify(image)
    return Prepared(source, inside, photo, image, settled)
