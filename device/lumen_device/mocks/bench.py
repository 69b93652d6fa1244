"""The whole companion on a mock board, for tests and scripts."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from lumen_common.settings import VoiceSettings
from lumen_device.companion import Companion
from lumen_device.mocks.board import MockBoard
from lumen_device.voice import Playback, Sound, Take


class _NoSound:
    """Without a microphone or a speaker, the voice loads no model."""

    hears = False

    def attach(self, settings: VoiceSettings, take: Take, playback: Playback) -> None:
        pass

    def mend(self, idle: bool) -> list[str]:
        return []

    def close(self) -> None:
        pass


def running_on(
    board: MockBoard, home: Path, model: str = "", sound: Sound | None = None
) -> AbstractContextManager[Companion]:
    return running(Companion(home, model, board.hardware, sound=sound or _NoSound()))


@contextmanager
def running(companion: Companion) -> Iterator[Companion]:
    """Runs it on another thread. Its failure is raised here."""
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(companion.run)
        try:
            yield companion
        finally:
            companion.stop()
            run.result()
