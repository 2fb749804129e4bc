"""A folder of images and masks, and its two halves."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from platformdirs import user_cache_path

from salient_lib.errors import InputError, require_choice
from salient_lib.images import PathLike, list_images

Half = Literal["all", "tuning", "reporting"]
HALVES = {"all": slice(None), "tuning": slice(0, None, 2), "reporting": slice(1, None, 2)}


class Item(NamedTuple):
    image: Path
    mask: Path


@dataclass(frozen=True)
class Dataset:
    """Images with their masks, in order of file name."""

    name: str
    items: tuple[Item, ...]

    def __len__(self) -> int:
        return len(self.items)


def data_folder() -> Path:
    """Return where named data sets live: `SALIENT_DATA`, or else the user's cache folder."""
    return Path(os.environ.get("SALIENT_DATA") or user_cache_path("salient_lib")).expanduser()


def load_dataset(name_or_folder: PathLike, half: Half = "all") -> Dataset:
    """Pair the files in a folder's `images/` and `masks/` by name.

    A name such as "ASD" is looked up in `data_folder()`. In sorted order, images 0, 2, 4, ... are
    the "tuning" half, on which constants may be chosen, and the rest are the "reporting" half.
    """
    require_choice("half", half, HALVES)
    for folder in (Path(name_or_folder), data_folder() / name_or_folder):
        if (folder / "images").is_dir() and (folder / "masks").is_dir():
            break
    else:
        raise InputError(
            f"Found no data set {name_or_folder}. Give a folder that holds images/ and masks/, "
            f"or put one of that name in {data_folder()} (set SALIENT_DATA to move this)."
        )
    images, masks = _by_stem(folder / "images"), _by_stem(folder / "masks")
    if unpaired := sorted(str((images | masks)[stem]) for stem in images.keys() ^ masks.keys()):
        raise InputError(
            f"{len(unpaired)} files have no partner, such as {', '.join(unpaired[:3])}. "
            "Give each image a mask of the same name, or remove it."
        )
    items = tuple(Item(image, masks[stem]) for stem, image in images.items())[HALVES[half]]
    if not items:
        raise InputError(f"{folder} has no images for {half!r}. Add some to images/ and masks/.")
    return Dataset(folder.resolve().name, items)


def _by_stem(folder: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in list_images(folder):
        if paths.setdefault(path.stem, path) != path:
            raise InputError(f"{paths[path.stem]} and {path} share a name. Remove or rename one.")
    return paths
