"""What scripts/run asks of uv. A copy runs beside a stand-in for uv, so nothing is installed."""

import os
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/run"


@pytest.fixture
def start(tmp_path):
    (scripts := tmp_path / "a clone/scripts").mkdir(parents=True)
    board = tmp_path / "board"
    (scripts / "run").write_text(SCRIPT.read_text().replace("/proc/device-tree/model", str(board)))
    (scripts / "uv").write_text('#!/bin/sh\necho "$*"\ncase $* in *"extra $BROKEN "*) exit 2; esac')
    (scripts / "uv").chmod(0o755)

    def start(line, on="A desktop", **variables):
        board.write_text(on)
        command, given = ["sh", scripts / "run", *line.split()], {"CXX": "true", "BROKEN": "-"}
        environment = os.environ | given | variables
        return subprocess.run(command, capture_output=True, text=True, env=environment)

    return start


@pytest.mark.parametrize(
    "line", ["chat", "--model talk chat", "memory tree", "models fetch qwen3-4b", "--model"]
)
def test_the_chat_brings_nothing_else(start, line):
    assert start(line).stdout == f"run --no-default-groups --extra chat lumen {line}\n"


@pytest.mark.parametrize(
    "line", ["", "--model=x", "--model x talk a.wav", "doctor", "models fetch whisper-tiny"]
)
def test_the_voice_comes_when_it_is_needed(start, line):
    assert f"--extra voice lumen {line}".strip() in start(line).stdout


def test_the_companion_starts_without_a_voice_that_cannot_be_installed(start):
    done = start("", BROKEN="voice")
    assert done.stdout.endswith("--extra model lumen\n")
    assert "goes on without it" in done.stderr
    assert "without it" not in start("", BROKEN="chat").stderr


def test_a_missing_compiler_is_named_before_the_wait(start):
    done = start("chat", CXX="no-such-compiler")
    assert (done.returncode, done.stdout) == (1, "")
    assert "C++ compiler" in done.stderr


def test_a_pi_sees_its_systems_lgpio_and_spidev(start):
    assert "--system-site-packages" in start("chat", on="Raspberry Pi 5 Model B").stdout
