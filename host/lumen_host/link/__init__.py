"""Both ends of the line between a laptop and a device: discovery, pairing, and sync over TLS."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_host.link import devices, keys
    from lumen_host.link.devices import last_failure, last_sync, sync_all, waiting_for
    from lumen_host.link.discovery import Found, discover
    from lumen_host.link.http import JsonHandler, Listener, RefusedError
    from lumen_host.link.keys import Device, pairings
    from lumen_host.link.pairing import CODE_LIFETIME_S
    from lumen_host.link.server import SyncServer

__all__ = [
    "CODE_LIFETIME_S", "Device", "Found", "JsonHandler", "Listener", "RefusedError", "SyncServer",
    "devices", "discover", "keys", "last_failure", "last_sync", "pairings", "sync_all",
    "waiting_for",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
