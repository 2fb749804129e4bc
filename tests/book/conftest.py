import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from built_pages import parsed
from filelock import FileLock

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def build():
    def run(output, *options, book=ROOT):
        command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
        result = subprocess.run(
            [*command, *options, "--path-output", output, book],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        assert result.returncode == 0, result.stdout[-600:] + result.stderr[-12000:]
        return output / "_build"

    return run


@pytest.fixture(scope="session")
def site(build, testrun_uid, pytestconfig):
    """The book, built from nothing with warnings as errors, once for all the workers."""
    folder = ROOT / "_build" / "tests"
    folder.mkdir(parents=True, exist_ok=True)
    tried, built = (folder / f"{testrun_uid}.{stage}" for stage in ("tried", "built"))
    with FileLock(folder.with_suffix(".lock")):
        if not tried.exists():
            if not pytestconfig.getoption("reuse_site"):
                shutil.rmtree(folder)
                folder.mkdir()
            tried.touch()
            build(folder, "-W", "--keep-going")
            built.touch()
    assert built.exists(), "The book did not build. The first of these errors says why."
    return folder / "_build" / "html"


@pytest.fixture(scope="session")
def article(site):
    def read(page):
        return parsed(site / f"{page}.html").article

    return read


def pytest_generate_tests(metafunc):
    pages = sorted(path.relative_to(ROOT).with_suffix("") for path in ROOT.glob("book/**/*.md"))
    chapters = [page for page in pages if page.name[0].isdigit()]
    for name, values in (("page", pages), ("chapter", chapters)):
        if name in metafunc.fixturenames:
            metafunc.parametrize(name, values, ids=lambda path: path.name)
