"""Sets what Echo plays beside what it hears, to notice a person and to cancel its own voice."""

import numpy as np

from lumen_device.voice.double_talk import DoubleTalk
from lumen_device.voice.listener import frames
from lumen_models.hearing import FRAME, RATE, Resampler, Samples, SpeechDetector

_STEP = RATE // 100  # WebRTC works on 10 ms at a time
_MOST_AHEAD = RATE // 5  # the played sound must reach the canceller before its echo does
_NOTHING: Samples = np.zeros(0, np.float32)


class BargeIn:
    def __init__(self) -> None:
        from pywebrtc_audio import EchoCanceller

        self._canceller = EchoCanceller(RATE)
        self._double_talk = DoubleTalk()
        self._speech_chance = SpeechDetector()
        self._resampler = Resampler()
        self._played = _NOTHING
        self._uncancelled: Samples = np.zeros((2, 0), np.float32)
        self._cleaned: Samples = np.zeros(_STEP, np.float32)
        self._since_echo = frames(60)

    def play(self, samples: Samples, rate: int) -> None:
        self._played = np.concatenate([self._played, self._resampler(samples, rate)])
        if len(self._played) > _MOST_AHEAD:
            self._played = self._played[-_MOST_AHEAD // 2 :]

    def is_recent(self) -> bool:
        return self._since_echo < frames(3)

    def hear(self, frame: Samples, echoing: bool) -> tuple[Samples, bool]:
        """The frame without Echo's voice, and whether a person speaks over it."""
        if echoing and self._since_echo:
            self._double_talk = DoubleTalk()  # the speaker may have been moved or turned up
        self._since_echo = 0 if echoing else self._since_echo + 1
        played, self._played = self._played[:FRAME], self._played[FRAME:]
        played = np.pad(played, (FRAME - len(played), 0))
        return self._clean(frame, played), echoing and self._double_talk.hear(played, frame)

    def is_speech(self, cleaned: Samples) -> bool:
        return self._speech_chance(cleaned) > 0.6

    def _clean(self, frame: Samples, played: Samples) -> Samples:
        """While Echo is silent, the canceller rests."""
        both = np.concatenate([self._uncancelled, [frame, played]], axis=1)
        count = both.shape[1] // _STEP * _STEP
        (heard, played), self._uncancelled = both[:, :count], both[:, count:]
        if self.is_recent():
            heard = self._canceller.process(heard, played)
        cleaned = np.concatenate([self._cleaned, heard])
        self._cleaned = cleaned[FRAME:]
        return cleaned[:FRAME]
