import numpy as np
import pytest
from PIL import Image

from lumen_common.errors import EchoError
from lumen_common.settings import ScreenSettings
from lumen_device.mocks import exchange_frame
from lumen_device.mocks.board import MockBoard
from lumen_device.mocks.buses import OLED_ADDRESS
from lumen_device.mocks.oled import MockOled
from lumen_device.parts import RETRY_S
from lumen_device.screen import Oled, Panel


def noise(seed):
    return Image.fromarray(np.random.default_rng(seed).random((64, 128)) < 0.5)


def same(one, other):
    return one.tobytes() == other.tobytes()


@pytest.mark.parametrize("controller", ["ssd1306", "sh1106"])
@pytest.mark.parametrize("bus", ["i2c", "spi"])
def test_whole_frames_and_small_changes_arrive_pixel_for_pixel(controller, bus):
    board = MockBoard(MockOled(controller))
    panel = Panel(ScreenSettings(controller, bus), board.hardware)
    touched = noise(1)
    touched.paste(255, (3, 50, 20, 60))
    for frame in (noise(1), touched, noise(2)):
        panel.show(frame)
        assert same(board.oled.image(), frame)
    panel.close()
    assert not board.oled.lit


@pytest.mark.parametrize("offset", [0, 4])
def test_the_column_offset_can_be_set(offset):
    for setting, right in ((2, False), (offset, True)):
        board = MockBoard(MockOled("sh1106", offset))
        Panel(ScreenSettings("sh1106", offset=setting), board.hardware).show(noise(1))
        assert same(board.oled.image(), noise(1)) == right


def test_a_panel_can_be_mounted_upside_down(board):
    panel, frame = Panel(ScreenSettings(upside_down=True), board.hardware), noise(1)
    panel.show(frame)
    frame.paste(0, (0, 0, 9, 9))
    panel.show(frame)
    assert same(board.oled.image(), frame.rotate(180))


def test_only_what_changed_is_sent(board):
    panel, frame = Panel(ScreenSettings(), board.hardware), noise(1)
    panel.show(frame)
    sent = board.oled.data_bytes
    panel.show(noise(1))
    assert board.oled.data_bytes == sent
    frame.paste(255, (0, 57, 9, 60))
    panel.show(frame)
    assert board.oled.data_bytes == sent + 128


def test_an_empty_frame_switches_the_panel_off_until_the_next(board):
    panel = Panel(ScreenSettings(), board.hardware)
    panel.show(Image.new("1", (128, 64)))
    assert not board.oled.lit
    panel.show(noise(1))
    assert same(board.oled.image(), noise(1))


@pytest.mark.parametrize("good_writes", [0, 1, 17])
def test_it_outlives_an_error_in_the_middle_of_a_frame(board, stopwatch, good_writes):
    reports = []
    oled = Oled(ScreenSettings(), board.hardware, reports.append, stopwatch)
    oled.show(noise(1))
    board.i2c.fail_after = good_writes
    oled.show(noise(2))
    assert not same(board.oled.image(), noise(2))
    stopwatch.now += RETRY_S
    oled.show(noise(2))
    assert same(board.oled.image(), noise(2))
    assert len(reports) == 1


def test_each_absence_is_reported_once_and_a_replugged_panel_lights_again(board, stopwatch):
    reports = []
    oled = Oled(ScreenSettings(), board.hardware, reports.append, stopwatch)
    for absences in (1, 2):
        board.i2c.connected.remove(OLED_ADDRESS)
        board.oled.power_up()
        for _ in range(4):
            stopwatch.now += RETRY_S
            oled.show(noise(1))
        assert len(reports) == absences
        board.i2c.connected.add(OLED_ADDRESS)
        stopwatch.now += RETRY_S
        oled.show(noise(1))
        assert same(board.oled.image(), noise(1))
    assert "i2cdetect" in str(reports[0])


@pytest.mark.parametrize("line", ['controller = "st7735"', 'bus = "usb"', "offset = 9"])
def test_a_bad_setting_is_named(home, line):
    (home / "settings.toml").write_text(f"[screen]\n{line}")
    with pytest.raises(EchoError, match=line.split()[0]):
        ScreenSettings.load(home)


def test_a_snapshot_shows_both_sides(shows):
    frame = exchange_frame("茶凉了", "Make **more** tea.")
    assert shows(frame, "> 茶凉了")
    assert shows(frame, "Make more tea.")
