"""The keyword model, enrolling, and a wake phrase in another script than the transcript's."""

import numpy as np
import pytest

from lumen_common.errors import InputError
from lumen_common.settings import VoiceSettings
from lumen_device.voice import ENROLMENT, enrol_owner, write_wav
from lumen_device.voice.enrolment import read_enrolment
from lumen_device.voice.listener import Listener, Utterance, Woke, split_frames
from lumen_device.voice.loading import hearing_choice, load_listener, load_wake
from lumen_device.voice.wake import WakePhrase
from lumen_models.catalogue import fetch, listing
from lumen_models.hearing import RATE, Keyword, SpeechDetector, Whisper, likeness, resampled


@pytest.fixture(scope="module")
def base():
    return Whisper(fetch(listing("whisper-base")))


def signs(listener, sound):
    sound = np.pad(sound, (RATE // 2, 3 * RATE // 2))
    sound += np.random.default_rng(1).normal(0, 0.002, len(sound))
    return [sign for frame in split_frames(sound) for sign in listener.feed(frame)]


def test_the_keyword_model_alone_tells_a_call_from_other_speech(base, spoken):
    def odds(text):
        return keyword.odds(keyword.features(base.states(np.pad(spoken(text), (RATE // 3, 0)))))

    keyword = Keyword()
    assert min(map(odds, ["Hey Echo!", "Hey Echo, how far is the moon?"])) > 4
    assert max(map(odds, ["They echo all night.", "Open the window.", "Hey there!"])) < 1


def test_it_serves_only_its_own_phrase_and_encoder(base, whisper):
    assert load_wake("hey, Echo!", base).keyword
    assert not load_wake("Hey Robin", base).keyword
    assert not load_wake("Hey Echo", whisper).keyword


@pytest.mark.parametrize("model", ["base", "whisper"])
def test_a_follow_up_is_called_only_by_the_wake_phrase(request, spoken, model):
    recognizer = request.getfixturevalue(model)
    listener = Listener(recognizer, SpeechDetector(), load_wake("Hey Echo", recognizer))
    listener.listen(8)
    overheard = signs(listener, spoken("Open the window."))[-1]
    assert not overheard.called
    assert 4 < overheard.window_s < 7
    listener.listen(8)
    asked = signs(listener, spoken("Hey Echo, how far is the moon?"))[-1]
    assert (asked.called, asked.text) == (True, "How far is the moon?")


@pytest.fixture
def recorded(tmp_path, spoken):
    def record(*texts):
        paths = [tmp_path / f"{number}.wav" for number in range(len(texts))]
        for number, (path, text) in enumerate(zip(paths, texts, strict=True)):
            sound = spoken(text) if text else np.zeros(RATE, np.float32)
            write_wav(path, resampled(sound, RATE + 400 * number), RATE)
        return paths

    return record


def test_three_tries_are_enrolled_and_forgotten(run, home, base, spoken, recorded):
    done = run("lumen", "wake", "enrol", *recorded("Hey Echo.", "Hey Echo!", "Hey, Echo."))
    assert done.returncode == 0, done.stderr
    tries, keyword = read_enrolment(home), Keyword()
    call, other = (
        np.pad(spoken(text), (RATE // 3, 0))
        for text in ("Hey Echo, how far is the moon?", "Open the window.")
    )
    for sample in tries:
        assert likeness(sample, keyword.features(base.states(call))) > 0.45
        assert likeness(sample, keyword.features(base.states(other))) < 0.35
    enrolled, plain = (load_wake("Hey Echo", base, given) for given in (tries, ()))
    assert enrolled._odds(call) > plain._odds(call) + 1
    assert run("lumen", "wake", "forget").returncode == 0
    assert not (home / ENROLMENT).exists()


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["Hey Echo."], "Give 3 recordings"),
        (["Hey Echo.", "", "Hey Echo."], "no speech"),
        (["I would like to walk along the river until we reach the bridge."] * 3, "too long"),
        (["Hey Echo.", "Good morning.", "Hey Echo."], "not alike"),
    ],
)
def test_bad_tries_are_refused(home, recorded, texts, cause):
    with pytest.raises(InputError, match=cause):
        enrol_owner(home, recorded(*texts), print)
    assert not (home / ENROLMENT).exists()


def test_the_tries_are_taken_from_the_microphone(room, home, configure, spoken):
    configure('microphone = "pulse"', 'speaker = "pulse"', hearing="whisper-base")
    enrol_owner(home, [], lambda asked: room.say(np.pad(spoken("Hey Echo!"), (RATE // 2, 0))))
    assert len(read_enrolment(home)) == 3


def test_a_damaged_enrolment_is_named_and_echo_still_hears(home):
    (home / ENROLMENT).write_bytes(b"PK\3\4 torn")
    told = []
    assert load_listener(home, VoiceSettings(), told.append)
    assert "lumen wake enrol" in told[0]


def test_hey_echo_wakes_an_echo_that_hears_only_chinese(home, spoken):
    listener = load_listener(home, VoiceSettings(language="zh"), pytest.fail)
    assert Woke() in signs(listener, spoken("Hey Echo!"))


@pytest.mark.parametrize(
    ("language", "phrase", "model"),
    [
        ("zh", "Hey Echo", "whisper-base"),
        ("zh", "你好小回", "vosk-zh"),
        ("zh", "", "vosk-zh"),
        ("en", "你好小回", "whisper-base"),
        ("en", "Hey Echo", "vosk-en"),
    ],
)
def test_vosk_hears_only_where_it_can_spell_the_phrase(language, phrase, model):
    assert hearing_choice(VoiceSettings(language=language, wake_phrase=phrase)) == model


class HanziOnly:
    """As Vosk's Chinese model, which can give no chance for English words."""

    def __init__(self, words):
        self.begin, self.text = lambda opening="": self, lambda: words
        self.feed = self.guess = self.chance = lambda *_: None


@pytest.mark.parametrize(
    ("transcript", "heard"),
    [
        ("嘿艾可几点了", ["几点了"]),
        ("嗨，爱口，开灯", ["开灯"]),
        ("嘿 Echo，开灯", ["开灯"]),
        ("还可以吧", []),
        ("还有一个问题", []),
        ("很爱看书", []),
    ],
)
def test_hanzi_may_spell_an_english_phrase(spoken, transcript, heard):
    recognizer = HanziOnly(transcript)
    listener = Listener(recognizer, SpeechDetector(), WakePhrase("Hey Echo", recognizer, None))
    found = signs(listener, spoken("Open the window."))
    assert [sign.text for sign in found if isinstance(sign, Utterance)] == heard
