"""Minimum cuts of a pixel grid whose pixels may be grouped."""

import numpy as np

from salient_lib.arrays import Floats, Integers, Mask
from salient_lib.compiled import kernel
from salient_lib.editing.flow import END, Network, reaches_a_shortfall

BAND = 2
"""How many pixels a border may move when it is refined."""

_OUTSIDE, _INSIDE = -1, -2


def best_mask(gain: Floats, across: Floats, down: Floats, groups: Integers) -> Mask:
    """Return the cheapest mask that splits no group, given the three parts of an `Energy`.

    `groups` numbers each pixel's group from 0. A pixel marked -1 stays outside, and -2 inside.
    """
    groups, most = np.ascontiguousarray(groups, np.int32), 2 * (across.size + down.size)
    # Two more nodes, which negative indices reach, stand for the pixels that may not move.
    count = max(int(groups.max()) + 1, 0)
    links = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most)
    network = Network(np.full(count + 2, END, np.int32), *links, np.zeros(count + 2))
    gain, across, down = map(np.ascontiguousarray, (gain, across, down))
    _connect(gain, across, down, groups, network)
    network.surplus[[_OUTSIDE, _INSIDE]] = 0, -1
    mask: Mask = reaches_a_shortfall(network).take(groups)
    return mask


@kernel
def _connect(gain: Floats, across: Floats, down: Floats, groups: Integers, net: Network) -> None:
    """Give each group its pixels' loss as a surplus, and one link to each group that it touches."""
    (height, width), arcs = groups.shape, 0
    first, following, head, room, surplus = net
    for y in range(height):
        for x in range(width):
            here = groups[y, x]
            if here >= 0:
                surplus[here] -= gain[y, x]
            for dy, dx in ((0, 1), (1, 0)):
                if y + dy == height or x + dx == width or groups[y + dy, x + dx] == here:
                    continue
                there, cost = groups[y + dy, x + dx], down[y, x] if dy else across[y, x]
                low, high = (here, there) if here < there else (there, here)
                if low < 0:
                    surplus[high] += cost if low == _OUTSIDE else -cost
                    continue
                arc = first[low]
                while arc != END and head[arc] != high:
                    arc = following[arc]
                if arc == END:
                    arc, arcs = arcs, arcs + 2
                    head[arc], following[arc], first[low], room[arc] = high, first[low], arc, 0
                    head[arc + 1], following[arc + 1], first[high] = low, first[high], arc + 1
                room[arc ^ 1] = room[arc] = room[arc] + cost


def refine_border(gain: Floats, across: Floats, down: Floats, mask: Mask) -> Mask:
    """Return the cheapest mask that differs from this one only near its border.

    This is the banded cut of Lombaert et al. (2005).
    """
    grown, shrunk = mask, mask
    for _ in range(BAND):
        grown, shrunk = _dilate(grown), ~_dilate(~shrunk)
    band = grown & ~shrunk
    groups = np.where(mask, np.int32(_INSIDE), np.int32(_OUTSIDE))
    groups[band] = np.arange(np.count_nonzero(band))
    return best_mask(gain, across, down, groups)


def _dilate(mask: Mask) -> Mask:
    wide = np.pad(mask, 1)
    return mask | wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:]
