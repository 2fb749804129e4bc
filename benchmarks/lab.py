"""A real JupyterLab, seen through Chromium. The book's tests use it too."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import Page

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
PATIENCE_MS = 180_000


def find_chromium() -> str | None:
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    return next(filter(None, found), None)


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Give the address of a JupyterLab that has no settings of the user's."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    token = secrets.token_hex()
    options = [f"--port={port}", "--expose-app-in-browser"]
    offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    offline.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    with subprocess.Popen(
        [*command, *options, *offline],
        cwd=folder,
        env=os.environ
        | dict.fromkeys(folders, str(folder / ".jupyter"))
        | {"JUPYTER_TOKEN": token},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            if not any("is running at" in line for line in server.stderr or ()):
                raise RuntimeError("JupyterLab did not start.")
            # A pipe that nobody reads would fill up, and stop the server.
            threading.Thread(target=list, args=[server.stderr], daemon=True).start()
            yield f"http://127.0.0.1:{port}/lab/workspaces/{{0}}/tree/{{0}}.ipynb?token={token}"
        finally:
            server.terminate()
            server.wait()


def open_notebook(
    tab: Page, address: str, path: Path, notebook: nbformat.NotebookNode, run: bool = True
) -> None:
    """Save a notebook in the folder that `address` serves, open it, and start its cells."""
    nbformat.write(notebook, path)
    tab.set_default_timeout(PATIENCE_MS)
    tab.goto(address.format(path.stem))
    session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
    tab.wait_for_function(f"{session}?.kernel?.status === 'idle'")
    if run:
        tab.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
