import numpy as np
import pytest

from salient_lib.color import srgb_to_lab
from salient_lib.methods.baselines.gs import GSParameters, score


def test_saliency_is_the_colour_crossed_on_the_way_in():
    image = np.full((300, 400, 3), 40, np.uint8)
    image[50:250, 80:320] = 200
    image[110:190, 150:250] = 40
    dark, light = srgb_to_lab(image)[[0, 60], [0, 90], 0]
    depth = score(image, GSParameters())
    # The hole has the background's colour, but lies behind two edges.
    assert depth[[10, 80, 150], 200] == pytest.approx(np.arange(3) * (light - dark), rel=0.05)


def test_an_object_cut_by_the_border_is_not_taken_for_background():
    image = np.full((300, 400, 3), 120, np.uint8)
    image[100:, 175:225] = (220, 30, 30)
    assert score(image, GSParameters())[200, 200] > 50
    assert score(image, GSParameters(peers=0))[200, 200] == 0


def test_saturation_does_not_erase_a_small_object():
    image = np.zeros((300, 400, 3), np.uint8)
    image[130:170, 180:220] = 255
    assert score(image, GSParameters(saturated=0.2))[150, 200] > 50
