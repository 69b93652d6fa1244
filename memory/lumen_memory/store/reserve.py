"""A file that holds room on the disk, so that Echo can still open and forget when that is full."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lumen_common.errors import DiskError, explained
from lumen_common.home import remove

RESERVE = "reserve"
_MB = 2**20


def free_bytes(home: Path) -> int:
    with explained(home):
        return shutil.disk_usage(home).free


def room_to_forget(size: int) -> int:
    """For a memory of this size: its new copy, that copy in the write-ahead log, and the rest."""
    return 2 * (size + -size % _MB) + 4 * _MB


def hold_reserve(home: Path, size: int) -> None:
    """Fits the reserve to the memory's size. It grows into no more than half of the room."""
    held = _held(home)
    half = (held + free_bytes(home)) // 2
    _resize(home, min(room_to_forget(size), max(held, half - half % _MB)))


@contextmanager
def reserve_lent(home: Path, most: Callable[[], int] = lambda: sys.maxsize) -> Iterator[None]:
    """Frees the reserve meanwhile, then takes back what it can of it, up to `most`."""
    if held := _held(home):
        with suppress(DiskError):  # a read-only disk, which the work itself will report
            remove(home / RESERVE)
    try:
        yield
    finally:
        if held:
            _resize(home, min(held, most(), free_bytes(home)))


def _held(home: Path) -> int:
    try:
        return (home / RESERVE).stat().st_size
    except OSError:
        return 0


def _resize(home: Path, size: int) -> None:
    """Nothing is written, so the card does not wear. Not every system can do that."""
    if size == _held(home) or not hasattr(os, "posix_fallocate"):
        return
    with suppress(OSError):
        file = os.open(home / RESERVE, os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            if size < _held(home):
                os.ftruncate(file, size)
            else:
                os.posix_fallocate(file, 0, size)
        finally:
            os.close(file)
