"""Score a method over a data set."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from salient_lib.arrays import Floats, Pixels
from salient_lib.errors import InputError
from salient_lib.evaluation.datasets import Dataset, Item
from salient_lib.evaluation.metrics import f_measure, mae, precision_recall_curve
from salient_lib.images import read_image, read_mask, to_levels
from salient_lib.scaling import stretch

Detector = Callable[[Pixels], Floats]


@dataclass(frozen=True)
class Scores:
    """Per-image results: `errors` (n,), and `precision` and `recall` at each level (n, 256)."""

    errors: Floats
    precision: Floats
    recall: Floats

    def subset(self, images: slice) -> "Scores":
        return Scores(self.errors[images], self.precision[images], self.recall[images])

    @property
    def mae(self) -> float:
        return float(self.errors.mean())

    @property
    def max_f(self) -> float:
        """The best F over all thresholds, from precision and recall averaged over images."""
        return float(f_measure(self.precision.mean(axis=0), self.recall.mean(axis=0)).max())


def evaluate(detect: Detector, dataset: Dataset) -> Scores:
    """Score `detect(image)` on every image, with each map stretched and rounded to 0..255."""
    run = Parallel(n_jobs=-1, prefer="threads")
    rows = run(delayed(_score)(detect, item) for item in dataset.items)
    return Scores(*map(np.array, zip(*rows, strict=True)))


def _score(detect: Detector, item: Item) -> tuple[float, Floats, Floats]:
    image, mask = read_image(item.image), read_mask(item.mask)
    if image.shape[:2] != mask.shape:
        raise InputError(f"{item.image} and {item.mask} differ in size. Resize one of them.")
    saliency = to_levels(stretch(detect(image))) / np.float32(255)
    return mae(saliency, mask), *precision_recall_curve(saliency, mask)
