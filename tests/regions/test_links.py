import numpy as np

from salient_lib.regions import Elements
from salient_lib.regions.links import (
    color_distances,
    edge_list,
    link_table,
    spatial_distances,
    within_two_steps,
)


def test_two_steps_along_a_chain():
    links = link_table(np.array([[0, 1], [2, 1], [2, 3]]), 5)
    assert edge_list(links).tolist() == [[0, 1], [1, 2], [2, 3]]
    wider = within_two_steps(links)
    assert edge_list(wider).tolist() == [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]]
    assert np.array_equal(wider, wider.T) and not wider.diagonal().any()


def test_distances_between_the_quarters_of_a_wide_image():
    labels = np.array([[0, 1], [2, 3]]).repeat(5, axis=1)
    lab = np.array([[0, 0, 0], [3, 4, 0], [0, 0, 2], [1, 2, 2]], np.float32)[labels]
    elements = Elements.from_labels(labels, lab)
    assert np.allclose(color_distances(elements)[0], [0, 5, 2, 3])
    assert np.allclose(spatial_distances(elements)[0], [0, 0.5, 0.5, 0.5**0.5])
