"""Find whose files are whose, in a folder or a zip. Nothing is unpacked or written."""

import hashlib
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from coursework.notebooks import Notebook, read_notebook
from salient_lib.errors import InputError

MAX_NOTEBOOK_MB = 50
MAX_BATCH_MB = 2000
MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_")
CANVAS = re.compile(r"(?P<name>.+?)_(?:(?:LATE|late)_)?(?P<number>\d+)_\d+_.+")


@dataclass(frozen=True)
class Student:
    """A name, and the number that Moodle or Canvas put beside it, if any."""

    name: str
    number: str = ""

    @property
    def key(self) -> str:
        """An identifier that is safe in paths and pages, and differs between namesakes."""
        plain = unicodedata.normalize("NFKD", self.name).encode("ascii", "ignore").decode()
        digest = hashlib.sha256(f"{self.name}/{self.number}".encode()).hexdigest()
        return "-".join([*re.findall("[a-z0-9]+", plain.lower()[:40]), digest[:8]])


@dataclass
class Submission:
    """One student's notebooks by file name, and why any others could not be read."""

    notebooks: dict[str, Notebook] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _File:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def is_notebook(self) -> bool:
        # Browsers and mail programs add endings, as in work.ipynb.json.
        return bool(re.search(r"(?i)\.ipynb(\.json|\.txt)?$", self.path.name))


def read_batch(source: Path) -> dict[Student, Submission]:
    batch: dict[Student, Submission] = {}
    with ExitStack() as stack:
        files = [file for file in _list_files(source, stack) if not _is_clutter(file.path)]
        sizes = [file.size for file in files if file.is_notebook]
        if not sizes:
            raise InputError(f"{source} holds no .ipynb file.")
        if sum(size for size in sizes if size <= MAX_NOTEBOOK_MB * 1e6) > MAX_BATCH_MB * 1e6:
            raise InputError(f"{source} holds over {MAX_BATCH_MB} MB of notebooks. Split it.")
        wrapper = _wrapper(source, files)
        for file in sorted(files, key=lambda file: file.path):
            if student := _owner(file, wrapper):
                _add(batch.setdefault(student, Submission()), file)
    return batch


def _list_files(source: Path, stack: ExitStack) -> list[_File]:
    if source.is_dir():
        return [
            _File(
                _clean(path.relative_to(source).as_posix()),
                path.stat().st_size,
                partial(io.FileIO, path),
            )
            for path in source.rglob("*")
            if path.is_file() and not path.is_symlink()
        ]
    try:
        archive = stack.enter_context(zipfile.ZipFile(source))
    except (OSError, zipfile.BadZipFile):
        raise InputError(f"{source} is neither a folder nor a whole zip file.") from None
    return [
        _File(_clean(entry.filename), entry.file_size, partial(archive.open, entry))
        for entry in archive.infolist()
        if not entry.is_dir()
    ]


def _clean(name: str) -> PurePosixPath:
    # macOS spells accents as separate characters, and Windows zips may hold backslashes.
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return PurePosixPath(*(part for part in re.split(r"[\\/]", name) if part != ".."))


def _is_clutter(path: PurePosixPath) -> bool:
    return not path.parts or any(part.startswith((".", "__MACOSX")) for part in path.parts)


def _wrapper(source: Path, files: list[_File]) -> str | None:
    """Find the folder around the whole class, which zipping a folder leaves."""
    paths = [file.path.parts for file in files if file.is_notebook]
    if len({parts[0] for parts in paths}) > 1 or len(paths[0]) == 1:
        return None
    top = paths[0][0]
    named_after_zip = source.is_file() and top == source.stem
    has_folders = len({parts[1] for parts in paths if len(parts) > 2}) > 1
    from_canvas = len({m["number"] for parts in paths if (m := CANVAS.match(parts[-1]))}) > 1
    return top if named_after_zip or has_folders or from_canvas else None


def _owner(file: _File, wrapper: str | None) -> Student | None:
    parts = file.path.parts
    if parts[0] == wrapper:
        parts = parts[1:]
    found = next(filter(None, map(MOODLE.match, file.path.parts)), None)
    # Inside a student's folder, work_2027_01_final.ipynb is no name from Canvas.
    if found := found or (CANVAS.match(parts[0]) if len(parts) == 1 else None):
        return Student(found["name"], found["number"])
    if len(parts) > 1:
        return Student(parts[0])
    return Student(re.sub(r"(?i)\.ipynb.*", "", parts[0])) if file.is_notebook else None


def _add(submission: Submission, file: _File) -> None:
    if not file.is_notebook:
        return
    try:
        if file.size > MAX_NOTEBOOK_MB * 1e6:
            raise InputError(f"is larger than {MAX_NOTEBOOK_MB} MB")
        with file.open() as stream:
            submission.notebooks[str(file.path)] = read_notebook(stream.read(file.size))
    except InputError as error:
        submission.faults.append(f"The file {file.path} {error}.")
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        submission.faults.append(f"The file {file.path} cannot be opened: {error}.")
