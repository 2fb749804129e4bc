"""An entry in the table of methods."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from salient_lib.arrays import Pixels
from salient_lib.methods.parameters import Parameters


@dataclass(frozen=True)
class Method:
    """A saliency method.

    Attributes:
        label: Its name in plots. It ends in "-like" if we could not confirm its definition.
        citation: Where it is from.
        run: Takes a photo and parameters, and returns a dataclass of stages with a `saliency`.
        presets: Its named sets of parameters.
        departures: How ours differs from the source.
    """

    label: str
    citation: str
    run: Callable[[Pixels, Any], Any]
    presets: Mapping[str, Parameters]
    departures: str
