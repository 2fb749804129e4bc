"""Print the speed table. Exit with status 1 if a target is missed."""

import argparse
import json
import sys
from dataclasses import asdict

from threadpoolctl import threadpool_limits

from benchmarks.cases import SUITES, Row, lattice_growth
from benchmarks.inputs import small_photos
from salient_lib.teaching.stored import FOLDER
from tools.machine import describe_machine

STEEPEST_LINEAR = 1.2


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--save", action="store_true", help="also write book/results/speed.json")
    save = parser.parse_args().save

    machine, (source, photos) = describe_machine(), small_photos()
    print(f"{machine}\nOne thread, warm, medians over {source}.")
    print("C++ times are derived from the yardstick, which is timed beside each row.\n")
    rows = []
    for suite in SUITES:
        for row in suite(photos):
            print(_line(row), flush=True)
            rows.append(row)
    growth = lattice_growth()
    linear = max(growth.values()) <= STEEPEST_LINEAR
    print(f"\nLattice time grows as N to the power {growth}: {'met' if linear else 'MISSED'}")

    if save:
        table = [asdict(row) | {"speedup": row.speedup} for row in rows]
        record = {"machine": machine, "photos": source, "rows": table, "lattice_growth": growth}
        (FOLDER / "speed.json").write_text(json.dumps(record, indent=1) + "\n", "utf-8")
    return int(not linear or any(row.speedup < (row.target or 0) for row in rows))


def _line(row: Row) -> str:
    line = f"{row.case:42}{row.ms:9.2f} ms  {row.peer:>22}{row.peer_ms:9.1f} ms{row.speedup:7.1f}×"
    if row.target is None:
        return line
    return f"{line}  target {row.target:g}×: {'met' if row.speedup >= row.target else 'MISSED'}"


with threadpool_limits(1):
    sys.exit(main())
