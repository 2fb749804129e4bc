"""How long each chapter's sliders and pointer figures take to answer, in JupyterLab."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.cases import Time
from benchmarks.lab import KERNEL, find_chromium, open_notebook, serving
from salient_lib.arrays import Pixels

MOST_MS = 150
BOOK = Path(__file__).parents[1] / "book"

# Each script gives the milliseconds from an event until the frame after its answer.
_NEXT_FRAME = "await new Promise(requestAnimationFrame); await new Promise((go) => setTimeout(go));"
_SLIDE = f"""async (box, key) => {{
  const handle = box.querySelector(".noUi-handle"), picture = box.querySelector("img");
  const loaded = new Promise((go) => picture.addEventListener("load", go, {{once: true}}));
  const start = performance.now();
  handle.dispatchEvent(new KeyboardEvent("keydown", {{key, bubbles: true}}));
  await loaded; {_NEXT_FRAME}
  return performance.now() - start;
}}"""
_POINT = f"""async (stage, share) => {{
  const {{x, y, width, height}} = stage.getBoundingClientRect(), start = performance.now();
  const place = {{clientX: x + share * width, clientY: y + (1 - share) * height}};
  stage.dispatchEvent(new PointerEvent("pointermove", place)); {_NEXT_FRAME}
  return performance.now() - start;
}}"""


def live_figures(_: Sequence[Pixels], chapters: str = "[0-9]*") -> Iterator[Time]:
    """Time every stop of each slider, and give the slowest; likewise nine places of the pointer."""
    if not (chromium := find_chromium()):
        return
    with TemporaryDirectory() as scratch, serving(Path(scratch)) as lab, sync_playwright() as play:
        browser = play.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for chapter in sorted(BOOK.glob(f"{chapters}.md")):
            with browser.new_page(viewport={"width": 1300, "height": 2400}) as tab:
                open_notebook(tab, lab, Path(scratch, f"{chapter.stem}.ipynb"), _figures(chapter))
                for kind, ms in _answers(tab):
                    case = f"Chapter {int(chapter.name[:2])}, {kind}"
                    yield Time(case, ms, "a reader's patience", MOST_MS)
                tab.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def _figures(chapter: Path) -> NotebookNode:
    """Return a chapter's code as far as its last live figure."""
    code = [c.source for c in jupytext.read(chapter, fmt="md:myst").cells if c.cell_type == "code"]
    live = [i for i, source in enumerate(code) if re.search(r"\b(slider|explorer)\(", source)]
    cells = [new_code_cell(source) for source in code[: live[-1] + 1]]
    for cell in cells:
        cell.metadata["jupyter"] = {"source_hidden": True}
    notebook: NotebookNode = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return notebook


def _answers(tab: Page) -> Iterator[tuple[str, float]]:
    box = tab.locator(".widget-vbox").filter(has=tab.locator("img.widget-image"))
    error = tab.locator('[data-mime-type="application/vnd.jupyter.stderr"]', has_text="Traceback")
    box.or_(error).first.wait_for()
    if error.count():
        raise RuntimeError(error.first.inner_text())
    yield "slider", _slowest_stop(box)
    for figure in tab.locator("salient-explorer").all():
        figure.scroll_into_view_if_needed()
        stage, reading = figure.get_by_role("application").first, figure.get_by_role("status")
        moves = [(stage.evaluate(_POINT, n / 10), reading.inner_text()) for n in range(1, 10)]
        if len({text for _, text in moves}) < 2:
            raise RuntimeError("A pointer figure did not answer.")
        yield "pointer figure", max(ms for ms, _ in moves)


def _slowest_stop(box: Locator) -> float:
    """Go up and down the slider twice. A stop's time is the median of its visits."""
    box.scroll_into_view_if_needed()
    handle = box.locator(".noUi-handle")
    at, last = (int(float(handle.get_attribute(f"aria-value{n}") or "")) for n in ("now", "max"))
    visits: list[list[float]] = [[] for _ in range(last + 1)]
    way = 1
    for _ in range(4 * last):
        way = -1 if at == last else 1 if at == 0 else way
        at += way
        visits[at].append(box.evaluate(_SLIDE, "ArrowRight" if way > 0 else "ArrowLeft"))
    return max(map(median, visits))
