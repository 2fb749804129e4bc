"""The process in which a student's code runs. It never sees a test, only calls and their inputs.

Requests come from the grader, as pickles. Replies cannot be trusted, so they are lines of JSON.
"""

import base64
import io
import json
import os
import pickle
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell


class Shell(InteractiveShell):
    """IPython with no windows and no shell commands: a stray `%pip install` changes nothing."""

    def enable_gui(self, gui: object = None) -> None:
        pass

    def system(self, cmd: str) -> None:
        pass


def encode(value: Any) -> Any:
    if isinstance(value, tuple):
        return [encode(item) for item in value]
    buffer = io.BytesIO()
    np.save(buffer, np.asarray(value, dtype=float), allow_pickle=False)
    return base64.b64encode(buffer.getvalue()).decode()


def answer(shell: Shell, request: str | tuple[str, tuple[Any, ...]]) -> dict[str, Any]:
    """Run a cell's source, or call a function by its name."""
    if isinstance(request, str):
        shell.run_cell(request, store_history=True).raise_error()  # type: ignore[no-untyped-call]
        return {}
    name, arguments = request
    if name not in shell.user_ns:
        raise NotImplementedError(f"{name} is not defined")
    function = shell.user_ns[name]
    value = encode(function(*arguments))
    return {"value": value, "signatures": list(map(str, getattr(function, "signatures", [])))}


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    # From here on, print and input cannot disturb the two pipes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    shell = Shell.instance()
    while requests.peek(1):
        try:
            reply = answer(shell, pickle.load(requests))
        except BaseException as error:
            reply = {"error": type(error).__name__, "message": str(error)[:300]}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
