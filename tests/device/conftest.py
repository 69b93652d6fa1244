import os
import time

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from lumen_common import machine as _machine
from lumen_device.companion.console import Console
from lumen_device.mocks.board import MockBoard
from lumen_device.screen import text_width
from lumen_device.screen.glyphs import LINE_HEIGHT, write
from lumen_mind.dialogue import Ready


@pytest.fixture
def board():
    return MockBoard()


@pytest.fixture
def shows():
    """Whether a frame has the text on one line, pixel for pixel."""

    def find(frame, text):
        wanted = Image.new("1", (text_width(text), LINE_HEIGHT))
        write(wanted, 0, 0, text)
        pixels = np.asarray(wanted)
        assert pixels.any()
        windows = sliding_window_view(np.asarray(frame), pixels.shape)
        return bool((windows == pixels).all(axis=(2, 3)).any())

    return find


class Stopwatch:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def stopwatch():
    return Stopwatch()


@pytest.fixture
def console(stopwatch):
    made = Console(monotonic=stopwatch)
    made.hear(Ready())
    return made


@pytest.fixture
def until():
    def wait(condition, seconds=300):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.03)

    return wait


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Writes a file of a scratch /proc, /sys or /run. The machine starts as a desktop in UTC."""
    root, zone = tmp_path / "root", os.environ.get("TZ")
    monkeypatch.setattr(_machine, "ROOT", root)

    def put(path, text=""):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)

    put("proc/sys/kernel/random/boot_id", "first")
    put("proc/uptime", "100.0 0")
    (root / "etc").mkdir()
    (root / "etc/localtime").symlink_to("../zoneinfo/Etc/UTC")
    os.environ["TZ"] = "UTC"
    time.tzset()
    yield put
    os.environ.update(TZ=zone) if zone else os.environ.pop("TZ", None)
    time.tzset()
