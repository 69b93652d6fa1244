"""WAV files in place of the microphone and the speaker."""

import io
import threading
import time
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile

from lumen_common.errors import InputError, explained
from lumen_common.settings import VoiceSettings
from lumen_device.voice.playback import Playback
from lumen_device.voice.sound_card import Take
from lumen_models.hearing import FRAME, RATE, Samples, resampled

LONGEST_FILE_S = 300
SPEAKER_RATE = 22050


def read_wav(path: Path) -> Samples:
    """Any rate, sample format and number of channels, as the listener takes it."""
    try:
        with explained(path), path.open("rb") as file, soundfile.SoundFile(file) as sound:
            if sound.frames > LONGEST_FILE_S * sound.samplerate:
                raise InputError(f"{path} is over {LONGEST_FILE_S // 60} minutes long. Split it.")
            channels = np.nan_to_num(sound.read(dtype="float32", always_2d=True))
            return resampled(channels.clip(-1, 1).mean(axis=1), sound.samplerate)
    except soundfile.SoundFileError:
        raise InputError(f"{path} is not a WAV file. Convert it to one.") from None


def write_wav(path: Path, samples: Samples, rate: int) -> None:
    content = io.BytesIO()
    soundfile.write(content, samples.clip(-1, 1), rate, "PCM_16", format="WAV")
    with explained(path):
        path.write_bytes(content.getvalue())


class WavSound:
    """A sound card that runs in real time: `say` is heard, and what Echo plays is recorded."""

    hears = True

    def __init__(self, hiss: float = 0.0) -> None:
        """`hiss` is the level of the microphone's own noise."""
        self._hiss = np.random.default_rng(0).normal(0, hiss, (100, FRAME)).astype(np.float32)
        self.said_at = self.first_sound_at = 0.0  # of the last `say`, on the monotonic clock
        self._waiting: Samples = np.zeros(0, np.float32)
        self._recorded: list[Samples] = []
        self._lock, self._closed = threading.Lock(), threading.Event()

    def attach(self, settings: VoiceSettings, take: Take, playback: Playback) -> None:
        playback.connect(RATE, 0.0)
        threading.Thread(target=self._run, args=(take, playback), daemon=True).start()

    def mend(self, idle: bool) -> list[str]:
        return []

    def close(self) -> None:
        self._closed.set()

    def say(self, sound: Path | Samples) -> None:
        samples = read_wav(sound) if isinstance(sound, Path) else sound
        with self._lock:
            self._waiting = np.concatenate([self._waiting, samples])
            self.said_at = self.first_sound_at = 0.0

    def recording(self) -> Samples:
        """What was played since the last call, without the silences."""
        with self._lock:
            blocks, self._recorded = self._recorded, []
        return np.concatenate([np.zeros(0, np.float32), *blocks])

    def _run(self, take: Take, playback: Playback) -> None:
        due, noise = time.monotonic(), cycle(self._hiss)
        while not self._closed.wait(max(0, (due := due + FRAME / RATE) - time.monotonic())):
            played = playback.pull(FRAME)
            with self._lock:
                heard, self._waiting = self._waiting[:FRAME], self._waiting[FRAME:]
                if len(heard) and not len(self._waiting):
                    self.said_at = time.monotonic()
                if played.any():
                    self._recorded.append(played)
                    if self.said_at and not self.first_sound_at:
                        self.first_sound_at = time.monotonic()
            block = next(noise).copy()
            block[: len(heard)] += heard
            take(block, RATE, 0.0)
