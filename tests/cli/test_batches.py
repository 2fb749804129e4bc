"""A batch finishes what it can, and stops when told to."""

import gc
import os
import signal
import sys
import time
from contextlib import contextmanager, suppress
from unittest.mock import Mock

import joblib
import psutil
import pytest
from PIL import Image

import salient_lib as sl
from salient_lib.cli import batch, memory
from salient_lib.teaching import scene

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These use Linux's signals.")
PHOTO = Image.fromarray(scene(shape=(60, 80)).image)
# A background job inherits a shell that ignores Ctrl-C.
SALIENT = """
import signal
from salient_lib.cli import app
signal.signal(signal.SIGINT, signal.default_int_handler)
app()"""


def folder_of(tmp_path, count, photo=PHOTO):
    (tmp_path / "in").mkdir()
    photo.save(tmp_path / "in" / "000.bmp")
    for number in range(1, count):
        (tmp_path / "in" / f"{number:03}.bmp").hardlink_to(tmp_path / "in" / "000.bmp")
    return tmp_path / "in"


def jobs_for(folder):
    return {path: {"": folder.parent / "out" / path.name} for path in folder.iterdir()}


@contextmanager
def running(tmp_path, *words, **options):
    """Start a command in a process group of its own, as a terminal does."""
    command = [sys.executable, "-c", SALIENT, *(words or ("map", "in", "-o", "out"))]
    with (tmp_path / "errors").open("w") as errors:
        started = psutil.Popen(
            command, cwd=tmp_path, stderr=errors, start_new_session=True, **options
        )
    try:
        yield started
    finally:
        with suppress(ProcessLookupError):
            os.killpg(started.pid, signal.SIGKILL)


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def workers_of(command):
    return [child for child in command.children() if "popen_loky" in " ".join(child.cmdline())]


def have_ended(processes):
    with suppress(psutil.NoSuchProcess):
        return all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in processes)


@pytest.fixture
def two_cores():
    if joblib.cpu_count() < 2:
        pytest.skip("On one core, small photos get no worker processes.")


@pytest.mark.parametrize("count", [40, 100], ids=["threads", "processes"])
def test_odd_files_are_read_or_named_and_the_rest_finish(tmp_path, count):
    photos = folder_of(tmp_path, count)
    PHOTO.save(photos / "exif.webp", exif=b"Exif\0\0MM\0*\0")
    PHOTO.save(photos / "film.gif", save_all=True, append_images=[PHOTO.rotate(90)])
    (photos / "cut.bmp").write_bytes((photos / "000.bmp").read_bytes()[:700])
    with running(tmp_path) as command:
        assert command.wait(120) == 1
    errors = (tmp_path / "errors").read_text()
    assert errors.count("Error") == 1 and "cut.bmp" in errors and "Note: in/film.gif" in errors
    assert len(list((tmp_path / "out").iterdir())) == count + 2


@pytest.mark.parametrize(
    ("fault", "cores", "said"),
    [
        (MemoryError, 2, "not enough memory"),
        (ZeroDivisionError, 2, "ZeroDivisionError"),
        (signal.SIGKILL, 2, "died"),
        (signal.SIGKILL, 1, "died"),
    ],
)
def test_a_photo_that_brings_down_its_job_is_named_alone(
    tmp_path, monkeypatch, capsys, fault, cores, said
):
    def job(source, targets):
        (target,) = targets.values()
        target.write_text("half")
        if source.stem == "003" and fault == signal.SIGKILL:
            os.kill(os.getpid(), fault)
        if source.stem == "003":
            raise fault
        target.write_text("whole")

    monkeypatch.setattr(joblib, "cpu_count", lambda: cores)
    if fault == signal.SIGKILL:
        monkeypatch.setattr(batch, "LARGE_PHOTO", 100)
    assert len(batch.process(jobs_for(folder_of(tmp_path, 12)), job)) == 11
    (line,) = capsys.readouterr().err.splitlines()
    assert "003.bmp" in line and said in line
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["whole"] * 11


def test_a_photo_that_kills_its_worker_costs_the_others_in_its_parcel_nothing(
    tmp_path, monkeypatch, capsys
):
    def job(source, targets):
        if source.stem == "102":
            os.kill(os.getpid(), signal.SIGKILL)
        (target,) = targets.values()
        target.write_text(source.stem)

    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    count = 4 * 2 * batch.LEAST_PARCELS
    batch.process(jobs_for(folder_of(tmp_path, count)), job)
    (line,) = capsys.readouterr().err.splitlines()
    assert "102.bmp" in line and "died" in line
    written = {path.stem: path.read_text() for path in (tmp_path / "out").iterdir()}
    assert written == {f"{n:03}": f"{n:03}" for n in range(count) if n != 102}


@pytest.mark.parametrize(
    ("megabytes", "workers"), [(10, 1), (660, 1), (670, 2), (920, 3), (9000, 4)]
)
def test_the_largest_photos_fit_in_memory_together(monkeypatch, megabytes, workers):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 4)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: Mock(available=megabytes * 10**6))
    assert memory.worker_count([100, 100, 100, 100, 12_000_000]) == workers


@pytest.mark.parametrize(
    ("listing", "file", "workers"),
    [
        ("0::/", "memory.max", 2),
        ("0::/jobs/ours", "jobs/memory.max", 2),
        ("0::/jobs/ours", "jobs/theirs/memory.max", 4),
        ("5:cpu,cpuacct:/docker/a\n4:memory:/docker/a", "memory/memory.limit_in_bytes", 2),
    ],
)
def test_a_containers_memory_limit_counts(tmp_path, monkeypatch, listing, file, workers):
    limit = psutil.Process().memory_info().rss + 620 * 10**6
    files = {"proc/self/cgroup": listing, "sys/fs/cgroup/jobs/ours/memory.max": "max"}
    for name, text in (files | {f"sys/fs/cgroup/{file}": limit}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(memory, "ROOT", tmp_path)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 4)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: Mock(available=10**11))
    assert memory.worker_count([100] * 8) == workers


@pytest.mark.parametrize("large", [10**9, 100], ids=["threads", "processes"])
def test_with_memory_for_one_photo_no_two_are_open_at_once(tmp_path, monkeypatch, large):
    def job(source, targets):
        (tmp_path / "busy").touch(exist_ok=False)
        time.sleep(0.1)
        (tmp_path / "busy").rename(targets[""])

    monkeypatch.setattr(batch, "LARGE_PHOTO", large)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: Mock(available=300 * 10**6))
    assert len(batch.process(jobs_for(folder_of(tmp_path, 8)), job)) == 8


def test_a_batch_collects_its_garbage_though_the_command_starts_without(tmp_path):
    def job(source, targets):
        targets[""].touch()
        return gc.isenabled()

    gc.disable()
    try:
        assert set(batch.process(jobs_for(folder_of(tmp_path, 2)), job).values()) == {True}
    finally:
        gc.enable()


@pytest.fixture
def long_batch(tmp_path, two_cores):
    folder_of(tmp_path, 400, PHOTO.resize((800, 600)))
    with running(tmp_path) as command:
        wait_until(lambda: any(tmp_path.glob("out/*.png")))
        yield command


@pytest.mark.parametrize("how", ["Ctrl-C twice", "kill", "kill -9"])
def test_a_stopped_batch_leaves_no_workers_and_only_whole_files(tmp_path, long_batch, how):
    family = long_batch.children(recursive=True)
    if how == "Ctrl-C twice":
        for _ in range(2):
            os.killpg(long_batch.pid, signal.SIGINT)
            time.sleep(0.02)
    else:
        long_batch.send_signal(signal.SIGTERM if how == "kill" else signal.SIGKILL)
    assert long_batch.wait(60) != 0 and family
    wait_until(lambda: have_ended(family))
    written = list(tmp_path.glob("out/*.png" if how == "kill -9" else "out/*"))
    assert len(written) < 400 and "Traceback" not in (tmp_path / "errors").read_text()
    assert {sl.read_image(path).shape for path in written} == {(600, 800, 3)}


def test_a_worker_that_is_killed_loses_no_photo(tmp_path, two_cores):
    folder_of(tmp_path, 150, PHOTO.resize((400, 300)))
    with running(tmp_path) as command:
        wait_until(lambda: any(tmp_path.glob("out/*.png")))
        workers_of(command)[0].kill()
        assert command.wait(120) == 0
    assert len(list((tmp_path / "out").iterdir())) == 150


def test_a_batch_that_may_use_one_core_starts_no_workers(tmp_path):
    folder_of(tmp_path, 150)
    one = {min(os.sched_getaffinity(0))}
    with running(tmp_path, preexec_fn=lambda: os.sched_setaffinity(0, one)) as command:
        wait_until(lambda: any(tmp_path.glob("out/*.png")))
        assert command.children() == [] and command.wait(120) == 0
