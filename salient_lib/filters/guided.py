"""The guided filter (He, Sun and Tang 2010) and its weighted form (Li et al. 2015)."""

import numpy as np

from salient_lib.arguments import checked
from salient_lib.arrays import Floats, Integers, Pixels
from salient_lib.compiled import kernel
from salient_lib.errors import InputError
from salient_lib.images import ImageSource, read_image
from salient_lib.images.resizing import between_pixels

f32 = np.float32


@checked()
def guided_filter(
    values: Floats,
    guide: Pixels,
    radius: int = 8,
    epsilon: float = 1e-3,
    *,
    weighted: bool = False,
    at: Pixels | None = None,
) -> Floats:
    """Redraw a map so that its edges are those of a photo.

    In each window the map is fitted by a linear function of the guide's colour. Each pixel then
    applies the mean of its windows' functions to its own colour.

    Args:
        values: The map, shape (h, w).
        guide: The sRGB photo, shape (h, w, 3).
        radius: How far each square window reaches from its centre, in pixels.
        epsilon: The penalty on the functions' slopes, for colours in 0..1. Colour changes with a
            variance well below it are smoothed over.
        weighted: Lower the penalty at the guide's edges and raise it in flat areas.
        at: The same photo at another size, to which the functions are applied instead.

    Returns:
        A float32 map of the size of `at` or else `guide`, within the range of `values`.

    >>> guide = np.array([[0, 0, 255, 255]], np.uint8)
    >>> # each side's mean
    >>> print(guided_filter(np.array([[0, 0.4, 0.6, 1]]), guide).round(2))
    [[0.2 0.2 0.8 0.8]]
    """
    guide = read_image(guide)
    at = guide if at is None else read_image(at)
    values = np.ascontiguousarray(values, f32)
    if values.shape != guide.shape[:2] or not np.isfinite(values).all():
        raise InputError(f"Pass a finite map of the guide's size, {guide.shape[:2]}.")
    if not (radius >= 1 and epsilon >= 1e-5):
        raise InputError("Choose a whole radius of at least 1, and an epsilon of at least 1e-5.")
    radius = min(radius, max(values.shape))
    # Centred colours lose less to cancellation in the covariances.
    colors = np.ascontiguousarray(np.moveaxis(guide, -1, 0), f32) / f32(255) - f32(0.5)
    penalty = np.full(values.shape, epsilon, f32)
    if weighted:
        penalty = np.maximum(penalty / _edge_strength(colors.mean(axis=0)), f32(1e-5))
    means = box_mean(_moments(colors, values), radius).reshape(13, -1)
    models = np.empty((4, *values.shape), f32)
    _fit(means, penalty.ravel(), models.reshape(4, -1))
    rows, columns = (between_pixels(*sizes) for sizes in zip(values.shape, at.shape, strict=False))
    fine, wide = np.empty(at.shape[:2], f32), np.empty((2, 4, at.shape[1]), f32)
    limits = values.min(), values.max()
    _apply(box_mean(models, radius), at.reshape(len(at), -1), rows, columns, limits, wide, fine)
    return fine


@checked()
def enlarge(values: Floats, image: ImageSource, photo: ImageSource) -> Floats:
    """Bring a map of a shrunken `image` to the size of its `photo`, along the photo's edges.

    Args:
        values: The map, shape (h, w), in any units.
        image: The photo at that size.
        photo: The photo at full size, H by W.

    Returns:
        Float32 of shape (H, W), from a narrow `guided_filter`.

    >>> image = np.array([[[0, 0, 0], [255, 255, 255]]], np.uint8)
    >>> enlarge(np.array([[0.0, 1]]), image, image[:, [0, 1, 1, 1]]).round(2).tolist()
    [[0.0, 1.0, 1.0, 1.0]]
    """
    image, photo = read_image(image), read_image(photo)
    if image.shape == photo.shape == (*values.shape, 3):
        return np.asarray(values, f32)
    return guided_filter(values, image, 2, 1e-4, at=photo)


def _edge_strength(grey: Floats) -> Floats:
    """Return each pixel's 3×3 variance over the harmonic mean of all: above 1 at edges."""
    mean, mean_square = box_mean(np.stack([grey, grey**2]), 1)
    variance: Floats = np.maximum(mean_square - mean**2, 0) + f32(0.001**2)
    weight: Floats = variance * np.mean(1 / variance)
    return weight


def box_mean(planes: Floats, radius: int) -> Floats:
    """Average (C, H, W) planes over square windows, which shrink at the borders."""
    means, width = np.empty(planes.shape, planes.dtype), planes.shape[2]
    down, across = (
        1 / (np.minimum(i + radius + 1, len(i)) - np.maximum(i - radius, 0))
        for i in map(np.arange, planes.shape[1:])
    )
    columns, running = np.zeros((len(planes), width)), np.zeros(width + 2 * radius + 1)
    _slide_box(planes, radius, down, across, columns, running, means)
    return means


@kernel
def _slide_box(
    planes: Floats,
    radius: int,
    down: Floats,
    across: Floats,
    columns: Floats,
    running: Floats,
    means: Floats,
) -> None:
    """Keep each column's sum over the window's rows, and take differences of their running sum."""
    count, height, width = planes.shape
    for c in range(count):
        for y in range(-radius, height):
            if y + radius < height:
                for i in range(width):
                    columns[c, i] += planes[c, y + radius, i]
            if y > radius:
                for i in range(width):
                    columns[c, i] -= planes[c, y - radius - 1, i]
            if y >= 0:
                total, scale = 0.0, down[y]
                for i in range(width + radius):
                    total += columns[c, i] if i < width else 0.0
                    running[np.uint64(i + radius + 1)] = total
                for i in range(width):
                    window = running[np.uint64(i + 2 * radius + 1)] - running[i]
                    means[c, y, i] = window * across[i] * scale


def _moments(colors: Floats, values: Floats) -> Floats:
    """Return r, g, b and v, then the products rr, rg, rb, rv, gg, gb, gv, bb and bv."""
    moments = np.empty((13, *values.shape), f32)
    moments[:3], moments[3] = colors, values
    for first, row in enumerate((4, 8, 11)):
        np.multiply(moments[first], moments[first:4], out=moments[row : row + 4 - first])
    return moments


@kernel
def _fit(m: Floats, penalty: Floats, models: Floats) -> None:
    """Solve each window's 3×3 least squares by cofactors, for three slopes and an offset."""
    for i in range(len(penalty)):
        r, g, b, v = m[0, i], m[1, i], m[2, i], m[3, i]
        e = np.float64(penalty[i])
        rr, gg, bb = m[4, i] - r * r + e, m[8, i] - g * g + e, m[11, i] - b * b + e
        rg, rb, gb = (
            np.float64(m[5, i] - r * g),
            np.float64(m[6, i] - r * b),
            np.float64(m[9, i] - g * b),
        )
        rv, gv, bv = m[7, i] - r * v, m[10, i] - g * v, m[12, i] - b * v
        c_rr, c_rg, c_rb = gg * bb - gb * gb, rb * gb - rg * bb, rg * gb - rb * gg
        c_gg, c_gb, c_bb = rr * bb - rb * rb, rg * rb - rr * gb, rr * gg - rg * rg
        inverse = 1 / (rr * c_rr + rg * c_rg + rb * c_rb)
        slope_r = (c_rr * rv + c_rg * gv + c_rb * bv) * inverse
        slope_g = (c_rg * rv + c_gg * gv + c_gb * bv) * inverse
        slope_b = (c_rb * rv + c_gb * gv + c_bb * bv) * inverse
        # Stored for 8-bit levels, which is how the photo arrives.
        models[0, i], models[1, i], models[2, i] = slope_r / 255, slope_g / 255, slope_b / 255
        models[3, i] = v - slope_r * (r + 0.5) - slope_g * (g + 0.5) - slope_b * (b + 0.5)


@kernel
def _apply(
    models: Floats,
    photo: Pixels,
    rows: tuple[Integers, Floats],
    columns: tuple[Integers, Floats],
    limits: tuple[np.float32, np.float32],
    wide: Floats,
    out: Floats,
) -> None:
    """Interpolate the models to each pixel of the photo, and apply them to its colour.

    `wide` holds the models' rows above and below the current pixels, at the photo's width.
    """
    (above, down), (before, across), (low, high) = rows, columns, limits
    _, height, width = models.shape
    held = -1
    for y in range(len(out)):
        upper = np.int64(above[y])
        lower = upper + (upper + 1 < height)
        for row in range(upper if upper > held else held + 1, lower + 1):
            for k in range(4):
                for x in range(len(before)):
                    i = before[x]
                    left, right = models[k, row, i], models[k, row, np.uint32(i + (i + 1 < width))]
                    wide[row % 2, k, x] = left + across[x] * (right - left)
        held, p, q, t = lower, wide[upper % 2], wide[lower % 2], down[y]
        for x in range(len(before)):
            r, g, b = f32(photo[y, 3 * x]), f32(photo[y, 3 * x + 1]), f32(photo[y, 3 * x + 2])
            first = p[0, x] * r + p[1, x] * g + p[2, x] * b + p[3, x]
            second = q[0, x] * r + q[1, x] * g + q[2, x] * b + q[3, x]
            value = first + t * (second - first)
            value = value if value > low else low
            out[y, x] = value if value < high else high
