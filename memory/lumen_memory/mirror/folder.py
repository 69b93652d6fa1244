"""Keeps the folder and the memory in step. The store's write lock keeps two programs apart."""

import json
import re
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from lumen_common import Cancelled, never
from lumen_common.errors import EchoError, explained, setbacks
from lumen_common.home import remove, sync, write_privately
from lumen_common.text import digest, encoding_of
from lumen_memory.mirror.intake import UNREAD, take_edits
from lumen_memory.mirror.markup import end_mark, split_end_mark
from lumen_memory.mirror.pages import (
    INDEX,
    CardsPage,
    IdentityPage,
    InstructionsPage,
    Item,
    Page,
    ProfilePage,
)
from lumen_memory.mirror.render import render, render_index
from lumen_memory.store import IDENTITY, INSTRUCTION, Store

FOLDER = "memory"
SAVING_S = 0.5  # a file this fresh that lacks its last line is still being written

_STATE = "mirror"
_CARDS_FILE = re.compile(r"cards-(\d{4})\.md")
# Our files, and the backup and swap files that editors name after them.
_OURS = re.compile(r"(?:identity|instructions|profile|cards-\d{4})\.md")
_last_failure: WeakKeyDictionary[Store, str] = WeakKeyDictionary()
_SAVED = "(select value from local where key = '{}')"
# Each is SQL for a value that changes whenever one of those rows does.
_OF_FACTS, _OF_CARDS = _SAVED.format("facts_changed"), _SAVED.format("cards_changed")
_OF_RECORDS = (
    "(select coalesce(group_concat(part), '') from (select origin || count(*) || ':' || sum(seq) "
    f"as part from records where kind in ('{IDENTITY}', '{INSTRUCTION}', '{UNREAD}') "
    "group by origin))"
)
_GLANCE = (
    f"select {_SAVED.format(_STATE)}, {_OF_FACTS} || '/' || {_OF_CARDS} || '/' || {_OF_RECORDS}"
)


@dataclass
class _FileState:
    stat: list[int] | None = None  # as last written, or taken in
    stamps: str = ""  # of the rows that it shows; empty when it is due to be written
    revision: int = 0
    scrubbed: int = 0


@dataclass
class _State:
    stamps: str = ""
    files: dict[str, _FileState] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)  # for the next refresh to give


def refresh_mirror(store: Store, cancelled: Cancelled = never) -> list[str]:
    """Takes in the user's edits, then rewrites the files that changed. Returns messages, once.

    If it is cancelled, the files that it has not reached stay due.
    """
    return _patiently(store, False, cancelled)


def take_in_edits(store: Store) -> list[str]:
    """The same, but only if a file was edited. A long profile takes too long to write in a turn."""
    return _patiently(store, True, never)


def _patiently(store: Store, only_if_edited: bool, cancelled: Cancelled) -> list[str]:
    with setbacks() as failed:
        messages = _refresh(store, only_if_edited, cancelled)
    for error in failed:  # the files are a convenience, and must not stop a conversation
        repeated, _last_failure[store] = _last_failure.get(store) == str(error), str(error)
        return [] if repeated else [f"The files in {store.home / FOLDER} are behind. {error}"]
    if not only_if_edited:
        _last_failure.pop(store, None)
    return messages


def rewrite_mirror(store: Store) -> None:
    """Writes every file from the memory alone, so that none holds a forgotten word."""
    folder = store.home / FOLDER
    if not folder.is_dir():
        return
    with store.transaction(), explained(folder):
        state, _ = _glance(store)
        # Nothing says which words were forgotten, so typing that is not in memory yet can't stay.
        state.messages += [
            f"{folder / name} was saved just as something was being forgotten, so the edit was "
            "not taken. Please make it again."
            for name in _edited(store, state)
            if (folder / name).exists()
        ]
        _write_pages(store, state, scrubbing=True)
        for path in folder.iterdir():
            if _OURS.search(path.name) and path.name not in state.files and path.is_file():
                remove(path)


def _refresh(store: Store, only_if_edited: bool, cancelled: Cancelled) -> list[str]:
    with explained(store.home / FOLDER):
        state, stamps = _glance(store)
        behind = stamps != state.stamps and not only_if_edited
        if not (behind or state.messages or _edited(store, state)):
            return []
        # The edits are committed before any file is replaced, so a power cut loses no typing.
        messages = _take_in(store)
        with store.transaction():
            _write_pages(store, _glance(store)[0], scrubbing=False, cancelled=cancelled)
    return messages


def _glance(store: Store) -> tuple[_State, str]:
    saved, stamps = store.query(_GLANCE)[0]
    state = _State(**json.loads(saved or "{}"))
    state.files = {name: _FileState(**dict(file)) for name, file in vars(state)["files"].items()}
    return state, stamps


def _save(store: Store, state: _State) -> None:
    if store.local(_STATE) != asdict(state):
        store.set_local(_STATE, asdict(state))


def _stat(path: Path) -> list[int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return [found.st_mtime_ns, found.st_size, found.st_ino]


def _edited(store: Store, state: _State) -> list[str]:
    folder = store.home / FOLDER
    return [name for name, file in state.files.items() if _stat(folder / name) != file.stat]


def _read(path: Path) -> str:
    content = path.read_bytes() if path.exists() else b""
    try:
        text = content.decode(encoding_of(content), "replace")
    except EchoError:  # damaged, as by a power cut
        text = content.decode(errors="replace")
    return re.sub("\r\n?", "\n", text)


def _page(store: Store, name: str) -> Page:
    if match := _CARDS_FILE.fullmatch(name):
        return CardsPage(store, match[1])
    return {page.name: page for page in _fixed_pages(store)}[name]


def _fixed_pages(store: Store) -> list[Page]:
    return [IdentityPage(store), InstructionsPage(store), ProfilePage(store)]


def _take_in(store: Store) -> list[str]:
    with store.transaction():
        state, _ = _glance(store)
        messages, state.messages = state.messages, []
        for name in _edited(store, state):
            path, file = store.home / FOLDER / name, state.files[name]
            stat, text = _stat(path), _read(path)
            unfinished = split_end_mark(text)[1] is None
            if stat != _stat(path) or (
                stat and unfinished and abs(time.time() - stat[0] / 1e9) < SAVING_S
            ):
                continue
            shown_since = store.local(f"{_STATE}:{name}", {})
            problems = take_edits(_page(store, name), text, shown_since, file.scrubbed)
            messages += [f"{path}: {problem}" for problem in problems]
            file.stat, file.stamps, state.stamps = stat, "", ""
        _save(store, state)
    return messages


def _write_pages(
    store: Store, state: _State, scrubbing: bool, cancelled: Cancelled = never
) -> None:
    folder = store.home / FOLDER
    of_records, of_facts = store.query(f"select {_OF_RECORDS}, {_OF_FACTS}")[0]
    # A year that has lost all its cards keeps its file, which may be open in an editor.
    years = {match[1]: "" for name in state.files if (match := _CARDS_FILE.fullmatch(name))}
    for year, part in store.query(
        "select substr(first_at, 1, 4), origin || count(*) || ':' || sum(seq) from cards "
        "group by 1, origin"
    ):
        years[year] = years.get(year, "") + part
    pages = {
        page: of_facts if isinstance(page, ProfilePage) else "" for page in _fixed_pages(store)
    }
    pages |= {CardsPage(store, year): years[year] for year in sorted(years, reverse=True)}
    for page, own_stamps in pages.items():
        stamps = digest(f"{of_records}/{own_stamps}", 16)
        file = state.files.get(page.name)
        waiting = file and _stat(folder / page.name) != file.stat  # saved since it was taken in
        if scrubbing or not file or (file.stamps != stamps and not waiting):
            # A long page takes a while to gather, and as long again to lay out.
            items = [] if cancelled() else page.items()
            body = "" if cancelled() else render(page, items)
            if cancelled():
                _save(store, state)
                return
            file = state.files.setdefault(page.name, _FileState())
            _write_page(page, items, body, file, scrubbing)
            file.stamps = stamps
    _write_if_changed(folder / INDEX, render_index(pages))
    state.stamps = _glance(store)[1]
    _save(store, state)


def _write_page(
    page: Page, items: list[Item], body: str, file: _FileState, scrubbing: bool
) -> None:
    path = page.store.home / FOLDER / page.name
    if not _holds(path, f"{body}{end_mark(file.revision)}\n"):
        file.revision += 1
        file.scrubbed = file.revision if scrubbing else file.scrubbed
        write_privately(path, f"{body}{end_mark(file.revision)}\n")
        earlier = page.store.local(f"{_STATE}:{page.name}", {})
        shown_since = {item.key: earlier.get(item.key, file.revision) for item in items}
        page.store.set_local(f"{_STATE}:{page.name}", shown_since)
    else:  # an editor may have saved it, and not every editor syncs
        sync(path)
        sync(path.parent)
    file.stat = _stat(path)


def _holds(path: Path, text: str) -> bool:
    return path.exists() and path.read_bytes() == text.encode()


def _write_if_changed(path: Path, text: str) -> None:
    if not _holds(path, text):
        write_privately(path, text)
