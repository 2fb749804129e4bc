"""`salient evaluate`, as a researcher would use it."""

import csv
import json

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from salient_lib.cli import app
from salient_lib.teaching import scene

ODD_NAME = "=1+1 50%_$\\x$&"


@pytest.fixture(autouse=True)
def toy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("images", "masks", "maps"):
        (tmp_path / folder).mkdir()
    for seed in range(3):
        image, mask = scene(seed, shape=(45, 60))
        Image.fromarray(image).save(f"images/000{seed}.jpg")
        Image.fromarray(mask.astype(np.uint8)).save(f"masks/000{seed}.png")
        Image.fromarray(mask * np.uint8(200)).save(f"maps/000{seed}_HS.png")


def evaluate(*arguments):
    return CliRunner().invoke(app, ["evaluate", *arguments])


def rows(*arguments):
    return json.loads(evaluate("--json", *arguments).stdout)["results"]


def test_maps_with_a_suffix_pair_with_masks_of_zeros_and_ones():
    (row,) = rows("--maps", "maps", "--masks", "masks")
    assert (row["method"], row["images"], row["mae"], row["max_f"]) == ("maps", 3, 0, 1)


def test_methods_and_maps_are_compared_with_the_first():
    sf, blob, maps = rows("--dataset", ".", "--method", "sf", "blob", "--maps", "maps")
    assert maps["mae"] < sf["mae"] < blob["mae"]
    lead = blob["versus"]["mae"]
    assert 0 < lead["interval"][0] <= lead["difference"] <= lead["interval"][1]


def test_every_report_names_the_protocol_and_keeps_names_as_text(tmp_path):
    (tmp_path / "maps").rename(ODD_NAME)
    files = ["--csv", "a.csv", "--per-image", "b.csv", "--latex", "out/c.tex", "--plot", "d.svg"]
    result = evaluate("--maps", ODD_NAME, "--masks", "masks", "--protocol", "per-image", *files)
    assert result.exit_code == 0 and "Protocol per-image" in result.stdout
    texts = [(tmp_path / name).read_text("utf-8") for name in files[1::2]]
    assert all("per-image" in text for text in texts)
    assert [row["method"] for row in csv.DictReader(texts[1].splitlines())] == [f"'{ODD_NAME}"] * 3
    assert r"=1+1 50\%\_\$\textbackslash{}x\$\& & 3 & 0.000" in texts[2]


def test_a_map_of_another_size_is_resized_only_on_request():
    Image.open("maps/0001_HS.png").resize((120, 90)).save("maps/0001_HS.png")
    result = evaluate("--maps", "maps", "--masks", "masks")
    assert result.exit_code == 2 and "0001_HS.png" in result.stderr and "--resize" in result.stderr
    assert rows("--maps", "maps", "--masks", "masks", "--resize")[0]["mae"] < 0.01


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda maps: (maps / "0001_HS.png").unlink(), "0001.png"),
        (lambda maps: (maps / "0001_HS.png").write_text("cut"), "0001_HS.png"),
        (lambda maps: Image.new("L", (60, 45)).save(maps / "0001_RC.png"), "ending"),
        (lambda maps: Image.new("L", (60, 45)).save(maps / "0009_HS.png"), "0009_HS.png"),
        (lambda maps: Image.new("RGB", (60, 45), "red").save(maps / "0001_HS.png"), "in colour"),
    ],
)
def test_nothing_is_skipped_silently(tmp_path, spoil, named):
    spoil(tmp_path / "maps")
    result = evaluate("--maps", "maps", "--masks", "masks", "--json")
    assert result.exit_code == 2 and named in result.stderr and not result.stdout


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["--maps", "maps"], "--masks"),
        (["--dataset", ".", "--method", "best"], "Choose one of"),
        (["--dataset", ".", "--method", "sf", "--plot", "masks/0001.png"], "elsewhere"),
        (["--dataset", ".", "--method", "sf", "--plot", "a.doc"], ".png"),
    ],
)
def test_bad_arguments_name_the_fix(arguments, fix):
    result = evaluate(*arguments)
    assert result.exit_code == 2 and fix in result.stderr
