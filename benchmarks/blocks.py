"""The building blocks beside compiled peers, which `make peers-compiled` builds from source."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.ndimage import binary_dilation
from skimage.segmentation import find_boundaries

import salient_lib as sl
from benchmarks.cases import Row, versus
from benchmarks.timing import Job, median_ms
from harness.peers import import_peer
from salient_lib.arrays import Floats, Pixels
from salient_lib.color import srgb_to_lab
from salient_lib.evaluation import load_dataset
from salient_lib.regions import geodesic_superpixels, merged_superpixels


def _splitters() -> dict[str, Job]:
    jobs: dict[str, Job] = {
        "geodesic": lambda image: geodesic_superpixels(srgb_to_lab(image), 400),
        "merged": lambda image: merged_superpixels(srgb_to_lab(image), 400),
    }
    if avx2 := import_peer("fast_slic.avx2"):
        jobs["fast-slic"] = lambda image: avx2.SlicAvx2(400, num_threads=1).iterate(image)
    return jobs


def superpixels(photos: Sequence[Pixels]) -> Iterator[Row]:
    jobs = _splitters()
    if theirs := jobs.get("fast-slic"):
        for kind in ("geodesic", "merged"):
            yield versus(
                f"Lab and 400 {kind} superpixels", jobs[kind], "fast-slic", theirs, photos, 2
            )


def boundary_recall() -> dict[str, float]:
    """Return the share of ASD's true outlines that lie within two pixels of a superpixel's."""
    try:
        items = load_dataset("ASD", "reporting").items[:60]
    except sl.InputError:
        return {}
    cases = [(sl.read_image(i.image), find_boundaries(i.read_mask(), mode="inner")) for i in items]

    def recall(split: Job, image: Pixels, outline: Any) -> float:
        return float(binary_dilation(find_boundaries(split(image)), iterations=2)[outline].mean())

    return {
        name: round(float(np.mean([recall(job, *case) for case in cases])), 3)
        for name, job in _splitters().items()
    }


def lattice(photos: Sequence[Pixels]) -> Iterator[Row]:
    if not (crf := import_peer("pydensecrf.densecrf")):
        return
    y, x = np.indices(photos[0].shape[:2])
    clouds = [
        (np.array([x, y, *image.transpose(2, 0, 1)]).reshape(5, -1) / 30).astype(np.float32)
        for image in photos[:8]
    ]
    values = np.random.default_rng(0).uniform(size=(2, x.size)).astype(np.float32)

    plain = crf.NormalizationType.NO_NORMALIZATION

    def step(features: Floats | None) -> object:
        field = crf.DenseCRF(x.size, 2)
        field.setUnaryEnergy(values)
        if features is not None:
            field.addPairwiseEnergy(features, 1.0, normalization=plain)
        return field.inference(1)

    def ours(features: Floats) -> object:
        return sl.gaussian_filter(values.T, features.T, normalize=False, backend="lattice")

    # Its filter only runs inside inference, so we take off a step that has no filter in it.
    ms, whole, rest = median_ms([ours, step, lambda _: step(None)], clouds)
    yield Row("5-D lattice, set-up and filter", ms, "pydensecrf2", whole - rest, 2)
