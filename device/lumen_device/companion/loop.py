"""`lumen`: the whole companion. Every part posts to one queue, and one thread draws."""

import queue
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from lumen_common.clock import Clock
from lumen_common.errors import EchoError
from lumen_common.settings import KeySettings, ScreenSettings, Section
from lumen_device.companion.button import ButtonMoved, Gestures, button_moves
from lumen_device.companion.console import BEAT_S, Console
from lumen_device.companion.lexicon import LexiconWatcher
from lumen_device.companion.terminal import Terminal, has_terminal, open_terminal
from lumen_device.keys import Key, OwnWords, cardkb_keys, dictionary, usb_keys
from lumen_device.parts import (
    Hardware,
    Health,
    PartError,
    find_hardware,
    in_desktop_session,
    keep_running,
)
from lumen_device.screen import Oled, draw
from lumen_device.serving import SyncServer, serving, start_if_enabled, turn_on
from lumen_device.voice import Hearing, Sound, Voice, VoiceNotice
from lumen_host.link import CODE_LIFETIME_S
from lumen_memory.store import Lexicon, Store
from lumen_mind.dialogue import Announcement, Event, Failure, Ready, Token
from lumen_mind.run import COMMANDS, Mind, Runner
from lumen_mind.tools import doubt_clock

KEYS_HELP = "Tab 拼音, Esc stop\n↑history ←scroll\nF2 /mute, F3 /talk\n/pair, /time, /help"
_OWN_COMMANDS = {
    "/keys": "list the keys",
    "/mute": "microphone off or on",
    "/talk": "listen, without the wake phrase",
    "/pair": "show a code for a laptop",
}
_IN_A_TERMINAL = {"/quit": "quit"}
_NETWORK_TIME_S = 60  # after boot, by when a network would have set the clock
_PATIENCE_S = 5  # for a part to stop
_READING_S = 30  # that a fatal failure stays on the OLED
_SCROLLING = ("pageup", "pagedown", "left", "right")

_Section = TypeVar("_Section", bound=Section)
_Connect = Callable[[], AbstractContextManager[Callable[[], object]]]


@dataclass(frozen=True)
class _Asked:
    """Something was said to the mind, by keys or by voice."""


@dataclass(frozen=True)
class _PairingCode:
    code: str


class _WatchedRunner(Runner):
    def __init__(
        self,
        open_mind: Callable[[], Mind],
        on_event: Callable[[Event], None],
        on_say: Callable[[], None],
    ) -> None:
        super().__init__(open_mind, on_event)
        self._on_say, self._saying = on_say, threading.Lock()

    def say(self, text: str, *, aside: bool = False) -> None:
        with self._saying:
            self._on_say()
            super().say(text, aside=aside)


class Companion:
    """`run` it on one thread. Any thread, or a signal handler, may `stop` it."""

    def __init__(
        self,
        home: Path,
        model: str,
        hardware: Hardware | None,
        terminal: Terminal | None = None,
        sound: Sound | None = None,
    ) -> None:
        self._home, self._hardware, self._terminal = home, hardware, terminal
        self._events: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._tokens: deque[Event] = deque()
        self._streaming, self._posting = False, threading.Lock()
        self._model = model
        self._stopping, self._wants_code = threading.Event(), threading.Event()
        self._screen_settings = self._settings(ScreenSettings)
        self._key_settings = self._settings(KeySettings)
        self.console = Console(
            self._screen_settings.blank_minutes, pinyin=self._key_settings.pinyin
        )
        self._clock, self._gestures = Clock(home=home), Gestures()
        self._runner = _WatchedRunner(self._open_mind, self._on_mind, lambda: self._post(_Asked()))
        self._voice = Voice(home, self._runner, self._post, sound)
        self._lexicon = LexiconWatcher(home, self._learn_words)
        self._oled: Oled | None = None
        self._switching_off = False
        self._check_clock_at = float("inf")
        self._failure, self._give_up_at = "", float("inf")

    def stop(self) -> None:
        self._post(Key("quit"))

    def run(self) -> None:
        """Raises if the mind can't go on, so that systemd starts Echo afresh."""
        with ExitStack() as parts:
            if self._hardware and self._screen_settings.bus != "none":
                oled = Oled(self._screen_settings, self._hardware, self._post)
                self._oled = parts.enter_context(closing(oled))
            self._show()
            self._start(parts)
            while not self._stopping.is_set() and time.monotonic() < self._give_up_at:
                self._handle_events()
                self._watch_button()
                self._check_clock()
                self._show()
        if self._failure:
            raise EchoError(self._failure)

    def _post(self, event: object) -> None:
        self._events.put(event)

    def _open_mind(self) -> Mind:
        return Mind(self._home, self._model, self._tell)

    def _start(self, parts: ExitStack) -> None:
        threading.Thread(target=dictionary, name="pinyin", daemon=True).start()
        parts.callback(self._lexicon.close)
        self._runner.start()
        parts.callback(self._stop_mind)
        parts.enter_context(serving(self._home, self._runner, self._tell))
        self._voice.start()
        parts.callback(self._voice.close)
        for name, connect in self._connections().items():
            arguments = (Health(name, self._post), connect, self._stopping)
            thread = threading.Thread(target=keep_running, args=arguments, name=name, daemon=True)
            thread.start()
            parts.callback(thread.join, _PATIENCE_S)
        parts.callback(self._stopping.set)

    def _stop_mind(self) -> None:
        self._runner.interrupt()
        closer = threading.Thread(target=self._runner.close, name="closer", daemon=True)
        closer.start()
        # Before it is ready it may be minutes into a download, and has nothing to save.
        closer.join(None if self.console.ready else _PATIENCE_S)

    def _settings(self, shape: type[_Section]) -> _Section:
        """A slip in the settings must not darken the one screen that can tell of it."""
        try:
            return shape.load(self._home)
        except EchoError as error:
            self._tell(f"{error} Using the defaults.")
            return shape()

    def _connections(self) -> dict[str, _Connect]:
        connections: dict[str, _Connect] = {"sync server": self._sync}
        if terminal := self._terminal:
            connections["terminal"] = lambda: nullcontext(partial(terminal.read_keys, self._post))
        if hardware := self._hardware:
            keys = self._key_settings
            if keys.usb and not in_desktop_session():
                connections["keyboard"] = partial(usb_keys, hardware, self._post)
            if keys.cardkb:
                connections["CardKB"] = partial(cardkb_keys, hardware, self._post)
            if keys.button:
                connections["button"] = partial(button_moves, hardware, keys.button, self._post)
        return connections

    @contextmanager
    def _sync(self) -> Iterator[Callable[[], object]]:
        """Nothing listens until the user turns sync on, which asking for a code does."""
        server: SyncServer | None = None

        def step() -> None:
            nonlocal server
            if self._wants_code.wait(BEAT_S):
                self._wants_code.clear()
                server = server or turn_on(self._home, on_code)
                server.offer_code()

        def on_code(code: str) -> None:
            self._post(_PairingCode(code))

        try:
            server = start_if_enabled(self._home, on_code)
            yield step
        except (EchoError, OSError) as error:
            raise PartError("Sync can't start.", str(error)) from error
        finally:
            if server:
                server.close()

    def _tell(self, message: str) -> None:
        self._post(Announcement("notice", message))

    def _on_mind(self, event: Event) -> None:
        # A frame for each token would stall the model, so all but the first wait for a beat.
        in_mid_reply, self._streaming = self._streaming, isinstance(event, Token)
        if in_mid_reply and self._streaming:
            self._tokens.append(event)
        else:
            self._post_tokens()
            self._post(event)
        self._voice.hear(event)
        self._lexicon.hear(event)

    def _learn_words(self, lexicon: Lexicon) -> None:
        self._voice.expect(lexicon.names)
        self._post(OwnWords(lexicon.names, lexicon.hanzi))

    def _post_tokens(self) -> None:
        with self._posting:
            while self._tokens:
                self._post(self._tokens.popleft())

    def _handle_events(self) -> None:
        """Waits until the next beat at most. A flood of events can't hold a frame back."""
        with suppress(queue.Empty):
            self._handle(self._events.get(timeout=BEAT_S - time.monotonic() % BEAT_S))
        self._post_tokens()
        for _ in range(self._events.qsize()):
            self._handle(self._events.get())

    def _handle(self, event: object) -> None:
        now = time.monotonic()
        match event:
            case Key():
                self._press(event)
            case ButtonMoved(down=True):
                self.console.attend()
                self._gestures.press(now)
                self._voice.press()
            case ButtonMoved(down=False):
                self._voice.release()
                if self._gestures.release(now):
                    self._voice.toggle_mute()
            case PartError():
                self._log(str(event))
                if not event.optional:
                    self.console.notice(str(event) if self._terminal else event.problem)
            case _Asked():
                self.console.await_reply()
            case _PairingCode(code):
                self.console.show_code(code, CODE_LIFETIME_S)
            case Hearing():
                self._gestures.hear_speech(now)
            case Ready():
                self._check_clock_at = max(now, _NETWORK_TIME_S)
            case Failure(message, fatal=True):
                self._failure = message
                self._give_up_at = now if self._terminal or not self._oled else now + _READING_S
            case Announcement("notice", message) | VoiceNotice(message):
                self._log(message)
        self.console.hear(event)

    def _press(self, key: Key) -> None:
        if key.name not in _SCROLLING:
            self._voice.interrupt()
        if key.name == "escape" and not self.console.composing:
            self._runner.interrupt()
        draft = self.console.draft
        line = self.console.press(key)
        match line[1:].lower() if line.startswith("/") else key.name:
            case "quit" if self._terminal or key.name == "quit":
                self._stopping.set()
            case "mute":
                self._voice.toggle_mute()
            case "talk":
                self._voice.press()
                self._voice.release()
            case "pair":
                self._wants_code.set()
            case "keys":
                self.console.answer(KEYS_HELP)
            case "help":
                commands = _OWN_COMMANDS | (_IN_A_TERMINAL if self._terminal else {}) | COMMANDS
                self.console.answer("\n".join(" - ".join(item) for item in commands.items()))
            case _ if line:
                self._runner.say(line)
            case _ if self.console.draft != draft and not self.console.draft.startswith("/"):
                self._runner.draft(self.console.draft)

    def _watch_button(self) -> None:
        if self._switching_off or not self._hardware:
            return
        self.console.countdown = self._gestures.countdown(time.monotonic())
        if self.console.countdown == 0:
            self._show()
            try:
                self._hardware.power_off()
                self._switching_off = True
            except PartError as error:
                self._post(error)

    def _check_clock(self) -> None:
        if time.monotonic() >= self._check_clock_at:
            self._check_clock_at = float("inf")
            threading.Thread(target=self._doubt_clock, name="clock", daemon=True).start()

    def _doubt_clock(self) -> None:
        with suppress(EchoError), Store(self._home, Clock(home=self._home)) as store:
            if doubt := doubt_clock(store):
                self._tell(doubt)

    def _log(self, message: str) -> None:
        if not self._terminal:
            print(message, file=sys.stderr, flush=True)

    def _show(self) -> None:
        frame = draw(self.console.view(f"{self._clock.now():%H:%M}"))
        for screen in (self._oled, self._terminal):
            if screen:
                screen.show(frame)


def run_companion(home: Path, model: str) -> None:
    hardware = find_hardware()
    with open_terminal() if has_terminal() else nullcontext() as terminal:
        companion = Companion(home, model, hardware, terminal)
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: companion.stop())
        if not hardware and not terminal:
            print("No screen or keys: voice only. For pipes, use `lumen chat`.", file=sys.stderr)
        companion.run()
