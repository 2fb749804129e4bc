"""The comparisons, each a row of the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from skimage.segmentation import slic

import salient_lib as sl
from benchmarks.inputs import fitted, large_photo
from benchmarks.timing import Job, median_ms
from salient_lib.arrays import Floats, Pixels

# Krähenbühl's C++ Saliency Filters, in runs of the yardstick at 400×300 on the same machine.
CPP_SF = 1.10
CPP_SF_12_MP = 7200 / 57


@dataclass(frozen=True)
class Row:
    """Our time and a peer's, and the least speed-up that we aim for."""

    case: str
    ms: float
    peer: str
    peer_ms: float
    target: float | None = None

    @property
    def speedup(self) -> float:
        return self.peer_ms / self.ms


def yardstick(image: Pixels) -> object:
    """Run a fixed job that installs anywhere, through which C++ times carry over."""
    return slic(image, n_segments=400, max_num_iter=5)


def versus_cpp_sf(
    case: str, job: Job, photos: Sequence[Pixels], target: float | None = None
) -> Row:
    ours, yard = median_ms([job, yardstick], photos)
    return Row(case, ours, "C++ SF", CPP_SF * yard, target)


def saliency_filters(photos: Sequence[Pixels]) -> Iterator[Row]:
    sf = partial(sl.saliency, method="sf")
    noise = np.random.default_rng(0).integers(0, 256, (3, 300, 400, 3), np.uint8)
    yield versus_cpp_sf("sf, 400×300", sf, photos, 5)
    yield versus_cpp_sf("sf, 400×300, all on the lattice", partial(sf, backend="lattice"), photos)
    # The C++ was not timed on inputs like these, so they stand beside the yardstick itself.
    thumbnails = [fitted(image, 128, 96) for image in photos]
    for case, inputs in (("sf, 400×300 noise", list(noise)), ("sf, 128×96", thumbnails)):
        ours, yard = median_ms([sf, yardstick], inputs)
        yield Row(case, ours, "yardstick", yard)
    large = large_photo()
    ours, yard = median_ms([lambda _: sf(large), yardstick], photos[:5], 1)
    yield Row("sf, 12 MP", ours, "C++ SF", CPP_SF_12_MP * yard)


def lattice_growth() -> dict[str, float]:
    """Fit the exponent of the lattice's time against N, from 10⁴ to 10⁶ points: 1 is linear."""
    rng, counts, slopes = np.random.default_rng(0), [10**4, 10**5, 10**6], {}
    for dimensions in (2, 3, 5):
        # A box that grows with N, so that the number of lattice points grows too.
        clouds = [rng.uniform(0, (n / 100) ** (1 / dimensions), (n, dimensions)) for n in counts]
        times = [median_ms([_on_lattice], [cloud])[0] for cloud in clouds]
        slopes[f"{dimensions}-D"] = round(float(np.polyfit(np.log(counts), np.log(times), 1)[0]), 2)
    return slopes


def _on_lattice(points: Floats) -> object:
    return sl.gaussian_filter(points[:, 0], points, backend="lattice")


SUITES = (saliency_filters,)
