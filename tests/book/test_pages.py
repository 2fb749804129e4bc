"""The built pages and notebooks, without a browser."""

import re

import nbformat
from bs4 import BeautifulSoup
from nbclient import NotebookClient


def article(site, page):
    return BeautifulSoup((site / f"{page}.html").read_text("utf-8"), "html.parser").article


def test_a_chapter_follows_the_recipe(site, chapter):
    text = article(site, chapter)
    assert len(text.select(".slider")) == 1
    assert len(text.select("figure figcaption")) >= 6
    assert len(text.select(".exercise")) == len(text.select(".solution.dropdown")) >= 5
    assert text.select(".admonition.dropdown:not(.solution)"), "no folded prediction"
    assert not text.select("[class*=tag_remove]"), (
        "a removed cell would be missing from the notebook"
    )


def test_pictures_have_alt_text(site, page):
    for picture in article(site, page)("img"):
        assert " " in picture["alt"], picture["src"][:80]


def test_a_notebook_holds_all_the_code_and_no_raw_markup(site, chapter):
    notebook = nbformat.read(site / "notebooks" / f"{chapter.name}.ipynb", 4)
    nbformat.validate(notebook)
    everything = "\n".join(cell.source for cell in notebook.cells)
    for code in article(site, chapter).select(".cell_input pre"):
        assert code.get_text().strip() in everything
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert not re.search(r"```\{|\{[a-z:]+\}`", prose)


def test_a_notebook_runs_without_its_solutions_and_has_a_live_slider(site, chapter, tmp_path):
    notebook = nbformat.read(site / "notebooks" / f"{chapter.name}.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    kinds = {
        kind
        for cell in notebook.cells
        for out in cell.get("outputs", [])
        for kind in out.get("data", {})
    }
    assert "application/vnd.jupyter.widget-view+json" in kinds
