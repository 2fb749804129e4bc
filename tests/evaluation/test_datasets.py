import numpy as np
import pytest
from PIL import Image

from salient_lib import InputError
from salient_lib.evaluation import evaluate, load_dataset


@pytest.fixture
def folder(tmp_path):
    square = Image.fromarray(np.pad(np.full((4, 4), 255, np.uint8), 2))
    for kind, suffix in (("images", "bmp"), ("masks", "png")):
        (tmp_path / "toy" / kind).mkdir(parents=True)
        for stem in "cabed":
            square.save(tmp_path / "toy" / kind / f"{stem}.{suffix}")
    return tmp_path / "toy"


def test_halves_alternate_in_name_order(folder, monkeypatch):
    monkeypatch.setenv("SALIENT_DATA", str(folder.parent))
    for half, stems in (("all", "abcde"), ("tuning", "ace"), ("reporting", "bd")):
        items = load_dataset("toy", half).items
        assert [(item.image.stem, item.mask.stem) for item in items] == [(s, s) for s in stems]


def test_an_unpaired_file_is_named(folder):
    (folder / "masks" / "b.png").unlink()
    with pytest.raises(InputError, match=r"b\.bmp"):
        load_dataset(folder)


def test_a_missing_set_says_where_to_put_it():
    with pytest.raises(InputError, match="SALIENT_DATA"):
        load_dataset("no such set")


def test_maps_are_stretched_before_scoring(folder):
    perfect = evaluate(lambda image: 0.2 + image[..., 0] / 1000, load_dataset(folder))
    inverted = evaluate(lambda image: -1.0 * image[..., 0], load_dataset(folder))
    assert (perfect.mae, perfect.max_f, inverted.mae) == (0, 1, 1)
    assert inverted.max_f == pytest.approx(1.3 * 0.25 / (0.3 * 0.25 + 1))
