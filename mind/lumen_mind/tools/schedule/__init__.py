"""Reminders, alarms, timers and the calendar."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.tools.schedule import subscriptions

__all__ = ["subscriptions"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
