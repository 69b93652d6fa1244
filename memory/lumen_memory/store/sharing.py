"""Keeps recovery from replacing the memory file while a program has it open.

It locks the home folder itself, so nothing is written. Windows needs none of this, as it refuses
to move an open file.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from lumen_common.errors import BusyError, explained

PATIENCE_S = 10.0


def sharing(home: Path) -> AbstractContextManager[None]:
    return _locked(home, False, f"The memory in {home} is being recovered. Try again soon.")


def alone_in(home: Path) -> AbstractContextManager[None]:
    return _locked(
        home,
        True,
        f"The memory in {home} can't be recovered while it is in use. Stop Echo and "
        "`lumen-host`, then run `memory recover`.",
    )


@contextmanager
def _locked(home: Path, alone: bool, refusal: str) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with explained(home):
        folder = os.open(home, os.O_RDONLY)
    try:
        deadline = time.monotonic() + PATIENCE_S
        while True:
            try:
                fcntl.flock(folder, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise BusyError(refusal) from None
                time.sleep(0.05)
                continue
            except OSError:  # a file system without locks
                pass
            break
        yield
    finally:
        os.close(folder)
