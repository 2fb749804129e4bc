"""Code that has nothing to do with an answer costs it nothing."""

import nbformat
import pytest

from coursework.autograding import Limits, autograde
from coursework.notebooks import read_notebook

NAME = "1-colour"


@pytest.fixture
def grade(assignments):
    def run(notebook, **limits):
        code = read_notebook(nbformat.writes(notebook).encode()).code(assignments[NAME])
        return autograde(assignments[NAME], code, 1, Limits(**limits))

    return run


def reasons(outcome):
    return {key[:2]: failure.reason for key, failure in outcome.failures.items()}


def test_failing_lines_around_right_answers_cost_nothing_and_are_not_reported(solved, grade):
    helpers = (
        "print(red)\n"
        "import absent_package, math\n"
        "from numpy import absent_name, hypot\n"
        "%timeit cie94(red, grey)\n"
        "WEIGHTS = []\n"
        "WEIGHTS.append(0.015)\n"
        "def hue_weight(): return math.fsum(WEIGHTS)"
    )
    notebook = solved(
        NAME,
        ("0.015 * chroma", "hue_weight() * chroma"),
        ("chroma = np.hypot", "chroma = hypot"),
        ("def region_statistics", "import absent_package\ndef region_statistics"),
        ("return mean, np.sqrt(", "return [mean, np.sqrt("),
        ("** 2, axis=-1)))", "** 2, axis=-1)))]"),
        ("def border_lengths", "%%time\nprint(strip)\ndef border_lengths"),
        ("    y, x = np.indices", "    import absent_package\n    y, x = np.indices"),
        extra=helpers,
    )
    outcome = grade(notebook)
    assert (outcome.failures, outcome.notes) == ({}, [])


def test_a_slow_experiment_costs_nothing_and_is_not_called_a_time_out(solved, grade):
    slow = "import time\n" + "time.sleep(60)\n" * 30
    notebook = solved(
        NAME, ("def border_lengths", f"{slow}def border_lengths"), ("/ reach[1]", "/ reach[0]")
    )
    outcome = grade(notebook, seconds=2)
    assert (reasons(outcome), outcome.notes) == ({"q4": "wrong answer"}, [])


def test_only_an_untouched_task_is_called_not_attempted(assignments, solved, grade):
    notebook = solved(
        NAME,
        ("def cie94(reference, sample):", "def cie94(reference, sample)"),
        ("def region_statistics", "def statistics"),
        ("def border_lengths", "from absent_package import zeros\ndef border_lengths"),
        ("lengths = np.zeros", "lengths = zeros"),
        extra="%timeit cie94(red, grey)",
    )
    for cell, handed_out in zip(notebook.cells, assignments[NAME].release.cells, strict=False):
        if cell.id == "q4-answer-1":
            cell.source = handed_out.source
    outcome = grade(notebook)
    missing = "the function is missing or renamed, or its cell failed"
    told = {"q1": missing, "q2": missing, "q3": "raised NameError", "q4": "not attempted"}
    assert reasons(outcome) == told
    assert [note.rpartition(" ")[2] for note in outcome.notes] == [
        "SyntaxError.",
        "ModuleNotFoundError.",
    ]
