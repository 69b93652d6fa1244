"""What Echo is doing when the plug is pulled. Each runs once, under disk.c, and marks its promises.

Run as `python -m support.power.workloads FOLDER NAME...`, it leaves a log for each in FOLDER.
"""

import os
import sqlite3
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

from lumen_common import never
from lumen_common.home import CACHE, DAMAGED, find_home, remove, sync, write_privately
from lumen_common.settings import save_setting
from lumen_memory.forget import erase, plan_for_text
from lumen_memory.merge import answer, synchronize
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import update_index
from lumen_memory.store import (
    FILE_NAME,
    Claim,
    Store,
    add_fact,
    append,
    backup_steps,
    connection,
    update_next_card,
)
from support.power.promises import changing, mark, promise, start

RELEASED = Path(__file__).parents[3] / "tests" / "memory" / "released" / "format-1"
SECRETS = ("quince77", "medlar42")


def turn(home: Path) -> None:
    """A newborn Echo, with its real models, from its first start to its clean stop."""
    from lumen_mind.dialogue import Remembered, Reply
    from lumen_mind.run import Mind

    home.rmdir()
    _begin()
    with closing(Mind(find_home(home), "smollm2-135m")) as mind:
        mind.wake()
        for text in ("I live in Ludlow.", "Remind me in an hour to feed the hens.", "What is 6*7?"):
            for event in mind.respond(text):
                if isinstance(event, Remembered | Reply):
                    promise(home, "turn", text)
                if isinstance(event, Reply):
                    promise(home, "turn", event.text)
        while mind.idle(never):
            pass


def forgetting(home: Path) -> None:
    """The secrets are in every kind of copy that Echo keeps, and in an editor's."""
    with _lived_in(home, SECRETS) as store:
        for copy in (f"{CACHE}/opening", f"{DAMAGED}/1/{FILE_NAME}", "memory/profile.md~"):
            write_privately(home / copy, SECRETS[0])
        _begin()
        for secret in SECRETS:
            _forget(store, secret)
            _tell(store, f"Something new, number {SECRETS.index(secret)}.")


def backup(home: Path) -> None:
    """The first, a second, and then the first again, brought up to date in place."""
    save_setting(home, "backups", "keep", 2)
    with _lived_in(home, backed_up=False) as store:
        _begin()
        for n in range(3):
            _tell(store, text := f"Before backup {n}.")
            list(backup_steps(store))
            promise(home, "backed up", text)


def syncing(home: Path) -> None:
    """Both lose power. The laptop has forgotten something, and has changed a skill."""
    skill, laptop_home = "skills/tea/SKILL.md", find_home(home.with_name("laptop"))
    with _lived_in(home, SECRETS[:1]) as device, Store(laptop_home) as laptop:
        write_privately(laptop_home / skill, "Steep it.")
        sync_with(laptop, device)
        promise(home, "file", skill, "Steep it.")
        write_privately(laptop_home / skill, "Steep it well.")
        promise(laptop_home, "file", skill, "Steep it well.")
        _forget(laptop, SECRETS[0])
        _tell(laptop, "From the laptop.")
        _tell(device, "From the desk.")
        _begin()
        with (
            changing(home, "secret", SECRETS[0], False),
            changing(home, "file", skill, "Steep it well."),
        ):
            sync_with(laptop, device)
        promise(home, "turn", "From the laptop.")
        promise(laptop_home, "turn", "From the desk.")


def migration(home: Path) -> None:
    """The first start on a home of the first release."""
    for path in (path for path in (RELEASED / "home").rglob("*") if path.is_file()):
        write_privately(home / path.relative_to(RELEASED / "home"), path.read_bytes())
    with closing(sqlite3.connect(home / FILE_NAME)) as released:
        released.executescript((RELEASED / "memory.sql").read_text(encoding="utf-8"))
        released.execute("pragma journal_mode = wal")
    for kind, name in (("turn", "I like sailing."), ("turn", "我喜欢围棋。"), ("fact", "Penrith")):
        promise(home, kind, name)
    promise(home, "setting", "pause_minutes", 45)
    _begin()
    start(home).close()


def settings(home: Path) -> None:
    """A setting, a secret that is given and withdrawn, and an export."""
    from lumen_host.commands.main import lumen_host

    _lived_in(home, backed_up=False).close()
    save_setting(home, "chat", "pause_minutes", 10)
    promise(home, "setting", "pause_minutes", 10)
    _begin()
    for minutes in (20, 30):
        with changing(home, "setting", "pause_minutes", minutes):
            save_setting(home, "chat", "pause_minutes", minutes)
    with changing(home, "file", "keys/token", "open sesame"):
        write_privately(home / "keys" / "token", "open sesame")
    with changing(home, "file", "keys/token", None):
        remove(home / "keys" / "token")
    os.environ["LUMEN_HOME"] = str(home)
    for name in ("first.jsonl", "second.jsonl"):  # the first shows what the second must hold
        same = (home / "first.jsonl").read_text("utf-8") if name != "first.jsonl" else None
        if same:
            mark("may be", home.name, "file", name, same)
        lumen_host(["memory", "export", "--output", str(home / name)], standalone_mode=False)
        promise(home, "file", name, (home / name).read_text("utf-8"))


def editing(home: Path) -> None:
    """An editor that syncs nothing adds a line to the profile, and then deletes one."""
    profile = home / "memory" / "profile.md"
    with _lived_in(home, SECRETS[:1], backed_up=False) as store:
        promise(home, "fact", SECRETS[0])
        _begin()
        _save(profile, profile.read_text("utf-8").replace("## You\n", "## You\n\n- plays: chess\n"))
        refresh_mirror(store)
        promise(home, "fact", "chess")
        lines = profile.read_text("utf-8").splitlines(keepends=True)
        with changing(home, "fact", SECRETS[0], False):
            _save(profile, "".join(line for line in lines if SECRETS[0] not in line))
            refresh_mirror(store)
        _tell(store, "I keep bees.", "bees")
        refresh_mirror(store)


def recovery(home: Path) -> None:
    """A start that finds the memory damaged, with some turns still in its write-ahead log."""
    with _lived_in(home, SECRETS[:1]) as store:
        _forget(store, SECRETS[0])
        store.query("pragma wal_checkpoint(truncate)")
        _tell(store, "Only in the log.")
        files = {name: (home / name).read_bytes() for name in (FILE_NAME, f"{FILE_NAME}-wal")}
    for name, content in files.items():
        (home / name).write_bytes(content)
    with (home / FILE_NAME).open("r+b") as file:
        file.write(bytes(100))
    _begin()
    start(home, damaged=True).close()


def fetching(home: Path) -> None:
    """A model is downloaded, from a server on this machine. Half a model would never load."""
    from lumen_models.catalogue import Listing, fetch

    class Files(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            pass

    (home / "tiny.gguf").write_text(weights := "weights " * 400)
    os.environ["LUMEN_MODELS"] = str(home / "models")
    with HTTPServer(("127.0.0.1", 0), partial(Files, directory=str(home))) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        item = Listing("tiny", "chat", site, ["tiny.gguf"], ["en"], "MIT", 1)
        _begin()
        with changing(home, "file", str(item.path.relative_to(home)), weights):
            fetch(item, lambda _: None)
        server.shutdown()
    del os.environ["LUMEN_MODELS"]


WORKLOADS: dict[str, Callable[[Path], None]] = {
    work.__name__: work
    for work in (
        turn, forgetting, backup, syncing, migration, settings, editing, recovery, fetching
    )
}  # fmt: skip


def sync_with(laptop: Store, device: Store) -> None:
    synchronize(laptop, lambda name, body: answer(device, name, body))


def _begin() -> None:
    """All before this is on the disk, and the power may go from here on."""
    mark("begin")


def _lived_in(home: Path, secrets: tuple[str, ...] = (), *, backed_up: bool = True) -> Store:
    store = Store(home)
    for n in range(24):  # enough for a profile of several sectors
        _tell(store, f"I keep crate {n} of pears. 第{n}箱。", f"crate {n}")
    for secret in secrets:
        _tell(store, f"My padlock word is {secret}.", secret, promised=False)
        promise(home, "secret", secret)
    while update_next_card(store):
        pass
    update_index(store, None)
    refresh_mirror(store)
    if backed_up:
        list(backup_steps(store))
    return store


def _tell(store: Store, text: str, value: str = "", *, promised: bool = True) -> None:
    with store.transaction():
        entry = append(store, "talk", None, "user", text)
        if value:
            add_fact(
                store, Claim("user", "keeps", value, f"You keep {value}."), entry, (0, len(text))
            )
    if promised:
        promise(store.home, "turn", text)
    if promised and value:
        promise(store.home, "fact", value)


def _forget(store: Store, secret: str) -> None:
    with changing(store.home, "secret", secret, False):
        erase(store, plan_for_text(store, secret))


def _save(path: Path, text: str) -> None:
    (draft := path.with_name("draft")).write_text(text, "utf-8")
    draft.replace(path)


def record(folder: str, *names: str) -> None:
    if os.environ.get("SYNCHRONOUS_OFF"):
        connection.PRAGMAS.append("synchronous = off")
    for name in names:
        (root := Path(folder) / name).mkdir()
        os.environ.update(DISK_ROOT=str(root), DISK_LOG=f"{root}.log")
        sync(root)
        (home := root / "home").mkdir()
        WORKLOADS[name](home)


if __name__ == "__main__":
    record(*sys.argv[1:])
