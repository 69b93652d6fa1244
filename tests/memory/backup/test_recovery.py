import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from lumen_common.errors import DamagedError, EchoError
from lumen_memory.backup import check_memory, recover
from lumen_memory.forget import bury_cuts, plan_for_text, scrub
from lumen_memory.search import Searcher
from lumen_memory.store import append, get_record, put_record, remove_record, set_identity, sharing

PAGE = 4096


def overwrite(home, offset, content):
    with (home / "memory.db").open("r+b") as file:
        file.seek(offset)
        file.write(content)


def wreck_root(home, table):
    with closing(sqlite3.connect(home / "memory.db")) as db:
        ((root,),) = db.execute("select rootpage from sqlite_master where name = ?", [table])
    overwrite(home, (root - 1) * PAGE, b"\xff" * PAGE)


def wreck_pages_with(home, text):
    content = (home / "memory.db").read_bytes()
    for offset in range(0, len(content), PAGE):
        if text.encode() in content[offset : offset + PAGE]:
            overwrite(home, offset, bytes(PAGE))


@pytest.mark.parametrize(
    "damage", [lambda home: overwrite(home, 0, bytes(PAGE)), lambda h: wreck_root(h, "entries")]
)
def test_all_is_saved_when_only_the_way_to_it_is_lost(memory, opened, home, damage):
    remove_record(memory, set_identity(memory, "place", "the attic"))
    memory.forget("quince77")
    memory.set_local("off_record", True)
    rows, replica = memory.rows(), memory.replica
    memory.close()
    damage(home)
    damaged = (home / "memory.db").read_bytes()
    with pytest.raises(DamagedError):
        check_memory(home)
    recovery = recover(home)
    assert "saved 62 turns, 60 facts, 1 other record from the file" in recovery.summary()
    assert (recovery.damaged_copy / "memory.db").read_bytes() == damaged
    with opened() as healed:
        assert healed.rows() == rows and healed.replica != replica
        assert healed.local("off_record")
        assert not healed.value("select 1 from uncarded")
        assert "gate sticks" in Searcher(healed, None).search("gate", limit=1)[0].text


def test_turns_that_are_only_in_the_log_are_saved(memory, opened, home, tmp_path):
    memory.query("pragma wal_checkpoint(truncate)")
    memory.tell("Said just before the power cut.")
    crashed = shutil.copytree(home, tmp_path / "crashed")
    (crashed / "memory.db").write_bytes(b"")
    with pytest.raises(DamagedError):
        opened(crashed)
    recover(crashed)
    with opened(crashed) as healed:
        assert "Said just before the power cut." in healed.texts()


def test_a_backup_fills_the_gaps_and_lost_facts_are_learned_again(memory, opened, home):
    memory.tell("Nothing much today.")
    memory.back_up()
    memory.tell("I have a new canoe.", "canoe")
    texts = memory.texts()
    memory.close()
    for text in ("Crate 20 holds", "You keep crate 20.", "You keep canoe."):
        wreck_pages_with(home, text)
    recovery = recover(home)
    assert recovery.restored["turn"] and recovery.restored["fact"]
    with opened() as healed:
        assert healed.texts() == texts
        waiting = healed.query("select text from unlearned join entries on id = entry")
        assert [row[0] for row in waiting] == ["I have a new canoe."]


def test_a_missing_file_is_no_new_birth(memory, home, run):
    assert "Backed up" in run("lumen-host", "memory", "backup").stdout
    memory.close()
    (home / "memory.db").unlink()
    refused = run("lumen", "memory", "check")
    assert refused.returncode == 1 and "memory recover" in refused.stderr
    assert "62 turns, 61 facts, 1 other record more" in run("lumen", "memory", "recover").stdout
    assert "nothing was changed" in run("lumen-host", "memory", "recover").stdout


def test_a_recovered_device_syncs_and_its_new_writes_win(memory, opened, home, tmp_path):
    memory.back_up()
    for n in range(30):
        memory.tell(f"Only the laptop will have sheet {n}.")
    put_record(memory, "note", {"text": "old"}, identity="note")
    with opened(tmp_path / "laptop") as laptop:
        laptop.sync(memory)
        texts = memory.texts()
        memory.close()
        (home / "memory.db").write_bytes(b"noise" * 5000)
        recover(home)
        with opened() as healed:
            healed.tell("After the recovery.")
            put_record(healed, "note", {"text": "new"}, identity="note")
            laptop.sync(healed)
            assert healed.rows() == laptop.rows()
            assert healed.texts() == [*texts, "After the recovery."]
            assert get_record(laptop, "note").data == {"text": "new"}
    assert (home / "damaged" / "1" / "memory.db").exists()


@pytest.mark.parametrize("backed_up", [True, False])
def test_what_was_forgotten_stays_so_without_its_tombstones(
    memory, opened, home, tmp_path, files_holding, backed_up
):
    with opened(tmp_path / "laptop") as laptop:
        laptop.sync(memory)
        if backed_up:
            memory.back_up()
        memory.forget("quince77")
        memory.close()
        wreck_root(home, "tombstones")
        recover(home)
        with opened() as healed:
            laptop.sync(healed)
            assert healed.rows() == laptop.rows()
    assert files_holding("quince77", tmp_path) == []


def test_forgetting_takes_the_damaged_copy(memory, opened, home, files_holding):
    memory.close()
    wreck_root(home, "facts")
    recover(home)
    with opened() as healed:
        healed.forget("quince77")
    assert files_holding("quince77") == [] and not (home / "damaged").exists()


def test_a_forgetting_that_the_damage_stopped_is_finished(memory, home, files_holding):
    memory.back_up()
    bury_cuts(memory, plan_for_text(memory, "quince77").core)
    memory.close()
    wreck_root(home, "cards")
    assert "so it is not kept" in recover(home).summary()
    assert files_holding("quince77") == []


def test_recovery_waits_until_the_memory_is_closed(memory, home, monkeypatch):
    monkeypatch.setattr(sharing, "PATIENCE_S", 0)
    with pytest.raises(EchoError, match="Stop Echo"):
        recover(home)


def test_any_damage_is_named_or_harmless_and_a_backup_mends_it(memory, opened, home, tmp_path):
    memory.forget("quince77")
    memory.back_up()
    texts, chance = memory.texts(), random.Random(1)
    memory.close()
    size = (home / "memory.db").stat().st_size
    for trial in range(8):
        hurt = shutil.copytree(home, tmp_path / str(trial))
        if trial % 4 == 0:
            with (hurt / "memory.db").open("r+b") as file:
                file.truncate(chance.randrange(size))
        for _ in range(trial % 4 * 4):
            noise = chance.randbytes(512) if trial % 2 else bytes(512)
            overwrite(hurt, chance.randrange(size // 512) * 512, noise)
        try:
            check_memory(hurt)
        except DamagedError:
            recover(hurt)
            check_memory(hurt)
        with opened(hurt) as healed:
            scrub(healed)
            assert healed.texts() == texts
            append(healed, "talk", None, "user", "Still here.")
