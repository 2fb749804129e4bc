"""Gaussian sums on a dense grid: splat, blur one axis at a time, slice.

This is the bilateral grid (Paris and Durand 2006; Chen, Paris and Durand 2007), with any features
for its axes.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from salient_lib.arguments import checked
from salient_lib.arrays import Floats, Integers, Mask, Numbers
from salient_lib.compiled import inner, kernel
from salient_lib.errors import InputError

MAX_VALUES = 2**26
"""The most numbers (nodes times channels) that a grid may hold."""

REACH = 5.0
"""Where the blur is cut off along each axis, in sigmas."""

_CHUNK = 512
_STRIP = 256
_Weights = Floats | tuple[np.floating, ...]


@dataclass(frozen=True)
class Grid:
    """Nodes every `spacing` sigmas, starting `origin` nodes from zero along each axis."""

    origin: Floats
    shape: tuple[int, ...]
    spacing: float

    @classmethod
    @checked(low="D", high="D")
    def covering(cls, low: Floats, high: Floats, spacing: float | None = None) -> Self:
        """Lay a grid over a box. Beyond three dimensions only a coarse one is affordable.

        >>> # 0, 0.5, 1 and 1.5
        >>> Grid.covering(np.array([0.0]), np.array([1.2]), spacing=0.5).shape
        (4,)
        """
        spacing = spacing or (0.5 if len(low) <= 3 else 1.0)
        if not 0 < spacing < 3**0.5:
            raise InputError("Choose a spacing between 0 and √3, at which no blur is left to do.")
        spans = list(zip((low / spacing).tolist(), (high / spacing).tolist(), strict=True))
        if not all(-math.inf < start <= stop < math.inf for start, stop in spans):
            raise InputError("Pass the box's finite corners, with low at or below high.")
        origin = np.floor(low / spacing)
        shape = tuple(math.floor(stop) - math.floor(start) + 2 for start, stop in spans)
        return cls(origin, shape, spacing)

    @property
    def size(self) -> int:
        """The number of nodes."""
        return math.prod(self.shape)

    @checked(channels="C N", samples="D N", readouts="D M")
    def sums(self, channels: Floats, samples: Floats, readouts: Floats) -> Floats:
        """Approximate the Gaussian sums of (C, N) values at (D, N) samples, at (D, M) readouts.

        All the points must lie inside the grid. The result has shape (C, M).

        >>> grid, origin = Grid.covering(np.zeros(1), np.ones(1)), np.zeros((1, 1))
        >>> grid.sums(np.array([[3.0]]), origin, origin).round().tolist()
        [[3.0]]
        """
        if len(samples) != len(self.shape):
            raise InputError(f"Pass points with one row for each of {len(self.shape)} axes.")
        if self.size * len(channels) > MAX_VALUES:
            raise InputError(
                f"These features span {' × '.join(map(str, self.shape))} grid nodes, too many to "
                'hold. Use backend="lattice", or a wider sigma.'
            )
        strides = tuple(np.int32(math.prod(self.shape[:k])) for k in range(len(self.shape)))
        layout = self.origin, channels.dtype.type(1 / self.spacing), strides
        depth = len(channels) + len(channels) % 2
        nodes, used = np.zeros((self.size, depth), channels.dtype), np.zeros(self.size, bool)
        _splat(channels, samples, layout, nodes, used)
        weights = _blur_weights(self.spacing, nodes.dtype)
        places: Integers = np.flatnonzero(used)
        for length in self.shape:
            places = _blur(nodes.reshape(-1, length, depth), places, weights)
            depth *= length
        # As one complex number, two channels are fetched at once.
        pairs = nodes.view(np.result_type(nodes, np.complex64))
        return _slice(pairs, readouts, layout)[: len(channels)]


@cache
def _blur_weights(spacing: float, dtype: np.dtype[np.floating]) -> _Weights:
    """Return the weights at gaps of 0, 1, 2... nodes."""
    # Splat and slice each smear a value by spacing² / 6. The blur supplies the rest.
    variance = 1 - spacing**2 / 3
    gaps = np.arange(int(REACH / spacing) + 1) * spacing
    weights = np.asarray(np.exp(-(gaps**2) / (2 * variance)) / variance**0.5, dtype)
    # A tuple's loop unrolls, but each length compiles anew, so only the default spacings get one.
    return tuple(weights) if spacing in (0.5, 1) else weights


@kernel
def _blur(nodes: Floats, places: Integers, weights: _Weights) -> Integers:
    """Blur the middle of three axes in place, but only on the lines along it that hold anything.

    `places` lists where on the first two axes there is something, in order. The result lists those
    lines, which are the places for the next axis. A photo leaves most of its grid empty.
    """
    (_, length, depth), reach = nodes.shape, len(weights) - 1
    # A line is worked on in strips that fit in the cache, or in one run if it is that narrow.
    strip, rows = (depth, 1) if depth <= _STRIP else (_STRIP, length)
    runs = nodes.reshape(len(nodes), rows, -1)
    padded, done, line = np.zeros((length + 2 * reach) * strip, nodes.dtype), 0, -1
    for k in range(len(places)):
        if places[k] < (line + 1) * length:
            continue
        places[done] = line = places[k] // length
        done += 1
        for start in range(0, depth, strip):
            first, count = (
                np.uint64(start),
                np.uint64(min(strip * length // rows, runs.shape[2] - start)),
            )
            for row in range(rows):
                here = np.uint64((reach + row) * strip)
                for i in range(count):
                    padded[here + i] = runs[line, row, first + i]
            for row in range(rows):
                here = np.uint64((reach + row) * strip)
                for i in range(count):
                    total = weights[0] * padded[here + i]
                    for gap in range(1, len(weights)):
                        away = np.uint64(gap * strip)
                        total += weights[gap] * (padded[here + i - away] + padded[here + i + away])
                    runs[line, row, first + i] = total
    return places[:done]


# The strides are a tuple so that its length, D, is known when a kernel compiles: loops over axes
# then unroll, and the loops over points around them vectorise.
_Layout = tuple[Floats, np.floating, tuple[np.int32, ...]]


@inner
def _corners(points: Floats, start: int, layout: _Layout, index: Integers, weight: Floats) -> int:
    """Fill in the D + 1 nodes and weights that interpolate each point of one chunk.

    A cell has 2^D corners, but a point lies in a simplex of only D + 1 of them. The first is the
    corner whose coordinates are all even. The others are reached by stepping along each axis in
    turn, beginning with the one on which the point's offset is largest. Starting from even corners
    mirrors alternate cells, so the simplices favour no diagonal.
    """
    origin, scale, strides = layout
    count = min(_CHUNK, points.shape[1] - start)
    offset = np.empty((len(strides), _CHUNK), weight.dtype)
    step = np.empty((len(strides), _CHUNK), np.int32)
    zero, one = weight.dtype.type(0), weight.dtype.type(1)
    even_index, even_weight = index[len(strides)], weight[len(strides)]
    even_index[:], even_weight[:] = 0, one
    for axis in range(len(strides)):
        coordinate = points[axis, start : start + count]
        first, stride, parity = origin[axis], strides[axis], np.int32(int(origin[axis]) & 1)
        for i in range(count):
            below = np.floor(coordinate[i] * scale)
            fraction = coordinate[i] * scale - below
            node = np.int32(below - first)
            odd = np.int32((node ^ parity) & 1)
            even_index[i] += np.int32(node + odd) * stride
            offset[axis, i] = one - fraction if odd else fraction
            step[axis, i] = -stride if odd else stride
    for axis in range(len(strides)):
        for i in range(count):
            here, node, next_offset = offset[axis, i], even_index[i], zero
            for other in range(len(strides)):
                there = offset[other, i]
                taken = (there > here) | ((there == here) & (other <= axis))
                node = np.int32(node + (step[other, i] & -np.int32(taken)))
                next_offset = np.fmax(next_offset, zero if taken else there)
            index[axis, i], weight[axis, i] = node, here - next_offset
            even_weight[i] -= here - next_offset
    return count


@kernel
def _splat(channels: Floats, points: Floats, layout: _Layout, nodes: Floats, used: Mask) -> None:
    corners = len(layout[2]) + 1
    index, weight = np.empty((corners, _CHUNK), np.int32), np.empty((corners, _CHUNK), nodes.dtype)
    for start in range(0, points.shape[1], _CHUNK):
        count = _corners(points, start, layout, index, weight)
        for first in range(0, len(channels), 2):
            second = min(first + 1, len(channels) - 1)
            one, other = channels[first, start:], channels[second, start:]
            for i in range(count):
                a, b = one[i], other[i]
                for k in range(corners):
                    node, share = np.uint32(index[k, i]), weight[k, i]
                    nodes[node, first], nodes[node, second], used[node] = (
                        nodes[node, first] + share * a,
                        nodes[node, second] + share * b,
                        True,
                    )


@kernel
def _slice(pairs: Numbers, points: Floats, layout: _Layout) -> Floats:
    corners = len(layout[2]) + 1
    index, weight = np.empty((corners, _CHUNK), np.int32), np.empty((corners, _CHUNK), points.dtype)
    fetched = np.empty((corners, _CHUNK), pairs.dtype)
    sums = np.empty((2 * pairs.shape[1], points.shape[1]), points.dtype)
    for start in range(0, points.shape[1], _CHUNK):
        count = _corners(points, start, layout, index, weight)
        for pair in range(pairs.shape[1]):
            # The look-ups get a loop of their own, so that the arithmetic below vectorises.
            for i in range(count):
                for k in range(corners):
                    fetched[k, i] = pairs[np.uint32(index[k, i]), pair]
            one, other = sums[2 * pair, start:], sums[2 * pair + 1, start:]
            for i in range(count):
                a = b = points.dtype.type(0)
                for k in range(corners):
                    a += weight[k, i] * fetched[k, i].real
                    b += weight[k, i] * fetched[k, i].imag
                one[i], other[i] = a, b
    return sums
