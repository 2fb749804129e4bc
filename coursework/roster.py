"""Read a class list as spreadsheets save it, and find students on it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from coursework.batches import Student
from salient_lib.errors import InputError

MAX_ROSTER_MB = 5
HEADINGS = {
    "name": ("name", "fullname", "student", "studentname"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "surname", "familyname"),
    "id": (
        *("id", "identifier", "idnumber", "studentid", "studentnumber", "userid", "sisuserid"),
        *("username", "login", "sisloginid", "email", "emailaddress"),
    ),
}
KINDS = {heading: kind for kind, headings in HEADINGS.items() for heading in headings}


@dataclass(frozen=True)
class Entry:
    """One person: their name, each way in which a file may spell it, and their identifiers."""

    name: str
    spellings: list[str]
    ids: list[str]


def fold(text: str) -> str:
    """Drop what file names lose: case, accents, spaces and the punctuation of names."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.sub("[\\s,._'\u2010-\u2019\u0300-\u036f\u200b\ufeff-]", "", letters)


def read_roster(path: Path) -> list[Entry]:
    if path.stat().st_size > MAX_ROSTER_MB * 1e6:
        raise InputError(f"{path} is larger than {MAX_ROSTER_MB} MB, too large for a roster.")
    text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    try:
        kinds, rows = max(
            (_table(str(text or ""), delimiter) for delimiter in ",;\t|"),
            key=lambda table: sum(map(bool, table[0])),
        )
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}.") from None
    entries: list[Entry] = []
    for line, row in rows:
        if any(row[len(kinds) :]):
            if len(kinds) > 1:
                raise InputError(
                    f"Line {line} of {path} has more values than the headings: {row}. "
                    "Put quotes around a name that holds a comma."
                )
            row = [", ".join(row)]
        if (entry := _entry(kinds, row)) and (entry not in entries or not entry.ids):
            entries.append(entry)
    if not entries:
        raise InputError(
            f"Found no students in {path}. Save it as CSV, with a row of headings such as "
            "Name, or First name and Last name, or ID."
        )
    return entries


def _table(text: str, delimiter: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Return each column's kind, and the numbered rows below the headings."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [" ".join(value.split()) for value in row]) for row in reader]
    kinds = [[KINDS.get(fold(value), "") for value in row] for _, row in rows]
    if not any(map(any, kinds)):
        return [], []
    top = max(range(len(rows)), key=lambda index: sum(map(bool, kinds[index])))
    return kinds[top], [row for row in rows[top + 1 :] if row[1] != rows[top][1]]


def _entry(kinds: list[str], row: list[str]) -> Entry | None:
    values = [(kind, value) for kind, value in zip(kinds, row, strict=False) if kind and value]
    named = dict(values)
    # Moodle writes "Participant 12", and a spreadsheet may turn 12 into 12.0.
    ids = [re.sub(r"^Participant |(?<=\d)\.0+$", "", v) for kind, v in values if kind == "id"]
    parts = [named[kind] for kind in ("first", "last") if kind in named]
    if len(parts) == 1 and "name" in named:
        parts = [named["name"], *parts]
    name = " ".join(parts) or named.get("name") or next(iter(ids), "")
    # Canvas puts a row of maximum marks below its headings.
    if fold(name) == "pointspossible" or not any(map(str.isalnum, name)):
        return None
    words = name.replace(",", " ").split()
    turns = {fold("".join(words[cut:] + words[:cut])) for cut in range(len(words))}
    return Entry(name, sorted(turns), ids)


def find(student: Student, roster: list[Entry]) -> int | None:
    """Return the student's place on the roster. Numbers only tell namesakes apart."""
    name = fold(student.name)
    ids = [{fold(part) for i in entry.ids for part in (i, i.partition("@")[0])} for entry in roster]
    named = [n for n, entry in enumerate(roster) if name in entry.spellings or name in ids[n]]
    numbered = [n for n in range(len(roster)) if student.number and student.number in ids[n]]
    nameless = [n for n in numbered if roster[n].name in roster[n].ids]
    places = [n for n in named if n in numbered] or named or nameless
    if len(places) > 1:
        raise InputError(
            f"{student.name!r} fits {len(places)} rows of the roster. Add an ID column with the "
            "numbers in the submissions' file names, or name the folders by ID."
        )
    return places[0] if places else None
