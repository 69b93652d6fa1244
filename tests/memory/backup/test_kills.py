"""Each job is killed at points spread over its SQL, and must then finish as if it had not been."""

import json
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lumen_common.errors import DamagedError
from lumen_memory.backup import check_memory, recover
from lumen_memory.forget import scrub
from lumen_memory.store import Store, append
from lumen_memory.transfer import importer

KILLS = int(os.environ.get("KILLS", "4"))
RELEASED = Path(__file__).parents[2] / "memory" / "released" / "format-1" / "memory.sql"
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def in_a_child(job, folder, dies_at=None):
    """Returns how many points it passed: statements, syncs of a file and renamings."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        with open(reading) as pipe:
            passed = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status == (0 if passed else -signal.SIGKILL)
        return int(passed or 0)
    status = 1
    try:
        passed, connect = 0, sqlite3.connect

        def point(weight=1):
            nonlocal passed
            passed += weight
            if dies_at and passed >= dies_at:
                os.kill(os.getpid(), signal.SIGKILL)

        def traced(*arguments, **options):
            connection = connect(*arguments, **options)
            # What reaches the disk counts for more, so that more kills fall beside it.
            connection.set_trace_callback(lambda sql: point(30 if sql == "COMMIT" else 1))
            return connection

        def after(act):
            return lambda *arguments: (act(*arguments), point(200))[0]

        sqlite3.connect, os.replace, os.fsync = traced, after(os.replace), after(os.fsync)
        job(folder)
        os.write(writing, str(passed).encode())
        status = 0
    finally:
        os._exit(status)


@pytest.fixture
def killed(home, tmp_path):
    """Copies of the home, in each of which the job was killed at another point."""

    def copies(job):
        points = in_a_child(job, shutil.copytree(home, tmp_path / "whole"))
        for n in range(KILLS):
            folder = shutil.copytree(home, tmp_path / f"killed-{n}")
            in_a_child(job, folder, dies_at=max(1, int(points * (n + 0.5) / KILLS)))
            yield folder

    return copies


def test_import(killed, opened, tmp_path, monkeypatch):
    monkeypatch.setattr(importer, "_ITEMS_AT_ONCE", 10)
    texts, path = [f"Plank {n} is oak." for n in range(40)], tmp_path / "talk.jsonl"
    lines = ({"role": "user", "text": text, "at": "2026-01-01T09:00Z"} for text in texts)
    path.write_text("\n".join(map(json.dumps, lines)))

    def job(folder):
        with opened(folder) as memory:
            importer.import_file(memory, path)
            memory.settle()
            return memory.texts(), memory.value("select count(distinct conversation) from entries")

    for folder in killed(job):
        assert job(folder) == (texts, 1) and check_memory(folder) == 40


def test_forgetting_is_all_or_nothing(memory, killed, opened, files_holding):
    memory.back_up()
    texts = memory.texts()
    memory.close()

    def job(folder):
        with opened(folder) as copy:
            copy.forget("quince77")

    finished = 0
    for folder in killed(job):
        with opened(folder) as copy:
            scrub(copy)
            if copy.texts() != texts:
                finished += 1
                assert copy.texts() == [*texts[:-1], "… and the gate sticks."]
        assert bool(files_holding("quince77", folder)) == (not finished)
        check_memory(folder)
    assert finished


def test_sync(opened, killed, home, files_holding):
    with opened() as device, opened(home / "laptop") as laptop:
        laptop.sync(device.live(10))
        laptop.forget("quince77")
        laptop.tell("From the laptop.")
        device.tell("From the desk.")

    def job(folder):
        with opened(folder) as device, opened(folder / "laptop") as laptop:
            laptop.sync(device)
            assert device.rows() == laptop.rows()
            return device.texts()

    for folder in killed(job):
        texts = job(folder)
        assert len(texts) == 14 and {"From the laptop.", "From the desk."} < set(texts)
        assert files_holding("quince77", folder) == []


def test_migration(killed, home):
    with closing(sqlite3.connect(home / "memory.db")) as released:
        released.executescript(RELEASED.read_text(encoding="utf-8"))
        turns = released.execute("select count(*) from entries where kind = 'turn'").fetchone()[0]
    for folder in killed(lambda folder: Store(folder).close()):
        assert check_memory(folder) == turns
        with Store(folder) as store:
            assert store.local("facts_changed") == 0


def test_birth(killed):
    for folder in killed(lambda folder: Store(folder).close()):
        assert check_memory(folder) == 0


def test_backup_and_recovery(opened, killed, home):
    with opened() as memory:
        memory.live(10).back_up()
        memory.tell("After the backup.")
        texts = memory.texts()

    def job(folder):
        with opened(folder) as copy:
            copy.back_up()
        with (folder / "memory.db").open("r+b") as file:
            file.write(bytes(100))
        recover(folder)

    for folder in killed(job):
        try:
            check_memory(folder)
        except DamagedError:
            recover(folder)
        with opened(folder) as copy:
            assert copy.texts() == texts


class Recorded:
    """The real embedder's answers, for a forked child, in which its threads would not run."""

    def __init__(self, embedder):
        self.name, self._embedder, self._known = embedder.name, embedder, {}

    def embed(self, texts):
        if tuple(texts) not in self._known:
            self._known[tuple(texts)] = self._embedder.embed(texts)
        return self._known[tuple(texts)]


def test_consolidation(opened, killed, embedder, readers, labelled, home, tmp_path):
    from lumen_memory.store import select_facts
    from lumen_mind.idle import consolidate
    from lumen_mind.learn import Learner

    recorded = Recorded(embedder)
    said = ["I work at {employer|Velmont}.", "I own a {thing|kayak}.", "I joined {employer|Quarn}."]
    with opened() as memory:
        for n, text in enumerate(said):
            append(memory, f"talk {n}", None, "user", labelled(f"<tell>{text}"))

    def job(folder):
        with opened(folder) as copy:
            consolidate(copy, recorded, Learner(copy, *readers))
            facts = [(fact.value, fact.current) for fact in select_facts(copy)]
            cards = [row["text"] for row in copy.rows()["cards"]]
            return facts, cards, copy.value("select count(*) from passages where embedder")

    expected = job(shutil.copytree(home, tmp_path / "unharmed"))
    assert ("Velmont", False) in expected[0]
    for folder in killed(job):
        assert job(folder) == expected
