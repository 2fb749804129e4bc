"""The runs whose scores the book quotes: a name for each way of making a map."""

from dataclasses import asdict, dataclass, field
from typing import Any

from salient_lib.arrays import Floats, Pixels
from salient_lib.methods import configure, stages


@dataclass(frozen=True)
class Run:
    """A method with some parameters changed, and the stage of it that is scored.

    A stage with one value per element is painted over the pixels. A leading minus inverts it.
    """

    method: str
    changes: dict[str, object] = field(default_factory=dict)
    preset: str = "default"
    stage: str = "saliency"

    def __call__(self, image: Pixels) -> Floats:
        result = stages(image, self.method, self.preset, **self.changes)
        values: Floats = getattr(result, self.stage.lstrip("-"))
        if values.ndim == 1:
            values = result.elements.paint(values)
        return -values if self.stage.startswith("-") else values

    def describe(self) -> dict[str, Any]:
        parameters = asdict(configure(self.method, self.preset, self.changes))
        return {"method": self.method, "stage": self.stage, "parameters": parameters}


def _sweep(method: str, name: str, *values: object) -> dict[str, Run]:
    return {f"{method} {name}={value}": Run(method, {name: value}) for value in values}


RUNS = {
    "sf": Run("sf"),
    "sf printed": Run("sf", preset="printed"),
    # Each stage alone, as in the paper's Figure 6.
    "sf uniqueness": Run("sf", stage="uniqueness"),
    "sf distribution": Run("sf", stage="-distribution"),
    "sf element_saliency": Run("sf", stage="element_saliency"),
    **{
        f"sf uniqueness sigma_p={sigma}": Run(
            "sf", {"sigma_p": sigma, "normalize_uniqueness": True}, stage="uniqueness"
        )
        for sigma in (0.03, 0.06, 0.12, 0.25, 0.5, 1, 100)
    },
    # The default with one setting changed, which covers each departure from the paper.
    **_sweep("sf", "n_elements", 10, 30, 100, 200, 800, 1600),
    **_sweep("sf", "iterations", 2, 5),
    "sf slic": Run("sf", {"superpixels": "slic", "iterations": 5}),
    **_sweep("sf", "sigma_p", 0.06, 0.12, 0.5, 100),
    **_sweep("sf", "normalize_uniqueness", True),
    **_sweep("sf", "sigma_c", 5, 10, 20, 30, 50),
    **_sweep("sf", "k", 0, 1, 2, 4, 6, 10),
    "sf narrow": Run("sf", {"sigma_xy": 30**0.5, "sigma_color": 30**0.5, "sample_step": 1}),
    **_sweep("sf", "sample_colors", "element"),
    **_sweep("sf", "sample_step", 1),
    **_sweep("sf", "sigma_color", 10, 15, 20, 45, 60),
    **{
        f"sf lab sigma_color={sigma}": Run("sf", {"color_space": "lab", "sigma_color": sigma})
        for sigma in (10, 15, 20, 30, 45)
    },
    **_sweep("sf", "min_mean", 0),
    **_sweep("sf", "backend", "lattice"),
}
