"""The memory in a browser: a server on loopback, and the page that it serves."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_host.web.server import WebServer

__all__ = ["WebServer"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
