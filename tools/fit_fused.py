"""Fit the fused method's weights on tuning halves, and print them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression

from salient_lib.arrays import Floats
from salient_lib.evaluation import load_dataset
from salient_lib.evaluation.layouts import Item
from salient_lib.images import read_image, resize_map, to_working_size
from salient_lib.methods import fused

SET_WEIGHTS = {"ASD": 1.0, "ECSSD": 3.0}
"""The harder set counts for more, since nearly any weights do well on the easier."""

SECOND = ("smooth", "same", "similar")


class Example(NamedTuple):
    """One scale of one photo, with the share of the photo that each element gets right or wrong."""

    scale: fused.Scale
    object_share: Floats
    background_share: Floats


def examples(dataset: str, p: fused.FusedParameters) -> list[Example]:
    """Describe every photo in a set's tuning half."""
    photos = Parallel(n_jobs=-1)(
        delayed(_examples)(item, p, SET_WEIGHTS[dataset])
        for item in load_dataset(dataset, "tuning").items
    )
    return [example for photo in photos for example in photo]


def _examples(item: Item, p: fused.FusedParameters, weight: float) -> list[Example]:
    image = to_working_size(read_image(item.image), fused.SIDE)
    truth = resize_map(item.read_mask().astype(np.float32), image.shape[:2])
    found = []
    for scale in fused.describe(image, p):
        inside, share = (
            scale.elements.mean(truth).clip(0, 1),
            weight * scale.elements.area / truth.size,
        )
        found.append(Example(scale, share * inside, share * (1 - inside)))
    return found


def fit(
    data: Sequence[Example],
    p: fused.FusedParameters,
    cues: Sequence[str] = fused.CUES,
    second: bool = True,
) -> fused.FusedParameters:
    """Return `p` with the weights of `cues` fitted, and all others zero."""
    columns = [np.column_stack([example.scale.cues[cue] for cue in cues]) for example in data]
    zeros = {f"w_{name}": 0.0 for name in (*fused.CUES, *SECOND)} | {
        "second_bias": 0.0,
        "w_smooth": 1.0,
    }
    p = p.replace(zeros | _regress(data, columns, cues, "bias"))
    if not second:
        return p
    guesses = (fused.guess(example.scale, p) for example in data)
    columns = [np.column_stack([fused.logit(getattr(g, name)) for name in SECOND]) for g in guesses]
    return p.replace(_regress(data, columns, SECOND, "second_bias"))


def _regress(
    data: Sequence[Example], columns: list[Floats], names: Sequence[str], bias: str
) -> dict[str, float]:
    """Fit a logistic regression in which each element counts once as object and once as not."""
    features = np.vstack(columns * 2)
    shares = np.concatenate([e.object_share for e in data] + [e.background_share for e in data])
    model = LogisticRegression(C=1e6, solver="newton-cholesky")
    model.fit(features, np.arange(len(features)) < len(features) // 2, shares)
    values = np.round([*model.intercept_, *model.coef_[0]], 2).tolist()
    return dict(zip([bias, *(f"w_{name}" for name in names)], values, strict=True))


def weights_of(p: fused.FusedParameters) -> dict[str, float]:
    return {
        name: value for name, value in vars(p).items() if name.startswith("w_") or "bias" in name
    }


if __name__ == "__main__":
    defaults = fused.FusedParameters()
    fitted = fit(
        [example for name in SET_WEIGHTS for example in examples(name, defaults)], defaults
    )
    for name, value in weights_of(fitted).items():
        print(f"    {name}: float = _weight({value})")
