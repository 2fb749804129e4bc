"""The table of methods, and the two calls that run any method."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Literal, TypeVar, overload

from salient_lib.arrays import Floats
from salient_lib.errors import InputError, require_choice
from salient_lib.images import ImageSource
from salient_lib.methods import fused, learned, rcg, sf
from salient_lib.methods.baselines import BASELINES
from salient_lib.methods.method import Method as Method

S = TypeVar("S")
AnyMethod = str | Method[Any] | Callable[..., Any]

METHODS: dict[str, Method[Any]] = {
    m.name: m for m in (sf.METHOD, rcg.METHOD, fused.METHOD, learned.METHOD)
} | BASELINES
DEFAULT_METHOD = "fused"


def as_method(method: AnyMethod) -> Method[Any]:
    """Turn a name such as "sf" or "sf printed k=4", or a plain function, into a `Method`."""
    if not isinstance(method, str):
        return method if isinstance(method, Method) else Method(method, side=None)
    name, *words = method.split() or [""]
    require_choice("method", name, METHODS)
    return with_settings(METHODS[name], words) if words else METHODS[name]


def with_settings(method: Method[S], words: Iterable[str]) -> Method[S]:
    """Apply settings that are written as a preset's name and as NAME=VALUE."""
    settings: dict[str, Any] = {}
    for word in words:
        name, equals, text = (part.strip() for part in word.partition("="))
        if (key := name if equals else "the preset") in settings:
            raise InputError(f"For {method.name}, {key} is set twice. Give it one value.")
        settings[key] = parse_value(text) if equals else name
    return method.using(settings.pop("the preset", "default"), **settings)


def parse_value(text: str) -> object:
    """Read a typed value as a number or a boolean if it is one, and otherwise as a name."""
    for parse in (int, float, json.loads):
        with suppress(ValueError):
            return parse(text.lower())
    return text


@overload
def stages(
    image: ImageSource, method: Literal["fused"] = ..., preset: str = ..., **parameters: object
) -> fused.FusedStages: ...
@overload
def stages(
    image: ImageSource, method: Literal["sf"], preset: str = ..., **parameters: object
) -> sf.SFStages: ...
@overload
def stages(
    image: ImageSource, method: Literal["rcg"], preset: str = ..., **parameters: object
) -> rcg.RCGStages: ...
@overload
def stages(
    image: ImageSource, method: Literal["learned"], preset: str = ..., **parameters: object
) -> learned.LearnedStages: ...
@overload
def stages(image: ImageSource, method: Method[S], preset: str = ..., **parameters: object) -> S: ...
@overload
def stages(
    image: ImageSource, method: AnyMethod, preset: str = ..., **parameters: object
) -> Any: ...
def stages(
    image: ImageSource,
    method: AnyMethod = DEFAULT_METHOD,
    preset: str = "default",
    **parameters: object,
) -> Any:
    """Run a method like `saliency`, and keep every intermediate result.

    Args:
        image: A photo; see `read_image`.
        method: As for `saliency`.
        preset: As for `saliency`.
        **parameters: Changes to the preset.

    Returns:
        A frozen dataclass, such as `FusedStages` or `SFStages`. A baseline's is `Stages`.

    >>> import numpy as np
    >>> found = stages(np.zeros((600, 800)), "sf", k=6)
    >>> found.parameters.k, found.image.shape, found.saliency.shape
    (6.0, (300, 400, 3), (600, 800))
    """
    return as_method(method).stages(image, preset, **parameters)


def saliency(
    image: ImageSource,
    method: AnyMethod = DEFAULT_METHOD,
    preset: str = "default",
    **parameters: object,
) -> Floats:
    """Score every pixel from 0 (background) to 1 (salient).

    Args:
        image: A path, bytes, a file object, a PIL image or an array; see `read_image`.
        method: A name in `METHODS`, a `Method`, or a function from uint8 sRGB of shape (H, W, 3)
            to (H, W) scores in any units. Settings may follow a name, as in "sf printed k=4".
        preset: "default"; "printed" for the constants as the paper gives them; or, for "learned",
            "unlabelled" to do without the fitted head.
        **parameters: Changes to the preset, such as `k=6`, or a function's keyword arguments.

    Returns:
        A float32 map of shape (H, W). It is all zero when nothing stands out.

    Raises:
        InputError: The image or a parameter cannot be used.

    >>> import numpy as np
    >>> image = np.full((60, 80, 3), 128, np.uint8)
    >>> image[20:40, 30:50] = 200, 30, 30
    >>> found = saliency(image, "sf")
    >>> bool(found[30, 40] > 0.9), bool(found[5, 5] < 0.1)
    (True, True)
    """
    return as_method(method)(image, preset, **parameters)
