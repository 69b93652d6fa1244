"""Reads iCalendar text into the data of event records. It never touches the store."""

from lumen_memory.ical.blocks import HEAD, TAIL, blocks_in, unfolded
from lumen_memory.ical.listing import event_listing
from lumen_memory.ical.reading import MAX_CHARACTERS, read_calendar
from lumen_memory.ical.series import MALFORMED, EventData, expand, one_line, updated

__all__ = [
    "HEAD",
    "MALFORMED",
    "MAX_CHARACTERS",
    "TAIL",
    "EventData",
    "blocks_in",
    "event_listing",
    "expand",
    "one_line",
    "read_calendar",
    "unfolded",
    "updated",
]
