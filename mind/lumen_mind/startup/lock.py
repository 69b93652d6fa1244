"""One Echo to a home."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from lumen_common.errors import BusyError, explained


def claim_home(home: Path) -> BaseFileLock:
    """The system frees the lock when its holder dies, so a power cut leaves none behind."""
    lock = FileLock(home / "echo.lock", mode=0o600, thread_local=False)
    with explained(home):
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            raise BusyError(
                f"Another Echo is running on {home}. Stop it, or set LUMEN_HOME to another folder."
            ) from None
    return lock
