"""Grade code: the hidden tests run here, on functions that live in the student's process.

A submission can therefore neither see a test in a traceback nor patch what the test relies on.
"""

import base64
import io
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coursework.confinement import NOT_ATTEMPTED, Failure, Stopped, TimedOut, Worker
from coursework.hidden_tests import HiddenTests
from coursework.masters import Assignment
from coursework.statements import needed, split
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
    """The hidden tests that failed, by key, and what may have caused that."""

    failures: dict[str, Failure] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Program:
    """A student's cells, which are run again whenever their process has had to be stopped."""

    def __init__(self, given: list[str], limits: Limits) -> None:
        self._given, self._limits = given, limits
        self._history: list[str] = []
        self._worker: Worker | None = None
        self.seconds_left = STEPS_IN_ALL * limits.seconds

    def run(self, source: str) -> None:
        try:
            self.ask(source)
        finally:
            # A cell that raised may have defined something first.
            if self._worker:
                self._history.append(source)

    def ask(self, request: object) -> dict[str, Any]:
        if self.seconds_left <= 0:
            raise TimedOut
        worker = self._worker or self._start()
        started = time.monotonic()
        try:
            return worker.ask(request, self._limits.seconds)
        except Stopped:
            self.close()
            raise
        finally:
            self.seconds_left -= time.monotonic() - started

    def function(self, name: str) -> "Remote":
        return Remote(self, name)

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

    def __call__(self, *arguments: object, **named: object) -> Any:
        reply = self._program.ask((self._name, arguments, named))
        self.signatures = reply["signatures"]
        return _decode(reply["value"])


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_decode, value))
    return np.load(io.BytesIO(base64.b64decode(value)), allow_pickle=False)


def autograde(assignment: Assignment, code: list[str], seed: int, limits: Limits) -> Outcome:
    """Run a student's code cells in order, and then each hidden test."""
    tests = HiddenTests(assignment, seed)
    given = [cell.source for cell in assignment.cells("given")]
    with closing(Program(given, limits)) as program:
        faults = _run_cells(program, code, assignment.functions, limits)
        failures = tests.run(program.function)
    if all(failure.reason == NOT_ATTEMPTED for failure in failures.values()):
        # Whatever else went wrong cost no points.
        return Outcome(failures)
    notes = []
    for cell, fault in faults.items():
        opening = cell.strip().partition("\n")[0][:50]
        notes.append(f"The cell that starts “{opening}”: {fault.reason}.")
    return Outcome(failures, notes)


def _run_cells(
    program: Program, code: list[str], functions: set[str], limits: Limits
) -> dict[str, Failure]:
    """Return each cell's first failure among the statements that the graded functions need."""
    statements = [statement for cell in code for statement in split(cell)]
    essential = needed(statements, functions)
    faults: dict[str, Failure] = {}
    # Experiments are run in case they set something up, but share the time of one cell.
    spare_seconds = limits.seconds
    for statement in statements:
        if statement in essential:
            try:
                program.run(statement.source)
            except Failure as failure:
                faults.setdefault(statement.cell, failure)
        elif spare_seconds > 0:
            before = program.seconds_left
            with suppress(Failure):
                program.run(statement.source)
            spare_seconds -= before - program.seconds_left
    return faults
