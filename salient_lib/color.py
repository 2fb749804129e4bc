"""sRGB to CIELab, in which distance is roughly perceived difference."""

import numpy as np

from salient_lib.arguments import as_numbers
from salient_lib.arrays import Floats, Pixels
from salient_lib.compiled import inner, kernel
from salient_lib.errors import InputError

XYZ_FROM_LINEAR_RGB = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
WHITE = XYZ_FROM_LINEAR_RGB.sum(axis=1)
"""D65, taken from the matrix itself so that every grey has a = b = 0."""

_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4).astype(
    np.float32
)
_TO_RELATIVE_XYZ = (XYZ_FROM_LINEAR_RGB / WHITE[:, None]).astype(np.float32)
_CHUNK = 1024
f32 = np.float32


def srgb_to_lab(rgb: Pixels) -> Floats:
    """Convert uint8 sRGB of shape (..., 3) to float32 CIELab, with L in 0..100.

    Args:
        rgb: 8-bit levels, shape (..., 3).

    Returns:
        L, a and b under D65 light, of the same shape.

    >>> srgb_to_lab(np.array([255, 0, 0], np.uint8)).round().tolist()
    [53.0, 80.0, 67.0]
    """
    rgb = as_numbers("rgb", rgb)
    if rgb.dtype != np.uint8 or rgb.shape[-1:] != (3,):
        raise InputError(
            f"Colours must be uint8 with shape (..., 3), not {rgb.dtype} with shape {rgb.shape}. "
            "read_image converts other images."
        )
    planes = np.empty((3, rgb.size // 3), np.float32)
    _fill_lab(rgb.ravel(), planes)
    # A view: in memory L, a and b stay separate planes, which later loops read fastest.
    return planes.T.reshape(rgb.shape)


@inner
def _compress(t: np.float32) -> np.float32:
    """CIELab's response: a cube root with a straight toe."""
    # np.cbrt does not vectorise. One Halley step takes this guess to float32 precision.
    fourth_root = np.sqrt(np.sqrt(t))
    guess = fourth_root * (f32(0.447) + fourth_root * (f32(0.83) - f32(0.278) * fourth_root))
    cube = guess * guess * guess
    root: np.float32 = guess * (cube + t + t) / (cube + cube + t + f32(1e-30))
    return root if t > f32(216 / 24389) else t * f32(841 / 108) + f32(4 / 29)


@kernel
def _fill_lab(rgb: Pixels, lab: Floats) -> None:
    count, m = lab.shape[1], _TO_RELATIVE_XYZ
    for start in range(0, count, _CHUNK):
        stop = start + _CHUNK if start + _CHUNK < count else count
        # The table look-ups get a loop of their own, so that the arithmetic below vectorises.
        for i in range(np.uint64(start), np.uint64(stop)):
            for channel in range(3):
                lab[channel, i] = _LINEAR[rgb[np.uint64(3 * np.int64(i) + channel)]]
        for i in range(np.uint64(start), np.uint64(stop)):
            r, g, b = lab[0, i], lab[1, i], lab[2, i]
            x = _compress(m[0, 0] * r + m[0, 1] * g + m[0, 2] * b)
            y = _compress(m[1, 0] * r + m[1, 1] * g + m[1, 2] * b)
            z = _compress(m[2, 0] * r + m[2, 1] * g + m[2, 2] * b)
            lab[0, i] = f32(116) * y - f32(16)
            lab[1, i] = f32(500) * (x - y)
            lab[2, i] = f32(200) * (y - z)
