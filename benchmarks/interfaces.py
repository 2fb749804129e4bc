"""What a user waits for: a thumbnail, a redrawn figure, and each feature on awkward pictures."""

import tempfile
import tracemalloc
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from PIL import Image

import salient_lib as sl
from benchmarks.cases import Row, Time, versus
from benchmarks.inputs import fitted, large_photo
from benchmarks.timing import Job, median_ms
from harness.methods import runnable
from harness.peers import import_peer
from salient_lib.arrays import Pixels
from salient_lib.editing import crop, min_cut_mask, soft_mask
from salient_lib.teaching import photo, show, slider, use_style
from salient_lib.teaching.upload import PhotoLab

THUMBNAIL = 256, 256


def thumbnail(_: Sequence[Pixels]) -> Iterator[Row]:
    """Go from a 12 MP JPEG to a thumbnail's file."""
    if not (smartcrop := import_peer("smartcrop")):
        return
    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "large.jpg"), Path(scratch, "small.jpg")
        Image.fromarray(large_photo()).save(source, quality=90)

        def ours(path: Path) -> None:
            crop(path, "fused", size=THUMBNAIL, thumbnail=True).save(target)

        def theirs(path: Path, draft: bool = False) -> None:
            with Image.open(path) as image:
                if draft:
                    image.draft(None, THUMBNAIL)
                box = smartcrop.SmartCrop().crop(image, *THUMBNAIL)["top_crop"]
                x, y, width, height = (box[key] for key in ("x", "y", "width", "height"))
                image.resize(THUMBNAIL, box=(x, y, x + width, y + height), reducing_gap=2).save(
                    target
                )

        case = "12 MP JPEG to a thumbnail"
        yield versus(case, ours, "smartcrop", theirs, [source] * 3, 2)
        yield versus(case, ours, "smartcrop, drafted", partial(theirs, draft=True), [source] * 3)


def redrawing(photos: Sequence[Pixels]) -> Iterator[Time]:
    """Time the figures that cannot be drawn in advance, in the kernel."""

    def draw(k: int) -> None:
        show({"photo": photos[0], "map": sl.saliency(photos[0], "sf", k=k)}, colorbar="saliency")

    use_style()
    with patch("salient_lib.teaching.sliders.display") as display:
        slider(draw, range(100), "k", alt="A photo and its map")
    control = display.call_args.args[0].children[0]
    (ms,) = median_ms([partial(setattr, control, "index")], range(1, 9))
    yield Time("a slider of 100 stops, with sf and drawing", ms, "a reader's patience", 100)
    rows = PhotoLab(photos[0]).controls.settings.children
    control = next(row.children[0] for row in rows if row.children[0].description == "sigma")
    (ms,) = median_ms([partial(setattr, control, "index")], range(2, 7))
    yield Time("a slider of Chapter 16's panel", ms, "a reader's patience", 150)


def awkward_inputs() -> dict[str, dict[str, list[float]]]:
    """Return [ms, MB] for each feature on each kind of picture. MB is its peak allocation."""
    china = photo("china", 640)
    pictures = {
        "thumbnail": fitted(china, 128, 96),
        "400×300": fitted(china, 400, 300),
        "noise": np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8),
        "flat": np.full((300, 400, 3), 99, np.uint8),
        "panorama": fitted(china, 20_000, 500),
        "12 MP": large_photo(),
    }

    def detect(method: str, case: Any) -> object:
        return sl.saliency(case[0], method)

    features: dict[str, Job] = {name: partial(detect, name) for name in runnable()}
    features |= {
        "min-cut mask": lambda case: min_cut_mask(*case),
        "soft mask": lambda case: soft_mask(*case),
        "crop": lambda case: crop(*case, aspect=(1, 1)),
    }
    table: dict[str, dict[str, list[float]]] = {name: {} for name in features}
    for kind, picture in pictures.items():
        case = picture, sl.saliency(picture)
        for name, job in features.items():
            (ms,) = median_ms([job], [case], 1 if picture.size > 10**6 else 3)
            tracemalloc.start()
            job(case)
            table[name][kind] = [round(ms, 1), round(tracemalloc.get_traced_memory()[1] / 1e6)]
            tracemalloc.stop()
    return table
