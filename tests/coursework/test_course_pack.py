"""The lecturers' downloads, on a site of two pages."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from PIL import Image

ROOT = Path(__file__).parents[2]


def test_the_site_offers_the_student_notebooks_and_credited_figures(assignments, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    (source / "book" / "reference").mkdir(parents=True)
    shutil.copy(ROOT / "book" / "reference" / "lecturers.md", source / "book" / "reference")
    Image.new("RGB", (4, 4), "red").save(source / "red.png")
    (source / "index.md").write_text("# Index\n```{figure} red.png\nA red square.\n```\n")
    (source / "conf.py").write_text(
        f"import sys\nsys.path.append({str(ROOT / 'book' / '_ext')!r})\n"
        "extensions = ['myst_parser', 'course_pack']"
    )
    subprocess.run([sys.executable, "-m", "sphinx", "-q", source, site], cwd=tmp_path, check=True)

    page = site / "book" / "reference" / "lecturers.html"
    links = BeautifulSoup(page.read_text("utf-8"), "html.parser").select("a[download]")
    pack = site / "course-pack"
    assert {(page.parent / link["href"]).resolve() for link in links} == set(pack.iterdir())
    for name, assignment in assignments.items():
        assert (pack / f"{name}.ipynb").read_text("utf-8") == nbformat.writes(assignment.release)
    with zipfile.ZipFile(pack / "figures.zip") as archive:
        assert archive.read("index/01.png") == (source / "red.png").read_bytes()
        assert b"A red square." in archive.read("captions.txt")
        assert b"CC BY 2.0" in archive.read("credits.md")
