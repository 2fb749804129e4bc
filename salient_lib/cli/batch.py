"""Run one job over many files: refuse clashes first, then finish all that can be finished."""

import os
import signal
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from salient_lib.errors import InputError
from salient_lib.images import list_images

MANY_PHOTOS = 100
"""From this many on, processes repay their start-up: threads still queue for Python's lock."""


def plan(
    inputs: Iterable[Path],
    folder: Path,
    overwrite: bool,
    keep_jpeg: bool = False,
    also_read: Iterable[Path] = (),
) -> dict[Path, Path]:
    """Map each input image to `folder/<stem>.png`, or refuse before anything is written.

    With `keep_jpeg`, a camera's files become .jpg. `also_read` are protected like the inputs.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder after -o.")
    sources = list({path.resolve(): path for path in _expand(inputs)}.values())
    originals = {_identity(source): source for source in (*sources, *also_read)}
    claimed: dict[str, Path] = {}
    jpeg = (".jpg", ".jpeg", ".jfif", ".heic", ".heif") if keep_jpeg else ()
    jobs = {
        s: folder / (s.stem + (".jpg" if s.suffix.lower() in jpeg else ".png")) for s in sources
    }
    for source, target in jobs.items():
        # Windows and macOS take names that differ in case or accent encoding for one file.
        rival = claimed.setdefault(unicodedata.normalize("NFC", target.stem).casefold(), source)
        if rival != source:
            raise InputError(
                f"{rival} and {source} would both be written as {target.stem}. Rename one."
            )
        if target.exists() and _identity(target) in originals:
            raise InputError(
                f"The output for {source} would replace the input {originals[_identity(target)]}. "
                "Choose another folder after -o."
            )
        if target.exists() and not overwrite:
            raise InputError(f"{target} exists. Add --overwrite to replace it.")
    return jobs


def process(jobs: dict[Path, Path], job: Callable[[Path, Path], None]) -> None:
    """Run `job(source, target)` on every core. Name each failure, and then exit with status 1."""
    for folder in {target.parent for target in jobs.values()}:
        folder.mkdir(parents=True, exist_ok=True)
    failures = 0
    pool: Executor = ThreadPoolExecutor(os.cpu_count())
    if len(jobs) >= MANY_PHOTOS:
        pool = ProcessPoolExecutor(
            initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
        )
    try:
        running = {pool.submit(job, source, target): source for source, target in jobs.items()}
        for done in tqdm(as_completed(running), total=len(jobs), unit="photo", disable=None):
            try:
                done.result()
            except (InputError, OSError) as error:
                name = "" if str(running[done]) in str(error) else f"{running[done]}: "
                tqdm.write(f"Error: {name}{error}", file=sys.stderr)
                failures += 1
    finally:
        # On Ctrl-C the files in hand are finished, and the rest are dropped.
        pool.shutdown(cancel_futures=True)
    if failures:
        sys.exit(1)


def _expand(inputs: Iterable[Path]) -> Iterator[Path]:
    for path in inputs:
        if not path.exists():
            raise InputError(f"There is no file or folder {path}. Check the path.")
        found = list_images(path) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no images. Subfolders are not searched: name them.")
        yield from found


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
