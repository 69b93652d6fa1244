"""The folder that holds one Echo's memory and settings."""

import os
import shutil
from contextlib import nullcontext, suppress
from pathlib import Path

from platformdirs import user_data_path

from lumen_common.errors import explained

BACKUPS, DAMAGED = "backups", "damaged"
CACHE = "cache"  # whatever can be made again; forgetting empties it


def find_home(chosen: str | os.PathLike[str] | None = None) -> Path:
    """The chosen folder, else `LUMEN_HOME`, else the platform's; created if need be."""
    named = chosen or os.environ.get("LUMEN_HOME")
    home = Path(named).expanduser() if named else user_data_path("lumen", appauthor=False)
    with explained(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def make_private_folder(folder: Path) -> None:
    """`mkdir` gives its mode to the last folder only."""
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def sync(path: Path) -> None:
    """Makes a file's content, or a renaming in a folder, outlast a power cut."""
    # Not every system can sync a folder.
    with suppress(OSError) if (is_folder := path.is_dir()) else nullcontext():
        handle = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def remove(path: Path) -> None:
    """A file or a folder, if it is there. A link goes, and not what it leads to."""
    with explained(path), suppress(FileNotFoundError):
        if path.is_symlink() or path.is_file():
            path.unlink()
        elif path.exists():
            shutil.rmtree(path)


def write_privately(path: Path, content: str | bytes) -> None:
    """Replaces a file whole or not at all, readable by its owner alone."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    with explained(path):
        make_private_folder(path.parent)
        try:
            with open(
                partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)
            ) as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
            sync(path.parent)
        finally:
            partial.unlink(missing_ok=True)
