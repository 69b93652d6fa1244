"""The whole companion on a mock board, with the moment of each event, for the device's benchmarks.

The models and luma's driver are real. Sound comes and goes in real time, without a sound card, and
each write to the panel takes as long as it would on a 400 kHz I2C bus.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lumen_device.companion import Companion
from lumen_device.mocks.bench import running
from lumen_device.mocks.board import MockBoard
from lumen_device.voice.wav import WavSound
from lumen_mind.dialogue import Failure, Reply
from lumen_mind.run import Mind

LONG_REQUESTS = (
    "Describe in detail a long walk through a harbour town, street by street.",
    "Explain in detail how a river shapes its valley.",
    "Write a long story about a lighthouse and a storm.",
)
_HISS = 0.003


class TimedCompanion(Companion):
    mind: Mind

    def __init__(self, home: Path, model: str) -> None:
        self.events: list[tuple[float, object]] = []
        self.board, self.sound = MockBoard(i2c_hertz=400_000), WavSound(_HISS)
        super().__init__(home, model, self.board.hardware, sound=self.sound)

    def _post(self, event: object) -> None:
        self.events.append((time.monotonic(), event))
        super()._post(event)

    def _open_mind(self) -> Mind:
        self.mind = super()._open_mind()
        return self.mind

    def moments(self, kind: type) -> list[float]:
        return [moment for moment, event in self.events if isinstance(event, kind)]

    def wait_for(self, condition: Callable[[], object], step_s: float = 0.25) -> None:
        deadline = time.monotonic() + 600
        while not condition():
            if failures := [event for _, event in self.events[-9:] if isinstance(event, Failure)]:
                sys.exit(failures[0].message)
            if time.monotonic() > deadline:
                sys.exit("Echo stopped responding.")
            time.sleep(step_s)

    def reply(self) -> str:
        self.wait_for(lambda: self.moments(Reply))
        return next(event.text for _, event in self.events if isinstance(event, Reply))

    def send(self, line: str) -> None:
        self.board.keyboard.type(line)
        self.board.keyboard.press("enter")

    def settle(self) -> None:
        """Waits out the loading and the mind's idle work, and drops the events so far."""
        self.wait_for(lambda: self.console.ready and self._voice.ready.is_set())
        self.wait_for(lambda: busy_share(0.5) < 0.2 and not self.console.busy, step_s=0)
        self.events.clear()


def busy_share(seconds: float) -> float:
    """Of one core, by this whole process."""
    started = time.process_time()
    time.sleep(seconds)
    return (time.process_time() - started) / seconds


@contextmanager
def new_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "settings.toml").write_text(
            '[voice]\nquiet_hours = ""\nfollow_up_seconds = 0\n[keys]\ncardkb = false\n'
        )
        yield Path(folder)


@contextmanager
def settled_companion(home: Path, model: str) -> Iterator[TimedCompanion]:
    with running(echo := TimedCompanion(home, model)):
        echo.settle()
        yield echo


def model_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--model", default="smollm2-1.7b")
    return parser
