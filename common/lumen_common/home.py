"""The folder that holds one Echo's memory and settings, and changes that outlast a power cut."""

import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_data_path

from lumen_common.errors import explained

BACKUPS, DAMAGED = "backups", "damaged"
CACHE = "cache"  # whatever can be made again; forgetting empties it


def find_home(chosen: str | os.PathLike[str] | None = None) -> Path:
    """The chosen folder, else `LUMEN_HOME`, else the platform's; created if need be."""
    named = chosen or os.environ.get("LUMEN_HOME")
    home = Path(named).expanduser() if named else user_data_path("lumen", appauthor=False)
    with explained(home):
        make_private_folder(home)
        home.mkdir(exist_ok=True)  # fails if it is a file
    return home


def make_private_folder(folder: Path) -> None:
    """`mkdir` gives its mode to the last folder only."""
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)
        sync(missing.parent)


def sync(path: Path) -> None:
    """Makes a file's content, or the names in a folder, outlast a power cut."""
    # Not every system can sync a folder, and Windows syncs only what is open for writing.
    with suppress(OSError) if path.is_dir() else nullcontext():
        handle = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def move(source: Path, target: Path) -> None:
    """Renames a file or a folder. No power cut leaves the new name with less than all of it."""
    for path in (source, *source.rglob("*")):
        if (path.is_file() or path.is_dir()) and not path.is_symlink():
            sync(path)
    source.replace(target)
    for folder in dict.fromkeys((target.parent, source.parent)):
        sync(folder)


def remove(path: Path) -> None:
    """A file or a folder, if it is there, with any copy that a power cut left half written.

    A link goes, and not what it leads to.
    """
    with explained(path):
        for each in (*path.parent.glob(f".{glob.escape(path.name)}.*.part"), path):
            with suppress(FileNotFoundError, NotADirectoryError):
                if each.is_dir() and not each.is_symlink():
                    shutil.rmtree(each)
                else:
                    each.unlink()
                sync(path.parent)


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Replaces a file whole or not at all, readable by its owner alone."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    with explained(path):
        try:
            with open(
                partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)
            ) as file:
                yield file
            move(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def write_privately(path: Path, content: str | bytes) -> None:
    """As `writing` does, and makes the folders that it lacks."""
    with explained(path):
        make_private_folder(path.parent)
    with writing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
