"""The installed commands, with every real model."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PIL import Image

from lumen_common.settings import VoiceSettings
from lumen_device.mocks.bench import running_on
from lumen_device.mocks.board import MockBoard
from lumen_device.voice import read_wav, write_wav
from lumen_device.voice.wav import LONGEST_FILE_S, WavSound
from lumen_memory.store import Store, all_turns
from lumen_models.hearing import RATE, resampled


@pytest.fixture
def turns(run):
    return lambda: [
        json.loads(line) for line in run("lumen", "memory", "export").stdout.splitlines()
    ]


def test_talk_takes_one_turn_from_a_file(run, configure, spoken, words_in, turns, tmp_path):
    said, out, screen = (tmp_path / name for name in ("said.wav", "out.wav", "screen.png"))
    faint = resampled(spoken("How much is twelve times four?"), RATE, 44100) / 20
    soundfile.write(said, np.stack([faint, faint], axis=1), 44100, "PCM_24")
    done = run("lumen", "talk", said, "--out", out, "--screen", screen)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert "48" in result["reply"]
    assert [turn["text"] for turn in turns()][-2:] == [result["heard"], result["reply"]]
    assert soundfile.info(out).subtype == "PCM_16"
    assert "48" in words_in(read_wav(out))
    with Image.open(screen) as frame:
        assert frame.size == (128, 64)
        assert frame.getbbox()


def test_talk_makes_no_turn_of_silence(run, configure, turns, tmp_path):
    write_wav(tmp_path / "quiet.wav", np.zeros(RATE, np.float32), RATE)
    done = run("lumen", "talk", tmp_path / "quiet.wav", "--out", tmp_path / "out.wav")
    assert json.loads(done.stdout) == {"heard": "", "reply": ""}
    assert turns() == []


@pytest.mark.parametrize(
    ("name", "out", "cause"),
    [
        ("text.wav", "out.wav", "not a WAV file"),
        ("long.wav", "out.wav", "minutes long"),
        ("long.wav", "nowhere/out.wav", "no folder"),
    ],
)
def test_talk_refuses_what_it_cannot_use(run, tmp_path, name, out, cause):
    (tmp_path / "text.wav").write_text("hello")
    write_wav(tmp_path / "long.wav", np.zeros(1000 * (LONGEST_FILE_S + 1), np.float32), 1000)
    done = run("lumen", "talk", tmp_path / name, "--out", tmp_path / out)
    assert done.returncode == 1
    assert cause in done.stderr


def test_the_button_asks_the_screen_shows_and_a_key_cuts_the_reply_in_the_log_too(
    home, configure, spoken, until, capsys, monkeypatch
):
    def replies():
        with Store(home) as store:
            return [turn.shown for turn in all_turns(store) if turn.role == "assistant"]

    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    board, sound = MockBoard(), WavSound(hiss=0.002)
    button = board.pins.pin(23)
    Store(home).close()
    with running_on(board, home, "smollm2-135m", sound) as echo:
        until(lambda: 'Say "Hey Echo"' in capsys.readouterr().err)
        until(lambda: echo.console.ready and button.when_changed)
        button.drive_low()
        until(lambda: echo.console.view().mood == "listening")
        sound.say(spoken("Remember that the spare key is under the blue flower pot by the shed."))
        until(lambda: sound.said_at)
        button.drive_high()
        until(lambda: replies() and sound.first_sound_at)
        (whole,) = replies()
        time.sleep(1)
        board.keyboard.type("x")
        until(lambda: replies() != [whole])
        (kept,) = replies()
        assert kept.startswith("Noted")
        assert "shed" in whole
        assert "shed" not in kept
        board.keyboard.press("backspace")
        board.keyboard.press("enter")  # skips to the end
        until(lambda: "shed" in " ".join(echo.console.view().lines))
        assert board.oled.image().getbbox()


@contextmanager
def companion(log):
    with log.open("w") as output:
        command = [Path(sys.executable).with_name("lumen")]
        echo = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        yield
    finally:
        echo.terminate()
        assert echo.wait(60) == 0, log.read_text()


def test_a_fact_told_aloud_is_recalled_aloud_after_a_restart(
    room, configure, spoken, words_in, turns, until, tmp_path, monkeypatch
):
    # At night no greeting talks over the test.
    monkeypatch.setenv("LUMEN_NOW", "2027-06-16T23:00")
    # The default hearing, with its keyword model. To whisper-tiny this voice says "pay echo".
    hearing = VoiceSettings().hearing
    configure(
        'microphone = "pulse"', 'speaker = "pulse"', hearing=hearing, quiet_hours="22:00-07:00"
    )
    room.loop_speaker_into_microphone()

    def converse(text, words):
        log, heard = tmp_path / "echo.log", cache(lambda end: words_in(played()[:end]))

        def answered():
            time.sleep(0.5)
            sound = played()
            loud = np.flatnonzero(sound)
            is_over = len(loud) > RATE / 2 and len(sound) > loud[-1] + 2 * RATE  # and no mere blip
            return is_over and words in heard(loud[-1])

        with companion(log):
            until(lambda: 'Say "Hey Echo"' in log.read_text())
            played = room.record()
            room.say(spoken(f"Hey Echo, {text}"))
            until(answered, patience=240)

    converse("my favorite fruit is the banana.", "")
    converse("what is my favorite fruit?", "banana")
    told, _, asked, recalled = turns()[-4:]
    assert [turn for turn in turns() if turn["role"] == "user"] == [told, asked]
    assert "banana" not in asked["text"]
    assert "banana" in recalled["text"].lower()
