"""The OLED console's state: keys and events go in, and a view comes out. It has no thread."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from lumen_common.text import is_chinese
from lumen_device.keys import Composer, Editor, Key, OwnWords
from lumen_device.screen import ALARM, MEMORY, NOTICE, ROWS, USER, Mood, Scrollback, View
from lumen_device.voice import Heard, Hearing, VoiceNotice, VoiceState
from lumen_mind.dialogue import Announcement, Failure, Forgot, Ready, Remembered, Reply, Token

BEAT_S = 0.25
REST_AFTER_S = 60
SHIFT_EVERY_S = 30
_SLEEPY_S = 60  # before the screen goes blank
_REMEMBERING_S, _READING_S, _RINGING_S = 2.5, 3, 5
_ORBIT = ((1, 1), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0), (1, 0), (2, 0))
_CAPTIONS: dict[Mood, tuple[str, str]] = {
    "waking": ("waking", "正在醒来"),
    "listening": ("listening", "我在听"),
    "thinking": ("thinking", "想一想"),
    "remembering": ("remembered!", "记住了！"),
}


class Console:
    """All its timing is monotonic, so a clock that jumps neither blanks nor wakes the screen."""

    def __init__(
        self,
        blank_minutes: int = 10,
        *,
        pinyin: bool = False,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._blank_after_s, self._now = blank_minutes * 60, monotonic
        self._scrollback, self._editor, self._composer = Scrollback(), Editor(), Composer()
        self._pinyin = self._chinese = pinyin
        self.ready = self._muted = self.writing = self.scrolling = False
        self._awaited = 0  # replies
        self._voice = "idle"
        self._partial = self._code = ""
        self._unread = False  # a reminder stays up until someone has been by
        self._active_at = self._key_at = self._now()
        self._chat_until = self._reading_until = self._code_until = -math.inf
        self._remembering_until = self._ringing_until = -math.inf
        self.countdown: int | None = None  # seconds until the power goes off

    @property
    def draft(self) -> str:
        return self._editor.text

    @property
    def composing(self) -> bool:
        return bool(self._composer.letters)

    @property
    def busy(self) -> bool:
        return self._awaited > 0 or self._voice in ("listening", "speaking")

    def press(self, key: Key) -> str:
        """Returns the line that the key sends, if it sends one."""
        self._key_at = self._now()
        showed_code = self._key_at < self._code_until
        self.attend()
        if key.name == "pinyin":
            self._editor.press(self._composer.flush())
            self._pinyin = not self._pinyin
            return ""
        if showed_code and key.name == "escape":
            return ""
        keys = [key]
        if self._pinyin and not self.draft.startswith("/"):
            keys = self._composer.press(key, self.draft[: self._editor.cursor])
        return "".join(map(self._edit, keys))

    def _edit(self, key: Key) -> str:
        match key.name:
            case "enter":
                if line := self._editor.take():
                    self._add_users(line)
                self._scrollback.skip_to_end()
                return line
            case "escape" if not self.busy:
                self._editor.discard()
            case "pageup" | "pagedown":
                self._scrollback.scroll((ROWS - 1) * (-1 if key.name == "pageup" else 1))
            case "left" | "right" if not self.draft:  # a CardKB has no page keys
                self._scrollback.scroll(-1 if key.name == "left" else 1)
            case _:
                self._editor.press(key)
        return ""

    def attend(self) -> None:
        """Someone is here."""
        self._unread = False
        self._ringing_until = self._code_until = -math.inf
        self._wake()

    def await_reply(self) -> None:
        self._awaited += 1
        self._wake()

    def notice(self, text: str) -> None:
        self._add_unprompted(NOTICE, text)

    def _add_unprompted(self, mark: str, text: str) -> None:
        being_read = self.busy or self._now() < self._reading_until
        self._scrollback.add(mark, text, at_once=not being_read)
        self._wake()

    def answer(self, text: str) -> None:
        """Of the device itself, to something that was just asked of it."""
        self._scrollback.add("", text)
        self._wake()

    def show_code(self, code: str, seconds: float) -> None:
        self._code, self._code_until = code, self._now() + seconds
        self._active_at = self._now()

    def hear(self, event: object) -> None:
        """An event of the mind or of the voice."""
        match event:
            case Ready():
                self.ready, self._active_at = True, self._now()
            case VoiceState(state):
                self._hear_state(state)
            case Hearing(partial):
                self._partial = partial
                self._wake()
            case Heard(text):
                self._partial = ""
                self._add_users(text)
                self.attend()
            case Token(text):
                self.writing = True
                self._scrollback.stream(text)
                self._wake()
            case Reply():
                if event.interrupted and self.writing:
                    self._scrollback.stream("…")
                self._end_turn()
            case Failure(message):
                self._end_turn()
                self._scrollback.add(NOTICE, message)
            case Remembered(statements):
                for statement in statements:
                    self._scrollback.add(MEMORY, statement)
                self._remembering_until = self._now() + _REMEMBERING_S
            case Forgot():
                self._scrollback.clear()
                self._editor.forget()
                self._composer.forget()
            case OwnWords():
                self._composer.own_words = event
            case VoiceNotice(text) | Announcement("notice", text):
                self.notice(text)
            case Announcement(kind, text):
                self._announce(kind, text)

    def _hear_state(self, state: str) -> None:
        if state != "speaking":  # Echo may speak while its microphone is off
            self._muted = state == "muted"
        if state != "listening":
            self._partial = ""
        if state in ("listening", "speaking") or self._voice == "speaking":
            self._wake()
        self._voice = state

    def _announce(self, kind: str, text: str) -> None:
        if kind != "reminder":
            self._add_unprompted("", text)
            return
        self._scrollback.add(ALARM, text)
        self._unread, self._ringing_until = True, self._now() + _RINGING_S
        self._code_until = -math.inf
        self._wake()

    def _add_users(self, text: str) -> None:
        self._scrollback.add(USER, text)
        self._chinese = is_chinese(text)

    def _end_turn(self) -> None:
        self._scrollback.end_reply()
        self._awaited, self.writing = max(0, self._awaited - 1), False
        self._wake()

    def _wake(self) -> None:
        self._active_at = self._now()
        self._chat_until = self._active_at + REST_AFTER_S
        self._reading_until = self._active_at + _READING_S

    def view(self, clock: str = "") -> View:
        now = self._now()
        self.scrolling = self._scrollback.pace(now)
        if self.scrolling:
            self._wake()
        idle_s = now - self._active_at
        view = View(
            "rest",
            mood=self._mood(now),
            beat=int(now / BEAT_S),
            shift=_ORBIT[int(idle_s / SHIFT_EVERY_S) % len(_ORBIT)],
            muted=self._muted,
            cursor_lit=(now - self._key_at) % 1 < 0.5,
            clock=clock,
        )
        if self.countdown == 0:
            return replace(view, scene="chat", mood="sleepy", caption=self._say("Bye!", "再见！"))
        if self.countdown:
            lines = self._say("Keep holding", "继续按住"), self._say("to switch off", "就会关机")
            return replace(view, scene="code", code=str(self.countdown), lines=lines)
        if idle_s >= self._blank_after_s:
            return View("blank")
        if now < self._code_until:
            lines = self._say("Pairing code", "配对码"), "lumen-host pair"
            return replace(view, scene="code", code=self._code, lines=lines)
        picker = self._composer.picker()
        if not (now < self._chat_until or self.busy or self._unread or self.draft or picker):
            return view
        shown, scroll = self._scrollback.window()
        return replace(
            view,
            scene="chat",
            lines=shown,
            scroll=scroll,
            typed=self.draft,
            cursor=self._editor.cursor,
            pinyin=self._pinyin,
            picker=picker,
            caption=self._partial or self._caption(view),
        )

    def _mood(self, now: float) -> Mood:
        moods: dict[Mood, bool] = {
            "ringing": now < self._ringing_until,
            "listening": self._voice == "listening",
            "waking": not self.ready,
            "remembering": now < self._remembering_until,
            "speaking": self._voice == "speaking" or self.writing,
            "thinking": self._awaited > 0,
            "sleepy": now - self._active_at > max(_SLEEPY_S, self._blank_after_s - _SLEEPY_S),
        }
        return next((mood for mood, holds in moods.items() if holds), "idle")

    def _caption(self, view: View) -> str:
        if view.mood not in _CAPTIONS:
            return ""
        dots = "" if view.mood == "remembering" else "." * (view.beat % 4)
        return self._say(*_CAPTIONS[view.mood]) + dots

    def _say(self, english: str, chinese: str) -> str:
        return chinese if self._chinese else english
