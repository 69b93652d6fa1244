"""What a release wrote must open whole in every later one."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from lumen_common.settings import ChatSettings, SyncSettings
from lumen_host.link import keys
from lumen_memory.backup import check_memory
from lumen_memory.calendars import occurrences, pending
from lumen_memory.merge import answer, synchronize
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import Searcher, update_index
from lumen_memory.store import (
    INSTRUCTION,
    SYNCED,
    Store,
    all_turns,
    identity,
    list_cards,
    list_records,
    select_facts,
)
from lumen_memory.transfer import import_file

RELEASED = Path(__file__).with_name("released") / "format-1"


@pytest.fixture
def old(home):
    shutil.copytree(RELEASED / "home", home, dirs_exist_ok=True)
    with closing(sqlite3.connect(home / "memory.db")) as released:
        released.executescript((RELEASED / "memory.sql").read_text(encoding="utf-8"))
    with Store(home) as store:
        yield store


def assert_whole(store, embedder):
    lines = map(json.loads, (RELEASED / "archive.jsonl").read_bytes().splitlines())
    archived = [line for line in lines if "table" in line]
    for table in SYNCED:
        written = {line["row"]["id"]: line["row"] for line in archived if line["table"] == table}
        found = {row["id"]: dict(row) for row in store.query(f"select * from {table}")}
        assert written and found.keys() == written.keys()
        assert all(found[key].items() >= row.items() for key, row in written.items())
    texts = [turn.shown for turn in all_turns(store)]
    assert {"I like sailing.", "我喜欢围棋。"} < set(texts) and "quince77" not in str(texts)
    homes = [(fact.value, fact.current) for fact in select_facts(store, "topic = 'home'")]
    assert homes == [("Ludlow", False), ("Penrith", True)]
    assert "Penrith" in list_cards(store)[0].text
    assert identity(store)["name"] == "Tansy"
    assert "metric" in list_records(store, INSTRUCTION)[0].data["text"]
    assert [(r.text, r.when.date()) for r in pending(store)] == [
        ("renew the mooring", date(2031, 3, 3))
    ]
    assert occurrences(store, date(2031, 3, 5), date(2031, 3, 5))[0].title == "Wind quintet"
    update_index(store, embedder)
    for query, kind, word in (("stoneware", "document", "1240"), ("bassoon", "turn", "I play")):
        assert word in Searcher(store, embedder).search(query, limit=1, kinds=[kind])[0].text


def test_a_home_of_format_1(old, home, embedder):
    assert refresh_mirror(old) == [] and check_memory(home)
    assert_whole(old, embedder)
    assert (ChatSettings.load(home).pause_minutes, SyncSettings.load(home).port) == (45, 7400)
    assert [laptop.name for laptop in keys.pairings(home, keys.Laptop)] == ["study"]
    assert [device.token for device in keys.pairings(home, keys.Device)] == ["sample"]


def test_its_journal_still_syncs(old, tmp_path, embedder):
    with Store(tmp_path) as laptop:
        synchronize(laptop, lambda name, body: answer(old, name, body))
        assert_whole(laptop, embedder)


def test_an_archive_of_format_1(store, embedder):
    report = import_file(store, RELEASED / "archive.jsonl")
    assert (report.error, report.problems) == (None, [])
    assert_whole(store, embedder)
