"""The thread that takes the microphone's sound to the listener, without Echo's own voice."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from lumen_common.settings import VoiceSettings
from lumen_device.voice.barge_in import BargeIn
from lumen_device.voice.listener import WAIT_S, Listener, Sign, Woke, frames
from lumen_device.voice.playback import Playback
from lumen_models.hearing import FRAME, Resampler, Samples

_BACKLOG = 2000  # jobs, about a minute of sound; past it the machine can't keep up at all
_BEHIND = 3
_GATHERED = 3  # blocks for each waking, while nobody is talking to Echo


class Ears:
    def __init__(
        self,
        playback: Playback,
        on_sign: Callable[[Sign], None],
        on_change: Callable[[], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        self.muted = self.echo_speaks = self._opening = False
        self._playback = playback
        self._on_sign, self._on_change, self._on_error = on_sign, on_change, on_error
        self._listener: Listener | None = None
        self._names: Sequence[str] = ()
        self._barge_in: BargeIn | None = None
        # They go with the microphone's next block: each waking of this thread stalls the model.
        self._played: deque[tuple[Samples, int]] = deque(maxlen=_BACKLOG)
        self._gathered: list[Callable[[], None]] = []
        self._resampler = Resampler()
        self._left_over: Samples = np.zeros(0, np.float32)
        self._garbled = 0  # frames of quiet to await, after words spoken over Echo
        self._jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="ears", daemon=True)

    def start(self) -> None:
        self._thread.start()
        self.do(lambda: None)

    def close(self) -> None:
        self.muted = True
        self._jobs.put(None)
        self._thread.join()

    def fit(self, listener: Listener, settings: VoiceSettings) -> None:
        if settings.echo_cancellation:
            self._barge_in = BargeIn()
            self._playback.on_pull = lambda samples, rate: self._played.append((samples, rate))
        self._listener = listener
        self.do(self._pass_names)

    def expect(self, names: Sequence[str]) -> None:
        self._names = names
        self.do(self._pass_names)

    def _pass_names(self) -> None:
        if self._listener:
            self._listener.recognizer.expect(self._names)

    def is_open(self) -> bool:
        return bool(self._listener and (self._opening or self._listener.is_open))

    def is_taking(self) -> bool:
        return bool(self._listener and self._listener.is_taking)

    def take(self, samples: Samples, rate: int, latency: float) -> None:
        """For the microphone's callback. No samples mean that the microphone is gone."""
        played = [self._played.popleft() for _ in range(len(self._played))]
        if not (len(samples) and self._listener) or self.muted or self._jobs.qsize() >= _BACKLOG:
            self._gathered = []
            if not len(samples):
                self.shut()
            return
        deaf = self._playback.is_audible(latency)
        self._gathered.append(partial(self._hear, samples, rate, deaf, played))
        if deaf or self.is_open() or len(self._gathered) >= _GATHERED:
            gathered, self._gathered = self._gathered, []
            for job in gathered:
                self.do(job)

    def do(self, job: Callable[[], object]) -> None:
        """Runs a job in its place among the sound."""
        self._jobs.put(job)

    def listen(self, seconds: float) -> None:
        def begin() -> None:
            if self._listener and not self.muted:
                self._listener.listen(seconds)
            self._opening = False

        self._opening = seconds > 0
        self.do(begin)

    def press(self) -> None:
        self._direct(lambda listener: None if self.muted else listener.press())

    def release(self) -> None:
        self._direct(Listener.release)

    def shut(self) -> None:
        self._direct(Listener.shut)

    def _direct(self, action: Callable[[Listener], Iterable[Sign] | None]) -> None:
        def act() -> None:
            if self._listener:
                self._pass_on(action(self._listener) or ())

        self.do(act)

    def _run(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except Exception as error:
                self._on_error(error)
                self.shut()
            self._on_change()

    def _pass_on(self, signs: Iterable[Sign]) -> None:
        for sign in signs:
            if not (self.muted and getattr(sign, "text", True)):
                self._on_sign(sign)

    def _hear(
        self, samples: Samples, rate: int, deaf: bool, played: list[tuple[Samples, int]]
    ) -> None:
        if self._listener is None or self.muted:
            return
        if self._barge_in:
            for block in played:
                self._barge_in.play(*block)
        sound = np.concatenate([self._left_over, self._resampler(samples, rate)])
        whole = len(sound) - len(sound) % FRAME
        self._left_over = sound[whole:]
        for frame in sound[:whole].reshape(-1, FRAME):
            self._hear_frame(self._listener, frame, deaf)

    def _hear_frame(self, listener: Listener, frame: Samples, deaf: bool) -> None:
        barge_in = self._barge_in
        cleaned, talked_over = barge_in.hear(frame, deaf) if barge_in else (0 * frame, False)
        if barge_in and self._garbled:
            self._garbled = frames(0.3) if barge_in.is_speech(cleaned) else self._garbled - 1
            self._garbled *= barge_in.is_recent()
        elif not deaf:
            self._pass_on(listener.feed(frame, behind=self._jobs.qsize() > _BEHIND))
        else:
            listener.skip(cleaned)
            if talked_over and self.echo_speaks:
                self._garbled = frames(0.3)
                listener.listen(WAIT_S)
                self._pass_on([Woke()])
