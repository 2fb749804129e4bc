"""Hypothesis strategies that several test files draw on."""

import numpy as np
from hypothesis import strategies as st

seeds = st.integers(0, 2**32 - 1)


@st.composite
def images(draw, max_side=40):
    """Noise, or a few flat colours scattered or in blocks, at any size from 1×1."""
    rng = np.random.default_rng(draw(seeds))
    height, width = draw(st.integers(1, max_side)), draw(st.integers(1, max_side))
    palette = rng.integers(0, 256, (draw(st.sampled_from([1, 2, 5, 1000])), 3), np.uint8)
    block = draw(st.sampled_from([1, 3, 8]))
    choice = rng.integers(0, len(palette), (height, width))
    return palette[choice[np.arange(height)[:, None] // block, np.arange(width) // block]]
