"""A real Echo on a small disk that something else has filled, so that writes get ENOSPC."""

import json
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from support.power.shim import SmallDisk

from lumen_memory.backup import check_memory
from lumen_memory.calendars import Reminder, save
from lumen_memory.store import Claim, add_fact, append, list_backups
from lumen_memory.store.reserve import RESERVE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It uses LD_PRELOAD and /proc.")
MB = 2**20


@pytest.fixture
def disk(tmp_path, home):
    return SmallDisk(tmp_path)


@pytest.fixture
def full(disk, opened):
    """A home with a reminder that is due, and a megabyte that could be forgotten."""
    home = disk.root / "home"
    with opened(home) as memory:
        memory.live(3)
        said = append(memory, "talk", None, "user", "I live in Ludlow.")
        add_fact(
            memory,
            Claim("user", "lives in", "Ludlow", "You live in Ludlow.", "home"),
            said,
            (0, 17),
        )
        memory.query("delete from unlearned")
        for n in range(10):
            memory.tell(f"Ledger{'x' * 99_000} medlar42 {n}", conversation="paste")
        save(memory, Reminder("air the tent", datetime.now() - timedelta(seconds=5)))
        memory.settle()
        memory.back_up()
        memory.tell("I keep a heron.", "a heron")  # the disk filled before these were worked on
        append(memory, "talk", None, "user", "I play the oboe.")
        memory.keep_reserve()
    disk.environment["LUMEN_HOME"] = str(home)
    disk.leave(0)
    return home


class Chat(subprocess.Popen):
    def __init__(self, disk):
        command = [Path(sys.executable).with_name("lumen"), "chat", "--jsonl"]
        super().__init__(command, stdin=-1, stdout=-1, encoding="utf-8", env=disk.environment)
        self.heard = []
        assert self.until("ready", "error") == {"ready": True}

    def say(self, text):
        print(json.dumps({"text": text}), file=self.stdin, flush=True)
        answer = self.until("reply", "error")
        assert "error" not in answer
        return answer["reply"]

    def until(self, *keys):
        for line in map(json.loads, self.stdout):
            self.heard.append(line)
            if line.keys() & set(keys) or line.get("event") in keys:
                return line
        return None


def test_echo_starts_rings_answers_and_forgets(disk, full, opened, files_holding):
    with Chat(disk) as chat:
        assert "air the tent" in chat.until("reminder")["text"]
        disk.leave(0)
        assert "42" in chat.say("What is 6 times 7?")
        assert "Ludlow" in chat.say("Where do I live?")
        assert chat.say("Why is the sky blue?")
        assert "full" in chat.say("I work as a cooper.")
        assert "full" in chat.say("Remind me in an hour to wax the oars.")
        assert sum("haven't kept" in line.get("text", "") for line in chat.heard) == 5
        assert chat.say("What did we talk about today?")
        chat.say("Forget quince77.")
        chat.say("yes")
        assert files_holding("quince77", full) == [] and list_backups(full)[0].number
        disk.leave(MB)
        chat.say("Remind me in an hour to oil the hinge.")
        chat.stdin.close()
        chat.until()
    assert chat.returncode == 0 and sum(each.get("event") == "reminder" for each in chat.heard) == 1
    with opened(full) as memory:
        kept = str(memory.rows())
    assert "oars" not in kept and "cooper" not in kept and "oil the hinge" in kept


def test_forgetting_makes_room(disk, full, run, files_holding):
    used, reserved = disk.used(), (full / RESERVE).stat().st_size
    done = run("lumen-host", "memory", "forget", "medlar42", "--yes", env=disk.environment)
    assert (done.returncode, done.stderr) == (0, "")
    assert files_holding("medlar42", full) == [] and list_backups(full)[0].number
    assert reserved > (full / RESERVE).stat().st_size > 4 * MB and check_memory(full)
    assert disk.used() - (full / RESERVE).stat().st_size < used - reserved - MB


def test_with_no_reserve_it_still_opens_and_goes_on_once_there_is_room(disk, full, run):
    (full / RESERVE).unlink()
    disk.leave(0)
    program = f"""
from pathlib import Path
from lumen_common.errors import DiskFullError
from lumen_memory.store import Store, all_turns, append
with Store(Path({str(full)!r})) as first, Store(first.home) as second:
    try:
        append(first, "talk", None, "user", "Too soon.")
    except DiskFullError:
        Path({disk.environment["DISK_SIZE"]!r}).write_text(str(2**30))
    append(first, "talk", None, "user", "Room at last.")
    print([turn.text[:20] for turn in all_turns(second)])
"""
    said = run("python", "-c", program, env=disk.environment).stdout
    assert "Ludlow" in said and "Room at last." in said and "Too soon" not in said


def test_a_damaged_memory_is_recovered(disk, full, run):
    with (full / "memory.db").open("r+b") as file:
        file.write(bytes(100))
    assert "saved 18 turns" in run("lumen-host", "memory", "recover", env=disk.environment).stdout


def test_the_reserve_leaves_half_of_the_room_and_does_not_creep(store, home, monkeypatch):
    def free(_):
        return 6 * MB - sum(path.stat().st_size for path in home.glob(RESERVE))

    monkeypatch.setattr("lumen_memory.store.reserve.free_bytes", free)
    for _ in range(3):
        store.keep_reserve()
        assert (home / RESERVE).stat().st_size == 3 * MB
