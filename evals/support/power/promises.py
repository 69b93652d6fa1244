"""What a workload has told its user by each point of the log, and whether a home bears it out."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from lumen_common.errors import DamagedError
from lumen_common.settings import ChatSettings
from lumen_memory.backup import recover
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import update_index
from lumen_memory.store import SYNCED, Store, all_turns, current_facts, list_backups, opened
from lumen_mind.dialogue import Conversation
from lumen_mind.idle import CatchingUp, Consolidator

Key = tuple[str, str, str]  # a home's name, a kind that `observed` knows, and which one
Promises = dict[Key, list[Any]]  # the values that each may have


def mark(*words: object) -> None:
    content = json.dumps(words).encode()
    with open(os.environ["DISK_LOG"], "ab") as log:
        log.write(b"mark 0 0 0 %d\n%b" % (len(content), content))


def promise(home: Path, kind: str, name: str, value: object = True) -> None:
    mark("is", home.name, kind, name, value)


@contextmanager
def changing(home: Path, kind: str, name: str, value: object) -> Iterator[None]:
    """Meanwhile the old value will do, or the new one, but nothing between them."""
    mark("may be", home.name, kind, name, value)
    yield
    promise(home, kind, name, value)


def take_mark(promises: Promises, words: list[Any]) -> None:
    verb, home, kind, name, value = words
    earlier = promises.get((home, kind, name), [None]) if verb == "may be" else []
    promises[home, kind, name] = [*earlier, value]


class _WithoutModels(Consolidator):
    """Leaves out learning and embedding, which only add rows, and would take most of the time."""

    def __init__(self, store: Store) -> None:
        self._store, self._problems = store, []

    def catch_up(self) -> None:
        update_index(self._store, None)


def start(home: Path, *, damaged: bool = False) -> Store:
    """Does to the home what Echo's start does. A power cut by itself must call for no recovery."""
    pause = timedelta(minutes=ChatSettings.load(home).pause_minutes)
    try:
        store = Store(home)
    except DamagedError:
        if not damaged:
            raise
        recover(home)
        store = Store(home)
    try:
        CatchingUp(
            store, Conversation(store), _WithoutModels(store), pause,
            start_afresh=lambda: None, wipe_caches=lambda: None,
        ).at_waking()  # fmt: skip
        refresh_mirror(store)
    except BaseException:
        store.close()
        raise
    return store


def observed(store: Store) -> Callable[[str, str], object]:
    """Gives the value that a kind and a name have in this home."""
    turns = {turn.shown for turn in all_turns(store)}
    facts = {fact.value for fact in current_facts(store)}

    def value(kind: str, name: str) -> object:
        match kind:
            case "turn" | "fact":
                return name in (turns if kind == "turn" else facts)
            case "secret":
                rows = (row for table in SYNCED for row in store.query(f"select * from {table}"))
                return any(name in str(tuple(row)) for row in rows)
            case "backed up":
                newest = list_backups(store.home)[:1]
                return any(backup.number and _holds_turn(backup.path, name) for backup in newest)
            case "setting":
                return getattr(ChatSettings.load(store.home), name)
            case "file":
                path = store.home / name
                return path.read_bytes().decode(errors="replace") if path.exists() else None
        raise ValueError(f"no promise is of the kind {kind!r}")

    return value


def files_holding(home: Path, secret: str) -> list[str]:
    paths = (path for path in home.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    return [str(path.relative_to(home)) for path in paths if secret.encode() in path.read_bytes()]


def _holds_turn(backup: Path, text: str) -> bool:
    with opened(backup) as copy:
        return bool(copy.execute("select 1 from entries where text = ?", [text]).fetchall())
