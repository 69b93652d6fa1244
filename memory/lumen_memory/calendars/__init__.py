"""Calendar events: read from iCalendar text, and kept as records."""

from lumen_memory.calendars.events import (
    EVENT,
    OLDER_EVENT,
    Occurrence,
    Tally,
    add_event,
    export_calendar,
    import_calendar,
    occurrences,
    replace_calendar,
    skip_occurrence,
    take_back_event,
)
from lumen_memory.calendars.listing import event_listing
from lumen_memory.calendars.reading import MAX_CHARACTERS

__all__ = [
    "EVENT", "MAX_CHARACTERS", "OLDER_EVENT", "Occurrence", "Tally", "add_event", "event_listing",
    "export_calendar", "import_calendar", "occurrences", "replace_calendar", "skip_occurrence",
    "take_back_event",
]  # fmt: skip
