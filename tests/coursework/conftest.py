import copy

import nbformat
import pytest

from coursework.masters import load_assignments


@pytest.fixture(scope="session")
def assignments():
    return load_assignments()


@pytest.fixture(scope="session")
def solved(assignments):
    """Fill in a student notebook with the solutions, then make some replacements in its code."""

    def fill(name, *replacements, extra=""):
        notebook = copy.deepcopy(assignments[name].release)
        answers = {c.id: c.source for c in assignments[name].cells("answer", "written", "shown")}
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
        for old, new in replacements:
            (cell,) = [c for c in notebook.cells if c.metadata.role == "answer" and old in c.source]
            cell.source = cell.source.replace(old, new)
        notebook.cells.append(nbformat.v4.new_code_cell(extra))
        return notebook

    return fill
