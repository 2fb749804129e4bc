import copy
import csv
import re
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from coursework.autograding import Outcome
from coursework.cli import app
from coursework.confinement import Failure
from coursework.course import Course
from coursework.masters import load_assignments, read_master
from salient_lib.errors import InputError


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


class Lecturer:
    """Runs the commands on one course folder, and reads what they write."""

    def __init__(self, folder):
        self.folder, self.course, self.name = folder, folder / "course", "1-colour"

    def run(self, *words):
        command, *rest = map(str, words)
        result = CliRunner().invoke(app, [command, "--course", str(self.course), *rest])
        if isinstance(result.exception, InputError):
            raise result.exception
        assert result.exit_code == 0, (result.output, result.exception)

    def save(self, source, files):
        """Write notebooks by their paths into a folder, or into a zip if its name says so."""
        source = self.folder / source
        texts = {name: nbformat.writes(notebook) for name, notebook in files.items()}
        if source.suffix == ".zip":
            with zipfile.ZipFile(source, "w") as archive:
                for name, text in texts.items():
                    archive.writestr(name, text)
            return source
        for name, text in texts.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text, "utf-8")
        return source

    def grade(self, source, files, *words, roster=None, encoding="utf-8"):
        if roster:
            (self.folder / "class.csv").write_text(roster, encoding)
            words = (*words, "--roster", self.folder / "class.csv")
        self.run("grades", self.save(source, files), *words)
        return self.rows()

    def rows(self):
        with (self.course / "reports" / self.name / "grades.csv").open(encoding="utf-8-sig") as f:
            return list(csv.DictReader(f))

    def column(self, name):
        return {row["student"]: row[name] for row in self.rows()}

    def page(self, student):
        path = self.course / "reports" / self.name / "feedback" / self.column("feedback")[student]
        return BeautifulSoup(path.read_text("utf-8"), "html.parser")

    def mark(self, student, **entries):
        """Enter points and comments, as the marking page does, and write the reports."""
        where = self.name, self.name, self.column("feedback")[student].removesuffix(".html")
        with Course(self.course).gradebook() as book:
            for cell, value in entries.items():
                cell = cell.replace("_", "-")
                if isinstance(value, str):
                    book.find_comment(cell, *where).manual_comment = value
                else:
                    grade = book.find_grade(cell, *where)
                    grade.manual_score, grade.needs_manual_grade = value, False
            book.db.commit()
        self.run("reports")


@pytest.fixture
def lecturer(tmp_path, monkeypatch, assignments):
    """A lecturer whose grading runs no notebook: a line `# fails KEY: REASON` fails a test."""

    def pretend(assignment, code, seed, limits):
        failed = re.findall(r"# fails (\S+): (.+)", "\n".join(code))
        failures = {key: Failure(reason) for key, reason in failed}
        return Outcome(failures)

    def load(private):
        return assignments | {path.stem: read_master(path) for path in private.glob("*.md")}

    monkeypatch.setattr("coursework.grading.autograde", pretend)
    monkeypatch.setattr("coursework.grading.validate_varied_tests", lambda *_: None)
    monkeypatch.setattr("coursework.course.load_assignments", load)
    return Lecturer(tmp_path)


@pytest.fixture
def work(solved):
    """Make a notebook for `lecturer` that differs by `text`, and fails the tests given."""

    def make(text, *fails):
        lines = [f"# {text}", *(f"# fails {key}: wrong answer" for key in fails)]
        return solved("1-colour", extra="\n".join(lines))

    return make
