import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The book, built from nothing, with warnings as errors."""
    output = tmp_path_factory.mktemp("book")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    build = subprocess.run(
        [*command, "-W", "--keep-going", "--path-output", output, ROOT],
        capture_output=True,
        text=True,
    )
    assert build.returncode == 0, build.stdout[-3000:] + build.stderr[-6000:]
    return output / "_build" / "html"


def pytest_generate_tests(metafunc):
    pages = sorted(path.relative_to(ROOT).with_suffix("") for path in ROOT.glob("book/**/*.md"))
    chapters = [page for page in pages if page.name[0].isdigit()]
    for name, values in (("page", pages), ("chapter", chapters)):
        if name in metafunc.fixturenames:
            metafunc.parametrize(name, values, ids=lambda path: path.name)
