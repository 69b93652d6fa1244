import shutil
from datetime import timedelta

import pytest

from lumen_common.clock import Clock
from lumen_common.errors import EchoError
from lumen_memory.backup import Upkeep, upkeep
from lumen_memory.forget import scrubbing
from lumen_memory.store import SYNCED, backup_steps, backups, edit_card, list_backups, list_cards


def rows_in(backup):
    with backups.opened(backup.path) as copy:
        return {t: copy.execute(f"select * from {t} order by id").fetchall() for t in SYNCED}


def as_tuples(rows):
    return {table: [tuple(row.values()) for row in found] for table, found in rows.items()}


def rest(keeper):
    return sum(1 for _ in iter(keeper.step, False))


def wait(store, **length):
    store.clock = Clock(store.clock.now() + timedelta(**length))


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(backups, "_ROWS_A_STEP", 25)


def test_the_oldest_becomes_the_newest_and_holds_every_row(memory):
    for n in range(5):
        memory.tell(f"Day {n}.")
        memory.back_up()
    found = list_backups(memory.home)
    assert [backup.number for backup in found] == [5, 4, 3]
    assert rows_in(found[0]) == as_tuples(memory.rows())
    assert len(rows_in(found[2])["entries"]) == len(memory.texts()) - 2


def test_only_what_changed_is_written(memory, home):
    (home / "settings.toml").write_text("[backups]\nkeep = 1")
    memory.live(400).back_up()
    path = list_backups(home)[0].path
    before = path.read_bytes()
    memory.tell("One more.")
    memory.back_up()
    after = path.read_bytes()
    changed = [n for n in range(0, len(after), 4096) if before[n : n + 4096] != after[n : n + 4096]]
    assert len(changed) <= 8 < len(after) / 4096 / 5


def test_a_backup_is_due_after_an_hour_and_a_change(memory, home, disk_state):
    keeper = Upkeep(memory)
    assert rest(keeper) > 8
    memory.tell("Soon after.")
    assert not rest(keeper)
    wait(memory, minutes=61)
    assert rest(keeper)
    before = disk_state(home)
    wait(memory, days=30)
    assert not rest(keeper) and not rest(Upkeep(memory))
    assert disk_state(home) == before and len(list_backups(home)) == 2


def test_what_a_sync_brings_counts_as_a_change(memory, opened, tmp_path):
    keeper = Upkeep(memory)
    rest(keeper)
    with opened(tmp_path / "laptop") as laptop:
        laptop.tell("Typed elsewhere.")
        laptop.sync(memory)
    wait(memory, days=-400)
    assert rest(keeper)
    assert rows_in(list_backups(memory.home)[0]) == as_tuples(memory.rows())


def test_backups_can_be_off_and_hold_no_passwords(memory, home, files_holding):
    for name in ("mail-password", "home-assistant-token", "mcp.json"):
        (home / name).write_text("hush-hush")
    memory.back_up()
    assert files_holding("hush-hush", home / "backups") == []
    (home / "settings.toml").write_text("[backups]\nkeep = 0")
    memory.tell("Later.")
    wait(memory, hours=2)
    assert rest(Upkeep(memory)) == 1
    assert list_backups(home) == []


def test_a_nearly_full_disk_is_left_to_new_turns(memory, home, monkeypatch):
    usage = shutil.disk_usage(home)._replace(free=backups.SPARE_BYTES - 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    keeper = Upkeep(memory)
    with pytest.raises(EchoError, match="too full for a backup"):
        keeper.step()
    assert not keeper.step() and list_backups(home) == []


def test_a_damaged_backup_is_made_anew(memory, home):
    memory.back_up()
    list_backups(home)[0].path.write_bytes(b"noise" * 2000)
    memory.back_up()
    assert [rows_in(backup) for backup in list_backups(home)] == [as_tuples(memory.rows())]


def test_forgetting_reaches_backups_and_the_cache_and_spares_the_rest(memory, home, files_holding):
    card = list_cards(memory)[0]
    edit_card(memory, card, "An earlier wording with quince77.")
    memory.back_up()
    edit_card(memory, card, "A later wording.")
    memory.back_up()
    (home / "backups" / "backup-7.db").write_bytes(b"damaged, with quince77 " * 400)
    (home / "cache" / "model").mkdir(parents=True)
    (home / "cache" / "model" / "state").write_bytes(b"\x01\x02")
    memory.forget("quince77")
    assert files_holding("quince77") == [] and not any((home / "cache").iterdir())
    assert [rows_in(backup) for backup in list_backups(home)] == [as_tuples(memory.rows())] * 2


@pytest.mark.parametrize("steps", [1, 3, 5, 8])
def test_forgetting_in_the_middle_of_a_backup(memory, steps, files_holding):
    making = backup_steps(memory)
    for _ in range(steps):
        next(making)
    memory.forget("quince77")
    list(making)
    assert files_holding("quince77") == []
    assert rows_in(list_backups(memory.home)[0])["entries"] == as_tuples(memory.rows())["entries"]


def test_a_large_memory_is_rewritten_after_a_rest(memory, monkeypatch, files_holding):
    monkeypatch.setattr(scrubbing, "REWRITTEN_AT_ONCE", 0)
    keeper, statements = Upkeep(memory), []
    rest(keeper)
    memory.live(300).connection.set_trace_callback(statements.append)
    memory.forget("quince77")
    rest(keeper)
    assert "vacuum" not in statements and "quince77" not in str(memory.rows())
    monkeypatch.setattr(upkeep, "REST_BEFORE_REWRITE_S", 0)
    assert keeper.step(lambda: True) and memory.local("rewrite_due")
    rest(keeper)
    assert not memory.local("rewrite_due") and files_holding("quince77") == []


def test_words_that_only_a_backup_still_holds_can_be_forgotten(memory, run, files_holding):
    card = list_cards(memory)[0]
    edit_card(memory, card, "About medlar jelly.")
    memory.back_up()
    edit_card(memory, card, "About pears.")
    assert run("lumen-host", "memory", "forget", "medlar", "--yes").stdout == "Erased.\n"
    assert files_holding("medlar") == []
