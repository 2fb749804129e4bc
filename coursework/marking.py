"""Lay out a submission for nbgrader's marking page."""

import copy
import html
from collections import defaultdict

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from coursework.autograding import Outcome
from coursework.masters import ANSWERS, Assignment
from coursework.notebooks import Cell, Notebook


def marking_copy(assignment: Assignment, notebook: Notebook, outcome: Outcome) -> NotebookNode:
    """Put the student's work, the tests' verdicts and the model answers into a clean notebook."""
    page = copy.deepcopy(assignment.release)
    work = _by_place(assignment, notebook)
    models = {cell.id: cell.source for cell in assignment.cells("written")}
    cells = [_display(cell) for cell in work[""]]
    for slot in page.cells:
        own = work[slot.id]
        if slot.metadata.role in ANSWERS and own and own[0].key == slot.id:
            slot = _display(own.pop(0)) | {"id": slot.id, "metadata": slot.metadata}
        elif slot.metadata.role == "hidden":
            failure = outcome.failures.get(slot.id)
            verdict = f"Failed: {failure.reason}\n{failure.detail}" if failure else "Passed"
            slot.outputs = [new_output("stream", text=verdict)]
        cells += [NotebookNode(slot), *map(_display, own)]
        if model := models.get(slot["id"]):
            cells.append(new_markdown_cell(f"**Model answer, for the marker.** {model}"))
    page.cells = cells
    return page


def _by_place(assignment: Assignment, notebook: Notebook) -> defaultdict[str, list[Cell]]:
    """Group the student's own cells under the last handed-out cell at or before each."""
    keys = {cell.id for cell in assignment.release.cells}
    own = set(notebook.own_cells(assignment))
    places, place = defaultdict(list), ""
    for cell in notebook.cells:
        place = cell.key if cell.key in keys else place
        if cell in own:
            places[place].append(cell)
    return places


def _display(cell: Cell) -> NotebookNode:
    shown: NotebookNode
    if cell.is_code:
        shown = new_code_cell(cell.source)
        shown.outputs = [new_output("stream", text=cell.printed)] if cell.printed else []
        shown.outputs += [new_output("display_data", {kind: data}) for kind, data in cell.pictures]
        return shown
    # The marking page can run code as the lecturer, so no Markdown or HTML of a student's is
    # rendered. On one line, the text cannot end the block that holds it.
    text = html.escape(cell.source).replace("\r", "").replace("\n", "&#10;")
    pictures = "".join(f'<img src="data:{kind};base64,{data}">' for kind, data in cell.pictures)
    style = "white-space:pre-wrap;word-break:normal"
    shown = new_markdown_cell(f'<div><pre style="{style}">{text}</pre>{pictures}</div>')
    return shown
