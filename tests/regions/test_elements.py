import numpy as np
import pytest
from hypothesis import given
from strategies import images

from salient_lib import InputError
from salient_lib.color import srgb_to_lab
from salient_lib.regions import Elements


@given(images())
def test_elements_hold_each_labels_means(image):
    lab = srgb_to_lab(image)
    labels = np.unique(image[..., 0] % 7, return_inverse=True)[1].reshape(image.shape[:2])
    elements = Elements.from_labels(labels, lab)
    for i in range(len(elements)):
        y, x = np.nonzero(labels == i)
        assert elements.area[i] == len(x)
        assert elements.lab[i] == pytest.approx(lab[y, x].mean(axis=0, dtype=float), abs=1e-9)
        assert elements.position[i] * max(labels.shape) == pytest.approx(
            [x.mean() + 0.5, y.mean() + 0.5]
        )


@pytest.mark.parametrize("labels", [[[0, 2, 2]], [[-1, 0, 1]], [[0, 1]], [[0.0, 1.0, 2.0]]])
def test_labels_that_do_not_fit_are_refused(labels):
    with pytest.raises(InputError, match=r"(?i)label"):
        Elements.from_labels(np.array(labels), np.zeros((1, 3, 3)))
