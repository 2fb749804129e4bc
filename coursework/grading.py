"""Grade a batch: choose each student's notebook, run it, and store what became of it."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from coursework import gradebook
from coursework.autograding import Limits, Outcome, autograde
from coursework.batches import Student, Submission
from coursework.course import Course, Record, write_notebook
from coursework.marking import marking_copy
from coursework.masters import ANSWERS, Assignment
from coursework.notebooks import Notebook
from coursework.roster import Entry, find
from salient_lib.errors import InputError

MAX_NOTES = 5


def recognise(course: Course, batch: dict[Student, Submission]) -> Assignment:
    """Find the assignment that most of a batch's notebooks belong to."""
    found = Counter(
        name
        for submission in batch.values()
        for name in {each.which(course.assignments) for each in submission.notebooks.values()}
        if name
    )
    for name, count in found.items():
        if 2 * count > found.total():
            return course.assignments[name]
    raise InputError(
        f"Cannot tell which assignment this is (found: {', '.join(sorted(found)) or 'none'}). "
        "Name it with --assignment, or with ASSIGNMENT= for make."
    )


def grade_batch(
    course: Course,
    assignment: Assignment,
    batch: dict[Student, Submission],
    roster: list[Entry] | None,
    seed: int | None,
    limits: Limits,
) -> Iterator[Record]:
    """Grade and store one student at a time. Students of earlier batches keep their records."""
    records = course.records(assignment.name)
    records.roster = roster or records.roster
    # An ambiguous roster should stop us now, and not after an hour of grading.
    for student in (*batch, *(record.student for record in records.students.values())):
        find(student, records.roster)
    course.create()
    gradebook.register(course, assignment)
    seed = course.seed(seed)
    tests = assignment.cells("given", "reference", "hidden")
    records.tests = _digest([seed, *(cell.source for cell in tests)])
    for student, submission in batch.items():
        earlier = records.students.get(student.key, Record(student, "unreadable", []))
        notebook, others, notes = _choose(course, assignment, submission)
        if notebook is None:
            kept = ["The marks are those of an earlier file."] if earlier.work else []
            record = replace(earlier, status="unreadable", notes=notes + kept)
        else:
            outcome = autograde(assignment, notebook.code(assignment), seed, limits)
            status = "timed out" if outcome.timed_out else "graded"
            record = Record(
                student,
                "duplicate" if others else status,
                notes + _tampering(assignment, notebook) + outcome.notes[:MAX_NOTES],
                {key: failure.reason for key, failure in outcome.failures.items()},
                records.tests,
                _digest([(c.source, c.pictures) for c in notebook.own_cells(assignment)]),
            )
            _store(course, assignment, student, notebook, outcome, record.work != earlier.work)
        records.students[student.key] = record
        course.save(assignment.name, records)
        yield record


def _choose(
    course: Course, assignment: Assignment, submission: Submission
) -> tuple[Notebook | None, list[str], list[str]]:
    """Return the notebook to grade, its rivals' file names, and notes on the choice."""
    notes, fitting = list(submission.faults), {}
    for file, notebook in submission.notebooks.items():
        if notebook.which(course.assignments) == assignment.name:
            fitting[file] = notebook
        else:
            notes.append(f"The file {file} is not assignment {assignment.name}.")
    if not fitting:
        return None, [], notes or ["No .ipynb file was handed in."]
    answers = {cell.id for cell in assignment.cells(*ANSWERS)}

    def progress(file: str) -> tuple[int, int, str]:
        own = {cell.key for cell in fitting[file].own_cells(assignment)}
        # Later uploads get longer or higher names, such as "work (1).ipynb".
        return len(own & answers), len(file), file

    *others, chosen = sorted(fitting, key=progress)
    if others:
        notes.append(f"Graded {chosen}, and not {', '.join(others)}.")
    return fitting[chosen], others, notes


def _tampering(assignment: Assignment, notebook: Notebook) -> list[str]:
    locked = {cell.id for cell in assignment.cells("given", "check", "hidden")}
    edited = sorted(locked & {cell.key for cell in notebook.own_cells(assignment)})
    return [f"Edited {', '.join(edited)}. The original tests were used."] if edited else []


def _store(
    course: Course,
    assignment: Assignment,
    student: Student,
    notebook: Notebook,
    outcome: Outcome,
    changed: bool,
) -> None:
    name = assignment.name
    # An answer may sit in any cell, so only an untouched notebook gets its zeros unseen.
    unmarked = None if notebook.own_cells(assignment) else 0.0
    scores = {
        part.key: unmarked if part.by_hand else part.points * (part.key not in outcome.failures)
        for part in assignment.parts
    }
    path = course.root / "autograded" / student.key / name / f"{name}.ipynb"
    write_notebook(path, marking_copy(assignment, notebook, outcome))
    # nbgrader lists and counts by these folders. Empty, they give its buttons nothing to run.
    for folder in ("source", f"submitted/{student.key}"):
        (course.root / folder / name).mkdir(parents=True, exist_ok=True)
    with course.gradebook() as book:
        gradebook.store(book, name, student.key, scores, changed)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
