"""What the device serves on the network: sync for laptops, and Wyoming for Home Assistant."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_device.serving.sync import SyncServer, start_if_enabled, turn_on
    from lumen_device.serving.wyoming import serving

__all__ = ["SyncServer", "serving", "start_if_enabled", "turn_on"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
