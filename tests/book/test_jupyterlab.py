"""A downloaded notebook in a real JupyterLab."""

import os
import shutil
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect

PATIENCE_MS = 180_000


@pytest.fixture
def lab(site, tmp_path):
    """The address of a chapter, open in a JupyterLab that has no settings of the user's."""
    shutil.copy(site / "notebooks" / "04-uniqueness.ipynb", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    options = [f"--port={port}", "--IdentityProvider.token=test", "--expose-app-in-browser"]
    offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    offline.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    with subprocess.Popen(
        [*command, *options, *offline],
        cwd=tmp_path,
        env=os.environ | dict.fromkeys(folders, str(tmp_path / ".jupyter")),
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        assert any("is running at" in line for line in server.stderr)
        yield f"http://127.0.0.1:{port}/lab/tree/04-uniqueness.ipynb?token=test"
        server.terminate()
        server.communicate()


def test_moving_the_slider_redraws_the_picture(browser, lab):
    with browser.new_page(viewport={"width": 1300, "height": 20_000}) as tab:
        tab.set_default_timeout(PATIENCE_MS)
        tab.goto(lab)
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        tab.wait_for_function(f"{session}?.kernel?.status === 'idle'")
        tab.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
        picture = tab.locator("img.widget-image")
        before = picture.get_attribute("src")
        tab.locator(".noUi-handle").press("ArrowRight")
        expect(picture).not_to_have_attribute("src", before, timeout=PATIENCE_MS)
        assert tab.locator(".widget-readout").inner_text() == "0.04"
        assert tab.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count() == 0
