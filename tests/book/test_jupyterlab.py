"""Notebooks in a real JupyterLab."""

import shutil
from contextlib import contextmanager

import explored
import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from benchmarks.lab import KERNEL, PATIENCE_MS, open_notebook, serving

FRAGILE_SLIDER = """\
from salient_lib.teaching import show, slider
lab = explored.REGIONS / 11
slider(lambda power: show({"": lab**power}), range(1, 30), "power", alt="Twelve squares")
lab = None"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    shutil.copy(explored.__file__, home)
    return home


@pytest.fixture(scope="module")
def lab(folder):
    with serving(folder) as address:
        yield address


@pytest.fixture
def opened(browser, lab, folder, tmp_path):
    @contextmanager
    def in_lab(notebook, run=True, widgets=True, height=3000):
        with browser.new_page(viewport={"width": 1300, "height": height}) as tab:
            if not widgets:
                # So it is with a page that was loaded before ipywidgets was installed.
                tab.route("**/extensions/@jupyter-widgets/**", lambda route: route.abort())
            open_notebook(tab, lab, folder / f"{tmp_path.name}.ipynb", notebook, run)
            yield tab
            assert tab.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count() == 0

    return in_lab


def small(*sources):
    cells = [new_code_cell(source) for source in ("import explored", *sources)]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def test_moving_a_chapters_slider_redraws_the_picture(site, opened):
    chapter = nbformat.read(site / "notebooks" / "04-uniqueness.ipynb", 4)
    with opened(chapter, height=20_000) as tab:
        picture = tab.locator("img.widget-image")
        before = picture.get_attribute("src")
        tab.locator(".noUi-handle").press("ArrowRight")
        expect(picture).not_to_have_attribute("src", before, timeout=PATIENCE_MS)
        assert tab.locator(".widget-readout").inner_text() == "0.04"


def test_a_slider_shows_its_error(opened):
    with opened(small(FRAGILE_SLIDER)) as tab:
        tab.locator(".noUi-handle").press("ArrowRight")
        expect(tab.locator(".widget-html")).to_contain_text("TypeError", timeout=PATIENCE_MS)


def test_straight_after_a_first_install_the_slider_and_the_explorer_work(opened):
    with opened(small("explored.greys()", "explored.squares()"), widgets=False) as tab:
        tab.locator(".slider input").press("End")
        expect(tab.locator(".slider img:visible")).to_have_attribute("data-value", "b")
        assert tab.locator(".noUi-handle").count() == tab.get_by_text("children=").count() == 0

        figure = tab.locator("salient-explorer")
        stage, reading = figure.get_by_role("application"), figure.get_by_role("status")
        stage.click(position={"x": 5, "y": 5})
        expect(reading).to_have_text("light 0")
        for stop in (4, 8):
            tab.keyboard.press("ArrowDown")
            expect(reading).to_have_text(f"light {stop}")


def test_an_untrusted_notebook_shows_stills(opened, folder):
    notebook = small("explored.greys()", "explored.squares()")
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    with opened(notebook, run=False) as tab:
        expect(tab.get_by_text("Kind: light. light 5")).to_be_visible(timeout=PATIENCE_MS)
        assert tab.locator("salient-explorer").count() == 0
        pictures = tab.locator(".jp-OutputArea img:visible")
        assert pictures.evaluate_all("all => all.map(img => img.naturalWidth > 0)") == [True, True]
