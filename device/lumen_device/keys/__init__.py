"""Keyboards, the input line and pinyin."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_device.keys.cardkb import cardkb_keys
    from lumen_device.keys.composer import Composer
    from lumen_device.keys.editor import Editor
    from lumen_device.keys.key import WITH_CONTROL, Key, KeyName
    from lumen_device.keys.layout import CHARACTERS, EV_KEY, LEFT_SHIFT, NAMED
    from lumen_device.keys.own_words import OwnWords
    from lumen_device.keys.pinyin import dictionary
    from lumen_device.keys.usb import UsbKeyboards, usb_keys

__all__ = [
    "CHARACTERS", "EV_KEY", "LEFT_SHIFT", "NAMED", "WITH_CONTROL", "Composer", "Editor", "Key",
    "KeyName", "OwnWords", "UsbKeyboards", "cardkb_keys", "dictionary", "usb_keys",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
