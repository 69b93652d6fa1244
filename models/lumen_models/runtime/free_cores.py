"""How many cores other programs leave free.

llama.cpp's threads meet hundreds of times for each token, and spin until all are there. If one
of them shares its core, they all wait for the scheduler, and fewer threads are much faster.
"""

import os
import time

import psutil

_WINDOW_S = 0.25  # the kernel counts in hundredths of a second


class Load:
    def __init__(self) -> None:
        self._last = _reading()
        self._taken = 0

    def free_cores(self) -> int:
        """Judged by the time since it was last asked. At least one."""
        then, others_then = self._last
        if time.monotonic() - then >= _WINDOW_S:
            self._last = now, others_now = _reading()
            self._taken = max(0, round((others_now - others_then) / (now - then)))
        return max(1, len(allowed_cores()) - self._taken)


def allowed_cores() -> set[int]:
    if hasattr(os, "sched_getaffinity"):
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def _reading() -> tuple[float, float]:
    """The time, and the seconds for which other programs have had the cores that Echo may use."""
    allowed = allowed_cores()
    times = (core for number, core in enumerate(psutil.cpu_times(percpu=True)) if number in allowed)
    busy = sum(core.user + core.nice + core.system for core in times)
    return time.monotonic(), busy - time.process_time()
