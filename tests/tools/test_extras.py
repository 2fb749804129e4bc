"""Each extra in pyproject.toml declares what its code imports, so that it works alone."""

import ast
import re
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
SOURCES = {
    "heic": "salient_lib/images",
    "learned": "salient_lib/methods/learned",
    "teaching": "salient_lib/teaching",
    "coursework": "coursework",
    "book": "book/_ext",
    "measure": "tools harness",
    "bench": "benchmarks",
    "test": "tests",
}
providers = cache(packages_distributions)


def declared(needs):
    names = set()
    for need in needs:
        name, extras = re.match(r"([\w-]+)(?:\[(.*)\])?", need).groups()
        for extra in extras.split(",") if name == PROJECT["name"] else []:
            names |= declared(PROJECT["optional-dependencies"][extra])
        names.add(name)
    return names


def undeclared(files, needs):
    ours = {
        path.stem for folder in (".", "tests", "book/_ext") for path in (ROOT / folder).iterdir()
    }
    found = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            found.add(getattr(node, "module", node.names[0].name).partition(".")[0])
    brought = declared(PROJECT["dependencies"] + needs)
    return {
        module
        for module in found - ours - sys.stdlib_module_names
        if not brought & {name.lower().replace("_", "-") for name in providers().get(module, [])}
    }


@pytest.mark.parametrize("extra", SOURCES)
def test_an_extra_declares_what_it_imports(extra):
    files = [file for folder in SOURCES[extra].split() for file in (ROOT / folder).rglob("*.py")]
    assert files and undeclared(files, PROJECT["optional-dependencies"][extra]) == set()


def test_the_library_itself_needs_no_extra_but_for_heic_and_learned():
    files = set(ROOT.glob("salient_lib/**/*.py")) - set(ROOT.glob("salient_lib/teaching/*.py"))
    assert undeclared(files, []) == {"pillow_heif", "huggingface_hub", "safetensors"}


def test_the_book_brings_no_tool_for_testing():
    assert not declared(["salient-lib[book]"]) & {"distributed", "mypy", "playwright", "pytest"}
