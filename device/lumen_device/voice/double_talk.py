"""Tells whether the microphone holds a voice that the speaker can't have made.

An echo canceller can't tell. When a busy board drops a block, the echo comes sooner or later than
before, and the canceller lets all of it through for a while; at other times it mutes a person too.
So this compares only loudness, pitch by pitch, and allows every delay.
"""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from lumen_device.voice.listener import frames
from lumen_models.hearing import FRAME, RATE, Samples

Powers = NDArray[np.float64]  # one for each pitch

_WINDOW = np.hanning(2 * FRAME)
_PITCHES = slice(8, 264)  # 125 Hz to 4 kHz
_BAND = 16  # neighbouring pitches that share an estimate of the echo's loudness
_DELAYS = frames(0.55)
_REVERBERATION = 0.3  # of a sound's power is left a frame later
_FADING = 0.995  # a frame, of what was learned about the echo's loudness
_MARGIN = 4.0  # in power, over the expected echo
_UNEXPLAINED = 0.1  # of a frame's power
_FAINTEST = 0.003
_PERIODS = slice(RATE // 400, RATE // 70)  # of a voice, in samples
_VOICED = 0.15
_JUDGED, _UNEXPLAINED_FRAMES, _VOICED_FRAMES = 10, 5, 2


class DoubleTalk:
    def __init__(self) -> None:
        self._sound = np.zeros((2, 2 * FRAME))
        silence = np.zeros(_PITCHES.stop - _PITCHES.start)
        self._played = deque([silence] * (_DELAYS + 1), maxlen=_DELAYS + 1)
        self._ringing = self._played.copy()
        self._totals = np.zeros((2, len(silence) // _BAND))
        self._unexplained: deque[NDArray[np.bool_]] = deque(maxlen=_JUDGED)  # by delay
        self._voiced: deque[bool] = deque(maxlen=_JUDGED)

    def hear(self, played: Samples, heard: Samples) -> bool:
        """Takes a frame of each. True while a person seems to be speaking."""
        self._sound = np.concatenate([self._sound[:, FRAME:], [played, heard]], axis=1)
        played_power, power = np.abs(np.fft.rfft(self._sound * _WINDOW)[:, _PITCHES]) ** 2 + 1e-12
        echoes = self._echoes(played_power)
        excess = np.maximum(power - _MARGIN * self._gain(power) * echoes, 0)
        shares = excess.sum(axis=1) / power.sum()
        self._unexplained.append((shares > _UNEXPLAINED) & (np.std(heard) > _FAINTEST))
        self._voiced.append(_voicing(excess[shares.argmin()], power) > _VOICED)
        at_the_best_delay = int(np.sum(self._unexplained, axis=0).min())
        return at_the_best_delay >= _UNEXPLAINED_FRAMES and sum(self._voiced) >= _VOICED_FRAMES

    def _echoes(self, played: Powers) -> Powers:
        """A row for each delay. An echo falls between two frames, so the next one counts too."""
        self._played.append(played)
        self._ringing.append(np.maximum(played, _REVERBERATION * self._ringing[-1]))
        return np.asarray(np.maximum(np.array(self._ringing)[:-1], np.array(self._played)[1:]))

    def _gain(self, heard: Powers) -> Powers:
        """From the speaker to the microphone. Over seconds, the exact delay makes no difference."""
        both = np.array([self._played[_DELAYS // 2], heard])
        self._totals = _FADING * self._totals + both.reshape(2, -1, _BAND).sum(axis=2)
        return np.repeat(self._totals[1] / (self._totals[0] + 1e-6), _BAND)


def _voicing(excess: Powers, whole: Powers) -> float:
    """How much of the sound is evenly spaced overtones in the excess. Clatter has none."""
    loudness, ripple = np.sqrt(excess), np.zeros(FRAME + 1)
    outline = np.convolve(np.pad(loudness, 12, "edge"), np.ones(25) / 25, "valid")
    ripple[_PITCHES] = loudness - outline
    return float(np.fft.irfft(ripple)[_PERIODS].max() * FRAME / np.sqrt(whole).sum())
