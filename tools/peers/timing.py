"""What the timings of the peers share."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Sizes(NamedTuple):
    layers: int
    width: int
    heads: int
    window: int


def median_milliseconds(step: Callable[[], object], clock: Callable[[], float] = time.thread_time) -> float:
    """Of the steps that fit into half a second, and at least 20."""
    times: list[float] = []
    end = clock() + 0.5
    while (start := clock()) < end or len(times) < 20:
        step()
        times.append(clock() - start)
    return 1e3 * statistics.median(times)
