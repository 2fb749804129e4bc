"""Print the speed table. Exit with status 1 if a target is missed."""

import argparse
import json
import sys
from dataclasses import asdict
from math import inf
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks import blocks, cases, command_line, figures, interfaces
from benchmarks.cases import Row, Time
from benchmarks.inputs import small_photos
from benchmarks.profiles import large_photos, lattice_growth, method_times, stage_times
from harness.machine import describe_machine
from salient_lib.teaching.stored import FOLDER

SUITES = (
    cases.saliency_filters,
    cases.region_contrast,
    cases.fused,
    cases.learned,
    blocks.superpixels,
    blocks.lattice,
    cases.measures,
    cases.uses,
    cases.baselines,
    interfaces.thumbnail,
    command_line.on_small_photos,
    interfaces.redrawing,
    figures.live_figures,
)
STEEPEST_LINEAR = 1.2
MOST_MB = {
    "sf, 12 MP": 400,
    "learned, 12 MP": 600,
    "salient cutout, 48 MP": 650,
    "salient crop, 48 MP": 650,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--save", action="store_true", help="also write book/results/speed.json")
    save = parser.parse_args().save

    machine, (source, photos) = describe_machine(), small_photos()
    print(f"{machine}\nOne thread, warm, medians over {source}.")
    print("C++ times are derived from the yardstick, which is timed beside each row.\n")
    rows: list[Row | Time] = []
    for suite in SUITES:
        for row in suite(photos):
            print(_line(row), flush=True)
            rows.append(row)
    growth = lattice_growth()
    linear = max(growth.values()) <= STEEPEST_LINEAR
    print(f"\nLattice time grows as N to the power {growth}: {'met' if linear else 'MISSED'}")

    profiles: dict[str, dict[str, Any]] = {
        "methods": method_times(photos),
        "stages": stage_times(photos),
        "large": large_photos() | command_line.on_48_megapixels(),
        "boundary_recall": blocks.boundary_recall(),
        "awkward": interfaces.awkward_inputs(),
    }
    for title, found in profiles.items():
        print(f"\n{title}", *(f"  {name}: {value}" for name, value in found.items()), sep="\n")
    lean = all(row["peak_mb"] <= MOST_MB.get(case, inf) for case, row in profiles["large"].items())
    print(f"Memory within {MOST_MB} MB: {'met' if lean else 'MISSED'}")

    if save:
        record = {
            "machine": machine,
            "photos": source,
            "rows": [asdict(r) | {"speedup": r.speedup} for r in rows if isinstance(r, Row)],
            "times": [asdict(row) for row in rows if isinstance(row, Time)],
            "lattice_growth": growth,
        }
        (FOLDER / "speed.json").write_text(json.dumps(record | profiles, indent=1) + "\n", "utf-8")
    return int(not (linear and lean and all(row.met for row in rows)))


def _line(row: Row | Time) -> str:
    line, verdict = f"{row.case:42}{row.ms:9.2f} ms", "met" if row.met else "MISSED"
    if isinstance(row, Time):
        return (
            f"{line}  {row.allowance:>22}{row.most_ms:9.1f} ms: {verdict}" if row.most_ms else line
        )
    line += f"  {row.peer:>22}{row.peer_ms:9.1f} ms{row.speedup:7.1f}×"
    return line if row.target is None else f"{line}  target {row.target:g}×: {verdict}"


with threadpool_limits(1):
    sys.exit(main())
