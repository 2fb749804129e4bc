"""Elements: an image reduced to one colour and one position per superpixel."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from salient_lib.arguments import checked
from salient_lib.arrays import Floats, Integers, Numbers, Pixels
from salient_lib.compiled import kernel
from salient_lib.errors import InputError
from salient_lib.images import read_image

_SLOTS = 4096


@dataclass(frozen=True)
class Elements:
    """N regions of an image.

    Attributes:
        labels: Each pixel's element, 0 to N - 1, shape (H, W).
        lab: Mean CIELab colours, shape (N, 3).
        position: Centroids as (x, y), in units of the image's long side, shape (N, 2).
        area: Sizes in pixels, shape (N,).
    """

    labels: Integers
    lab: Floats
    position: Floats
    area: Floats

    @classmethod
    @checked(labels="H W", lab="H W 3")
    def from_labels(cls, labels: Integers, lab: Floats) -> Self:
        """Summarise a Lab image under a label image that uses every number from 0 to N - 1.

        >>> lab = np.array([[[10, 0, 0], [30, 0, 0], [90, 0, 0]]])
        >>> elements = Elements.from_labels(np.array([[0, 0, 1]]), lab)
        >>> elements.lab[:, 0].tolist(), elements.area.tolist()
        ([20.0, 90.0], [2.0, 1.0])
        """
        area, centroid, color = region_means(labels, lab)
        return cls(labels, color, (centroid + 0.5) / max(labels.shape), area)

    def __len__(self) -> int:
        return len(self.area)

    @property
    def place(self) -> Floats:
        """The centroids, with the image squeezed to a unit square."""
        place: Floats = self.position * max(self.labels.shape) / self.labels.shape[::-1]
        return place

    @cached_property
    def edges(self) -> Integers:
        """Each pair of elements that share a side of a pixel, once, as (i, j) with i < j."""
        labels, width = self.labels.astype(np.int32, copy=False).ravel(), self.labels.shape[1]
        keys = np.empty(2 * len(labels), np.int64)
        found = _touching(labels, width, np.empty(width, np.uint64), np.full(_SLOTS, -1), keys)
        keys = np.sort(keys[:found])  # np.unique takes several times as long.
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])

    @checked(edges="E 2")
    def color_gaps(self, edges: Integers) -> Floats:
        """Return the Lab distance across each of some edges.

        >>> pair = Elements.from_labels(np.array([[0, 1]]), np.array([[[0, 0, 0], [3, 4, 0]]]))
        >>> pair.color_gaps(pair.edges).tolist()
        [5.0]
        """
        check_edges(edges, len(self))
        return edge_gaps(self.lab, edges)

    @checked(self="N", values="N ...")
    def paint(self, values: Numbers) -> Numbers:
        """Give every pixel its element's value: (N, ...) becomes (H, W, ...).

        >>> elements = Elements.from_labels(np.array([[0, 0, 1]]), np.zeros((1, 3, 3)))
        >>> elements.paint(np.array([5, 7])).tolist()
        [[5, 5, 7]]
        """
        return values.take(self.labels, axis=0)

    @checked(image="H W ...")
    def mean(self, image: Numbers) -> Floats:
        """Average an image over each element: (H, W, ...) becomes (N, ...).

        >>> elements = Elements.from_labels(np.array([[0, 0, 1]]), np.zeros((1, 3, 3)))
        >>> elements.mean(np.array([[1.0, 3, 9]])).tolist()
        [2.0, 9.0]
        """
        return region_means(self.labels, image)[2].reshape(len(self), *image.shape[2:])

    def abstraction(self, image: Pixels) -> Pixels:
        """Repaint an sRGB image with each element's mean colour.

        >>> elements = Elements.from_labels(np.array([[0, 0, 1]]), np.zeros((1, 3, 3)))
        >>> image = np.array([[[10, 0, 0], [30, 0, 0], [90, 0, 0]]], np.uint8)
        >>> elements.abstraction(image).tolist()
        [[[20, 0, 0], [20, 0, 0], [90, 0, 0]]]
        """
        return self.paint(np.rint(self.mean(read_image(image))).astype(np.uint8))


def check_edges(edges: Integers, count: int) -> None:
    """Refuse edges that join anything but so many elements."""
    if edges.size and not 0 <= edges.min() <= edges.max() < count:
        raise InputError(f"Pass edges as pairs of indices from 0 to {count - 1}.")


def edge_gaps(points: Floats, edges: Integers) -> Floats:
    """Return the distance across each of (E, 2) edges between (N, D) points."""
    change = points.take(edges[:, 0], axis=0) - points.take(edges[:, 1], axis=0)
    gaps: Floats = np.sqrt(np.einsum("ij,ij->i", change, change))
    return gaps


def region_means(labels: Integers, image: Floats | Pixels) -> tuple[Floats, Floats, Floats]:
    """Return each label's area, its centroid (x, y) in pixels, and its mean over the image."""
    if labels.ndim != 2 or labels.shape != image.shape[:2] or labels.dtype.kind not in "iu":
        raise InputError(
            f"Pass one integer label per pixel: shape {image.shape[:2]}, "
            f"not {labels.dtype} with shape {labels.shape}."
        )
    count, width = int(labels.max()) + 1, labels.shape[1]
    if labels.min() >= 0 and count <= labels.size:
        planes = image.reshape(*labels.shape, image.size // labels.size).transpose(2, 0, 1)
        sums, columns = np.zeros((count, 3 + len(planes))), np.zeros((1 + len(planes), width))
        labels, floats = np.ascontiguousarray(labels, np.int32), np.ascontiguousarray(planes, "f4")
        _add_up_regions(labels, floats, columns, np.empty(width, np.uint32), sums)
        if sums[:, 0].all():
            means = sums / sums[:, :1]
            return sums[:, 0], means[:, 1:3], means[:, 3:]
    raise InputError(
        "Labels must use every number from 0 to N - 1. "
        "Renumber them with np.unique(labels, return_inverse=True)."
    )


@kernel
def _add_up_regions(
    labels: Integers, planes: Floats, columns: Floats, ends: Integers, sums: Floats
) -> None:
    """Add 1, x, y and each plane to each label's `sums`, one vertical run at a time.

    `columns` holds the top of the current run in each column, and then its sum over each plane.
    """
    height, width = labels.shape
    for y in range(height):
        for channel in range(len(planes)):
            for x in range(width):
                columns[1 + channel, x] += planes[channel, y, x]
        runs, bottom = 0, y + 1 == height
        for x in range(width):
            ends[np.uint64(runs)] = x
            runs += bottom | (labels[y, x] != labels[y + 1 - bottom, x])
        for run in range(runs):
            x = ends[run]
            label, length = np.uint32(labels[y, x]), y + 1 - columns[0, x]
            sums[label, 0] += length
            sums[label, 1] += length * x
            sums[label, 2] += length * (columns[0, x] + y) / 2
            columns[0, x] = y + 1
            for channel in range(len(planes)):
                sums[label, 3 + channel] += columns[1 + channel, x]
                columns[1 + channel, x] = 0


@kernel
def _touching(
    labels: Integers, width: int, places: Integers, latest: Integers, keys: Integers
) -> int:
    """Put i × 2³² + j in `keys` for labels i < j that touch, with a few repeats. Count them."""
    found = 0
    for start in range(0, len(labels), width):
        for downwards in range(1 + (start + width < len(labels))):
            gap, count = np.uint64(width if downwards else 1), 0
            for i in range(np.uint64(start), np.uint64(start + width - 1 + downwards)):
                places[np.uint64(count)] = i
                count += labels[i] != labels[i + gap]
            for k in range(count):
                here, there = np.int64(labels[places[k]]), np.int64(labels[places[k] + gap])
                key = (here << 32) + there if here < there else (there << 32) + here
                # A border meets the same pair many times, which a small table of hashes catches.
                slot = np.uint64((here * there + here + there) % _SLOTS)
                keys[np.uint64(found)] = key
                found += latest[slot] != key
                latest[slot] = key
    return found
