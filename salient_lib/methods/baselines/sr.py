"""SR: what is left of an image when the smooth trend is taken out of its log spectrum."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from salient_lib.arrays import Floats, Pixels
from salient_lib.images.resizing import block_means
from salient_lib.methods.method import Method, Stages
from salient_lib.methods.parameters import Parameters, between

LUMA = np.array([0.299, 0.587, 0.114])

MIN_AMPLITUDE = 1e-3
"""Drawings lack some frequencies altogether, and zero has no logarithm."""


@dataclass(frozen=True)
class SRParameters(Parameters):
    """The settings of the spectral residual.

    Attributes:
        width: The width in pixels to which the image is shrunk. It sets the size of what is found.
        window: The side of the square of frequencies whose mean is the trend.
        sigma: The final blur, in pixels of the shrunken image.
    """

    width: int = between(1, 400, default=64)
    window: int = between(1, 99, default=3)
    sigma: float = between(0, 100, default=2.5)


def score(image: Pixels, p: SRParameters) -> Floats:
    height, width = image.shape[:2]
    columns = min(p.width, width)
    grey = block_means(image, max(1, round(height * columns / width)), columns) @ LUMA
    spectrum = np.fft.fft(np.fft.fft(grey), axis=0)
    log_amplitude = np.log(np.maximum(np.abs(spectrum), MIN_AMPLITUDE))
    (mean_down, blur_down), (mean_across, blur_across) = (_filters(n, p) for n in spectrum.shape)
    trend = mean_down.T @ log_amplitude @ mean_across
    # Dividing subtracts the trend from the log amplitude, and leaves the phase alone.
    residual = np.fft.ifft(np.fft.ifft(spectrum * np.exp(-trend)), axis=0)
    saliency: Floats = blur_down.T @ np.abs(residual) ** 2 @ blur_across
    return saliency


@lru_cache(8)
def _filters(length: int, p: SRParameters) -> tuple[Floats, Floats]:
    """Return the local mean and the blur along one axis, as matrices: quicker on so few pixels."""
    from scipy import ndimage

    identity = np.eye(length)
    return (
        ndimage.uniform_filter(identity, p.window, mode="nearest", axes=1),
        ndimage.gaussian_filter(identity, p.sigma, axes=1),
    )


METHOD = Method[Stages](
    score,
    "SR",
    "Hou and Zhang (2007), Saliency detection: a spectral residual approach",
    SRParameters(),
    "Checked against public copies of the MATLAB recipe, and against OpenCV's scores. "
    "Ours shrinks by area averaging, and its final blur mirrors the borders, "
    "where MATLAB's pads them with black and so favours the centre.",
    name="sr",
    family="the spectrum",
    style=("#B39DDB", "-."),
)
