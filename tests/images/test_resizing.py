import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from strategies import images, seeds

from salient_lib.images import resize_map
from salient_lib.images.resizing import block_means

sides = st.integers(1, 20)


@given(seeds, sides, sides, st.integers(0, 50), st.integers(0, 50))
def test_enlarging_agrees_with_pillow(seed, height, width, taller, wider):
    values = np.random.default_rng(seed).normal(size=(height, width)).astype(np.float32)
    size = width + wider, height + taller
    expected = Image.fromarray(values).resize(size, Image.Resampling.BILINEAR)
    np.testing.assert_allclose(resize_map(values, size[::-1]), expected, atol=1e-5)


@given(images(), sides, sides)
def test_a_block_is_the_mean_of_the_pixels_whose_centres_it_holds(image, rows, columns):
    shape = min(rows, image.shape[0]), min(columns, image.shape[1])
    y, x = (
        ((2 * np.arange(side) + 1) * blocks - 1) // (2 * side)
        for side, blocks in zip(image.shape, shape, strict=False)
    )
    expected = [image[y == i][:, x == j].mean(axis=(0, 1)) for i, j in np.ndindex(shape)]
    np.testing.assert_allclose(block_means(image, *shape).reshape(-1, 3), expected)
