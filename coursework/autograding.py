"""Run the hidden tests here, on functions that live in the student's process.

A submission can therefore neither see a test in a traceback nor patch what the test relies on.
"""

import base64
import io
import time
import zlib
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coursework.confinement import Failure, Stopped, TimedOut, Worker
from coursework.masters import Assignment
from salient_lib.errors import InputError

START_SECONDS = 120
STEPS_IN_ALL = 20
"""A whole submission may take this many times the limit on one cell or call."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 2000


@dataclass
class Outcome:
    """The hidden tests that failed, by key, and what went wrong in the student's own cells."""

    failures: dict[str, Failure] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    timed_out: bool = False


class Program:
    """A student's cells, which are run again whenever their process has had to be stopped."""

    def __init__(self, given: list[str], limits: Limits) -> None:
        self._given, self._limits = given, limits
        self._history: list[str] = []
        self._worker: Worker | None = None
        self._seconds_left = STEPS_IN_ALL * limits.seconds

    def run(self, source: str) -> None:
        try:
            self.ask(source)
        finally:
            # A cell that raised may have defined something first.
            if self._worker:
                self._history.append(source)

    def ask(self, request: object) -> dict[str, Any]:
        if self._seconds_left <= 0:
            raise TimedOut
        worker = self._worker or self._start()
        started = time.monotonic()
        try:
            return worker.ask(request, self._limits.seconds)
        except Stopped:
            self.close()
            raise
        finally:
            self._seconds_left -= time.monotonic() - started

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None

    def _start(self) -> Worker:
        worker = self._worker = Worker(self._limits.megabytes)
        try:
            for source in self._given:
                worker.ask(source, START_SECONDS)
        except Failure as failure:
            # No student is to blame for this, so none may be given a zero for it.
            raise InputError(
                f"The assignment's own set-up {failure.reason} {failure.detail}".strip()
                + ". Check the memory limit, the master and the installation."
            ) from None
        for source in self._history:
            try:
                self.ask(source)
            except Stopped:
                raise
            except Failure:
                continue
        return worker


class Remote:
    """Stands in for one of the student's functions."""

    def __init__(self, program: Program, name: str) -> None:
        self._program, self._name = program, name
        self.signatures: list[str] = []

    def __call__(self, *arguments: object) -> Any:
        reply = self._program.ask((self._name, arguments))
        self.signatures = reply["signatures"]
        return _decode(reply["value"])


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_decode, value))
    return np.load(io.BytesIO(base64.b64decode(value)), allow_pickle=False)


def autograde(assignment: Assignment, code: list[str], seed: int, limits: Limits) -> Outcome:
    """Run a student's code cells in order, and then each hidden test."""
    outcome = Outcome()
    names: dict[str, Any] = {}
    for cell in assignment.cells("given", "reference"):
        exec(cell.source, names)
    given = [cell.source for cell in assignment.cells("given")]
    with closing(Program(given, limits)) as program:
        for source in code:
            try:
                program.run(source)
            except Failure as failure:
                outcome.timed_out |= isinstance(failure, TimedOut)
                opening = source.strip().partition("\n")[0][:50]
                outcome.notes.append(f"The cell that starts “{opening}”: {failure.reason}.")
        names |= {name: Remote(program, name) for name in assignment.functions}
        for cell in assignment.cells("hidden"):
            # Every student meets the same inputs, whatever became of the tests before.
            names["rng"] = np.random.default_rng([seed, zlib.crc32(cell.id.encode())])
            if failed := _run_test(cell.source, names):
                outcome.failures[cell.id] = failed
                outcome.timed_out |= isinstance(failed, TimedOut)
    return outcome


def _run_test(source: str, names: dict[str, Any]) -> Failure | None:
    test = compile(source, "<hidden test>", "exec", optimize=0)
    try:
        with np.errstate(all="ignore"):
            exec(test, names)
    except Failure as failure:
        return failure
    except (InputError, NameError):
        # Faults of the set-up or of the master stop the batch.
        raise
    except Exception as error:
        return Failure("wrong answer", str(error)[:400])
    return None
