"""A calendar as plain text, so that search can find what is in it."""

import re

from lumen_memory.calendars.blocks import blocks_in, text_of, unfolded, value_of, without_alarms

TEXT_ONLY = {"VTODO": "task", "VJOURNAL": "journal entry"}
_EVENT_DETAILS = 500  # characters; the event itself keeps them all


def event_listing(text: str) -> str:
    """A line for each event, task and journal entry, as it is written in the file."""
    lines = (
        _line(block.kind, without_alarms(block.text))
        for block in blocks_in(unfolded(text))
        if block.whole and (block.kind == "VEVENT" or block.kind in TEXT_ONLY)
    )
    return "\n".join(dict.fromkeys(filter(None, lines)))


def _line(kind: str, block: str) -> str:
    title, details = text_of(block, "SUMMARY"), text_of(block, "DESCRIPTION")
    start, due, status = _day(block, "DTSTART"), _day(block, "DUE"), value_of(block, "STATUS")
    if kind == "VEVENT" and not (title and start):
        return ""
    parts = (
        title,
        f"repeats from {start}" if start and value_of(block, "RRULE") else start,
        due and f"due {due}",
        status.lower() if status.upper() in ("CANCELLED", "COMPLETED") else "",
        text_of(block, "LOCATION"),
        details[:_EVENT_DETAILS] if kind == "VEVENT" else details,
    )
    return "; ".join(filter(None, parts))


def _day(block: str, name: str) -> str:
    day = re.match(r"(\d{4})(\d\d)(\d\d)", value_of(block, name))
    return "-".join(day.groups()) if day else ""
