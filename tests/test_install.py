"""The library alone, installed outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.skipif(
    "SALIENT_TEST_INSTALL" not in os.environ,
    reason="Installing needs a network: set SALIENT_TEST_INSTALL=1.",
)


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_salient_map_works_in_a_new_environment(tmp_path, flower, source):
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = shutil.which("pip", path=scripts)
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    run(pip, "install", package, cwd=tmp_path)
    assert "jupyter" not in run(pip, "freeze", cwd=tmp_path).lower()

    Image.fromarray(flower).save(tmp_path / "photo.jpg")
    run(shutil.which("salient", path=scripts), "map", "photo.jpg", "-o", "out", cwd=tmp_path)
    saliency = Image.open(tmp_path / "out" / "photo.png")
    assert saliency.getpixel((200, 130)) > 128 > saliency.getpixel((10, 10))
    assert list((tmp_path / "env").rglob("salient_lib/teaching/results/scores.json"))
