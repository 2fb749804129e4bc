"""Superpixels that follow outlines more closely: make too many, then join the most alike."""

import numpy as np

from salient_lib.arguments import checked
from salient_lib.arrays import Floats, Integers
from salient_lib.compiled import inner, kernel
from salient_lib.regions.elements import Elements
from salient_lib.regions.superpixels import geodesic_superpixels

PIECES = 4
"""How many times as many superpixels are made as are wanted."""

LARGEST = 2.0
"""No join makes a region of more than this many times the mean area that is wanted."""


@checked()
def merged_superpixels(
    lab: Floats, count: int = 400, iterations: int = 1, step_cost: float = 1.0
) -> Integers:
    """Split a Lab image into about `count` connected regions that keep more of its outlines.

    It makes four times as many `geodesic_superpixels`, then joins neighbours, beginning with
    those closest in colour. That is Kruskal's order for a spanning tree, with a limit on area.
    The regions are less even in size and shape, and take about twice as long.

    Args:
        lab: A Lab image, shape (H, W, 3).
        count: About how many regions to make.
        iterations: As for `geodesic_superpixels`.
        step_cost: Likewise.

    Returns:
        Each pixel's region, from 0, int32, shape (H, W).

    >>> lab = np.array([[[0, 0, 0]] + [[90, 0, 0]] * 5])
    >>> merged_superpixels(lab, 2).tolist()
    [[0, 1, 1, 1, 1, 1]]
    """
    pixels = lab.size // 3
    # A count that is out of range is passed on as it is, to be refused there.
    many = min(PIECES * count, pixels) if 0 < count <= pixels else count
    labels = geodesic_superpixels(lab, many, iterations, step_cost)
    pieces = Elements.from_labels(labels, lab)
    edges = pieces.edges.take(np.argsort(pieces.color_gaps(pieces.edges)), axis=0)
    region = np.arange(len(pieces), dtype=np.int32)
    _join(edges, pieces.area.copy(), LARGEST * pixels / count, count, region)
    return pieces.paint(region)


@inner
def _root(parent: Integers, piece: int) -> int:
    while parent[piece] != piece:
        piece = parent[piece]
    return piece


@kernel
def _join(edges: Integers, area: Floats, largest: float, count: int, parent: Integers) -> None:
    """Join along the edges in turn until `count` regions remain, and number them in `parent`."""
    left = len(parent)
    for edge in range(len(edges)):
        one, other = _root(parent, edges[edge, 0]), _root(parent, edges[edge, 1])
        if left > count and one != other and area[one] + area[other] <= largest:
            one, other = min(one, other), max(one, other)
            parent[other], area[one], left = one, area[one] + area[other], left - 1
    found = 0
    for piece in range(len(parent)):
        root = parent[piece] == piece
        parent[piece] = found if root else parent[parent[piece]]
        found += root
