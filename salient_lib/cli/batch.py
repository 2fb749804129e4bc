"""Run one job over many photos, and finish all that can be finished."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from uuid import uuid4

from salient_lib.cli.memory import worker_count
from salient_lib.cli.targets import Targets
from salient_lib.cli.workers import on_workers, stoppable
from salient_lib.errors import InputError
from salient_lib.images.opening import opened

Job = Callable[[Path, Targets], Any]

MANY_PHOTOS = 100
"""From this many on, processes repay their start-up: threads still queue for Python's lock."""

LARGE_PHOTO = 20_000_000
"""For a photo of more pixels the system may kill us, so a worker process takes that risk."""

PARCEL_PIXELS, LEAST_PARCELS = 1_000_000, 32
"""Small photos go to a worker in parcels, as long as each worker still gets many of those."""

OUT_OF_MEMORY = "There is not enough memory for this photo. Scale it down, or free some."
WORKER_DIED = "The process that had this photo died, most likely for lack of memory."


class Outcome(NamedTuple):
    """What a job returned for a photo, or what went wrong."""

    source: Path
    result: Any = None
    fault: str = ""


def process(jobs: dict[Path, Targets], job: Job) -> dict[Path, Any]:
    """Run `job(source, targets)` on every core. Name each failure, and return the other results."""
    results = {}
    with stoppable(), _aside(jobs) as aside:
        # One photo is done before the libraries for workers and a progress bar would have loaded.
        outcomes = (
            _shared_out(aside, job) if len(jobs) > 1 else (_attempt(job, *j) for j in aside.items())
        )
        for source, result, fault in outcomes:
            move = partial(_move, aside[source])
            if fault := fault or _attempt(move, source, jobs[source]).fault:
                _report(source, fault)
            else:
                results[source] = result
    return results


@contextmanager
def _aside(jobs: dict[Path, Targets]) -> Iterator[dict[Path, Targets]]:
    """Give each file a place to wait until it is whole, since a killed worker cannot tidy up."""
    folders = [file.parent for targets in jobs.values() for file in targets.values()]
    if not folders:
        yield jobs
        return
    root = Path(os.path.commonpath(folders))
    root.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".part-", dir=root, ignore_cleanup_errors=True) as scratch:
        yield {
            source: {
                name: Path(scratch, uuid4().hex + file.suffix) for name, file in targets.items()
            }
            for source, targets in jobs.items()
        }


def _report(source: Path, fault: str) -> None:
    from tqdm import tqdm

    name = "" if str(source) in fault else f"{source}: "
    tqdm.write(f"Error: {name}{fault}", file=sys.stderr)


def _shared_out(jobs: dict[Path, Targets], job: Job) -> Iterable[Outcome]:
    from tqdm import tqdm

    gc.enable()
    # Only this process draws the bar. From Python 3.14, tqdm's own lock starts a helper process.
    tqdm.set_lock(threading.RLock())
    shown: Iterable[Outcome] = tqdm(
        _outcomes(jobs, job), total=len(jobs), unit="photo", disable=None
    )
    return shown


def _outcomes(jobs: dict[Path, Targets], job: Job) -> Iterator[Outcome]:
    """Give each photo once."""
    from joblib import Parallel, delayed

    pixels = [_pixels(source) for source in jobs]
    # With WebP's encoder, a pixel needs up to twice as much.
    webp = any(file.suffix.lower() == ".webp" for files in jobs.values() for file in files.values())
    cores = worker_count([2 * count if webp else count for count in pixels])
    many = len(jobs) >= MANY_PHOTOS and cores > 1
    processes = many or max(pixels) > LARGE_PHOTO
    parcel = max(1, min(PARCEL_PIXELS // max(*pixels, 1), len(jobs) // (LEAST_PARCELS * cores)))

    def run(sources: list[Path], at_once: int) -> Iterator[Outcome]:
        with on_workers(processes):
            # Asked for one worker, joblib would work in this process, which must survive.
            parallel = Parallel(
                max(cores, 2) if processes else at_once,
                return_as="generator_unordered",
                batch_size=parcel,
                pre_dispatch=2 * at_once * parcel if at_once > 1 else 1,
            )
            yield from parallel(delayed(_attempt)(job, s, jobs[s]) for s in sources)

    # Among others a photo may not be to blame, so it gets a second try with the memory to itself.
    waiting, suspects = dict.fromkeys(jobs), list[Path]()
    while waiting:
        try:
            for outcome in run(list(waiting), cores):
                del waiting[outcome.source]
                if outcome.fault == OUT_OF_MEMORY and cores > 1:
                    suspects.append(outcome.source)
                else:
                    yield outcome
        except BrokenExecutor:
            for source in list(waiting)[: 2 * cores * parcel]:
                suspects.append(source)
                del waiting[source]
    for source in suspects:
        try:
            yield from run([source], 1)
        except BrokenExecutor:
            yield Outcome(source, fault=WORKER_DIED)


def _attempt(job: Job, source: Path, targets: Targets) -> Outcome:
    try:
        return Outcome(source, job(source, targets))
    except (InputError, OSError) as error:
        return Outcome(source, fault=str(error))
    except MemoryError:
        return Outcome(source, fault=OUT_OF_MEMORY)
    except Exception as error:  # Whatever one photo sets off, the others are still wanted.
        return Outcome(source, fault=f"{type(error).__name__}: {error}")


def _move(written: Targets, _: Path, targets: Targets) -> None:
    for name, target in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        written[name].replace(target)


def _pixels(source: Path) -> int:
    try:
        with opened(source) as image:
            return image.width * image.height
    except Exception:  # Its job will meet the same fault, and name it.
        return 0
