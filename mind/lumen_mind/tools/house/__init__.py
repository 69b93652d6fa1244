"""Weather, music and lights, through the owner's Home Assistant."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.tools.house.client import TOKEN_FILE, HomeAssistant

__all__ = ["TOKEN_FILE", "HomeAssistant"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
