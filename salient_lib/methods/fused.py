"""Our own method: the book's cues at several scales, added up, smoothed and sharpened."""

from dataclasses import dataclass, fields

import numpy as np

from salient_lib.arguments import checked
from salient_lib.arrays import Floats, Pixels
from salient_lib.color import srgb_to_lab
from salient_lib.cues.boundary import sides
from salient_lib.cues.frame import border_contrast, depth, escape_time, layout
from salient_lib.cues.texture import texture, texture_planes
from salient_lib.errors import InputError
from salient_lib.filters import gaussian_filter
from salient_lib.images import read_image
from salient_lib.methods.abstraction import element_count
from salient_lib.methods.added_cues import Cue, cue_values
from salient_lib.methods.finishing import sharpen
from salient_lib.methods.method import Method
from salient_lib.methods.parameters import Parameters, between
from salient_lib.methods.preparation import Prepared
from salient_lib.regions import Elements, geodesic_superpixels, regularize
from salient_lib.regions.elements import edge_gaps
from salient_lib.scaling import logit, sigmoid

SIDE = 200
"""The long side, in pixels, at which the photo is analysed."""

EDGE_SIGMA = 7.0
"""The gap in appearance across which the graph's weights fade."""

EDGE_FLOOR = 0.003
"""The least weight, which draws a stray element to its surroundings whatever its colour."""

DETAIL_REACH = 0.1
"""The share of each side over which detail is averaged."""

CUES = (
    "off_centre",
    "off_centre_wide",
    "spread_across",
    "spread_down",
    "depth",
    "escape_time",
    "border_contrast",
    "detail",
    "upright",
)
"""The names of the cues. Each has a weight, `w_<cue>`, among the parameters.

None scores an element by its own colour, which would mark down pale faces or green subjects.
"""


def _weight(default: float) -> float:
    weight: float = between(-1e4, 1e4, default=default)
    return weight


@dataclass(frozen=True)
class FusedParameters(Parameters):
    """The settings of the fused method. `fit_fused` fits its weights.

    Attributes:
        n_elements: About how many superpixels the finest scale has.
        scales: How many scales to average. Each has 60% of the elements of the one before.
        trim_frame: Whether to look only inside a plain frame or letterbox, since most cues take
            the picture's border for background.
        lightness: The weight of L in an element's appearance, against a and b.
        texture: The weight of its detail there.
        sigma: The distance in appearance within which elements count as the same.
        sigma_wide: The distance within which they count as similar.
        strength: Lambda in the graph regularisation. Zero turns it off.
        radius: The guided filter's radius, in pixels at a long side of 200.
        steepness: The slope of the closing sigmoid.
        midpoint: The score that it sends to one half, when the best score is 1.
        bias: The log-odds before any cue. It and each `w_<cue>` make the first guess.
        second_bias: The log-odds before the second guess adds those of the smoothed first
            (`w_smooth`), and of its means over the same and similar appearances (`w_same`,
            `w_similar`).
    """

    n_elements: int = between(1, 4000, default=450)
    scales: int = between(1, 8, default=3)
    trim_frame: bool = True
    lightness: float = between(0, 100, default=0.6)
    texture: float = between(0, 100, default=8.0)
    sigma: float = between(0.01, 1000, default=4.5)
    sigma_wide: float = between(0.01, 1000, default=11.0)
    strength: float = between(0, 1000, default=2.0)
    radius: int = between(1, 200, default=5)
    steepness: float = between(0.1, 50, default=14.0)
    midpoint: float = between(0, 1, default=0.45)

    bias: float = _weight(2.6)
    w_off_centre: float = _weight(-8.45)
    w_off_centre_wide: float = _weight(-7.32)
    w_spread_across: float = _weight(-8.94)
    w_spread_down: float = _weight(8.2)
    w_depth: float = _weight(2.26)
    w_escape_time: float = _weight(2.04)
    w_border_contrast: float = _weight(1.3)
    w_detail: float = _weight(0.57)
    w_upright: float = _weight(0.41)
    second_bias: float = _weight(0.17)
    w_smooth: float = _weight(1.11)
    w_same: float = _weight(0.43)
    w_similar: float = _weight(-0.32)

    def added_cues(self) -> dict[str, Cue]:
        """Return the functions of the cues that `with_cues` has added, by name."""
        return {f.name[2:]: f.metadata["cue"] for f in fields(self) if "cue" in f.metadata}


@dataclass(frozen=True)
class Scale:
    """The photo at one number of elements.

    Attributes:
        elements: Its superpixels.
        appearance: Their weighted L, a, b and detail, shape (N, 4).
        gaps: The distance in appearance across each of `elements.edges`.
        cues: Each of `CUES`, and any that were added, for each element.
    """

    elements: Elements
    appearance: Floats
    gaps: Floats
    cues: dict[str, Floats]


@dataclass(frozen=True)
class Guesses:
    """Each element's chance of being object, at one scale.

    Attributes:
        first: From the weighted sum of the cues.
        smooth: The first, after graph regularisation.
        same: The mean of the first over the elements that look the same.
        similar: Its mean over those that look similar.
        second: From the weighted sum of the last three's log-odds.
    """

    first: Floats
    smooth: Floats
    same: Floats
    similar: Floats
    second: Floats


@dataclass(frozen=True)
class FusedStages:
    """Everything that the fused method computes, in order.

    Attributes:
        parameters: The settings used.
        image: The photo at the size at which it is analysed.
        scales: The elements and cues at each scale, finest first.
        guesses: The scores at each scale.
        averaged: The mean of the second guesses, for each pixel of `image`.
        saliency: The final map at full size, after the guided filter and the sigmoid.
    """

    parameters: FusedParameters
    image: Pixels
    scales: tuple[Scale, ...]
    guesses: tuple[Guesses, ...]
    averaged: Floats
    saliency: Floats


@checked()
def describe(image: Pixels, p: FusedParameters) -> tuple[Scale, ...]:
    """Divide an image at each scale, and compute every cue.

    Args:
        image: The photo at the size at which it is analysed: uint8, shape (h, w, 3).
        p: The settings.

    Returns:
        A `Scale` for each of `p.scales`, finest first.

    >>> scales = describe(np.zeros((1, 20, 3), np.uint8), FusedParameters(n_elements=10, scales=2))
    >>> [len(scale.elements) for scale in scales], tuple(scales[0].cues) == CUES
    ([10, 6], True)
    """
    image = read_image(image)
    lab = srgb_to_lab(image)
    planes, finest = texture_planes(lab), element_count(p.n_elements, type(p).n_elements, image)
    counts = (max(1, round(finest * 0.6**step)) for step in range(p.scales))
    scales = tuple(
        _scale(Elements.from_labels(geodesic_superpixels(lab, n), lab), planes, p) for n in counts
    )
    for name, cue in p.added_cues().items():
        values = cue_values(name, cue, image, [scale.elements for scale in scales])
        for scale, column in zip(scales, values, strict=True):
            scale.cues[name] = column
    return scales


def _scale(elements: Elements, planes: Floats, p: FusedParameters) -> Scale:
    detail, upright = texture(elements, planes)
    appearance = np.column_stack([elements.lab * [p.lightness, 1, 1], p.texture * detail])
    gaps = edge_gaps(appearance, elements.edges)
    place = elements.place
    top, left, right, bottom = touching = sides(elements)
    off_centre_wide, across, down = layout(place, appearance, p.sigma_wide)
    cues = {
        "off_centre": layout(place, appearance, p.sigma)[0],
        "off_centre_wide": off_centre_wide,
        "spread_across": across,
        "spread_down": down,
        # Objects often stand on the bottom of the frame, so no path may end there.
        "depth": depth(elements, gaps, top | left | right),
        "escape_time": escape_time(elements, gaps, top | left | right | bottom),
        "border_contrast": border_contrast(appearance, touching),
        "detail": gaussian_filter(detail - detail.mean(), place / DETAIL_REACH),
        "upright": upright,
    }
    return Scale(elements, appearance, gaps, cues)


@checked()
def guess(scale: Scale, p: FusedParameters) -> Guesses:
    """Weigh the cues, then let neighbours and similar elements correct the result.

    Args:
        scale: One of those that `describe` returns.
        p: The settings, with a weight for each of its cues.

    Returns:
        Five chances for each element, each of shape (N,).

    >>> # no evidence: even odds
    >>> p = FusedParameters(bias=0, **{f"w_{cue}": 0 for cue in CUES})
    >>> guess(describe(np.zeros((1, 2, 3), np.uint8), p)[0], p).first.tolist()
    [0.5, 0.5]
    """
    if unweighted := [cue for cue in scale.cues if not hasattr(p, f"w_{cue}")]:
        raise InputError(f"The cue {unweighted[0]} has no weight. Add it with fit_fused.")
    votes = [getattr(p, f"w_{cue}") * values for cue, values in scale.cues.items()]
    first = sigmoid(p.bias + np.sum(votes, axis=0))
    weights = np.exp(-(scale.gaps**2) / (2 * EDGE_SIGMA**2)) + EDGE_FLOOR
    smooth = regularize(first, scale.elements.edges, weights, p.strength)
    same, similar = (gaussian_filter(first, scale.appearance / s) for s in (p.sigma, p.sigma_wide))
    second = (
        p.second_bias
        + p.w_smooth * logit(smooth)
        + p.w_same * logit(same)
        + p.w_similar * logit(similar)
    )
    return Guesses(first, smooth, same, similar, sigmoid(second))


@checked(averaged="h w")
def finish(averaged: Floats, image: Pixels, photo: Pixels, p: FusedParameters) -> Floats:
    """Bring scores to the photo's own edges and size, and push them towards 0 and 1.

    Args:
        averaged: Chances in 0..1, shape (h, w).
        image: The photo at that size.
        photo: The photo at full size, H by W.
        p: The settings.

    Returns:
        The map, float32 in 0..1, shape (H, W).

    >>> image = np.array([[[0, 0, 0], [255, 255, 255]]], np.uint8)
    >>> photo = image[:, [0, 1, 1, 1]]  # one black pixel, then three white
    >>> finish(np.array([[0.2, 0.8]]), image, photo, FusedParameters()).round(2).tolist()
    [[0.0, 1.0, 1.0, 1.0]]
    """
    radius = p.radius * max(averaged.shape) / SIDE
    return sharpen(averaged, image, photo, radius, 1e-3, p.steepness, p.midpoint)


def run(ready: Prepared, p: FusedParameters) -> FusedStages:
    """Run the whole method on a prepared photo."""
    return conclude(ready, describe(ready.image, p), p)


def conclude(ready: Prepared, scales: tuple[Scale, ...], p: FusedParameters) -> FusedStages:
    """Run the method from the cues on, so that new weights can be tried on the same `scales`."""
    guesses = tuple(guess(scale, p) for scale in scales)
    maps = [
        s.elements.paint(g.second.astype(np.float32)) for s, g in zip(scales, guesses, strict=True)
    ]
    averaged = np.mean(maps, axis=0)
    saliency = finish(averaged, ready.image, ready.photo, p)
    return FusedStages(p, ready.image, scales, guesses, averaged, saliency)


METHOD = Method[FusedStages](
    run,
    "Fused",
    "This book, Chapter 15",
    FusedParameters(),
    "None: it is our own.",
    side=SIDE,
    name="fused",
    family="this book",
    style=("#000000", "-"),
    staged=True,
)
