import time
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lumen_device.companion.console import REST_AFTER_S, SHIFT_EVERY_S, Console
from lumen_device.keys import Key, KeyName
from lumen_device.screen import Mood, draw
from lumen_device.screen.drawing import BANNER
from lumen_device.screen.faces import small_face
from lumen_device.voice import Heard, Hearing, VoiceState
from lumen_mind.dialogue import Announcement, Failure, Forgot, Remembered, Reply, Token

TEN_LINES = "\n".join(f"line {number}" for number in range(10))


def play(console, *script):
    """Text is typed, and a name in angle brackets is pressed. Returns what was sent."""
    keys = []
    for step in script:
        named = step.startswith("<")
        keys += [Key(step.strip("<>"))] if named else [Key("text", letter) for letter in step]
    return [line for key in keys if (line := console.press(key))]


def answer(console, text):
    console.await_reply()
    console.hear(Token(text))
    console.hear(Reply(text))


def pass_time(console, stopwatch, seconds):
    views = []
    for _ in range(seconds * 4):
        stopwatch.now += 0.25
        views.append(console.view())
    return views


def test_it_idles_at_the_banner_with_a_blinking_cursor(console, stopwatch, shows):
    lit = draw(console.view())
    stopwatch.now += 0.5
    unlit = draw(console.view())
    assert BANNER.startswith("> ECHO v0.")
    assert all(shows(frame, BANNER) and shows(frame, "// waiting...") for frame in (lit, unlit))
    assert lit.crop((0, 50, 128, 64)).tobytes() != unlit.crop((0, 50, 128, 64)).tobytes()


def test_an_idle_screen_shifts_then_blanks_and_the_waking_key_counts(console, stopwatch, shows):
    corners = set()
    for _ in range(9):
        corners.add(draw(console.view()).crop((0, 37, 128, 64)).getbbox()[::3])
        stopwatch.now += SHIFT_EVERY_S
    assert len(corners) == 9
    stopwatch.now += 600
    assert draw(console.view()).getbbox() is None
    play(console, "hi")
    assert shows(draw(console.view()), "h")
    assert console.draft == "hi"


def test_a_half_typed_line_does_not_keep_the_screen_lit(console, stopwatch):
    play(console, "half a thought")
    stopwatch.now += 601
    assert console.view().scene == "blank"


def test_a_clock_that_jumps_does_not_blank_the_screen(monkeypatch):
    console = Console()
    play(console, "hi")
    monkeypatch.setattr(time, "time", lambda: 4e9)
    assert console.view().scene == "chat"


@pytest.mark.parametrize(
    ("script", "sent"),
    [
        (["ct", "<left>", "a"], "cat"),
        (["at", "<home>", "c", "<end>", "s", "<right>"], "cats"),
        (["<backspace>", "cart", "<left>", "<backspace>"], "cat"),
        (["scat", "<home>", "<left>", "<delete>"], "cat"),
        (["black dog ", "<erase_word>", "cat"], "black cat"),
        (["黑狗", "<erase_word>", "猫"], "黑猫"),
        (["dogs", "<left>", "<erase_start>", "cat"], "cats"),
        (["cats", "<left>", "<erase_end>"], "cat"),
        (["dog", "<escape>", "  ", "<enter>", "cat"], "cat"),
    ],
)
def test_editing(console, script, sent):
    assert play(console, *script, "<enter>") == [sent]


def test_history_keeps_the_line_that_was_being_typed(console):
    play(console, "one", "<enter>", "two", "<enter>", "two", "<enter>", "thr", "<up>", "<up>")
    assert console.draft == "one"
    play(console, "<up>", "<down>", "<down>", "<down>")
    assert console.draft == "thr"


@pytest.mark.parametrize(
    ("script", "sent"),
    [
        (["woxihuanhecha "], "我喜欢喝茶"),
        (["nihao,zaijian."], "你好，再见。"),
        (["xi'an "], "西安"),
        (["nver lvse celve celue "], "女儿绿色策略策略"),
        (["xiex "], "谢谢"),
        (["3.5yuan "], "3.5元"),
        (["wifi", "<enter>", "mima "], "wifi密码"),
        (["hao", "<escape>", "shuu", "<backspace>", "mu "], "数目"),
        (["hao ", "<pinyin>", "ok"], "好ok"),
        (["/time auto"], "/time auto"),
    ],
)
def test_pinyin(console, script, sent):
    assert play(console, "<pinyin>", *script, "<enter>") == [sent]


def test_the_picker_pages_and_a_part_can_be_picked(console, shows):
    play(console, "<pinyin>", "lishu")
    first_page = console.view().picker.candidates
    assert shows(draw(console.view()), f"2{first_page[1]}")
    while "梨" not in (page := console.view().picker.candidates):
        assert console.view().picker.more
        play(console, "=")
    assert page != first_page
    play(console, "9", str(page.index("梨") + 1))
    assert (console.draft, console.view().picker.letters) == ("梨", "shu")
    while (picker := console.view().picker).candidates[picker.chosen] != "树":
        play(console, "<right>")
    assert play(console, " ", "<enter>") == ["梨树"]


def test_a_long_reply_moves_at_a_readers_pace(console, stopwatch):
    answer(console, TEN_LINES)
    tops = [view.lines[0] for view in pass_time(console, stopwatch, 12)]
    assert list(dict.fromkeys(tops)) == [f"line {number}" for number in range(7)]
    assert tops.count("line 0") > tops.count("line 1") >= 3


def test_scrolling_back_holds_the_window_until_the_next_line_is_sent(console, stopwatch):
    answer(console, TEN_LINES)
    play(console, "<enter>", "<pageup>", "<left>")
    assert {view.lines[0] for view in pass_time(console, stopwatch, 5)} == {"line 2"}
    play(console, "more", "<enter>")
    assert console.view().lines[-1] == "> more"


def test_a_notice_waits_behind_the_reply_that_is_being_read(console, stopwatch):
    answer(console, "a\nb\nc")
    console.notice("d\ne\nf\ng")
    assert console.view().lines[0] == "a"
    assert pass_time(console, stopwatch, 8)[-1].lines[-1] == "g"


def test_a_line_sent_during_a_reply_does_not_split_it(console):
    console.hear(Token("Good "))
    play(console, "and?", "<enter>")
    console.hear(Token("evening."))
    console.hear(Reply("Good evening.", interrupted=True))
    assert console.view().lines == ("Good evening.…", "> and?")


def test_the_face_follows_a_spoken_turn(console, stopwatch, shows):
    console.hear(VoiceState("listening"))
    console.hear(Hearing("I keep"))
    assert console.view().mood == "listening"
    assert shows(draw(console.view()), "I keep")
    console.hear(Heard("I keep bees"))
    console.hear(VoiceState("idle"))
    console.await_reply()
    assert shows(draw(console.view()), "thinking")
    console.hear(Remembered(("You keep bees.",)))
    frame = draw(console.view())
    assert shows(frame, "★You keep bees.")
    assert shows(frame, "remembered!")
    stopwatch.now += 3
    console.hear(Token("Noted."))
    assert console.view().mood == "speaking"
    console.hear(Reply("Noted."))
    assert console.view().mood == "idle"


def test_each_state_has_its_own_face():
    moods = set(get_args(Mood)) - {"sleepy"}
    assert len({small_face(mood, 0).tobytes() for mood in moods}) == len(moods)


@pytest.mark.parametrize("script", [[], ["abc"], ["<pinyin>", "ni"]])
def test_mute_shows_in_every_scene(console, script):
    play(console, *script)
    before = draw(console.view())
    console.hear(VoiceState("muted"))
    assert draw(console.view()).tobytes() != before.tobytes()
    console.hear(VoiceState("speaking"))
    assert console.view().muted


def test_a_failure_ends_the_wait(console):
    console.await_reply()
    console.hear(Failure("The disk is full."))
    assert (console.view().mood, console.view().lines) == ("idle", ("! The disk is full.",))


def test_forgetting_clears_the_scrollback_and_the_history(console):
    play(console, "the safe is 7741", "<enter>", "<up>")
    answer(console, "7741, noted.")
    console.hear(Forgot())
    play(console, "<up>", "<pageup>")
    assert (console.draft, console.view().lines) == ("", ())


def test_a_reminder_lights_a_blank_screen_and_stays_until_it_is_seen(console, stopwatch):
    stopwatch.now += 3600
    console.hear(Announcement("reminder", "Water the fern."))
    frames = [draw(view) for view in pass_time(console, stopwatch, 1)]
    assert {frame.getpixel((0, 0)) for frame in frames} == {0, 255}
    stopwatch.now += 2 * REST_AFTER_S
    assert console.view().lines == ("♪Water the fern.",)
    play(console, "<escape>")
    stopwatch.now += 2 * REST_AFTER_S
    assert console.view().scene == "rest"


def test_a_long_paste_is_sent_whole_and_its_end_is_shown(console, shows):
    paste = "lorem ipsum\n" * 8000 + "the end "
    console.press(Key("text", paste))
    assert shows(draw(console.view()), "end")
    assert play(console, "<enter>") == [paste.strip()]
    assert console.view().lines[-1] == "the end"


def test_the_scrollback_is_bounded(console):
    for _ in range(300):
        answer(console, TEN_LINES)
    assert console.view().scroll[1] < 2100
    assert console.view().lines[0] == "line 0"


KEYS = st.builds(Key, st.sampled_from(get_args(KeyName)[1:])) | st.builds(
    Key, st.just("text"), st.sampled_from("nihaov' 19=-,A/😀\n") | st.text(max_size=3)
)


@given(st.booleans(), st.lists(KEYS, max_size=40))
def test_no_run_of_keys_breaks_it(pinyin, keys):
    console = Console(pinyin=pinyin)
    for key in keys:
        console.press(key)
        view = console.view()
        assert 0 <= view.cursor <= len(view.typed)
    assert draw(console.view()).getbbox()
