from contextlib import closing
from pathlib import Path

import psutil
import pytest

from coursework.autograding import STEPS_IN_ALL, Limits, Program, Remote
from coursework.confinement import Failure, TimedOut
from salient_lib.errors import InputError


@pytest.fixture
def program():
    with closing(Program(["import os"], Limits(seconds=20, megabytes=300))) as program:
        yield program


def test_code_runs_in_a_scratch_folder_without_our_environment(program, monkeypatch):
    monkeypatch.setenv("COURSE_SECRET", "1")
    program.run("def look(): return 'COURSE_SECRET' in os.environ, list(os.getcwd().encode())")
    leaked, folder = Remote(program, "look")()
    scratch = Path(bytes(folder.astype("uint8")).decode())
    assert not leaked and scratch.is_dir() and scratch != Path.cwd()
    program.close()
    assert not scratch.exists()


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import time; hoard = b'x' * 500_000_000; time.sleep(10)", "ran out of memory"),
        ("os._exit(1)", "crashed"),
        ("input()", "raised EOFError"),
        ("def broken(:", "raised SyntaxError"),
    ],
)
def test_earlier_definitions_outlive_a_bad_cell(program, source, reason):
    program.run("%matplotlib inline\n!echo unused\ndef double(x): return 2 * x")
    with pytest.raises(Failure, match=reason):
        program.run(source)
    assert Remote(program, "double")(4) == 8


def test_a_students_child_process_ends_with_the_grading(program):
    program.run(
        "import subprocess, sys\n"
        "def start(): return subprocess.Popen([sys.executable, '-c', 'while True: pass']).pid"
    )
    child = psutil.Process(int(Remote(program, "start")()))
    program.close()
    assert not psutil.wait_procs([child], timeout=2)[1] or child.status() == psutil.STATUS_ZOMBIE


def test_many_slow_cells_meet_the_overall_limit():
    with closing(Program(["import time"], Limits(seconds=0.2))) as program, pytest.raises(TimedOut):
        for _ in range(3 * STEPS_IN_ALL):
            program.run("time.sleep(0.1)")


def test_a_failure_of_the_set_up_is_not_blamed_on_the_student():
    program = Program(["import absent_module"], Limits())
    with closing(program), pytest.raises(InputError, match="set-up raised ModuleNotFoundError"):
        program.run("pass")
