"""The one thread that owns the model. Other threads hand it work and hear its events."""

import logging
import queue
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from lumen_common import Cancelled
from lumen_common.errors import DamagedError, EchoError
from lumen_mind.dialogue import Announcement, Event, Failure, Forgot, Ready, Reply
from lumen_mind.run.mind import Mind
from lumen_models import ModelError

TICK_S = 0.5
_MENDING = "My memory file is damaged. Let me mend it, then say that again."
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Say:
    text: str
    aside: bool
    number: int


@dataclass(frozen=True)
class _Relay:
    text: str
    on_end: Callable[[Reply | Failure], None]
    cancelled: Cancelled


@dataclass(frozen=True)
class _Overheard:
    text: str
    on_verdict: Callable[[bool], None]


@dataclass(frozen=True)
class _CutShort:
    spoken: str


@dataclass(frozen=True)
class _Refuse:
    message: str


_Job = _Say | _Relay | _Overheard | _CutShort | _Refuse | None


class Runner:
    """Every `say` ends in one `Reply` or one `Failure`. `on_event` runs on the model's thread."""

    def __init__(self, open_mind: Callable[[], Mind], on_event: Callable[[Event], None]) -> None:
        self._open_mind, self._emit = open_mind, on_event
        self._jobs: queue.Queue[_Job] = queue.Queue()
        self._nudged = threading.Event()
        self._draft: str | None = None
        self._said = self._interrupted = 0
        self._last_trouble = ""
        self._was_ready = False
        self._thread = threading.Thread(target=self._run, name="mind", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def say(self, text: str, *, aside: bool = False) -> None:
        self._said += 1
        self._draft = None
        self._submit(_Say(text, aside, self._said))

    def relay(
        self, text: str, on_end: Callable[[Reply | Failure], None], cancelled: Cancelled
    ) -> None:
        """A turn that came by the link, which the desk does not hear.

        It ends in `on_end`, unless it is cancelled before it has begun.
        """
        self._submit(_Relay(text, on_end, cancelled))

    def overhear(self, text: str, on_verdict: Callable[[bool], None]) -> None:
        """Tells whether words that came unasked are meant for Echo. It keeps nothing of them."""
        self._submit(_Overheard(text, on_verdict))

    def draft(self, text: str) -> None:
        """All that the user has typed or said so far. Only the newest draft counts."""
        self._draft = text
        self._nudged.set()

    def refuse(self, message: str) -> None:
        """Reports bad input in its place among the replies."""
        self._submit(_Refuse(message))

    def interrupt(self, spoken: str | None = None) -> None:
        """Stops the replies under way. With `spoken`, the log keeps only that start of the last."""
        self._interrupted = self._said
        if spoken is not None:
            self._submit(_CutShort(spoken))

    def close(self) -> None:
        """Finishes what was handed over, then frees the model."""
        self._submit(None)
        self._thread.join()

    def _submit(self, job: _Job) -> None:
        self._jobs.put(job)
        self._nudged.set()

    def _run(self) -> None:
        try:
            try:
                self._live([])
            except DamagedError as damage:  # the mind is closed by now, which recovery needs
                from lumen_memory.backup import recover

                self._live([Announcement("notice", recover(damage.path.parent).summary())])
        except Exception as error:
            self._emit(Failure(_explain(error), fatal=True))

    def _live(self, news: list[Event]) -> None:
        with closing(self._open_mind()) as mind:
            news = news + mind.wake()
            if not self._was_ready:
                self._was_ready = True
                self._emit(Ready())
            for event in news:
                self._emit(event)
            while self._step(mind):
                pass

    def _step(self, mind: Mind) -> bool:
        self._nudged.clear()
        if self._jobs.empty():
            self._pass_time(mind)
            return True
        job = self._jobs.get()
        try:
            match job:
                case _Say(text, aside, number):
                    for event in mind.respond(text, aside, lambda: self._interrupted >= number):
                        self._emit(event)
                case _Relay(text, on_end, cancelled) if not cancelled():
                    for event in mind.respond(text, cancelled=cancelled, by_link=True):
                        if isinstance(event, Reply):
                            on_end(event)
                        elif isinstance(event, Announcement | Forgot):
                            self._emit(event)
                case _Overheard(text, on_verdict):
                    on_verdict(mind.is_addressed_by(text))
                case _CutShort(spoken):
                    mind.cut_short(spoken)
                case _Refuse(message):
                    self._emit(Failure(message))
        except Exception as error:
            self._survive(error, job)
        return job is not None

    def _pass_time(self, mind: Mind) -> None:
        try:
            for event in mind.due():
                self._emit(event)
            if (draft := self._draft) is not None:
                self._draft = None
                mind.read_ahead(
                    draft, lambda: not self._jobs.empty(), lambda: self._draft is not None
                )
            elif not mind.idle(self._nudged.is_set):
                self._nudged.wait(TICK_S)
        except Exception as error:
            self._survive(error)
            self._nudged.wait(10 * TICK_S)

    def _survive(self, error: Exception, job: _Job = None) -> None:
        """Reports it and carries on, unless it is damage, which must reach recovery."""
        damaged = isinstance(error, DamagedError)
        if isinstance(job, _Say | _Relay):
            end = job.on_end if isinstance(job, _Relay) else self._emit
            end(Failure(_MENDING if damaged else _explain(error)))
        elif not damaged and str(error) != self._last_trouble:
            self._last_trouble = str(error)
            self._emit(Announcement("notice", _explain(error)))
        if damaged:
            raise error


def _explain(error: Exception) -> str:
    if isinstance(error, EchoError | ModelError):
        return str(error)
    _log.debug("unexpected failure", exc_info=error)
    return f"Echo hit a bug ({error!r}). Your memory is safe; LUMEN_DEBUG=1 shows where it is."
