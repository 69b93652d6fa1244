"""The spoken side of a conversation: it joins the ears and the mouth to the mind."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from lumen_common import Language, say
from lumen_common.clock import Clock
from lumen_common.errors import EchoError
from lumen_common.settings import LOUDEST, VoiceSettings, save_setting
from lumen_common.text import language_of
from lumen_device.voice.ears import Ears
from lumen_device.voice.events import Heard, Hearing, State, VoiceEvent, VoiceNotice, VoiceState
from lumen_device.voice.listener import Partial, Sign, Utterance, Woke
from lumen_device.voice.loading import explain, load_listener, load_voices
from lumen_device.voice.mouth import Mouth, Speech
from lumen_device.voice.orders import Order, find_order, is_echo_of
from lumen_device.voice.playback import Playback
from lumen_device.voice.sound_card import Sound, SoundCard
from lumen_mind.dialogue import Announcement, Event, Failure, Forgot, Reply, Token

QUIET_VOLUME = 4
_WATCH_S = 0.5
_WARM_UP_S = 20.0  # that a greeting or an overdue reminder waits for the voice to load
_RETRY_S = (5.0, 600.0)
_log = logging.getLogger(__name__)


class Turns(Protocol):
    """What the voice needs of the mind's `Runner`."""

    def say(self, text: str) -> None: ...

    def overhear(self, text: str, on_verdict: Callable[[bool], None]) -> None: ...

    def draft(self, text: str) -> None: ...

    def interrupt(self, spoken: str | None = None) -> None: ...


class Voice:
    """No method blocks but `close`. `on_event` runs on the voice's own threads."""

    def __init__(
        self,
        home: Path,
        runner: Turns,
        on_event: Callable[[VoiceEvent], None],
        sound: Sound | None = None,
    ) -> None:
        self._home, self._runner, self._emit = home, runner, on_event
        self._sound = sound or SoundCard()
        self._settings, self._clock = VoiceSettings(), Clock(home=home)
        self._playback = Playback()
        self._ears = Ears(self._playback, self._on_sign, self._publish, self._fail)
        self._mouth = Mouth(self._playback, self._tell, self._on_speech, self._must_wait)
        self._reply: Speech | None = None  # the one that the mind is writing
        self._last_said = self._drafted = ""
        self._born = time.monotonic()
        self._chose_volume = self._mending = False
        self._state: State = "idle"
        self._told: set[str] = set()
        self._turn_lock, self._state_lock = threading.RLock(), threading.Lock()
        self._closed, self.ready = threading.Event(), threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="voice", daemon=True)

    def start(self) -> None:
        self._keeper.start()

    def close(self) -> None:
        self.interrupt()
        self._closed.set()
        if self._keeper.is_alive():
            self._keeper.join(5)

    def hear(self, event: Event) -> None:
        with self._turn_lock:
            match event:
                case Token(text):
                    if self._reply is None and self._settings.speak_typed:
                        self._reply = self._mouth.begin(typed=True)
                    if self._reply:
                        self._mouth.write(self._reply, text)
                case Reply(text, _, interrupted):
                    self._last_said = text or self._last_said
                    # An older turn, which gave way to the one that is awaited, ends unheard.
                    if self._reply and not (interrupted and self._reply.awaited):
                        self._end_reply()
                case Failure():
                    self._end_reply()
                case Forgot():
                    self._last_said = ""
                    self._mouth.forget()
                case Announcement(kind, text) if kind != "notice":
                    self._last_said = text
                    if kind == "reminder" or not self._is_quiet():
                        self._mouth.say(text, alarm=kind == "reminder", invites=kind != "greeting")

    def expect(self, names: Sequence[str]) -> None:
        """Names that the owner may say, the likeliest first."""
        self._ears.expect(names)

    def press(self) -> None:
        self.interrupt()
        self._ears.press()

    def release(self) -> None:
        self._ears.release()

    def interrupt(self) -> None:
        """Stops what Echo is saying or about to say aloud. A reply in text alone goes on."""
        with self._turn_lock:
            for speech in self._mouth.stop():
                if speech.is_reply:
                    self._runner.interrupt(speech.spoken)

    def toggle_mute(self) -> None:
        """Switches the microphone off or on. It stays so after a restart."""
        self._ears.muted = muted = not self._ears.muted
        self._ears.shut()
        self._ears.do(lambda: self._save("muted", muted))

    def _end_reply(self) -> None:
        if self._reply:
            self._mouth.finish(self._reply)
        self._reply = None

    def _keep(self) -> None:
        """Brings the parts up, and the sound devices back whenever they go."""
        self._retry(self._read_settings)
        if self._closed.is_set():
            return
        self._ears.start()
        self._mouth.start()
        threading.Thread(target=self._load, name="voice models", daemon=True).start()
        self._sound.attach(self._settings, self._ears.take, self._playback)
        reported: set[str] = set()
        while not self._closed.is_set():
            self._mouth.volume = self._volume()
            troubles = self._mend()
            for trouble in sorted(troubles - reported):
                self._emit(VoiceNotice(trouble))
            reported = troubles
            self._closed.wait(_WATCH_S)
        self._sound.close()
        self._ears.close()
        self._mouth.close()

    def _mend(self) -> set[str]:
        """Looking for one device closes the other too, so speech waits until that is over."""
        self._mending = True
        try:
            idle = self._state in ("idle", "muted") and not self._mouth.under_way
            return set(self._sound.mend(idle))
        except Exception as error:
            return {explain(error)}
        finally:
            self._mending = False

    def _read_settings(self) -> None:
        self._settings = VoiceSettings.load(self._home)
        self._ears.muted |= self._settings.muted

    def _load(self) -> None:
        """Fetches and loads a model only once there is a device for it."""

        def speech() -> bool:
            if self._playback.connected:
                self._mouth.voices = load_voices(self._settings, self._tell)
            return not self._playback.connected

        def hearing() -> bool:
            if self._sound.hears:
                self._ears.fit(
                    load_listener(self._home, self._settings, self._tell), self._settings
                )
            return not self._sound.hears

        speaking = threading.Thread(target=self._retry, args=(speech,), daemon=True)
        speaking.start()
        self._retry(hearing)
        speaking.join()
        if self._settings.wake_phrase and not (self._ears.muted or self._closed.is_set()):
            self._tell(f'Say "{self._settings.wake_phrase}".')
        self.ready.set()

    def _retry(self, step: Callable[[], bool | None]) -> None:
        """Runs `step` until it neither fails nor returns True, which means "not yet"."""
        wait = _RETRY_S[0]
        while not self._closed.is_set():
            try:
                if not step():
                    return
                self._closed.wait(_WATCH_S)
            except Exception as error:
                self._fail(error)
                self._closed.wait(wait)
                wait = min(2 * wait, _RETRY_S[1])

    def _on_sign(self, sign: Sign) -> None:
        match sign:
            case Woke(alone):
                self.interrupt()
                if alone:
                    self._mouth.blip()
            case Partial(text, fresh):
                self._emit(Hearing(text))
                if fresh:
                    self._draft("" if find_order(text) else text)
            case Utterance(text, at_once, called):
                if at_once and is_echo_of(text, self._last_said):
                    self._on_sign(Partial(""))
                    self._ears.listen(self._settings.follow_up_seconds)
                elif order := find_order(text):
                    self._on_sign(Partial(""))
                    self._obey(order, language_of(text))
                elif called:
                    self._ask(text)
                else:
                    self._runner.overhear(text, partial(self._follow_up, sign))

    def _follow_up(self, utterance: Utterance, is_for_echo: bool) -> None:
        if is_for_echo:
            self._ask(utterance.text)
            return
        self._on_sign(Partial(""))
        self._emit(VoiceNotice(say(language_of(utterance.text), "voice.not_for_me")))
        self._ears.listen(utterance.window_s)

    def _draft(self, text: str) -> None:
        """An empty one tells the mind that nothing is coming after all."""
        if text != self._drafted:
            self._drafted = text
            self._runner.draft(text)

    def _ask(self, text: str) -> None:
        self._drafted = ""
        self._emit(Heard(text))
        with self._turn_lock:
            self.interrupt()
            self._runner.interrupt()
            self._end_reply()
            self._reply = self._mouth.begin()
            self._runner.say(text)

    def _obey(self, order: Order, language: Language) -> None:
        self.interrupt()
        if order == "stop":
            self._runner.interrupt()
        elif order == "again":
            self._mouth.say(self._last_said or say(language, "voice.nothing_said"))
        else:
            step = 2 if order == "louder" else -2
            volume = max(1, min(LOUDEST, self._volume() + step))
            # Whoever asks for a volume at night means it, for that night.
            self._settings = replace(self._settings, volume=volume)
            self._chose_volume = self._is_quiet()
            self._mouth.volume = volume
            self._save("volume", volume)
            answer = say(language, "voice.volume", volume=volume)
            self._emit(VoiceNotice(answer))
            self._mouth.say(answer)

    def _volume(self) -> int:
        quiet = self._is_quiet()
        self._chose_volume &= quiet
        capped = quiet and not self._chose_volume
        return min(self._settings.volume, QUIET_VOLUME if capped else LOUDEST)

    def _is_quiet(self) -> bool:
        return self._settings.is_quiet(self._clock.now().time())

    def _must_wait(self) -> bool:
        warming = self._mouth.voices is None and time.monotonic() < self._born + _WARM_UP_S
        return warming or self._mending or self._ears.is_taking()

    def _on_speech(self, ended: Speech | None) -> None:
        if ended and ended.invites:
            self._ears.listen(self._settings.follow_up_seconds)
        self._ears.echo_speaks = self._mouth.speaking  # only now, or idle would flicker by
        self._publish()

    def _publish(self) -> None:
        with self._state_lock:
            state: State = "listening" if self._ears.is_open() else "idle"
            state = "speaking" if self._ears.echo_speaks else "muted" if self._ears.muted else state
            if state != self._state:
                self._state = state
                self._emit(VoiceState(state))

    def _save(self, key: str, value: object) -> None:
        try:
            save_setting(self._home, "voice", key, value)
        except EchoError as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        _log.debug("the voice failed", exc_info=error)
        self._tell(explain(error))

    def _tell(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._emit(VoiceNotice(message))
