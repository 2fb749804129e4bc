"""How many workers the memory will hold."""

from contextlib import suppress
from itertools import accumulate
from pathlib import Path

BYTES_PER_PIXEL, BYTES_PER_WORKER = 14, 250_000_000
"""What a worker needs at its peak."""

ROOT = Path("/")


def worker_count(pixels: list[int]) -> int:
    """Use as many cores as leave memory for the largest photos all at once, and at least one."""
    from joblib import cpu_count
    from psutil import Process, virtual_memory

    largest = sorted(pixels, reverse=True)[: cpu_count()]
    needs = accumulate(BYTES_PER_WORKER + BYTES_PER_PIXEL * count for count in largest)
    ours = Process().memory_info().rss
    available = min([virtual_memory().available, *(limit - ours for limit in _limits())])
    return max(1, sum(need <= available for need in needs))


def _limits() -> list[int]:
    """Return the limits that a container or a job scheduler has set, which psutil does not see.

    Linux keeps them in control groups, of which there are two versions. A parent's limit holds too.
    """
    limits, listing = [], ROOT / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controllers, group = line.split(":", 2)
        if controllers in ("", "memory"):
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            inside = Path(group.lstrip("/"))
            for folder in (inside, *inside.parents):
                # A group with no limit has no file, or holds the word "max".
                with suppress(OSError, ValueError):
                    file = ROOT / "sys/fs/cgroup" / controllers / folder / name
                    limits.append(int(file.read_text()))
    return limits
