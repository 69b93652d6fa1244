"""A real Echo on a disk that is full, read-only or damaged, and what it leaves on a sound one."""

import ctypes
import json
import os
import resource
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from lumen_common import never
from lumen_common.errors import EchoError
from lumen_common.home import write_privately
from lumen_memory.backup import recover
from lumen_memory.forget import scrub
from lumen_mind.run import Mind

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It uses Linux's limits.")
NO_LIMIT = resource.RLIM_INFINITY


def limit_files(size, process=0):
    """No file may be written past this size, which is how a full disk looks to a program."""
    resource.prlimit(process, resource.RLIMIT_FSIZE, (size, NO_LIMIT))


def obey_permissions():
    """Takes from root, for the next program, its right to write to read-only files."""
    drop_capability, override_permissions = 24, 1
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0) == 0


class Chat:
    def __init__(self):
        command = [Path(sys.executable).with_name("lumen"), "chat", "--jsonl"]
        self.process = subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, encoding="utf-8")
        self.notices = []
        assert self._answer() == {"ready": True}

    def say(self, text):
        print(json.dumps({"text": text}), file=self.process.stdin, flush=True)
        return self._answer()

    def close(self):
        errors = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0 and "Traceback" not in errors

    def _answer(self):
        for line in map(json.loads, self.process.stdout):
            if line.keys() & {"ready", "reply", "error"}:
                return line
            self.notices += [line["text"]] if "event" in line else []
        return self.process.stderr.read()


def test_echo_recovers_at_start_and_outlasts_a_full_disk(opened, home):
    with opened() as memory:
        memory.live(3)
    with (home / "memory.db").open("r+b") as file:
        file.write(bytes(512))
    with closing(Chat()) as chat:
        assert "42" in chat.say("What is 6 times 7?")["reply"]
        assert any("saved 5 turns" in notice for notice in chat.notices)
        limit_files(0, chat.process.pid)
        assert "full" in chat.say("Remind me in an hour to wax the oars.")["reply"]
        assert chat.say("Forget quince77.")["did"] == "forget"
        assert "full" in chat.say("yes").get("error", "")
        limit_files(NO_LIMIT, chat.process.pid)
        assert "reply" in chat.say("Remind me in an hour to oil the hinge.")
    with opened() as memory:
        kept = str(memory.rows())
    assert "oars" not in kept and "oil the hinge" in kept and "quince77" in kept


def test_a_forgetting_that_runs_out_of_room_is_finished_later(memory, home, files_holding):
    memory.back_up()
    memory.query("pragma wal_checkpoint(truncate)")
    limit_files(memory.size() // 2)
    try:
        with pytest.raises(EchoError, match=r"It is erased, but traces remain.*full"):
            memory.forget("quince77")
    finally:
        limit_files(NO_LIMIT)
    scrub(memory)
    assert files_holding("quince77") == [] and len(memory.texts()) == 62


def test_a_recovery_that_runs_out_of_room_changes_nothing(memory, home):
    memory.close()
    damaged = bytes(100) + (home / "memory.db").read_bytes()[100:]
    (home / "memory.db").write_bytes(damaged)
    limit_files(len(damaged) // 2)
    try:
        with pytest.raises(EchoError, match="full"):
            recover(home)
    finally:
        limit_files(NO_LIMIT)
    assert (home / "memory.db").read_bytes() == damaged
    assert recover(home).salvaged["turn"] == 62


@pytest.mark.parametrize("cause", ["read-only", "full"])
def test_a_memory_that_cannot_be_written_can_be_exported(memory, home, run, cause):
    memory.close()
    hindrance = obey_permissions if cause == "read-only" else lambda: limit_files(0)
    if cause == "read-only":
        for path in (*home.iterdir(), home):
            path.chmod(0o500)
    exported = run("lumen-host", "memory", "export", "--format", "archive", preexec_fn=hindrance)
    refused = run("lumen-host", "memory", "forget", "quince77", "--yes", preexec_fn=hindrance)
    started = run("lumen", "chat", "--jsonl", preexec_fn=hindrance)
    home.chmod(0o700)
    assert exported.returncode == 0 and "Crate 59" in exported.stdout
    assert started.returncode == 0 or cause == "read-only"
    for failed in (refused, started) if cause == "read-only" else (refused,):
        assert (failed.returncode, failed.stdout) == (1, "")
        assert cause in failed.stderr.replace(str(home), "") and "Traceback" not in failed.stderr


def test_an_idle_echo_writes_nothing_and_all_it_made_is_private(home, disk_state):
    umask = os.umask(0)
    try:
        with closing(Mind(home, "smollm2-135m")) as mind:
            mind.wake()
            list(mind.respond("Remind me in a week to air the tent."))
            write_privately(home / "skills" / "new" / "scripts" / "run.py", "")
            for _ in range(2):
                mind.due()
                while mind.idle(never):
                    pass
            before = disk_state(home)
            for _ in range(20):
                assert mind.due() == [] and not mind.idle(never)
            mind.read_ahead("Where is the", never)
            assert disk_state(home) == before
            modes = {path: path.stat().st_mode for path in home.rglob("*")}
        recover(home)
    finally:
        os.umask(umask)
    modes |= {path: path.stat().st_mode for path in home.rglob("*")}
    assert {"backups", "damaged", "memory", "memory.db-wal"} <= {path.name for path in modes}
    assert [path for path, mode in modes.items() if mode & (stat.S_IRWXG | stat.S_IRWXO)] == []
