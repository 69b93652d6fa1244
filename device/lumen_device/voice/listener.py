"""Finds the utterances meant for Echo in a stream of sound.

Time here is counted in frames, so it makes no difference how late they are handled.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from lumen_device.voice.orders import patience
from lumen_device.voice.wake import WakePhrase
from lumen_models.hearing import FRAME, RATE, Recognizer, Samples, Transcription


def frames(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


def split_frames(samples: Samples) -> Samples:
    """A row for each frame, the last filled up with silence."""
    return np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME)


BREATH = frames(0.25)  # at a pause this long, the words so far are worked out
GUESS_EVERY = frames(1.3)  # of speech without such a pause
LEAD_IN = frames(0.5)  # speech is noticed late, so this much before it is kept
SHORTEST = frames(0.16)
LONGEST_S = 60.0
WAIT_S = 8.0  # for speech to begin, after the wake phrase or a tap of the button


@dataclass(frozen=True)
class Woke:
    alone: bool = False  # nothing has followed the wake phrase


@dataclass(frozen=True)
class Partial:
    text: str
    fresh: bool = True  # False for a mere sign that the speech goes on


@dataclass(frozen=True)
class Utterance:
    text: str
    at_once: bool = False  # it was under way as Echo fell silent
    called: bool = True  # by the wake phrase or the button; if not, it may be talk in the room
    window_s: float = 0.0  # what was left of the time to follow up


Sign = Woke | Partial | Utterance


class Listener:
    def __init__(
        self,
        recognizer: Recognizer,
        speech_chance: Callable[[Samples], float],
        wake: WakePhrase | None = None,
        pause_s: float = 1.0,
        longest_s: float = LONGEST_S,
    ) -> None:
        self.recognizer, self._speech_chance, self._wake = recognizer, speech_chance, wake
        self._pause_s, self._longest = pause_s, frames(longest_s)
        self._lead_in: deque[Samples] = deque(maxlen=LEAD_IN)
        self._take: Transcription | None = None
        self._text, self._settled = "", True
        self._held = self._called = self._at_once = self._just_woke = False
        self._window = self._voiced = self._length = self._unguessed = 0
        self._quiet = self._since_deaf = frames(60)

    @property
    def is_open(self) -> bool:
        return self._held or self._window > 0 or self.is_taking

    @property
    def is_taking(self) -> bool:
        return self._take is not None

    def listen(self, seconds: float) -> None:
        """Takes the next utterance without the wake phrase, if it begins in time."""
        if not (self._called and self.is_open):
            self._called, self._window = False, frames(seconds)
        elif not seconds:
            self._window = 0

    def shut(self) -> Iterator[Sign]:
        self._held, self._window = False, 0
        self._lead_in.clear()
        if self._wake:
            self._wake.reset()
        yield from self._drop()

    def press(self) -> None:
        self._held = self._called = True

    def release(self) -> Iterator[Sign]:
        if self._held:
            self._held, self._window = False, frames(WAIT_S)
            yield from self._settle()
            yield from self._end()

    def skip(self, frame: Samples) -> None:
        """A frame that may hold Echo's own voice. It can lead an utterance in, but start none."""
        self._lead_in.append(frame)
        self._since_deaf = 0
        if self._wake:
            self._wake.reset()

    def feed(self, frame: Samples, *, behind: bool = False) -> Iterator[Sign]:
        """`behind` says that more frames wait, so a guess at the words may be stale already."""
        voiced = self._speech_chance(frame) > (0.35 if self._quiet == 0 else 0.5)
        self._quiet = 0 if voiced else self._quiet + 1
        self._since_deaf += 1
        self._lead_in.append(frame)
        if not self.is_open:
            yield from self._watch(frame, voiced)
            return
        if self._wake and self._wake.keyword and not self._called:  # a transcript may miss it
            yield from self._watch(frame, voiced)
            if self._called:
                return
        elif self._wake:
            self._wake.reset()
        if voiced and self._take is None:
            self._begin(self.recognizer.begin())
        if self._take is None:
            self._window -= 1
            return
        self._length += 1
        self._voiced += voiced
        if voiced and self._voiced % frames(0.5) == SHORTEST:
            yield Partial(self._text, fresh=False)
        if self._quiet <= BREATH:
            self._settled = self._settled and not voiced
            sound = np.concatenate(self._lead_in)
            self._lead_in.clear()
            yield from self._show(self._take.feed(sound))
        # Time spent behind counts against a guess, so a slow machine makes few or none.
        self._unguessed += -2 if behind else voiced
        if self._unguessed >= GUESS_EVERY:
            self._unguessed = 0
            yield from self._show(self._take.guess())
        yield from self._consider_ending(behind)

    def _watch(self, frame: Samples, voiced: bool) -> Iterator[Sign]:
        if self._wake and (take := self._wake.watch(frame, voiced)):
            self._lead_in.clear()
            self._begin(take)
            self._voiced, self._settled = SHORTEST, False
            self._wake_up()
            yield Woke()

    def _wake_up(self) -> None:
        self._window, self._just_woke, self._called = frames(WAIT_S), True, True

    def _begin(self, take: Transcription) -> None:
        self._take = take
        self._voiced = self._length = self._unguessed = 0
        self._at_once = self._since_deaf <= BREATH and not self._held

    def _consider_ending(self, behind: bool) -> Iterator[Sign]:
        overlong = self._length >= self._longest
        may_end = not self._held and self._quiet >= frames(self._pause_s * 0.6)
        if overlong or may_end or (self._quiet >= BREATH and not behind):
            yield from self._settle()
            paused = self._quiet >= frames(self._pause_s * patience(self._text)) or not self._text
            if overlong or (paused and not self._held):
                yield from self._end()

    def _settle(self) -> Iterator[Sign]:
        if self._take and not self._settled and self._voiced >= SHORTEST:
            self._settled, self._unguessed = True, min(0, self._unguessed)
            yield from self._show(self._take.text())

    def _show(self, text: str | None) -> Iterator[Sign]:
        if text is not None:
            if self._wake and (rest := self._wake.strip(text)) != text:
                text = rest
                if not self._called:
                    self._wake_up()
            if text != self._text:
                self._text = text
                yield Partial(text)

    def _end(self) -> Iterator[Sign]:
        if self._text and self._voiced >= SHORTEST:
            left_s = max(0, self._window - self._length) * FRAME / RATE
            text, self._text, self._window = self._text, "", 0
            self._take, self._just_woke = None, False
            yield Utterance(text, self._at_once, self._called, left_s)
            return
        if self._just_woke:
            yield Woke(alone=True)
        self._window -= self._length if self._take else 0  # noise must not keep the window open
        yield from self._drop()

    def _drop(self) -> Iterator[Sign]:
        shown = self._text or (self._take and self._voiced >= SHORTEST)
        self._take, self._text, self._just_woke = None, "", False
        if shown:
            yield Partial("")
