import os
import shutil
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from lumen_device.voice import write_wav
from lumen_device.voice.file_turn import transcribe
from lumen_models.catalogue import fetch, listing
from lumen_models.hearing import RATE, Whisper, resampled
from lumen_models.speech import Piper


@pytest.fixture(scope="session")
def whisper():
    return Whisper(fetch(listing("whisper-tiny")))


@pytest.fixture(scope="session")
def piper():
    return Piper(fetch(listing("piper-ljspeech")), steady=True)


@pytest.fixture(scope="session")
def spoken(piper):
    """The sound of a text, the same each time."""
    return cache(lambda text: resampled(piper.speak(text), piper.rate) * 0.5)


@pytest.fixture(scope="session")
def words_in(whisper):
    return lambda samples: transcribe(whisper, samples).lower()


@pytest.fixture
def configure(home):
    def write(*lines, hearing="whisper-tiny", quiet_hours=""):
        given = [f'hearing = "{hearing}"', f'quiet_hours = "{quiet_hours}"', *lines]
        (home / "settings.toml").write_text("\n".join(["[voice]", *given]), encoding="utf-8")

    write()
    return write


@pytest.fixture(scope="session")
def until():
    def wait(condition, patience=120):
        deadline = time.monotonic() + patience
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return result

    return wait


class Room:
    """A private PulseAudio, which real sounddevice sees as a device named `pulse`."""

    def __init__(self, folder, until):
        self._folder = folder
        modules = [f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1"]
        modules += [
            f"module-null-sink sink_name={name} rate={RATE} channels=1 norewinds=1"
            for name in ("microphone", "speaker")
        ]
        options = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm".split()
        private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(folder))
        private["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={folder}/none"
        server = subprocess.Popen(
            ["pulseaudio", *options, *(f"--load={module}" for module in modules)],
            env=os.environ | private,
            stderr=subprocess.DEVNULL,
        )
        self.processes = [server]
        until(lambda: subprocess.run(["pactl", "info"], capture_output=True).returncode == 0)

    def say(self, samples):
        write_wav(self._folder / "said.wav", samples, RATE)
        subprocess.run(["paplay", "-d", "microphone", self._folder / "said.wav"], check=True)

    def record(self):
        """Returns a function that gives what the speaker has played since."""
        path = self._folder / f"played-{len(self.processes)}.raw"
        raw = [
            "--raw",
            "--format=float32le",
            f"--rate={RATE}",
            "--channels=1",
            "--latency-msec=100",
        ]
        with path.open("wb") as file:
            command = ["parec", "-d", "speaker.monitor", *raw]
            self.processes.append(subprocess.Popen(command, stdout=file))
        return lambda: np.fromfile(path, "<f4")

    def loop_speaker_into_microphone(self):
        loop = ["module-loopback", "source=speaker.monitor", "sink=microphone", "latency_msec=30"]
        subprocess.run(["pactl", "load-module", *loop], check=True, capture_output=True)


@pytest.fixture
def room(monkeypatch, until):
    if not shutil.which("pulseaudio"):
        pytest.skip("needs pulseaudio, pulseaudio-utils, libasound2-plugins and libportaudio2")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        monkeypatch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
        monkeypatch.setenv("PULSE_SINK", "speaker")
        monkeypatch.setenv("PULSE_SOURCE", "microphone.monitor")
        opened = Room(Path(folder), until)
        yield opened
        for process in reversed(opened.processes):
            process.terminate()
            process.wait()
