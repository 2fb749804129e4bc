"""Time two things side by side."""

import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

Job = Callable[[Any], object]


def median_ms(jobs: Sequence[Job], inputs: Sequence[Any], rounds: int = 2) -> list[float]:
    """Return each job's median time over the inputs, warm.

    The jobs take turns, so that a change in the machine's speed touches them alike.
    """
    times: list[list[float]] = [[] for _ in jobs]
    for job in jobs:
        job(inputs[0])
    for item in [*inputs] * rounds:
        for job, record in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job(item)
            record.append(1000 * (time.perf_counter() - start))
    return [median(record) for record in times]
