"""Puts a rebuilt memory file in the place of a damaged one, which is kept."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from lumen_common.errors import explained
from lumen_common.home import CACHE, DAMAGED, make_private_folder, move, remove
from lumen_common.text import counted
from lumen_memory.backup.rebuild import Rebuild
from lumen_memory.backup.salvage import log_of
from lumen_memory.forget import scrub
from lumen_memory.search import update_index
from lumen_memory.store import FILE_NAME, Store, alone_in, list_backups, reserve_lent

_COPIES_KEPT = 3
_INDEXED_AT_ONCE = 5000  # rows; the rest waits for idle time, so that Echo can talk meanwhile


@dataclass(frozen=True)
class Recovery:
    salvaged: Counter[str]  # by noun
    restored: Counter[str]  # what only the backups had
    backed_up_at: datetime | None
    damaged_copy: Path | None
    was_forgetting: bool
    indexing: bool

    def summary(self) -> str:
        said = [f"The memory was damaged. Echo saved {counted(self.salvaged)} from the file"]
        if self.backed_up_at:
            said[0] += f", and {counted(self.restored)} more from its backups."
            said.append(f"What came after {self.backed_up_at:%Y-%m-%d %H:%M} may have gaps.")
        else:
            said[0] += ". There was no backup, so there may be gaps."
        said.append("A sync brings back whatever a paired copy has.")
        if self.indexing:
            said.append("Search will miss things until the index is rebuilt, in idle time.")
        if self.damaged_copy:
            said.append(f"The damaged file is in {self.damaged_copy} until something is forgotten.")
        elif self.was_forgetting:
            said.append("The damaged file held words that you asked to forget, so it is not kept.")
        return " ".join(said)


def recover(home: Path) -> Recovery:
    """Changes nothing until the new file is whole. After a power cut, run it again."""
    with reserve_lent(home):
        return _recover(home)


def _recover(home: Path) -> Recovery:
    path, workshop = home / FILE_NAME, home / DAMAGED / "unfinished"
    with alone_in(home), explained(home):
        kept = _place_for_copy(home)
        if not path.exists() and log_of(path).exists():  # cut off between the two moves below
            make_private_folder(kept)
            move(log_of(path), log_of(kept / FILE_NAME))
        backups = list_backups(home)
        remove(workshop)
        make_private_folder(workshop)
        try:
            with Store(workshop) as store:
                rebuild = Rebuild(store)
                rebuild.run(path if path.exists() else kept / FILE_NAME, backups)
            for old in filter(Path.exists, (path, log_of(path))):
                make_private_folder(kept)
                move(old, kept / old.name)
            remove(path.with_name(f"{FILE_NAME}-shm"))
            remove(home / CACHE)
            move(workshop / FILE_NAME, path)
        finally:
            remove(workshop)
        for surplus in _damaged_copies(home)[:-_COPIES_KEPT]:
            remove(surplus)
    with Store(home) as store:
        scrub(store)
        indexing = update_index(store, None, limit=_INDEXED_AT_ONCE)
    return Recovery(
        rebuild.salvaged,
        rebuild.restored,
        backups[0].at if backups else None,
        kept if kept.exists() else None,
        rebuild.was_forgetting,
        indexing,
    )


def _damaged_copies(home: Path) -> list[Path]:
    """The oldest first."""
    found = (path for path in (home / DAMAGED).glob("*") if path.name.isdecimal())
    return sorted(found, key=lambda path: int(path.name))


def _place_for_copy(home: Path) -> Path:
    """A new folder, or the last one if the memory file has been moved there already."""
    last = max((int(path.name) for path in _damaged_copies(home)), default=0)
    return home / DAMAGED / str(max(last + (home / FILE_NAME).exists(), 1))
