"""One exchange as the OLED would show it, for `lumen talk --screen`."""

from contextlib import closing

from PIL import Image

from lumen_common.settings import ScreenSettings
from lumen_device.mocks.board import MockBoard
from lumen_device.screen import USER, Panel, Scrollback, View, draw


def exchange_frame(heard: str, reply: str) -> Image.Image:
    """Sent through the real driver, and decoded from the bytes on the bus."""
    scrollback = Scrollback()
    if heard:
        scrollback.add(USER, heard)
    scrollback.stream(reply)
    lines, scroll = scrollback.window()
    board = MockBoard()
    with closing(Panel(ScreenSettings(), board.hardware)) as panel:
        panel.show(draw(View("chat", lines=lines, scroll=scroll, cursor_lit=True)))
        return board.oled.image()
