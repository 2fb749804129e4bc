import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import least_squares
from strategies import images, seeds

import salient_lib as sl
from salient_lib.regions import regularize


@given(images())
def test_edges_are_the_pairs_that_share_a_side(image):
    elements = sl.stages(image, "sf", n_elements=min(30, image.size // 3)).elements
    labels = elements.labels
    sides = [*zip(labels[1:].flat, labels[:-1].flat, strict=True)]
    sides += zip(labels[:, 1:].flat, labels[:, :-1].flat, strict=True)
    assert elements.edges.tolist() == sorted(
        [*pair] for pair in {(min(s), max(s)) for s in sides if s[0] != s[1]}
    )


@given(seeds, st.integers(1, 12), st.floats(0, 50))
def test_eq_14_minimises_eq_13(seed, count, strength):
    rng = np.random.default_rng(seed)
    pairs = np.column_stack(np.triu_indices(count, 1))
    edges = rng.permuted(pairs[rng.uniform(size=len(pairs)) < 0.4], axis=1)
    scores, weights = rng.uniform(size=count), rng.uniform(size=len(edges))
    i, j = np.r_[edges, edges[:, ::-1]].T

    def terms(s):
        return np.r_[s - scores, np.sqrt(strength * np.tile(weights, 2)) * (s[i] - s[j])]

    assert regularize(scores, edges, weights, strength) == pytest.approx(
        least_squares(terms, scores).x, abs=1e-5
    )
