"""Adjustments to the Sphinx build: the kernels' environment, staleness, and the theme's faults."""

import os
import re
import sys
from pathlib import Path
from typing import Any

# Importing this builds the font cache now. In a first cell, its notice would fail the build.
import matplotlib.font_manager  # noqa: F401
from docutils import nodes
from joblib import cpu_count
from sphinx.application import Sphinx
from sphinx.errors import SphinxParallelError

from salient_lib.teaching.site import BUILD_FLAG

ROOT = Path(__file__).parents[2]
MOST_KERNELS = 4


def depend_on_library(app: Sphinx, doctree: nodes.document) -> None:
    """Run a page again when the library or the stored results change, not only its own text."""
    patterns = "salient_lib/**/*.py", "salient_lib/teaching/web/*", "book/results/*"
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        app.env.note_dependency(str(path))


def display_evals(app: Sphinx, page: str, source: list[str]) -> None:
    """Make eval roles display their value: IPython hides it after a cell that ends in `;`."""
    source[0] = re.sub(r"\{eval\}`([^`]+)`", r"{eval}`display(\1)`", source[0])


def fold_cells(app: Sphinx, doctree: nodes.document) -> None:
    """Fold the imports, which delay the first picture, and the checks, which give answers away."""
    for cell in doctree.findall(nodes.container):
        for name in ("imports", "check"):
            if f"tag_{name}" in cell["classes"]:
                prompts = {"prompt_show": f"Show the {name}", "prompt_hide": f"Hide the {name}"}
                cell.attributes.update(hide_mode="input", **prompts)


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Remove sphinx-thebe's scripts. We start no kernels, and one is declared twice and throws."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes.get('body', '')}".lower()
    ]


def mend_aria(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Let screen readers say a fold's own words, and find the items of the bibliography."""
    body = context.get("body", "").replace(' aria-label="Toggle hidden content"', "")
    context["body"] = body.replace('role="doc-biblioentry"', 'role="listitem"')


def skip_tuple_fields(app: Sphinx, what: str, name: str, member: object, *_: object) -> bool | None:
    """Leave out the fields of named tuples that have only Python's own docstring."""
    return True if str(member.__doc__).startswith("Alias for field") else None


def run_pages_side_by_side(app: Sphinx, _: object, pages: list[str]) -> None:
    """Do what Sphinx's -j would, which jupyter-book lacks. Windows still runs them in turn."""
    # These two do not say that they are safe, but they do nothing while pages are read.
    for name in ("sphinx_multitoc_numbering", "sphinx-mathjax-offline"):
        app.extensions[name].parallel_read_safe = True
    # For any other that does not, Sphinx would warn, and that fails the build.
    if all(extension.parallel_read_safe for extension in app.extensions.values()):
        app.parallel = min(cpu_count(), MOST_KERNELS)
        # Each process is dealt a run of pages, and the chapters, which are slow, come together.
        pages[:] = pages[::2] + pages[1::2]


def write_pages_in_turn(app: Sphinx, *_: object) -> None:
    app.parallel = 1


def show_why_a_page_failed(app: Sphinx, error: Exception | None) -> None:
    """Print the failed cell and its traceback: from another process, Sphinx names only the page."""
    if isinstance(error, SphinxParallelError):
        print(error.traceback, file=sys.stderr)


def setup(app: Sphinx) -> dict[str, bool]:
    os.environ[BUILD_FLAG] = "1"
    app.setup_extension("book_search")
    app.connect("env-before-read-docs", run_pages_side_by_side)
    app.connect("env-updated", write_pages_in_turn)
    app.connect("build-finished", show_why_a_page_failed)
    app.connect("source-read", display_evals)
    app.connect("doctree-read", depend_on_library)
    app.connect("doctree-read", fold_cells)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("html-page-context", mend_aria)
    app.connect("autodoc-skip-member", skip_tuple_fields)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
