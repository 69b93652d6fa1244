"""What is said aloud of a text, and what is understood without a model."""

from datetime import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lumen_common.errors import EchoError
from lumen_common.settings import VoiceSettings
from lumen_device.voice.clauses import LONGEST, Clauses
from lumen_device.voice.mouth import Speech
from lumen_device.voice.orders import find_order, is_echo_of, patience
from lumen_device.voice.speakable import speakable
from lumen_device.voice.wake import WakePhrase


def pieces(text, step=1):
    clauses, found = Clauses(), []
    for at in range(0, len(text), step):
        clauses.text += text[at : at + step]
        clauses.complete = clauses.text == text
        while span := clauses.take():
            found.append(text[slice(*span)])
    assert clauses.exhausted
    return found


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("## **Good** _news_ 🎉 `now`", "en", "Good news now"),
        ("- see [the map](https://example.org/a?b=1)", "en", "see the map"),
        ("at https://www.example.org/a/b today", "en", "at example.org today"),
        ("nul\0here [[h@loU]]", "en", "nul here h@loU"),
        ("$4.50, £1 or €2.5 million", "en", "4 dollars 50, 1 pound or 2.5 million euros"),
        ("on 2027-03-09 at 14:05", "en", "on March 9, 2027 at 14 oh 5"),
        ("7:00 pm or 9:00", "en", "7 pm or 9 o'clock"),
        ("3-5 km at -4°C", "en", "3 to 5 kilometres at minus 4 degrees Celsius"),
        ("6 * 7 - 2 = 40", "en", "6 times 7 minus 2 = 40"),
        ("ring 555-0142", "en", "ring 5 5 5 , 0 1 4 2"),
        ("1,000 or 0.05", "en", "1,000 or 0.05"),
        ("2027年3月9日14:05", "zh", "二零二七年三月九日十四点零五分"),
        ("涨了12.5%，共¥1,200", "zh", "涨了百分之十二点五,共一千二百元"),
        ("2个人，12个苹果，-3°C", "zh", "两个人,十二个苹果,负三摄氏度"),
        ("电话13900001111", "zh", "电话一三九零零零零一一一一"),
    ],
)
def test_text_is_made_speakable(text, language, words):
    assert speakable(text, language) == [(language, words)]


def test_mixed_text_goes_to_each_language_s_voice():
    assert speakable("我有3本Python书。", "zh") == [
        ("zh", "我有三本"),
        ("en", "Python"),
        ("zh", "书。"),
    ]
    assert speakable("Say 你好 2 times", "en") == [("en", "Say"), ("zh", "你好"), ("en", "2 times")]
    assert speakable("🎉 *** …", "en") == []


def test_the_first_clause_is_ready_before_its_sentence_ends():
    clauses = Clauses("Your spare key hangs in the sh")
    assert clauses.text[slice(*clauses.take())] == "Your spare key hangs"
    assert clauses.take() is None
    assert pieces("Try a walk by the river.")[0] == "Try a walk"
    assert pieces("It is about 3 in all.") == ["It is about 3 in all."]


def test_a_clause_ends_at_no_decimal_point_or_title():
    assert pieces("Dr. Okoro paid 3.50. Fine!") == ["Dr. Okoro paid 3.50.", " Fine!"]
    assert pieces("好的，我记住了。再见") == ["好的，", "我记住了。", "再见"]


def test_code_is_not_read_out():
    assert "".join(pieces("Try:\n```py\nx = 1. y\n```\nDone.")).split() == ["Try:", "Done."]


@given(st.text("ab 12.,:-$%*\n\0好。é🎉", min_size=1, max_size=500), st.integers(1, 400))
def test_pieces_are_short_and_lose_nothing(text, step):
    found = pieces(text, step)
    assert "".join(found) == text
    assert max(map(len, found)) <= LONGEST
    said = "".join(w for piece in found for code in ("en", "zh") for _, w in speakable(piece, code))
    assert not set(said) & set("*\0🎉")


def test_what_was_heard_ends_at_a_whole_word():
    speech = Speech(clauses=Clauses("Plums ripen, apricots follow later."))
    speech.marks = [(0, 12, 0.0, 1.0), (12, 35, 1.0, 3.0)]
    heard = [speech.heard_by(moment) for moment in (0, 0.2, 1, 2.1, 3)]
    assert heard == ["", "", "Plums ripen,", "Plums ripen, apricots", speech.clauses.text]


@pytest.mark.parametrize(
    ("order", "texts"),
    [
        ("stop", ["Stop!", "Echo, stop talking.", "stop, stop", "停", "停下来吧。", "别说了"]),
        ("again", ["Could you say that again, please?", "Pardon?", "请再说一遍。"]),
        ("louder", ["Louder.", "a bit louder please", "Turn it up", "大声一点", "把音量调大点"]),
        ("quieter", ["Quieter!", "turn the volume down", "小点声"]),
        (None, ["Stop the timer.", "Where is the bus stop?", "我的车停在哪", "Drums are louder."]),
    ],
)
def test_orders(order, texts):
    assert [find_order(text) for text in texts] == [order] * len(texts)


def test_an_unfinished_sentence_is_given_longer():
    assert patience("Is it late?") < patience("I sold the boat.") < patience("I sold the.")
    assert patience("我想去，嗯") == patience("Well, um...") > 2


def test_an_echo_is_told_from_an_answer():
    assert is_echo_of("Or coffee.", "Would you like tea, or coffee?")
    assert not is_echo_of("Tea, please.", "Would you like tea, or coffee?")


@pytest.mark.parametrize(
    ("phrase", "text", "rest"),
    [
        ("Hey Echo", "Hey, Eko! what now?", "What now?"),
        ("Hey Echo", "Oh hey echo", ""),
        ("Hey Echo", "Hey gecko, sit.", "Hey gecko, sit."),
        ("Hey Echo", "I told him to say hey Echo.", "I told him to say hey Echo."),
        ("你好小回", "你好，小灰，几点了？", "几点了？"),
    ],
)
def test_the_wake_phrase_is_known_by_its_sound(whisper, phrase, text, rest):
    assert WakePhrase(phrase, whisper, None).strip(text) == rest


def test_quiet_hours_may_span_midnight():
    night, nap = VoiceSettings(quiet_hours="22:00-7:00"), VoiceSettings(quiet_hours="13:00-14:00")
    hours = [time(hour) for hour in (23, 6, 7, 13)]
    assert [night.is_quiet(hour) for hour in hours] == [True, True, False, False]
    assert [nap.is_quiet(hour) for hour in hours] == [False, False, False, True]


@pytest.mark.parametrize(
    "line", ["volume = 11", 'language = "fr"', 'quiet_hours = "late"', 'wake_phrase = "!"']
)
def test_a_bad_setting_is_named(home, line):
    (home / "settings.toml").write_text(f"[voice]\n{line}")
    with pytest.raises(EchoError, match=line.split()[0]):
        VoiceSettings.load(home)
