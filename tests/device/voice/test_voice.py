"""The voice as a whole, between a sound card and a script of the mind's events."""

import time

import numpy as np
import pytest

from lumen_common.settings import VoiceSettings
from lumen_device.voice import Heard, Voice, VoiceNotice, VoiceState, check_voice
from lumen_device.voice import voice as voice_module
from lumen_device.voice.wav import WavSound
from lumen_mind.dialogue import Announcement, Forgot, Reply, Token
from lumen_models import ModelError
from lumen_models.hearing import RATE

STORY = (
    "Long ago, a fisherman lived beside a cold grey sea. Every morning he rowed out past the "
    "rocks, and every evening he came home with an empty net. One day he met a talking seal."
)


class Rig:
    def __init__(self, home, sound, spoken, until):
        self.sound, self._spoken, self._until = sound, spoken, until
        self.said, self.drafts, self.cuts, self.events = [], [], [], []
        self.say, self.draft = self.said.append, self.drafts.append
        self.voice = Voice(home, self, self.events.append, sound)
        self.voice.start()

    def overhear(self, text, on_verdict):
        on_verdict("window" in text)

    def interrupt(self, spoken=None):
        if spoken is not None:
            self.cuts.append(spoken)

    @property
    def states(self):
        return [event.state for event in self.events if isinstance(event, VoiceState)]

    @property
    def notices(self):
        return [event.text for event in self.events if isinstance(event, VoiceNotice)]

    def reach(self, state):
        self._until(lambda: self.states[-1:] == [state])

    def tap_and_say(self, text, microphone=None):
        self.voice.press()
        self.voice.release()
        self.reach("listening")
        (microphone or self.sound).say(self._spoken(text))

    def ask(self, microphone=None):
        asked = len(self.said)
        self.tap_and_say("How far is the moon?", microphone)
        self._until(lambda: len(self.said) > asked)

    def answer(self, text):
        self.voice.hear(Token(text))
        self.voice.hear(Reply(text))

    def hear_out(self):
        self.reach("speaking")
        self.reach("listening")
        return self.sound and self.sound.recording()


@pytest.fixture
def start(home, configure, piper, spoken, until, monkeypatch):
    monkeypatch.setattr(voice_module, "load_voices", lambda settings, tell: {"en": piper})
    rigs = []

    def started(sound=WavSound):
        rigs.append(Rig(home, sound(), spoken, until))
        until(rigs[-1].voice.ready.is_set)
        return rigs[-1]

    yield started
    for rig in rigs:
        rig.voice.close()


def test_a_turn_is_drafted_spoken_early_and_followed_up(start, configure, spoken, until, words_in):
    configure("follow_up_seconds = 60")
    rig = start()
    rig.sound.say(spoken("Hey Echo, how far is the moon?"))
    until(lambda: rig.said)
    assert rig.said == rig.drafts[-1:] == ["How far is the moon?"]
    assert Heard(rig.said[0]) in rig.events

    rig.voice.hear(Token("Very far away, "))
    rig.reach("speaking")
    rig.voice.hear(Token("my **friend** 🌙."))
    rig.voice.hear(Reply("Very far away, my **friend** 🌙."))
    assert words_in(rig.hear_out()).replace(",", "").strip(".") == "very far away my friend"

    rig.sound.say(spoken("Close the door."))  # which this mind takes for talk in the room
    until(lambda: "Not kept" in rig.notices[-1])
    assert rig.drafts[-1] == ""
    rig.sound.say(spoken("Open the window."))
    until(lambda: len(rig.said) == 2)
    assert "window" in rig.said[1]


def test_orders_need_no_model(start, home, spoken, words_in):
    rig = start()
    rig.answer("Good morning.")
    rig.tap_and_say("Say that again.")
    soft = rig.hear_out()
    assert "good morning" in words_in(soft)

    rig.sound.say(spoken("Louder, please."))
    assert np.abs(rig.hear_out()).max() > 1.5 * np.abs(soft).max()
    assert VoiceSettings.load(home).volume == 9

    rig.sound.say(spoken("Stop talking."))
    rig.reach("idle")
    assert rig.said == rig.drafts == []


def test_a_key_stops_the_speech_and_only_what_was_heard_is_kept(start):
    rig = start()
    rig.ask()
    rig.answer(STORY)
    rig.reach("speaking")
    time.sleep(1.5)
    rig.voice.interrupt()
    rig.voice.interrupt()
    rig.reach("idle")
    (kept,) = rig.cuts
    assert kept.startswith("Long")
    assert STORY.startswith(f"{kept} ")
    seconds = len(rig.sound.recording()) / RATE
    assert 1.5 * seconds < len(kept.split()) + 1 < 5 * seconds
    time.sleep(0.3)
    assert not len(rig.sound.recording())


def test_chinese_without_a_voice_is_shown_and_explained_once(start, until):
    rig = start()
    for _ in range(2):
        rig.ask()
        rig.answer("月亮很远，大约38万km。")
        rig.reach("listening")
    assert len(rig.notices) == 2
    assert "No Chinese voice" in rig.notices[1]
    assert not len(rig.sound.recording())
    assert rig.cuts == []


def test_mute_hears_nothing_and_outlasts_a_restart(start, home, spoken, until):
    rig = start()
    rig.voice.toggle_mute()
    rig.voice.press()
    rig.sound.say(spoken("Hey Echo, how far is the moon?"))
    until(lambda: rig.sound.said_at)
    rig.voice.release()
    rig.voice.close()
    assert rig.events[1:] == [VoiceState("muted")]
    rig = start()
    rig.reach("muted")
    rig.voice.toggle_mute()
    until(lambda: not VoiceSettings.load(home).muted)


def test_at_night_only_a_reminder_speaks_up(start, configure, monkeypatch, words_in):
    configure(quiet_hours="22:00-07:00")
    monkeypatch.setenv("LUMEN_NOW", "2027-06-16T23:30")
    rig = start()
    rig.voice.hear(Announcement("greeting", "Welcome back."))
    rig.answer("This answers a typed question.")
    rig.voice.hear(Announcement("reminder", "Open the window."))
    assert words_in(rig.hear_out()).strip(".") == "open the window"


def test_a_reminder_is_not_lost_while_the_devices_are_looked_for(start, words_in):
    class Rescanned(WavSound):
        meanwhile = None

        def attach(self, settings, take, playback):
            self.playback = playback
            super().attach(settings, take, playback)

        def mend(self, idle):
            if idle and self.meanwhile:
                self.playback.disconnect()
                self.meanwhile()
                self.meanwhile = None
                time.sleep(0.3)
                self.playback.connect(RATE, 0.0)
            return []

    rig = start(Rescanned)
    rig.sound.meanwhile = lambda: rig.voice.hear(Announcement("reminder", "Open the window."))
    assert "open the window" in words_in(rig.hear_out())


def test_what_was_forgotten_is_not_said_again(start, words_in):
    rig = start()
    rig.answer("Your cousin is a pilot.")
    rig.voice.hear(Forgot())
    rig.tap_and_say("Say that again.")
    assert "said anything" in words_in(rig.hear_out())


def test_a_missing_model_is_reported_once_and_retried(start, monkeypatch, piper):
    outcomes = [ModelError("No network."), ModelError("No network."), {"en": piper}]

    def load(settings, tell):
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    monkeypatch.setattr(voice_module, "load_voices", load)
    monkeypatch.setattr(voice_module, "_RETRY_S", (0.01, 0.01))
    assert start().notices == ["No network.", 'Say "Hey Echo".']
    assert outcomes == []


def test_echo_neither_answers_nor_interrupts_itself_but_a_person_can(
    room, start, configure, spoken, until
):
    configure('microphone = "pulse"', 'speaker = "pulse"')
    room.loop_speaker_into_microphone()
    rig = start(sound=lambda: None)
    rig.voice.hear(Announcement("reminder", "Hey Echo, how far is the moon? Open the window."))
    rig.hear_out()
    time.sleep(2.5)
    assert rig.states == ["speaking", "listening"]
    assert rig.said == rig.drafts == []

    rig.ask(room)
    rig.answer(STORY * 2)
    rig.reach("speaking")
    time.sleep(3)
    assert rig.cuts == []
    room.say(spoken("Wait, wait, that is quite enough."))
    rig.reach("listening")
    (kept,) = rig.cuts
    assert (STORY * 2).startswith(kept)


def test_the_checkup_says_what_works_and_how_to_mend_the_rest(room, home, configure):
    configure('microphone = "Blue Yeti"', 'speaker = "pulse"')
    found = {part: (works, finding) for part, works, finding in check_voice(home)}
    assert [works for works, _ in found.values()] == [False, True, True, True]
    assert "There are: " in found["microphone"][1]
    assert "whisper-tiny" in found["hearing"][1]
