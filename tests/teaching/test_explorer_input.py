"""What explorers refuse, and what a slider does in a kernel."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup
from explored import HOSTILE, PLACES, REGIONS

from salient_lib import InputError
from salient_lib.teaching import Mark, Panel, View, explorer, show, slider, sliders

GOOD = {"places": PLACES, "regions": REGIONS, "values": np.eye(12)}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"places": None}, "nothing to point at"),
        ({"places": PLACES[1:]}, "places of shape"),
        ({"places": PLACES * np.nan}, "finite places"),
        ({"values": None}, "a picture or values"),
        ({"values": np.eye(12)[:, 1:]}, "values of shape"),
        ({"values": 2 * np.eye(12)}, "values from 0 to 1"),
        ({"values": np.full((12, 12), np.nan)}, "values from 0 to 1"),
        ({"regions": None}, "regions on which"),
        ({"regions": REGIONS - 1}, "numbered from 0"),
        ({"regions": REGIONS + 1}, "fewer regions"),
        ({"marks": [Mark(np.zeros((5, 1, 2)))]}, "marks of shape"),
        ({"marks": [Mark([(0, 0)], texts=["one"])]}, "12 texts"),
        ({"marks": [Mark([(0, 0)], style="wavy")]}, "line style"),
    ],
)
def test_an_explorer_names_what_does_not_fit(change, cause):
    with pytest.raises(InputError, match=cause):
        explorer(View([Panel("map", **GOOD | change)], ["reading"] * 12), alt="A map")


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(sliders, "display", outputs.append)
    return outputs


def test_a_slider_shows_its_error_as_text_and_recovers(shown):
    faults = []

    def draw(value):
        show({"": np.full((2, 8), value)})
        if faults:
            raise faults.pop()

    slider(draw, np.linspace(0, 1, 30), "value", alt="A flat map")
    control, picture = shown[0].children
    faults.append(ValueError(HOSTILE))
    control.index = 1
    note = BeautifulSoup(shown[0].children[1].value, "html.parser")
    assert note.pre.text == f"ValueError: {HOSTILE}" and not plt.get_fignums()
    control.index = 0
    assert shown[0].children == (control, picture)


def test_a_slider_draws_no_early_frame_twice_and_the_others_when_it_reaches_them(shown):
    drawn = []
    slider(lambda v: drawn.append(v) or plt.figure(figsize=(1, 1)), range(15), "v", alt="Nothing")
    for stop in (2, 3, 14):
        shown[0].children[0].index = stop
    assert drawn == [*range(0, 15, 2), 3]


def test_a_long_slider_keeps_eight_spare_frames_with_its_ends_and_its_start(shown):
    slider(lambda _: plt.figure(figsize=(1, 1)), range(50), "value", alt="Nothing", start=20)
    spare = BeautifulSoup(shown[0]._repr_mimebundle_()["text/html"], "html.parser")
    assert [int(frame["data-value"]) for frame in spare("img")] == [0, 7, 14, 20, 28, 35, 42, 49]
    assert spare.select_one("img:not([hidden])")["data-value"] == "20"
