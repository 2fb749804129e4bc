"""The graph of neighbouring elements: smoothing scores over it, and paths through it."""

import numpy as np

from salient_lib.arguments import as_floats, checked
from salient_lib.arrays import Floats, Integers, Mask
from salient_lib.compiled import kernel
from salient_lib.errors import InputError
from salient_lib.regions.elements import Elements, check_edges


@checked(scores="N", edges="E 2", weights="E", strength=">= 0")
def regularize(
    scores: Floats, edges: Integers, weights: Floats, strength: float, trust: Floats | float = 1.0
) -> Floats:
    """Find the scores that stay near the given ones while joined elements agree.

    Wu et al. (2016), Eq. 14: ``S = (I + 2 strength (D - W))⁻¹ scores``, which minimises Eq. 13.
    The 2 is there because Eq. 13 visits each edge from both ends. Eq. 10 to 12 say why the
    least energy is wanted, and leave nothing to compute.

    Args:
        scores: One per element, shape (N,).
        edges: Each joined pair once, shape (E, 2), such as `Elements.edges`.
        weights: How strongly each pair is joined, shape (E,).
        strength: The paper's lambda.
        trust: A positive weight for each element's own score. The paper's is 1.

    Returns:
        The smoothed scores, shape (N,), in the units of `scores`.

    >>> regularize(np.array([0.0, 1.0]), np.array([[0, 1]]), np.array([1.0]), 0.5).round(3).tolist()
    [0.333, 0.667]
    """
    from scipy.linalg import solveh_banded

    count, (low, high) = len(scores), np.sort(edges, axis=1).T
    check_edges(edges, count)
    trust = as_floats("trust", trust)
    if not (np.all(weights >= 0) and np.all(trust > 0) and trust.shape in ((), scores.shape)):
        raise InputError("Weights must be zero or more. Give one trust above zero, or one each.")
    # Superpixels are numbered row by row, so the matrix is a narrow band around its diagonal.
    pull = 2 * strength * weights
    band = np.zeros((np.max(high - low, initial=0) + 1, count))
    band[0] = trust + np.bincount(low, pull, count) + np.bincount(high, pull, count)
    np.subtract.at(band, (high - low, low), np.where(low == high, 2 * pull, pull))
    smooth: Floats = solveh_banded(band, trust * scores, lower=True, check_finite=False)
    return smooth


@checked(variance="> 0")
def edge_weights(elements: Elements, variance: float, relative: bool = False) -> Floats:
    """Weigh each of `elements.edges` by a Gaussian of its colour gap: Wu et al. (2016), Eq. 13.

    Args:
        elements: The N elements.
        variance: The Gaussian's squared width, in squared Lab units.
        relative: Take `variance` in units of the largest squared gap instead.

    Returns:
        Weights in 0..1, shape (E,).

    >>> lab = np.array([[[50, 0, 0], [60, 0, 0]]])
    >>> pair = Elements.from_labels(np.array([[0, 1]]), lab)
    >>> edge_weights(pair, variance=50).round(3).tolist()  # exp(-10² / 100)
    [0.368]
    """
    squared = elements.color_gaps(elements.edges) ** 2
    if relative:
        variance *= float(np.max(squared, initial=1e-12))
    weights: Floats = np.exp(-squared / (2 * variance))
    return weights


def shortest_paths(
    count: int, edges: Integers, lengths: Floats, starts: Mask | None = None
) -> Floats:
    """Return (N, N) distances along edges, or the (N,) distances from the nearest of `starts`."""
    at_start = np.eye(count, dtype=bool) if starts is None else starts[:, None]
    distances = np.where(at_start, 0, np.inf).astype(lengths.dtype)
    _relax(distances, np.ascontiguousarray(edges, np.intp), np.ascontiguousarray(lengths))
    return distances if starts is None else distances[:, 0]


@kernel
def _relax(distances: Floats, edges: Integers, lengths: Floats) -> None:
    """Bellman and Ford's method, for every column at once: let each edge shorten what it can.

    For all pairs of a few hundred elements, this is ten times as fast as SciPy's Dijkstra.
    """
    backwards, changes = False, 1
    while changes:
        backwards, changes = not backwards, 0
        for step in range(len(edges)):
            edge = len(edges) - 1 - step if backwards else step
            one, other, length = edges[edge, 0], edges[edge, 1], lengths[edge]
            for start in range(distances.shape[1]):
                here, there = distances[one, start], distances[other, start]
                back, forth = there + length < here, here + length < there
                distances[one, start] = there + length if back else here
                distances[other, start] = here + length if forth else there
                changes += back | forth
