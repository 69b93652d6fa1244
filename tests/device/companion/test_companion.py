"""The whole companion, with the smallest real model, on a mock board."""

import os
import pty
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from lumen_device.companion import button, loop
from lumen_device.mocks.bench import running_on
from lumen_device.mocks.buses import OLED_ADDRESS
from lumen_device.parts import retrying
from lumen_device.screen import TEXT_WIDTH
from lumen_device.screen.wrap import wrap
from lumen_host.link import SyncServer
from lumen_memory.calendars import pending
from lumen_memory.forget import erase, plan_for_text
from lumen_memory.store import Store, all_turns, bury, edit_fact
from lumen_mind.run import COMMANDS, Mind

MODEL = "smollm2-135m"
LUMEN = Path(sys.executable).with_name("lumen")


def configure(home, more=""):
    """One thread is enough, and the machine's own sound devices are left alone."""
    base = '[chat]\nthreads = 1\n[voice]\nmicrophone = "unplugged"\nspeaker = "unplugged"\n'
    (home / "settings.toml").write_text(base + more)


@pytest.fixture(autouse=True)
def headless_pi(monkeypatch, home):
    configure(home)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(retrying, "RETRY_S", 0.05)


@pytest.fixture
def on_oled(board, shows, until):
    return lambda text: until(lambda: shows(board.oled.image(), text))


def turns(home):
    with Store(home) as store:
        return list(all_turns(store))


def test_english_and_pinyin_are_typed_and_the_replies_read_from_the_drivers_bytes(
    board, home, until, on_oled
):
    def reply_to(text):
        until(lambda: [turn.text for turn in turns(home)][-2:-1] == [text])
        board.keyboard.press("enter")  # skips to the end
        return wrap(turns(home)[-1].text, TEXT_WIDTH)[-1]

    Store(home).close()
    with running_on(board, home, MODEL):
        board.keyboard.type("Say hello. ")
        on_oled("Say hello.")
        board.keyboard.press("enter")
        on_oled(reply_to("Say hello."))

        board.i2c.cardkb.extend(b"\t12chengyi212dengyuduoshao?\r")  # 乘以 is candidate 2
        reply = reply_to("12乘以12等于多少？")
        assert "144" in reply
        on_oled(reply)
    assert not board.oled.lit


def test_drafts_are_read_ahead_a_timer_rings_and_forgetting_clears_the_screen(
    board, home, until, on_oled, monkeypatch, files_holding
):
    def say(text):
        board.keyboard.type(text)
        board.keyboard.press("enter")

    drafts, read_ahead = [], Mind.read_ahead
    monkeypatch.setattr(
        Mind, "read_ahead", lambda mind, *given: (drafts.append(given[0]), read_ahead(mind, *given))
    )
    with running_on(board, home, MODEL) as companion:
        console = companion.console
        board.keyboard.type("zanzibar")
        until(lambda: "zanzibar" in drafts)
        board.keyboard.press("escape")
        say("Set a timer for 1 second")
        on_oled("♪")
        assert not files_holding("zanzibar")

        with Store(home) as store:
            with store.transaction():
                bury(store, turns(home)[0].id)
            until(lambda: not console.view().lines)
        board.keyboard.press("up")
        board.keyboard.type("x")
        until(lambda: console.draft)
        assert console.draft == "x"


def test_a_timer_keeps_its_length_when_the_clock_is_put_right(board, home, until):
    def minutes_left():
        with Store(home) as store:
            now = store.clock.now()
            timers = pending(store) if now.year == 2041 else []
            return [round((timer.due - now).total_seconds() / 600) * 10 for timer in timers]

    Store(home).close()
    with running_on(board, home, MODEL):
        for line in ("Set a timer for 40 minutes", "Set your clock to 9 am on 1 March 2041"):
            board.keyboard.type(line)
            board.keyboard.press("enter")
        until(lambda: minutes_left() == [40])


def test_parts_are_reported_once_and_come_back_while_the_rest_goes_on(
    board, home, on_oled, until, capsys
):
    def log():
        logged.append(capsys.readouterr().err)
        return "".join(logged)

    logged, troubles = [], ("No USB keyboard", "No CardKB", "screen is missing", "not 'red'")
    configure(home, '[keys]\nbutton = "red"')
    board.i2c.connected.clear()
    board.keyboard.unplug()
    with running_on(board, home, MODEL) as companion:
        until(lambda: all(text in log() for text in troubles))
        board.i2c.connected.add(OLED_ADDRESS)
        until(lambda: board.oled.lit)
        board.keyboard.plugged = True
        board.keyboard.type("back again ")
        on_oled("back again")
        assert companion.console.draft == "back again "
    assert [log().count(text) for text in troubles] == [1] * 4


def test_the_button_mutes_and_switches_off(board, home, on_oled, until, monkeypatch):
    monkeypatch.setattr(button, "POWER_OFF_S", 2)
    monkeypatch.setattr(button, "_TAP_S", 30)
    pin = board.pins.pin(23)
    with running_on(board, home, MODEL) as companion:
        until(lambda: pin.when_changed)
        board.keyboard.type("a")
        until(lambda: companion.console.draft)
        board.keyboard.press("escape")
        for _ in range(2):
            pin.drive_low()
            pin.drive_high()
        until(lambda: "muted = true" in (home / "settings.toml").read_text())
        assert board.powered
        pin.drive_low()
        on_oled("Bye!")
        until(lambda: not board.powered)


def test_pair_turns_sync_on_and_shows_the_code(board, home, on_oled, monkeypatch):
    configure(home, '[sync]\nhost = "127.0.0.1"\nport = 0')
    offered, offer = [], SyncServer.offer_code
    monkeypatch.setattr(SyncServer, "offer_code", lambda server: offered.append(offer(server)))
    with running_on(board, home, MODEL) as companion:
        board.keyboard.type("/pair")
        board.keyboard.press("enter")
        on_oled("Pairing code")
        assert [companion.console.view().code] == offered


def test_help_lists_the_consoles_commands_and_the_minds(board, home, until, monkeypatch):
    answers = []
    with running_on(board, home, MODEL) as companion:
        monkeypatch.setattr(companion.console, "answer", answers.append)
        for line in ("/Help", "/keys"):
            board.keyboard.type(line)
            board.keyboard.press("enter")
        until(lambda: len(answers) == 2)
    listed = {line.split()[0] for line in answers[0].splitlines()}
    assert listed == {"/pair", "/mute", "/talk", "/keys", *COMMANDS}  # /quit needs a terminal


def test_a_missing_model_is_shown_and_then_ends_the_run(board, home, on_oled, monkeypatch):
    monkeypatch.setattr(loop, "_READING_S", 60)
    with pytest.raises(Exception, match="no model file"), running_on(board, home, "gone.gguf"):
        on_oled("! There is no model")


def test_with_no_terminal_it_runs_until_it_is_told_to_stop():
    pipes = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([LUMEN], **pipes, text=True) as echo:
        try:
            assert any("voice only" in line for line in echo.stderr)
            echo.send_signal(signal.SIGTERM)
            assert echo.wait(60) == 0
        finally:
            echo.kill()


def test_a_terminal_shows_the_oled_and_is_left_as_it_was(home, until):
    ours, theirs = pty.openpty()
    drawn = bytearray()

    def drew(text):
        while select.select([ours], [], [], 0)[0]:
            drawn.extend(os.read(ours, 65536))
        return text.encode() in drawn

    Store(home).close()
    with subprocess.Popen([LUMEN], stdin=theirs, stdout=theirs, stderr=theirs) as echo:
        try:
            until(lambda: drew("╰──"))
            os.write(ours, b"What is 17 * 3?\r")
            until(lambda: drew("\x1b[?1049l") or any("51" in turn.text for turn in turns(home)))
            assert not drew("\x1b[?1049l"), drawn[-500:].decode(errors="replace")
            os.write(ours, b"\x03")
            until(lambda: drew("\x1b[?1049l"))
            assert echo.wait(60) == 0
        finally:
            echo.kill()
            os.close(ours)
            os.close(theirs)


def test_hearing_and_pinyin_follow_the_memory_into_forgetting(board, home, until, monkeypatch):
    def first_candidate():
        board.keyboard.press("escape")
        until(lambda: not echo.console.composing)
        board.keyboard.type("qiuzhihan")
        until(lambda: (picker := echo.console.view().picker) and picker.letters == "qiuzhihan")
        return echo.console.view().picker.candidates[0]

    expected = []
    monkeypatch.setattr(loop.Voice, "expect", lambda voice, names: expected.append(names))
    configure(home, "[keys]\npinyin = true\n")
    with Store(home) as store:
        edit_fact(store, "Ollie", "的老师", "邱芷涵")
    with running_on(board, home, MODEL) as echo:
        until(lambda: expected and first_candidate() == "邱芷涵")
        assert set(expected[-1]) == {"Ollie", "邱芷涵"}
        with Store(home) as store:
            erase(store, plan_for_text(store, "邱芷涵"))
        until(lambda: first_candidate() != "邱芷涵")
        until(lambda: expected[-1] == ())
