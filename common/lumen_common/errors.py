"""Failures that a person can act on. Each message names the cause and a remedy."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class EchoError(Exception):
    """Any such failure but a model's, which is a `ModelError`. Nothing already stored is lost."""


class InputError(EchoError):
    """A file, a message or an argument can't be used as it is."""


class NotFoundError(InputError):
    """What was named is not there."""


class NewerFormatError(InputError):
    """A memory or an archive was written by a later release."""


class SettingsError(EchoError):
    """A setting or an environment variable stands in the way."""


class BusyError(EchoError):
    """Another program is using the memory."""


class NetworkError(EchoError):
    """A server can't be reached or refuses, or a port can't be listened on."""


class DiskError(EchoError):
    """A file of the home can't be read or written."""


class DiskFullError(DiskError):
    """The disk has no room."""


class DamagedError(EchoError):
    """The memory file is not a sound database."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path

    def __str__(self) -> str:
        return (
            f"{self.path} is damaged or missing, and was left as it is. Run `lumen memory recover`"
            ", or `lumen-host memory recover` on a laptop."
        )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns the disk's and SQLite's failures on `path` into an `EchoError`."""
    try:
        yield
    except sqlite3.Error as error:
        if explanation := _explain(getattr(error, "sqlite_errorcode", 0) & 0xFF, path):
            raise explanation from error
        if str(error).startswith("Could not decode to UTF-8"):  # Python's own, with no code
            raise DamagedError(path) from error
        raise
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise _full(path) from error
        if error.errno == errno.EROFS:
            raise _read_only(path) from error
        denied = isinstance(error, PermissionError)
        remedy = "Check whose it is, and that it is not read-only" if denied else "Check the path"
        raise DiskError(f"Can't use {path}: {error.strerror}. {remedy}.") from error


@contextmanager
def setbacks() -> Iterator[list[EchoError]]:
    """Collects a failure that Echo can carry on after. Damage is none: it must reach recovery."""
    failed: list[EchoError] = []
    try:
        yield failed
    except DamagedError:
        raise
    except EchoError as error:
        failed.append(error)


@contextmanager
def reworded(wording: str) -> Iterator[None]:
    """Says what a setback means for the user. Its own message goes in place of the braces."""
    with setbacks() as failed:
        yield
    if failed:
        raise type(failed[0])(wording.format(failed[0])) from failed[0]


def _full(path: Path) -> DiskFullError:
    return DiskFullError(f"The disk that holds {path} is full. Free some space and try again.")


def _read_only(path: Path) -> DiskError:
    return DiskError(
        f"{path} can't be written: it or its disk is read-only. Check its permissions. A card "
        "that turns read-only is failing, so copy the folder to another."
    )


def _has_no_room(path: Path) -> bool:
    """SQLite reports a full disk in several other ways, by what it was doing."""
    try:
        return shutil.disk_usage(path.parent).free < 2**16
    except OSError:
        return False


def _explain(code: int, path: Path) -> EchoError | None:
    match code:
        case sqlite3.SQLITE_FULL:
            return _full(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return BusyError(f"{path} is locked by another program. Close it and try again.")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return _full(path) if _has_no_room(path) else _read_only(path)
        case sqlite3.SQLITE_IOERR if _has_no_room(path):
            return _full(path)
        case sqlite3.SQLITE_IOERR:
            return DiskError(f"The disk failed while using {path}. It may be full or worn out.")
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return DamagedError(path)
    return None
