"""One slider that works both under a kernel and on a static page."""

import html
import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import HTML, display
from matplotlib.transforms import Bbox

from salient_lib.errors import InputError
from salient_lib.teaching.markup import web_file, webp_address
from salient_lib.teaching.site import building_site

Value = TypeVar("Value")

EARLY_FRAMES = 8
"""The most frames that a notebook draws in advance."""


def slider(
    draw: Callable[[Value], object],
    values: Sequence[Value],
    label: str,
    *,
    alt: str,
    start: Value | None = None,
) -> None:
    """Show the figure that `draw(value)` makes, with a slider to move through `values`.

    On the site every frame is drawn in advance. A notebook draws up to eight in advance, which it
    can show even before its widgets have loaded, and any others as the slider reaches them.

    Args:
        draw: Makes one matplotlib figure.
        values: The slider's stops; five to eight keep a page light.
        label: The name shown beside the slider.
        alt: What the figure shows, for readers who cannot see it.
        start: The value shown first; by default the first.
    """
    values = list(values)
    if not values or (start is not None and start not in values):
        raise InputError("Give the slider at least one value, and start at one of them.")
    first = 0 if start is None else values.index(start)
    captions = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]

    stops = np.arange(len(values))
    if not building_site() and len(values) > EARLY_FRAMES:
        stops = np.linspace(0, len(values) - 1, EARLY_FRAMES).round().astype(int)
        stops[np.abs(stops - first).argmin()] = first
    early = {stop: render(partial(draw, values[stop]), "webp") for stop in stops.tolist()}
    kept = [captions[stop] for stop in early]
    static = _static_slider([*early.values()], kept, label, alt, [*early].index(first))
    places: list[Bbox] = []

    def frame(stop: int) -> bytes:
        return early.get(stop) or render(partial(draw, values[stop]), "webp", places)

    display(
        HTML(static) if building_site() else _live_slider(frame, captions, label, first, static)
    )


def render(draw: Callable[[], object], file_format: str, places: list[Bbox] | None = None) -> bytes:
    """Return the figure that `draw` makes as an image file, without showing it.

    Laying a figure out takes longer than drawing it. An empty list of `places` is filled with
    where the axes went, and a full one puts them there again.
    """
    earlier = set(plt.get_fignums())
    with plt.ioff():
        try:
            draw()
            figure, buffer = plt.gcf(), io.BytesIO()
            plt.close(figure)
        finally:
            # A half-drawn figure would turn up under the next cell.
            for number in set(plt.get_fignums()) - earlier:
                plt.close(number)
    if places and len(places) == len(figure.axes):
        with plt.rc_context({"figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)
        for ax, place in zip(figure.axes, places, strict=True):
            ax.set_position(place)
    # For a frame that a reader is waiting for, WebP's quickest effort will do.
    effort = {"method": 0} if places is not None else {}
    figure.savefig(buffer, format=file_format, pil_kwargs={"quality": 85} | effort)
    if places is not None:
        places[:] = [ax.get_position().frozen() for ax in figure.axes]
    return buffer.getvalue()


def _live_slider(
    frame: Callable[[int], bytes], captions: list[str], label: str, first: int, spare: str
) -> object:
    import ipywidgets

    class Slider(ipywidgets.VBox):  # type: ignore[misc]
        def _repr_mimebundle_(self, **options: Any) -> Any:
            # A page that was open before ipywidgets was installed picks the HTML instead.
            return super()._repr_mimebundle_(**options) | {"text/html": spare}

    picture = ipywidgets.Image(value=frame(first), format="webp", layout={"max_width": "880px"})
    control = ipywidgets.SelectionSlider(
        options=captions,
        index=first,
        description=label,
        style={"description_width": "initial"},
        layout={"width": "32em"},
    )
    box = Slider([control, picture])

    def redraw(change: dict[str, int]) -> None:
        try:
            picture.value = frame(change["new"])
            box.children = [control, picture]
        except Exception as error:
            # JupyterLab sends a callback's error to a log that readers never open.
            message = html.escape(f"{type(error).__name__}: {error}")
            advice = "If a later cell changed a variable, run the cells above this one again."
            note = f'<div role="alert">The figure failed. {advice}<pre>{message}</pre></div>'
            box.children = [control, ipywidgets.HTML(note)]

    control.observe(redraw, "index")
    return box


def _static_slider(
    frames: list[bytes], captions: list[str], label: str, alt: str, first: int
) -> str:
    """Write the markup that slider.js brings to life, and from which the PDF takes its stills."""
    # A notebook that is not trusted drops the first of these, and keeps the second.
    hidden = ' hidden style="display: none"'
    pictures = "".join(
        f'<img src="{webp_address(frame)}" data-value="{html.escape(caption)}" '
        f'alt="{html.escape(f"{alt} ({label} = {caption})")}"{hidden * (index != first)}>'
        for index, (frame, caption) in enumerate(zip(frames, captions, strict=True))
    )
    value, room = html.escape(captions[first]), max(map(len, captions)) + 2
    return (
        f'<div class="slider"><label><span>{html.escape(label)}</span>'
        f'<input type="range" min="0" max="{len(frames) - 1}" value="{first}" autocomplete="off" '
        f'aria-valuetext="{value}" data-lm-suppress-shortcuts="true">'
        f'<output style="width: {room}ch">{value}</output></label>{pictures}</div>'
        f"<style>{web_file('slider.css')}</style><script>{web_file('slider.js')}</script>"
    )
