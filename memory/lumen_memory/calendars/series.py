"""An event with its changed dates, as the data of one record, and how an update alters it."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from lumen_common.dates import as_local
from lumen_common.text import digest
from lumen_memory.calendars.blocks import HEAD, TAIL, blocks_in, text_of, value_of

EventData = dict[str, Any]
# What the libraries raise on a malformed event is not of one kind.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
_MAIN = ""  # the key of the part that is no changed date


class _Part(NamedTuple):
    text: str
    event: Any

    def precedes(self, other: "_Part") -> bool:
        """Whether the calendar's own numbers or stamps say that this is the older version."""
        mine, theirs = (int(part.event.get("sequence", 0)) for part in (self, other))
        if mine != theirs:
            return mine < theirs
        return "" < value_of(self.text, "LAST-MODIFIED") < value_of(other.text, "LAST-MODIFIED")

    def timing(self) -> tuple[datetime, str]:
        return as_local(self.event.start), value_of(self.text, "RRULE")


def event_data(name: str, blocks: Iterable[str], zones: Iterable[str], home_zone: str) -> EventData:
    """Raises one of `MALFORMED` if the event could not be shown later."""
    default = f"X-WR-TIMEZONE:{home_zone}\n" if home_zone else ""
    ical = "".join([HEAD, default, *zones, *blocks, TAIL])
    parts = _parts(ical)
    events = [parts[key].event for key in sorted(parts)]
    starts, ends = [as_local(e.start) for e in events], [as_local(e.end) for e in events]
    repeats = any(key in event for event in events for key in ("rrule", "rdate"))
    if repeats:
        expand(ical, min(starts), min(starts) + timedelta(days=1))  # a bad rule fails here
    margin = timedelta(days=2)  # another replica may be in another time zone
    return {
        "title": one_line(events[0], "summary"),
        "place": one_line(events[0], "location"),
        "details": " ".join(filter(None, (one_line(event, "description") for event in events))),
        "calendar": name,
        "first": (min(starts) - margin).date().isoformat(),
        "last": None if repeats else (max(ends) + margin).date().isoformat(),
        "ical": ical,
        "digest": digest(ical),
        # Each part as its file had it, so that the same file again undoes no later change.
        "keys": {key: digest(part.text) for key, part in parts.items()},
    }


def updated(known: Mapping[str, Any], given: EventData) -> tuple[EventData | None, bool]:
    """The known event with what the given one changes, or None if that is nothing.

    Also says whether any of the given one was left out, as older than what is known.
    """
    if known["digest"] == given["digest"]:
        return None, False
    old, new = _parts(known["ical"]), _parts(given["ical"])
    keys = known.get("keys") or {key: digest(part.text) for key, part in old.items()}
    differing = {key: part for key, part in new.items() if given["keys"][key] != keys.get(key)}
    changed = {k: part for k, part in differing.items() if not (k in old and part.precedes(old[k]))}
    outdated = len(changed) < len(differing)
    zones = _zones(known["ical"]) | _zones(given["ical"])
    if not changed and (outdated or zones == _zones(known["ical"])):
        return None, outdated
    if _MAIN in changed and _MAIN in old and changed[_MAIN].timing() != old[_MAIN].timing():
        old = {key: part for key, part in old.items() if key in new}  # those dates are no more
        keys = {key: keys[key] for key in old.keys() & keys.keys()}
    main = given if _MAIN in changed else known
    blocks = (part.text for part in (old | changed).values())
    home_zone = value_of(main["ical"], "X-WR-TIMEZONE")
    data = event_data(main["calendar"], blocks, zones.values(), home_zone)
    return data | {"keys": keys | {key: given["keys"][key] for key in changed}}, outdated


def expand(ical: str, start: datetime, end: datetime) -> list[Any]:
    import recurring_ical_events
    from icalendar import Calendar

    return list(recurring_ical_events.of(Calendar.from_ical(ical)).between(start, end))


def one_line(event: Any, key: str) -> str:
    return re.sub(r"\s+", " ", str(event.get(key, ""))).strip()


def _parts(ical: str) -> dict[str, _Part]:
    """By the date that each one changes."""
    from icalendar import Calendar

    parts: dict[str, _Part] = {}
    events: list[Any] = Calendar.from_ical(ical).walk("VEVENT")
    for block, event in zip(blocks_in(ical, ["VEVENT"]), events, strict=True):
        key, part = _MAIN, _Part(block.text, event)
        if "recurrence-id" in event:
            at = event["recurrence-id"].dt
            key = (at.astimezone(UTC) if getattr(at, "tzinfo", None) else at).isoformat()
        if key not in parts or not part.precedes(parts[key]):
            parts[key] = part
    return parts


def _zones(ical: str) -> dict[str, str]:
    return {text_of(zone.text, "TZID"): zone.text for zone in blocks_in(ical, ["VTIMEZONE"])}
