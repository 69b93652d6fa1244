"""The real microphone and speaker, through sounddevice."""

import ctypes
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Protocol

import numpy as np

from lumen_common.settings import VoiceSettings
from lumen_device.voice.playback import Playback
from lumen_models.hearing import RATE, Samples

Take = Callable[[Samples, int, float], None]  # samples, their rate, and how late they are

_LATENCY_S = 0.1
_BLOCK_S = 0.032
_STALLED_S = 5.0
RETRY_S = (1.0, 20.0)


class Sound(Protocol):
    """A microphone and a speaker."""

    @property
    def hears(self) -> bool: ...

    def attach(self, settings: VoiceSettings, take: Take, playback: Playback) -> None: ...

    def mend(self, idle: bool) -> list[str]:
        """Opens whatever is not open, and says what is still wrong."""

    def close(self) -> None: ...


class SoundError(Exception):
    """A sound device is missing or refuses to work."""


@dataclass
class _Line:
    part: str
    direction: str
    wanted: str = ""
    stream: Any = None
    name: str = ""
    card: str = ""
    trouble: str = ""
    called: float = field(default_factory=time.monotonic)

    @property
    def alive(self) -> bool:
        """A dead device raises nothing: its callback just stops."""
        return self.stream is not None and time.monotonic() - self.called < _STALLED_S

    def die(self) -> None:
        self.called = float("-inf")


class SoundCard:
    def __init__(self) -> None:
        self.microphone, self.speaker = _Line("microphone", "input"), _Line("speaker", "output")
        self._lines = (self.microphone, self.speaker)
        self._take: Take = lambda samples, rate, latency: None
        self._playback = Playback()
        self._next_try, self._wait = 0.0, RETRY_S[0]

    @property
    def hears(self) -> bool:
        return self.microphone.alive

    def attach(self, settings: VoiceSettings, take: Take, playback: Playback) -> None:
        self.microphone.wanted, self.speaker.wanted = settings.microphone, settings.speaker
        self._take, self._playback = take, playback

    def mend(self, idle: bool) -> list[str]:
        for line in self._lines:
            if line.stream is not None and not line.alive:
                self._close(line)
                self._next_try, self._wait = 0.0, RETRY_S[0]
        broken = not all(line.alive for line in self._lines)
        if broken and idle and time.monotonic() >= self._next_try:
            self._reopen()
            self._next_try = time.monotonic() + self._wait
            self._wait = min(2 * self._wait, RETRY_S[1])
        return list(dict.fromkeys(line.trouble for line in self._lines if line.trouble))

    def close(self) -> None:
        for line in self._lines:
            self._close(line)

    def _close(self, line: _Line) -> None:
        if line.stream is None:
            return
        stream, line.stream = line.stream, None
        stream.close(ignore_errors=True)
        if line is self.speaker:
            self._playback.disconnect()
        else:
            self._take(np.zeros(0, np.float32), RATE, 0.0)

    def _reopen(self) -> None:
        self.close()
        for line in self._lines:
            line.card = ""
            try:
                sounddevice = _library(rescan=line is self._lines[0])
                self._open(sounddevice, line)
                line.trouble = ""
            except SoundError as error:
                line.trouble = str(error)

    def _open(self, sounddevice: Any, line: _Line) -> None:
        device = _find(sounddevice, line, self.microphone.card)
        line.card, refusal = _card_of(device), None
        # Most run at 48 kHz. ALSA grants any other rate too, but through a resampler that aliases.
        for rate in dict.fromkeys((48000, int(device["default_samplerate"]), RATE)):
            for channels in (1, 2):
                try:
                    self._start(sounddevice, line, device["index"], rate, channels)
                except sounddevice.PortAudioError as error:
                    refusal = error.args[0]
                    self._close(line)
                else:
                    line.name = f"{device['name']}, at {rate} Hz"
                    return
        raise SoundError(
            f"The {line.part} {device['name']} won't open ({refusal}). Is something else using it?"
        )

    def _start(self, sounddevice: Any, line: _Line, index: int, rate: int, channels: int) -> None:
        def record(block: Samples, *_: object) -> None:
            line.called = time.monotonic()
            self._take(block[:, 0].copy(), rate, latency)

        def play(block: Samples, *_: object) -> None:
            line.called = time.monotonic()
            block[:] = self._playback.pull(len(block))[:, None]

        recording = line is self.microphone
        stream = (sounddevice.InputStream if recording else sounddevice.OutputStream)(
            device=index,
            samplerate=rate,
            channels=channels,
            dtype="float32",
            blocksize=round(rate * _BLOCK_S),
            latency=_LATENCY_S,
            callback=record if recording else play,
            finished_callback=line.die,
        )
        latency = float(stream.latency)
        line.called, line.stream = time.monotonic(), stream
        if not recording:
            self._playback.connect(rate, latency)
        stream.start()


def _library(*, rescan: bool) -> Any:
    try:
        import sounddevice
    except ImportError:
        raise SoundError("No sound: Echo was installed without its voice extra.") from None
    except OSError:
        raise SoundError("No sound: PortAudio is missing (apt install libportaudio2).") from None
    _hush_alsa()
    if rescan:
        # PortAudio lists the devices once, and has no public way to look again.
        with suppress(sounddevice.PortAudioError):
            sounddevice._terminate()
        try:
            sounddevice._initialize()
        except sounddevice.PortAudioError as error:
            raise SoundError(f"No sound: {error.args[0]}.") from None
    return sounddevice


@cache
def _hush_alsa() -> object:
    """ALSA prints every underrun, across the terminal's screen. The cache keeps the handler."""
    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    with suppress(OSError):
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(handler)
    return handler


def _card_of(device: dict[str, Any]) -> str:
    """ALSA's number for the hardware, or else the device's name."""
    card = re.search(r"\(hw:(\d+),", device["name"])
    return card[1] if card else str(device["name"])


def _find(sounddevice: Any, line: _Line, card: str) -> dict[str, Any]:
    """By name, since a device's number changes when it is plugged in again.

    The microphone's `card` goes before the default: with a USB speakerphone on a Pi, that is still
    the jack or HDMI.
    """
    try:
        able = [d for d in sounddevice.query_devices() if d[f"max_{line.direction}_channels"]]
    except sounddevice.PortAudioError:
        able = []
    wanted = line.wanted.casefold()
    found = [device for device in able if wanted in device["name"].casefold()]
    if not found and line.wanted and able:
        names = "; ".join(device["name"] for device in able)
        raise SoundError(f'No {line.part} is named "{line.wanted}". There are: {names}.')
    if not found:
        raise SoundError(f"No {line.part} was found.")
    usual = sounddevice.default.device[line.direction]

    def rank(device: dict[str, Any]) -> tuple[bool, bool, bool]:
        return (
            device["name"].casefold() != wanted,
            _card_of(device) != card,
            device["index"] != usual,
        )

    return dict(min(found, key=rank))
