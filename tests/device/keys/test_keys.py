import string
from contextlib import closing

import pytest
from evdev import ecodes
from PIL import Image
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from lumen_device.companion.button import POWER_OFF_S, ButtonMoved, Gestures, button_moves
from lumen_device.companion.terminal import Terminal, as_text
from lumen_device.keys import Key, UsbKeyboards, cardkb_keys
from lumen_device.mocks.buses import CARDKB_ADDRESS
from lumen_device.parts import PartError


@pytest.fixture
def usb(board):
    with closing(UsbKeyboards(board.hardware)) as keyboards:
        keyboards.names()
        yield keyboards


def typed(keys):
    return "".join(key.text for key in keys)


def test_the_layout_is_the_kernels(board, usb):
    for letter in string.ascii_uppercase + string.digits:
        board.keyboard.chord(ecodes.ecodes[f"KEY_{letter}"])
    for name in ("COMMA", "DOT", "SLASH", "APOSTROPHE", "BACKSLASH", "KP5", "KPPLUS", "SPACE"):
        board.keyboard.chord(ecodes.ecodes[f"KEY_{name}"])
    assert typed(usb.read()) == string.ascii_lowercase + string.digits + ",./'\\5+ "
    names = "enter backspace delete left right up down home end pageup pagedown".split()
    for name in names:
        board.keyboard.chord(ecodes.ecodes[f"KEY_{name.upper()}"])
    assert [key.name for key in usb.read()] == names


def test_modifiers(board, usb):
    board.keyboard.type(everything := string.printable[:95])
    assert typed(usb.read()) == everything
    board.keyboard.chord(ecodes.KEY_CAPSLOCK)
    board.keyboard.type("aB1")
    board.keyboard.chord(ecodes.KEY_LEFTALT, ecodes.KEY_X)
    assert typed(usb.read()) == "Ab1"
    board.keyboard.chord(ecodes.KEY_RIGHTCTRL, ecodes.KEY_W)
    assert list(usb.read()) == [Key("erase_word")]


def test_the_login_prompt_gets_no_keys_unless_they_are_lent_to_it(board, usb):
    assert board.keyboard.grabbed
    board.keyboard.chord(ecodes.KEY_F12)
    board.keyboard.type("a password")
    assert (list(usb.read()), board.keyboard.grabbed) == ([], False)
    board.keyboard.chord(ecodes.KEY_F12)
    board.keyboard.type("a")
    assert (typed(usb.read()), board.keyboard.grabbed) == ("a", True)


def test_a_keyboard_is_found_again_after_a_replug(board, usb):
    board.keyboard.unplug()
    assert list(usb.read()) == []
    with pytest.raises(PartError, match="No USB keyboard"):
        list(usb.read())
    board.keyboard.plugged = True
    board.keyboard.type("a")
    assert typed(usb.read()) == "a"


def test_a_power_button_is_not_taken_for_a_keyboard(board):
    board.keyboard.capabilities = lambda: {ecodes.EV_KEY: [ecodes.KEY_POWER]}
    with pytest.raises(PartError):
        UsbKeyboards(board.hardware).names()
    assert not board.keyboard.grabbed


def test_a_cardkb_is_missed_only_once_it_has_answered(board):
    keys = []
    board.i2c.cardkb.extend([0x48, 0, 0xB4, 0xFF, 0x0D])
    with pytest.raises(PartError) as lost, cardkb_keys(board.hardware, keys.append) as step:
        while board.i2c.cardkb:
            step()
        board.i2c.connected.remove(CARDKB_ADDRESS)
        step()
    assert keys == [Key("text", "H"), Key("left"), Key("enter")]
    with pytest.raises(PartError) as absent, cardkb_keys(board.hardware, keys.append):
        pass
    assert (lost.value.optional, absent.value.optional) == (False, True)


def test_terminal_keys_and_pastes():
    keys = []
    with create_pipe_input() as pipe:
        terminal = Terminal(pipe, DummyOutput())
        pipe.send_text("茶\x1b[A\t\x7f\x1b[200~a\r\nb\x1b[201~\r\x1b[24~\x1b")
        terminal.read_keys(keys.append)
        terminal.read_keys(keys.append)
    assert [key.text or key.name for key in keys] == [
        *("茶", "up", "pinyin", "backspace", "a\nb", "enter", "escape")
    ]


def test_the_terminal_draws_every_pixel_at_either_size():
    frame = Image.new("1", (128, 64))
    frame.putpixel((0, 0), 255)
    frame.putpixel((127, 63), 255)
    large, small = as_text(frame, 140, 40), as_text(frame, 80, 24)
    assert (large[1][1], large[-2][-2], len(large), len(large[0])) == ("▀", "▄", 34, 130)
    assert (small[1][1], small[-2][-2], len(small), len(small[0])) == ("⠁", "⢀", 18, 66)


def test_the_button_reports_its_moves(board):
    moves = []
    with button_moves(board.hardware, 23, moves.append):
        board.pins.pin(23).drive_low()
        board.pins.pin(23).drive_high()
    assert moves == [ButtonMoved(down=True), ButtonMoved(down=False)]


def test_a_long_silent_press_counts_down_and_letting_go_cancels():
    gestures = Gestures()
    gestures.press(0)
    assert [gestures.countdown(now) for now in range(4, 10)] == [None, 3, 2, 1, 0, None]
    gestures.press(20)
    gestures.release(27)
    assert gestures.countdown(30) is None


def test_long_dictation_does_not_switch_off():
    gestures = Gestures()
    gestures.press(0)
    for now in range(0, int(4 * POWER_OFF_S), 2):
        assert gestures.countdown(now) is None
        gestures.hear_speech(now)


def test_only_two_quick_taps_are_a_double_tap():
    gestures, doubles = Gestures(), []
    for down, up in [(0, 0.1), (0.2, 0.3), (0.4, 0.5), (5, 5.1), (5.2, 7), (7.1, 7.2)]:
        gestures.press(down)
        doubles.append(gestures.release(up))
    assert doubles == [False, True, False, False, False, False]
