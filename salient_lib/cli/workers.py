"""Worker processes, and stopping them: on Ctrl-C, on kill, and when the command itself dies."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from salient_lib.cli.options import show_notes

TIDYING_SECONDS = 5
"""For this long after one signal, another would only interrupt the tidying up."""


def on_workers(processes: bool) -> AbstractContextManager[Any]:
    """Send joblib's work to threads, or to processes that end with this one."""
    from joblib import parallel_config

    config: AbstractContextManager[Any] = (
        parallel_config("loky", initializer=_start_worker, initargs=(os.getpid(), Path.cwd()))
        if processes
        else parallel_config("threading")
    )
    return config


@contextmanager
def stoppable() -> Iterator[None]:
    """Turn a signal to stop into one exception, on which joblib stops its workers."""
    stopped = 0.0

    def stop(number: int, _: object) -> None:
        nonlocal stopped
        if not stopped or time.monotonic() > stopped + TIDYING_SECONDS:
            stopped = time.monotonic()
            raise SystemExit(128 + number)

    wanted = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    main = threading.current_thread() is threading.main_thread()
    # nohup and background jobs have asked for some signals to be ignored.
    heeded = [s for s in wanted if main and signal.getsignal(s) != signal.SIG_IGN]
    before = {number: signal.signal(number, stop) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, signal.SIG_IGN if stopped else handler)


def _start_worker(parent: int, folder: Path) -> None:
    # joblib keeps workers for as long as these arguments stay the same, and paths may be relative.
    os.chdir(folder)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # What a method prints must not get into a report.
    show_notes()
    # Loading numba makes many objects and little garbage, to be searched now or at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    def leave_when_orphaned() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=leave_when_orphaned, daemon=True).start()
