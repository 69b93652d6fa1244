"""Speaks text while it is still being written, and knows how far it got."""

import re
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from lumen_common.settings import LOUDEST
from lumen_common.text import language_of
from lumen_device.voice.clauses import Clauses
from lumen_device.voice.loading import NO_VOICE, explain
from lumen_device.voice.playback import Playback
from lumen_device.voice.speakable import speakable
from lumen_models.hearing import Samples
from lumen_models.speech import Synthesizer

TONE_RATE = 22050
_AHEAD_S = 6.0  # more would take time from the chat model, and be wasted by an interruption
_POLL_S = 0.02
_HEAD_START_S = 0.003  # for the first clause to claim the cores before the next token does


@dataclass(eq=False)
class Speech:
    """A reply or an announcement."""

    is_reply: bool = False
    typed: bool = False
    alarm: bool = False
    invites: bool = True  # an answer, without the wake phrase
    clauses: Clauses = field(default_factory=Clauses)
    started: bool = False
    unvoiced: bool = False  # some of it could only be shown
    # Each clause's span in the text, and in the playback's seconds.
    marks: list[tuple[int, int, float, float]] = field(default_factory=list)
    spoken: str | None = None  # once stopped: what was heard of it, or None if it was for reading

    @property
    def awaited(self) -> bool:
        return not self.clauses.text

    def heard_by(self, moment: float) -> str:
        text, reached = self.clauses.text, 0
        for first, last, start, end in self.marks:
            if moment >= end:
                reached = last
            elif moment > start:
                reached = first + int((last - first) * (moment - start) / (end - start))
                while reached > first and re.fullmatch(
                    r"[!-~]{2}", text[reached - 1 : reached + 1]
                ):
                    reached -= 1
        return text[:reached].rstrip()


def tones(*pitches: float, each_s: float) -> Samples:
    times = np.arange(int(each_s * TONE_RATE)) / TONE_RATE
    swell = 0.4 * np.sin(np.pi * times / each_s) ** 2
    notes = [swell * np.sin(2 * np.pi * pitch * times) for pitch in pitches]
    return np.concatenate(notes).astype(np.float32)


def gain(volume: int) -> float:
    """Three decibels a step."""
    return float(10 ** (3 * (volume - LOUDEST) / 20))


class Mouth:
    """`on_change` runs when speaking starts or stops, with the speech if it ran to its end."""

    def __init__(
        self,
        playback: Playback,
        tell: Callable[[str], object],
        on_change: Callable[[Speech | None], None],
        must_wait: Callable[[], bool] = lambda: False,
    ) -> None:
        self.voices: Mapping[str, Synthesizer] | None = None
        self.volume, self.speaking = LOUDEST, False
        self._playback, self._tell = playback, tell
        self._on_change, self._must_wait = on_change, must_wait
        self._speeches: list[Speech] = []
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="mouth", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    @property
    def under_way(self) -> bool:
        """From the first chime or synthesis, which is before `speaking`."""
        with self._changed:
            return any(speech.started for speech in self._speeches)

    def begin(self, *, typed: bool = False) -> Speech:
        """A reply, to `write` to and `finish`."""
        return self._queue(Speech(is_reply=True, typed=typed, invites=not typed))

    def write(self, speech: Speech, text: str) -> None:
        with self._changed:
            speech.clauses.text += text
            self._changed.notify()
        if not speech.started:
            time.sleep(_HEAD_START_S)

    def finish(self, speech: Speech) -> None:
        with self._changed:
            speech.clauses.complete = True
            self._changed.notify()

    def say(self, text: str, *, alarm: bool = False, invites: bool = True) -> None:
        self._queue(Speech(alarm=alarm, invites=invites, clauses=Clauses(text, complete=True)))

    def blip(self) -> None:
        """Too short to pass for speech, so the microphone stays open through it."""
        blip = tones(1320, each_s=0.08) * gain(self.volume)
        self._playback.add(blip, TONE_RATE, deafening=False)

    def stop(self) -> list[Speech]:
        """Returns what was cut short. An alarm that has yet to ring keeps its place."""
        with self._changed:
            stopped = [speech for speech in self._speeches if speech.started or not speech.alarm]
            if stopped:
                moment = self._playback.clear()
                aloud = bool(self.voices) and self._playback.connected
                for speech in stopped:
                    self._speeches.remove(speech)
                    if aloud and not speech.unvoiced and not speech.typed:
                        speech.spoken = speech.heard_by(moment)
                self._changed.notify()
            return stopped

    def forget(self) -> None:
        """Drops the announcements that wait, since they may hold what was just erased."""
        with self._changed:
            self._speeches = [each for each in self._speeches if each.is_reply or each.started]

    def _queue(self, speech: Speech) -> Speech:
        with self._changed:
            self._speeches.append(speech)
            self._changed.notify()
        return speech

    def _run(self) -> None:
        while not self._closed:
            with self._changed:
                speech = self._speeches[0] if self._speeches else None
                span = self._next_clause(speech) if speech else None
                ended = speech if speech and not span and self._is_over(speech) else None
                if ended:
                    self._speeches.remove(ended)
                speaking = bool(speech and speech.marks and not ended)
                if not (span or ended or self._closed) and speaking == self.speaking:
                    self._changed.wait(_POLL_S if speech else None)
                    continue
            if ended or speaking != self.speaking:
                self.speaking = speaking
                self._on_change(ended)
            if speech and span:
                try:
                    self._speak(speech, *span)
                except Exception as error:
                    speech.unvoiced = True
                    self._tell(explain(error))

    def _next_clause(self, speech: Speech) -> tuple[int, int] | None:
        if not speech.started and self._must_wait():
            return None
        return speech.clauses.take() if self._playback.waiting_s < _AHEAD_S else None

    def _is_over(self, speech: Speech) -> bool:
        return speech.clauses.exhausted and not self._playback.waiting_s

    def _speak(self, speech: Speech, first: int, last: int) -> None:
        # An alarm must wake its owner, quiet hours or not.
        loudness = gain(max(self.volume, 7) if speech.alarm else self.volume)
        if speech.alarm and not speech.started:
            self._playback.add(tones(784, 988, 1175, 0, each_s=0.16) * loudness, TONE_RATE)
        speech.started = True
        if self.voices is None or not self._playback.connected:
            speech.unvoiced = True
            return
        text = speech.clauses.text
        language = language_of(text)
        clips = []
        for run_language, words in speakable(text[first:last], language):
            # Without the reply's own language, a stray word of the other would only puzzle.
            if missing := {language, run_language} - self.voices.keys():
                speech.unvoiced = True
                self._tell(NO_VOICE[min(missing)])
            else:
                voice = self.voices[run_language]
                clips.append((voice.speak(words) * loudness, voice.rate))
        with self._changed:
            if clips and speech in self._speeches:
                spans = [self._playback.add(*clip) for clip in clips]
                speech.marks.append((first, last, spans[0][0], spans[-1][1]))
