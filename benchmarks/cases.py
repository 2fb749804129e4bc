"""The comparisons, each a row of the table."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from skimage.segmentation import slic

import salient_lib as sl
from benchmarks.inputs import fitted, large_photo
from benchmarks.timing import Job, median_ms
from harness.peers import import_peer, timm_backbone
from salient_lib.arrays import Floats, Pixels
from salient_lib.color import srgb_to_lab
from salient_lib.editing import carve, cut_energy, min_cut_mask, threshold_mask
from salient_lib.evaluation import score_map
from salient_lib.evaluation.measures.weighted_f import nearest_object_pixels, weighted_f
from salient_lib.filters import l0_smooth
from salient_lib.images import to_levels
from salient_lib.methods.learned.backbone import PATCH, layer_norm, layers, patch_grid
from salient_lib.methods.learned.features import PATCHES
from salient_lib.methods.learned.weights import has_weights, load_weights

YARDSTICK_MS = 57
"""The yardstick's time at 400×300 on the machine where the C++ programs were timed."""

# Krähenbühl's C++ Saliency Filters, in runs of the yardstick at 400×300 on the same machine.
CPP_SF = 1.10
CPP_SF_12_MP = 7200 / YARDSTICK_MS
# The same for a C++ implementation of graph-based manifold ranking.
CPP_GMR = 0.78
CPP_GMR_12_MP = 7000 / YARDSTICK_MS

# Each peer's ms on that machine, and the least speed-up that we aim for.
BASELINE_PEERS = {
    "ft": ("C++ FT", 2.6, 1),
    "hc": ("C++ HC", 4.4, 1),
    "rc": ("C++ RC of 2015", 62, 1),
    "gc": ("C++ GC", 16, 1),
    "gmr": ("C++ GMR", 44, 2),
    "mb": ("C++ MB+", 39, 2),
    "sr": ("OpenCV SR", 0.9, 1),
}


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

    @property
    def met(self) -> bool:
        return self.speedup >= (self.target or 0)


@dataclass(frozen=True)
class Time:
    """A time that has no peer, and the most that we allow it."""

    case: str
    ms: float
    allowance: str = ""
    most_ms: float | None = None

    @property
    def met(self) -> bool:
        return self.ms <= (self.most_ms or self.ms)


def yardstick(image: Pixels) -> object:
    """Run a fixed job that installs anywhere, through which C++ times carry over."""
    return slic(image, n_segments=400, max_num_iter=5)


def versus(
    case: str, job: Job, peer: str, theirs: Job, inputs: Sequence[Any], target: float | None = None
) -> Row:
    ours_ms, peer_ms = median_ms([job, theirs], inputs)
    return Row(case, ours_ms, peer, peer_ms, target)


def versus_cpp_sf(
    case: str, job: Job, photos: Sequence[Pixels], target: float | None = None
) -> Row:
    ours, yard = median_ms([job, yardstick], photos)
    return Row(case, ours, "C++ SF", CPP_SF * yard, target)


def saliency_filters(photos: Sequence[Pixels]) -> Iterator[Row]:
    sf = partial(sl.saliency, method="sf")
    yield versus_cpp_sf("sf, 400×300", sf, photos, 11)
    yield versus_cpp_sf("sf, 400×300, all on the lattice", partial(sf, backend="lattice"), photos)
    large = large_photo()
    ours, yard = median_ms([lambda _: sf(large), yardstick], photos[:5], 1)
    yield Row("sf, 12 MP", ours, "C++ SF", CPP_SF_12_MP * yard, 20)


def region_contrast(photos: Sequence[Pixels]) -> Iterator[Row]:
    yield versus_cpp_sf("rcg, 400×300", partial(sl.saliency, method="rcg"), photos, 3)
    if cv2 := import_peer("cv2"):
        cv2.setNumThreads(1)
        opencv = partial(cv2.ximgproc.l0Smooth, dst=None, lambda_=0.02, kappa=2)
        yield versus("L0 smoothing, 400×300", l0_smooth, "OpenCV", opencv, photos[:8], 5)


def fused(photos: Sequence[Pixels]) -> Iterator[Row]:
    ours, yard = median_ms([partial(sl.saliency, method="fused"), yardstick], photos)
    yield Row("fused, 400×300", ours, "C++ GMR", CPP_GMR * yard, 2)
    yield Row("fused, 400×300", ours, "C++ SF", CPP_SF * yard, 3)
    large = large_photo()
    ours, yard = median_ms([lambda _: sl.saliency(large, "fused"), yardstick], photos[:5], 1)
    yield Row("fused, 12 MP", ours, "C++ GMR", CPP_GMR_12_MP * yard)


def learned(photos: Sequence[Pixels]) -> Iterator[Row | Time]:
    if not has_weights():
        return
    ours, yard = median_ms([partial(sl.saliency, method="learned"), yardstick], photos[:8])
    yield Time("learned, 400×300", ours, "15 yardsticks", 15 * yard)
    if timm := timm_backbone(weights := load_weights()):
        rows, columns = grid = patch_grid(photos[0].shape, PATCHES)
        images = [fitted(image, columns * PATCH, rows * PATCH) for image in photos[:5]]

        def forward(image: Pixels) -> object:
            return layer_norm([*layers(image, grid, weights)][-1], weights, "norm")

        yield versus(f"backbone, {rows * columns} patches", forward, "timm", timm, images, 1)


def measures(photos: Sequence[Pixels]) -> Iterator[Row]:
    if not (sod := import_peer("py_sod_metrics")):
        return
    with warnings.catch_warnings(action="ignore"):
        four, weighted = (
            [sod.MAE(), sod.Fmeasure(), sod.Smeasure(), sod.Emeasure()],
            sod.WeightedFmeasure(),
        )
    pairs = []
    for image in photos[:20]:
        mask = threshold_mask(sl.saliency(image, "rcg"))
        pairs.append((to_levels(sl.saliency(image, "sf")), mask, to_levels(mask)))
    yield versus(
        "MAE, F, S and E, 400×300",
        lambda pair: score_map(pair[0], pair[1], weighted=False),
        "PySODMetrics",
        lambda pair: [metric.step(pair[0], pair[2]) for metric in four],
        pairs,
        10,
    )
    yield versus(
        "weighted F, 400×300",
        lambda pair: weighted_f(
            pair[0], np.arange(256) / 255, pair[1], nearest_object_pixels(pair[1])
        ),
        "PySODMetrics",
        lambda pair: weighted.step(pair[0], pair[2]),
        pairs,
        2,
    )


def uses(photos: Sequence[Pixels]) -> Iterator[Row]:
    if peer := import_peer("seam_carving"):
        ours, theirs = (partial(resize, size=(300, 300)) for resize in (carve, peer.resize))
        yield versus("100 seams, 400×300", ours, "seam-carving", theirs, photos[:3], 1)
    if maxflow := import_peer("maxflow"):
        cases = [(image, sl.saliency(image, "sf")) for image in photos[:15]]

        def whole_grid(case: tuple[Pixels, Floats]) -> object:
            gain, across, down = cut_energy(case[1], srgb_to_lab(case[0]))
            graph = maxflow.Graph[float]()
            nodes = graph.add_grid_nodes(gain.shape)
            for weights, (dy, dx) in ((across, (0, 1)), (down, (1, 0))):
                step = np.zeros((3, 3))
                step[1 + dy, 1 + dx] = 1
                graph.add_grid_edges(nodes, np.pad(weights, ((0, dy), (0, dx))), step, True)
            graph.add_grid_tedges(nodes, np.maximum(gain, 0), np.maximum(-gain, 0))
            graph.maxflow()
            return graph.get_grid_segments(nodes)

        yield versus(
            "min-cut mask, 400×300",
            lambda case: min_cut_mask(*case),
            "PyMaxflow",
            whole_grid,
            cases,
            2,
        )


def baselines(photos: Sequence[Pixels]) -> Iterator[Row]:
    jobs = [partial(sl.saliency, method=name) for name in BASELINE_PEERS]
    *times, yard = median_ms([*jobs, yardstick], photos[:8])
    for (name, (peer, peer_ms, target)), ms in zip(BASELINE_PEERS.items(), times, strict=True):
        yield Row(f"{name}, 400×300", ms, peer, peer_ms / YARDSTICK_MS * yard, target)
    if cv2 := import_peer("cv2"):
        cv2.setNumThreads(1)
        theirs = cv2.saliency.StaticSaliencySpectralResidual_create().computeSaliency
        yield versus(
            "sr, 400×300",
            partial(sl.saliency, method="sr"),
            "OpenCV SR, timed here",
            theirs,
            photos,
        )
