"""The `salient` command. Commands import what they need, so that --help answers at once."""

import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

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


def _report(flag: str, what: str) -> Any:
    return typer.Option(flag, metavar="FILE", help=f"Write {what}.")


@app.command()
def evaluate(
    more_methods: Annotated[list[str] | None, typer.Argument(metavar="[M]...", hidden=True)] = None,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME_OR_DIR", help="Images and masks.")
    ] = None,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", metavar="M...", help="Methods to run on --dataset."),
    ] = None,
    maps: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Finished maps. May be repeated.")
    ] = None,
    masks: Annotated[Path | None, typer.Option(metavar="DIR", help="The masks for --maps.")] = None,
    half: Annotated[
        Literal["all", "tuning", "reporting"], typer.Option(help="Which images.")
    ] = "all",
    protocol: Annotated[
        Literal["mean-curves", "per-image"], typer.Option(help="How F is averaged over images.")
    ] = "mean-curves",
    resize: Annotated[bool, typer.Option("--resize", help="Resize maps to their masks.")] = False,
    preset: Preset = "default",
    changes: Changes = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON in place of the table.")
    ] = False,
    csv: Annotated[Path | None, _report("--csv", "one row per method")] = None,
    per_image: Annotated[Path | None, _report("--per-image", "a CSV row per image")] = None,
    latex: Annotated[Path | None, _report("--latex", "a LaTeX table")] = None,
    plot: Annotated[Path | None, _report("--plot", "plots, as PNG, PDF or SVG")] = None,
) -> None:
    """Score methods on a data set, or finished maps against their masks."""
    from salient_lib.evaluation import contest, reports

    with _refusals():
        names = [
            name for group in (methods or []) + (more_methods or []) for name in group.split(",")
        ]
        entries = contest.entries(
            dataset, names, preset, _parse_changes(changes or []), maps or [], masks, half
        )
        files = {"csv": csv, "per_image": per_image, "latex": latex, "plot": plot}
        wanted = {kind: path for kind, path in files.items() if path}
        reports.check_targets(wanted, [entry.dataset for entry in entries.values()])
        results = contest.run(entries, protocol, resize)
        summary = reports.summarise(results)
        summary["protocol"] |= {"half": half, "resized": resize}
        print(json.dumps(summary, indent=1) if as_json else reports.as_text(summary))
        reports.write(wanted, results, summary)


data = typer.Typer(help="List, download and import benchmarks.", no_args_is_help=True)
app.add_typer(data, name="data")


@data.command("list")
def list_command() -> None:
    """Show which sets are in the data folder, which SALIENT_DATA names."""
    from salient_lib.evaluation.downloads import inventory

    with _refusals():
        print("\n".join(inventory()))


@data.command("fetch")
def fetch_command(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Download ASD, ECSSD, MSRA10K, DUT-OMRON or SED2."""
    from salient_lib.evaluation.downloads import fetch

    with _refusals():
        print(f"Installed {fetch(name)}")


@data.command("import")
def import_command(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    sources: Annotated[list[Path], typer.Argument(metavar="ARCHIVE_OR_DIR...")],
) -> None:
    """Install a set from ZIP archives or folders that you got by hand."""
    from salient_lib.evaluation.downloads import install

    with _refusals():
        print(f"Installed {install(name, sources)}")


@contextmanager
def _refusals() -> Iterator[None]:
    """Turn bad input into one line on standard error and exit status 2."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(
                f"Note: {message}", file=sys.stderr
            )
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
