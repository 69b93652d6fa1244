"""Stand-ins for the lowest layer of each part, so that the real drivers run without a Pi."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_device.mocks.snapshot import exchange_frame

__all__ = ["exchange_frame"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
