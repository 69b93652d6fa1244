"""The lowest layer of each hardware part, and trying a failed one again."""

from lumen_device.parts.hardware import Hardware, find_hardware, in_desktop_session
from lumen_device.parts.retrying import RETRY_S, Health, PartError, Report, keep_running

__all__ = [
    "RETRY_S", "Hardware", "Health", "PartError", "Report", "find_hardware", "in_desktop_session",
    "keep_running",
]  # fmt: skip
