"""An author whose cell fails is told why, though pages run in processes of their own."""

import json
from pathlib import Path

import pytest

EXTENSIONS = Path(__file__).parents[2] / "book" / "_ext"
FAILING = """---
jupytext: {text_representation: {extension: .md, format_name: myst}}
kernelspec: {name: python3, display_name: Python 3}
---
# Failing

```{code-cell}
raise ValueError(6 * 7)
```
"""


def test_a_failed_build_shows_the_cell_and_its_error(build, tmp_path):
    # Sphinx reads five pages or fewer in turn.
    plain = [f"plain{number}" for number in range(6)]
    for name in plain:
        (tmp_path / f"{name}.md").write_text(f"# {name}\n", "utf-8")
    (tmp_path / "failing.md").write_text(FAILING, "utf-8")
    contents = {"format": "jb-book", "root": "failing", "chapters": [{"file": n} for n in plain]}
    sphinx = {
        "extra_extensions": ["sphinx.ext.autodoc", "sphinx-mathjax-offline"],
        "local_extensions": {"book_build": str(EXTENSIONS)},
        "config": {"nb_execution_raise_on_error": True},
    }
    settings = {
        "execute": {"execute_notebooks": "inline"},
        "latex": {"use_jupyterbook_latex": False},  # With it, pages run in turn.
        "sphinx": sphinx,
    }
    for name, value in (("_toc.yml", contents), ("_config.yml", settings)):
        (tmp_path / name).write_text(json.dumps(value), "utf-8")
    with pytest.raises(AssertionError, match=r"(?s)raise ValueError\(6 \* 7\).*ValueError\S*: 42"):
        build(tmp_path, book=tmp_path)
