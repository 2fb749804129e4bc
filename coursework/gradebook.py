"""Write automatic marks into nbgrader's gradebook, and read all marks back."""

import copy
from dataclasses import dataclass

from nbgrader.api import Gradebook
from nbgrader.preprocessors import SaveCells

from coursework.course import Course
from coursework.masters import Assignment
from salient_lib.errors import InputError


@dataclass(frozen=True)
class Mark:
    """One part's points, or None while it waits for a marker."""

    points: float | None
    to_mark: bool
    comment: str


def register(course: Course, assignment: Assignment) -> None:
    """Tell the gradebook about an assignment's cells and points."""
    name = assignment.name
    with course.gradebook() as book:
        book.update_or_create_assignment(name)
    where = {"notebook": name, "assignment": name, "db_url": course.db_url}
    try:
        SaveCells().preprocess(copy.deepcopy(assignment.release), {"nbgrader": where})
    except RuntimeError:
        raise InputError(
            f"The master of {name} has gained or lost cells since it was graded. "
            "Undo that, or grade into a new course folder."
        ) from None


def store(
    book: Gradebook, name: str, student: str, scores: dict[str, float | None], changed: bool
) -> None:
    """Set automatic scores. A marker's stay, and are queued for a look if the work `changed`."""
    book.update_or_create_student(student)
    # nbgrader builds a submission before adding it to the session, and a flush between warns.
    with book.db.no_autoflush:
        book.update_or_create_submission(name, student)
    for grade in book.find_submission_notebook(name, name, student).grades:
        grade.auto_score = scores[grade.name]
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif changed:
            grade.needs_manual_grade = True
    book.db.commit()


def read_marks(book: Gradebook, name: str, student: str) -> dict[str, Mark]:
    notebook = book.find_submission_notebook(name, name, student)
    comments = {comment.name: comment.comment or "" for comment in notebook.comments}
    marks = {}
    for grade in notebook.grades:
        unmarked = grade.manual_score is None and grade.auto_score is None
        # A comment on code belongs to the answer's cell, and goes beside its first test.
        commented = grade.name.replace("-hidden-", "-answer-")
        marks[grade.name] = Mark(
            None if unmarked else grade.score,
            unmarked or grade.needs_manual_grade,
            comments.get(commented, ""),
        )
    return marks
