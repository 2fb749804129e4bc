"""The `salient` command as whole processes: start-up, a folder, and memory on a large photo."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

import salient_lib
from benchmarks.cases import Row, Time, yardstick
from benchmarks.inputs import large_photo
from benchmarks.timing import median_ms
from salient_lib.arrays import Pixels

SALIENT = shutil.which("salient", path=Path(sys.executable).parent)
FOLDER_PHOTOS = 600
FIRST_RUN_YARDSTICKS = 105
"""Half of what version 0.1.0 took."""

# A child's peak counts its parent's memory at the fork, so a small process stands between us.
_PEAK_KB = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def _ms(*command: object, **options: Any) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)
    return 1000 * (time.perf_counter() - start)


def on_small_photos(photos: Sequence[Pixels]) -> Iterator[Row | Time]:
    # pip leaves an installed package compiled to bytecode, as numba is here.
    compileall.compile_dir(Path(salient_lib.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        folder, out = Path(scratch, "photos"), Path(scratch, "out")
        folder.mkdir()
        for number in range(FOLDER_PHOTOS):
            Image.fromarray(photos[number % len(photos)]).save(folder / f"{number}.jpg")

        def run(*arguments: object, **options: Any) -> float:
            return _ms(SALIENT, *arguments, "-o", out, "--overwrite", **options)

        # The command runs BLAS on one thread, which starts sooner, so its measure does too.
        lean = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        one = folder / "0.jpg"
        numba, to_map, to_cut, to_crop = median_ms(
            [
                lambda _: _ms(sys.executable, "-c", "import numba", env=lean),
                partial(run, "map"),
                partial(run, "cutout"),
                partial(run, "crop", "--aspect", "1:1"),
            ],
            [one],
            rounds=7,
        )
        yield Time("salient map, one photo", to_map, "2.5 × import numba", 2.5 * numba)
        yield Time("salient cutout, one photo", to_cut)
        yield Time("salient crop, one photo", to_crop)
        cold = run("map", one, env=os.environ | {"NUMBA_CACHE_DIR": str(Path(scratch, "cache"))})
        most = FIRST_RUN_YARDSTICKS * median_ms([yardstick], photos[:10])[0]
        yield Time("salient map, first run ever", cold, f"{FIRST_RUN_YARDSTICKS} yardsticks", most)
        if sys.platform == "linux" and len(cores := sorted(os.sched_getaffinity(0))) > 1:
            two, single = (
                run("map", folder, preexec_fn=partial(os.sched_setaffinity, 0, cores[:n]))
                for n in (2, 1)
            )
            yield Row(f"salient map, {FOLDER_PHOTOS} photos, 2 cores", two, "1 core", single, 1.7)


def on_48_megapixels() -> dict[str, dict[str, float]]:
    """Return the time and peak memory of cutting out and cropping a JPEG, on Linux."""
    if sys.platform != "linux":
        return {}
    figures: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        photo = Path(scratch, "large.jpg")
        Image.fromarray(large_photo(8000)).save(photo, quality=90)
        for name, *options in (["cutout"], ["crop", "--aspect", "1:1"]):
            command = [SALIENT, name, photo, *options, "-o", Path(scratch, name)]
            start = time.perf_counter()
            peak = int(
                subprocess.check_output([sys.executable, "-c", _PEAK_KB, *map(str, command)])
            )
            ms = round(1000 * (time.perf_counter() - start))
            figures[f"salient {name}, 48 MP"] = {"ms": ms, "peak_mb": round(peak * 1024 / 1e6)}
    return figures
