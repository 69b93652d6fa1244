"""The sound that waits for the speaker, and how much of it has been heard."""

import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np

from lumen_models.hearing import Samples, resampled

ROOM_TAIL_S = 0.25


class Playback:
    """The mouth adds to it, and the speaker's callback pulls from it."""

    def __init__(self) -> None:
        self.rate, self.latency, self.connected = 22050, 0.0, False
        self.on_pull: Callable[[Samples, int], None] = lambda samples, rate: None
        self._lock = threading.Lock()
        self._clips: deque[tuple[Samples, bool]] = deque()
        self._added = self._pulled = 0.0
        self._loud_until = 0.0

    def connect(self, rate: int, latency: float) -> None:
        self.clear()
        self.rate, self.latency, self.connected = rate, latency, True

    def disconnect(self) -> None:
        self.connected = False
        self.clear()

    def add(self, samples: Samples, rate: int, *, deafening: bool = True) -> tuple[float, float]:
        """Returns where it starts and ends, in seconds of all the sound played."""
        clip = resampled(samples, rate, self.rate)
        with self._lock:
            start = self._added
            if self.connected:
                self._clips.append((clip, deafening))
                self._added += len(clip) / self.rate
            return start, self._added

    def pull(self, count: int) -> Samples:
        """The next `count` samples, filled up with silence."""
        block, filled = np.zeros(count, np.float32), 0
        with self._lock:
            while self._clips and filled < count:
                clip, deafening = self._clips.popleft()
                piece = clip[: count - filled]
                block[filled : filled + len(piece)] = piece
                filled += len(piece)
                if len(piece) < len(clip):
                    self._clips.appendleft((clip[len(piece) :], deafening))
                if deafening:
                    self._loud_until = time.monotonic() + self.latency + count / self.rate
            self._pulled += filled / self.rate
        self.on_pull(block, self.rate)
        return block

    def clear(self) -> float:
        """Drops what waits, and returns the point up to which the sound will have been heard."""
        with self._lock:
            self._clips.clear()
            self._added = self._pulled
            return self._pulled

    @property
    def waiting_s(self) -> float:
        return self._added - self._pulled if self._clips else 0.0

    def is_audible(self, delay: float = 0.0) -> bool:
        """Whether a microphone that runs `delay` seconds late may be picking Echo up."""
        return time.monotonic() < self._loud_until + delay + ROOM_TAIL_S
