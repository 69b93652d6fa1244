"""The 128×64 screen: what it shows, how that is drawn, and where the frames go."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_device.screen.drawing import draw
    from lumen_device.screen.glyphs import text_width
    from lumen_device.screen.oled import Oled, Panel, open_panel
    from lumen_device.screen.scrollback import ALARM, MEMORY, NOTICE, USER, Scrollback
    from lumen_device.screen.view import HEIGHT, ROWS, TEXT_WIDTH, WIDTH, Mood, Picker, View

__all__ = [
    "ALARM", "HEIGHT", "MEMORY", "NOTICE", "ROWS", "TEXT_WIDTH", "USER", "WIDTH", "Mood", "Oled",
    "Panel", "Picker", "Scrollback", "View", "draw", "open_panel", "text_width",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
