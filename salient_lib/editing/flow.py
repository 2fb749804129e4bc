"""Maximum flow, by pushing and relabelling (Goldberg and Tarjan 1986).

Counting all the distances afresh now and then follows Cherkassky and Goldberg (1997).
"""

from typing import NamedTuple

import numpy as np

from salient_lib.arrays import Floats, Integers, Mask
from salient_lib.compiled import kernel

END = -1


class Network(NamedTuple):
    """Nodes with a list of arcs each. Arcs 2k and 2k + 1 are the two directions of one link.

    Attributes:
        first: Each node's first arc, or `END`.
        following: Each arc's successor in its node's list, or `END`.
        head: The node to which each arc leads.
        room: How much more each arc can carry.
        surplus: What each node has to pass on. Below zero it is a shortfall.
    """

    first: Integers
    following: Integers
    head: Integers
    room: Floats
    surplus: Floats


def reaches_a_shortfall(network: Network) -> Mask:
    """Move all the surplus that can go to shortfalls. Return the nodes with room to send more."""
    steps, queue = np.empty((2, len(network.first)), np.int32)
    while waiting := _count_steps(network, steps, queue):
        _push(network, steps, queue, waiting)
    return steps < len(steps)


@kernel
def _count_steps(network: Network, steps: Integers, queue: Integers) -> int:
    """Find each node's distance from a shortfall. Queue those with a surplus, and count them."""
    first, following, head, room, surplus = network
    count, end = len(steps), 0
    for node in range(count):
        steps[node], queue[end] = 0 if surplus[node] < 0 else count, node
        end += surplus[node] < 0
    at = waiting = 0
    while at < end:
        node, at = queue[at], at + 1
        if surplus[node] > 0:
            queue[waiting], waiting = node, waiting + 1
        arc = first[node]
        while arc != END:
            if steps[head[arc]] == count and room[arc ^ 1] > 0:
                steps[head[arc]], queue[end], end = steps[node] + 1, head[arc], end + 1
            arc = following[arc]
    return waiting


@kernel
def _push(network: Network, steps: Integers, queue: Integers, waiting: int) -> None:
    """Pass surplus to nodes one step nearer. A node left with some was further than was thought."""
    first, following, head, room, surplus = network
    count, at = len(steps), 0
    # The distances go stale, so after a while it is quicker to count them again.
    for _ in range(count):
        if not waiting:
            break
        node, at, waiting = queue[at], (at + 1) % count, waiting - 1
        arc, nearest, left = first[node], count, surplus[node]
        while arc != END and left > 0:
            other = head[arc]
            if room[arc] > 0 and steps[other] < steps[node]:
                sent = room[arc] if room[arc] < left else left
                if surplus[other] <= 0 < surplus[other] + sent:
                    queue[(at + waiting) % count], waiting = other, waiting + 1
                room[arc] -= sent
                room[arc ^ 1] += sent
                surplus[other] += sent
                left -= sent
            elif room[arc] > 0 and steps[other] < nearest:
                nearest = steps[other]
            arc = following[arc]
        surplus[node] = left
        if left > 0:
            steps[node] = nearest + (nearest < count)
            if steps[node] < count:
                queue[(at + waiting) % count], waiting = node, waiting + 1
