"""Reminders, alarms, timers and the calendar."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.tools.schedule import subscriptions
    from lumen_mind.tools.schedule.reminders import pending

__all__ = ["pending", "subscriptions"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
