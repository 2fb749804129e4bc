"""The `salient` command. Commands import what they need, so that --help answers at once."""

import typer

from salient_lib.cli import data, evaluate, photos

app = typer.Typer(
    help="Find what stands out in photos.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command("map")(photos.map_command)
app.command("cutout")(photos.cutout_command)
app.command("crop")(photos.crop_command)
app.command("evaluate")(evaluate.evaluate)
app.add_typer(data.app, name="data")
