"""The `salient` command. Commands import what they need, so that --help answers at once."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from salient_lib.errors import InputError

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)

Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="Photos, or folders of them.")
]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace outputs that exist.")]
Preset = Annotated[str, typer.Option(help="default, or printed for the paper's constants.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a parameter. May be repeated."),
]


@app.callback()
def main() -> None:
    """Find what stands out in photos."""


@app.command("map")
def map_command(
    inputs: Inputs,
    output: Output,
    method: Annotated[str, typer.Option(help="The saliency method.")] = "sf",
    preset: Preset = "default",
    changes: Changes = None,
    overwrite: Overwrite = False,
) -> None:
    """Write each photo's saliency map to DIR/<stem>.png."""
    from salient_lib.batch import plan, process
    from salient_lib.images import write_map
    from salient_lib.methods import configure, saliency

    def write_one(source: Path, target: Path) -> None:
        write_map(target, saliency(source, method, preset, **parameters))

    with _refusals():
        parameters = _parse_changes(changes or [])
        configure(method, preset, parameters)
        failures = process(plan(inputs, output, overwrite), write_one)
    raise typer.Exit(1 if failures else 0)


@contextmanager
def _refusals() -> Iterator[None]:
    """Turn bad input into one line on standard error and exit status 2."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        raise typer.Exit(2) from error


def _parse_changes(changes: list[str]) -> dict[str, object]:
    parameters: dict[str, object] = {}
    for change in changes:
        name, equals, text = (part.strip() for part in change.partition("="))
        if not equals:
            raise InputError(f"Write --set NAME=VALUE, such as --set k=6, not --set {change}.")
        parameters[name] = _parse_value(text)
    return parameters


def _parse_value(text: str) -> object:
    for parse in (int, float, json.loads):
        with suppress(ValueError):
            return parse(text.lower())
    return text
