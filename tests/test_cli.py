import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import salient_lib as sl
from salient_lib.cli import app
from salient_lib.teaching import scene

IMAGE = scene(shape=(60, 80)).image


def salient(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    Image.fromarray(IMAGE).save(folder / "a.png")
    Image.fromarray(IMAGE).save(folder / "b.2.JPG")
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_map_writes_what_the_library_returns(photos, out):
    changes = "--set", "k=1.5", "--set", "normalize_uniqueness=False", "--set", "backend=exact"
    assert (
        salient(
            "map", photos, "-o", out, "--method", "sf", "--preset", "printed", *changes
        ).exit_code
        == 0
    )
    expected = sl.saliency(
        IMAGE, "sf", "printed", k=1.5, normalize_uniqueness=False, backend="exact"
    )
    assert np.abs(np.array(Image.open(out / "a.png")) / 255 - expected).max() < 0.51 / 255
    assert sorted(path.name for path in out.iterdir()) == ["a.png", "b.2.png"]


def test_a_broken_file_is_named_and_the_rest_finish(photos, out):
    (photos / "cut.jpg").write_bytes((photos / "b.2.JPG").read_bytes()[:700])
    result = salient("map", photos, "-o", out)
    assert result.exit_code == 1 and "cut.jpg" in result.stderr
    assert len(list(out.iterdir())) == 2


def test_an_input_is_never_replaced(photos):
    before = {path: path.read_bytes() for path in photos.iterdir()}
    result = salient("map", photos, "-o", photos, "--overwrite")
    assert result.exit_code == 2 and "replace the input" in result.stderr
    assert {path: path.read_bytes() for path in photos.iterdir()} == before


def test_an_output_is_replaced_only_on_request(photos, out):
    out.mkdir()
    (out / "a.png").write_text("mine")
    assert "--overwrite" in salient("map", photos, "-o", out).stderr
    assert (out / "a.png").read_text() == "mine"
    assert salient("map", photos, "-o", out, "--overwrite").exit_code == 0
    assert Image.open(out / "a.png").size == (80, 60)


def test_two_inputs_with_one_output_are_both_named(photos, out):
    Image.fromarray(IMAGE).save(photos / "A.jpg")
    result = salient("map", photos, "-o", out)
    assert "A.jpg" in result.stderr and "a.png" in result.stderr and not out.exists()


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["--set", "k"], "NAME=VALUE"),
        (["--method", "sf", "--set", "k=1,5"], "number from 0"),
        (["--set", "image=1"], "Choose one of"),
        (["--method", "best"], "sf"),
        (["nowhere.jpg"], "Check the path"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(photos, out, arguments, fix):
    result = salient("map", photos, "-o", out, *arguments)
    assert result.exit_code == 2 and fix in result.stderr and not out.exists()


@pytest.mark.parametrize(
    ("statement", "unwanted"),
    [
        ("import salient_lib.cli", {"numba", "scipy", "matplotlib"}),
        (
            "import salient_lib.methods, salient_lib.evaluation",
            {"matplotlib", "IPython", "sklearn"},
        ),
    ],
)
def test_imports_stay_light(statement, unwanted):
    code = f"{statement}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not unwanted.intersection(loaded)
