"""The `salient` command. Commands import what they need, so that --help answers at once."""

import os

import typer

from salient_lib.cli import data, evaluate, photos

app = typer.Typer(
    help="Find what stands out in photos.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.callback()
def one_thread_each() -> None:
    # We give each core a photo of its own, and BLAS's threads would only compete with that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


app.command("map")(photos.map_command)
app.command("cutout")(photos.cutout_command)
app.command("crop")(photos.crop_command)
app.command("evaluate")(evaluate.evaluate)
app.add_typer(data.app, name="data")
