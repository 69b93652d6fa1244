"""The whole companion: one loop joins the mind to the screen, keys, button and voice."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_device.companion.button import open_button
    from lumen_device.companion.loop import Companion, run_companion

__all__ = ["Companion", "open_button", "run_companion"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
