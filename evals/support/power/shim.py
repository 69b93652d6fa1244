"""Builds disk.c, and gives the environment in which a program meets it."""

import os
import subprocess
from pathlib import Path


def preloading(workshop: Path) -> dict[str, str]:
    library = workshop / "disk.so"
    source = Path(__file__).with_name("disk.c")
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-U_FORTIFY_SOURCE", "-o", library, source], check=True
    )
    return {**os.environ, "LD_PRELOAD": str(library)}


class SmallDisk:
    """A folder that is a disk of its own, to the programs that run in `environment`."""

    def __init__(self, workshop: Path) -> None:
        self.root, self._size = workshop.resolve() / "disk", workshop / "size"
        (self.root / "tmp").mkdir(parents=True)
        self.environment = preloading(workshop) | {
            "DISK_ROOT": str(self.root),
            "DISK_SIZE": str(self._size),
            "SQLITE_TMPDIR": str(self.root / "tmp"),  # on a Pi, that is the same card
        }
        self.leave(2**30)

    def used(self) -> int:
        sizes = (1 if p.is_dir() else p.stat().st_size for p in (self.root, *self.root.rglob("*")))
        return sum(size + -size % 4096 for size in sizes)

    def leave(self, free: int) -> None:
        """Lets something else take all the room but so many bytes."""
        (fresh := self._size.with_suffix(".new")).write_text(str(self.used() + free))
        fresh.replace(self._size)
