import os

# Each core has a test of its own. NumPy reads this when it is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Hundreds of processes are started, and need not each compile the library's source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# No test may download a model.
os.environ["HF_HUB_OFFLINE"] = "1"

import joblib
import matplotlib
import pytest
from hypothesis import settings

from harness.peers import import_peer
from salient_lib.errors import InputError
from salient_lib.evaluation import load_dataset
from salient_lib.methods.learned.weights import has_weights
from salient_lib.teaching import photo

matplotlib.use("Agg")
# No deadline, because an example may have to wait for numba to compile.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


BENCHMARK_SIZES = {"ASD": 1000, "ECSSD": 1000}


def pytest_addoption(parser):
    parser.addoption("--reuse-site", action="store_true", help="update the last run's book")


def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests often wait for a browser or a server."""
    return min(joblib.cpu_count() + 1, 8)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("backbone"):
            item.fixturenames.insert(0, "backbone")
            item.add_marker("optional")
        if "unavailable" in getattr(item, "fixturenames", ()):
            item.add_marker("optional")


@pytest.fixture(scope="session")
def unavailable():
    """Skips a test, unless this run is meant to have everything."""
    return pytest.fail if os.environ.get("SALIENT_NO_SKIPS") else pytest.skip


@pytest.fixture(scope="session")
def benchmark_set(unavailable):
    def load(name, half="all"):
        try:
            count = len(load_dataset(name))
        except InputError as error:
            unavailable(str(error))
        if count != BENCHMARK_SIZES[name]:
            unavailable(f"This copy of {name} has {count} photos, and so other halves than ours.")
        return load_dataset(name, half)

    return load


@pytest.fixture(scope="session")
def backbone(unavailable):
    if not has_weights():
        unavailable("The learned method's weights are not here: run `make backbone`.")


@pytest.fixture(scope="session")
def peer(unavailable):
    def load(name):
        return import_peer(name) or unavailable(f"{name} is not installed: run `make peers`.")

    return load


@pytest.fixture(scope="session")
def browser(unavailable):
    from playwright.sync_api import Error, sync_playwright

    from benchmarks.lab import find_chromium

    path = find_chromium()
    if path is None:
        unavailable("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(
                executable_path=path,
                args=["--disable-gpu"],
                ignore_default_args=["--hide-scrollbars"],
            )
        except Error as error:
            unavailable(f"{path} does not start: {error.message[:200]}")
        yield chromium


@pytest.fixture(scope="session")
def network(unavailable):
    if "SALIENT_TEST_INSTALL" not in os.environ:
        unavailable("Installing needs a network: set SALIENT_TEST_INSTALL=1.")


@pytest.fixture(scope="session")
def flower():
    image = photo("flower")
    image.flags.writeable = False
    return image
