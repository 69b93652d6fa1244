"""Calendar events and reminders, kept as records. Events are read from iCalendar text."""

from lumen_memory.calendars.editing import change_event
from lumen_memory.calendars.events import (
    EVENT,
    OLDER_EVENT,
    Occurrence,
    Tally,
    add_event,
    export_calendar,
    import_calendar,
    next_occurrences,
    occurrences,
    replace_calendar,
    skip_occurrence,
    take_back_event,
)
from lumen_memory.calendars.listing import event_listing
from lumen_memory.calendars.reading import MAX_CHARACTERS
from lumen_memory.calendars.reminders import REMINDER, RUNG, Reminder, cancel, pending, save

__all__ = [
    "EVENT", "MAX_CHARACTERS", "OLDER_EVENT", "REMINDER", "RUNG", "Occurrence", "Reminder", "Tally",
    "add_event", "cancel", "change_event", "event_listing", "export_calendar", "import_calendar",
    "next_occurrences", "occurrences", "pending", "replace_calendar", "save", "skip_occurrence",
    "take_back_event",
]  # fmt: skip
