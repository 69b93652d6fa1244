"""Reads a whole calendar. What is wrong in it costs as little as it can, and is named."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from lumen_common.dates import as_local
from lumen_common.errors import InputError
from lumen_common.text import counted, digest, shortened
from lumen_memory.calendars.blocks import (
    Block,
    blocks_in,
    text_of,
    unfolded,
    value_of,
    without_alarms,
)
from lumen_memory.calendars.listing import TEXT_ONLY
from lumen_memory.calendars.rules import refuse_endless
from lumen_memory.calendars.series import MALFORMED, EventData, event_data

MAX_CHARACTERS = 20_000_000
# A feed stamps its events anew at each fetch, and vendors' own lines can be large.
_NOISE = re.compile(r"^(?:DTSTAMP|X-|ATTACH).*\n", re.M | re.I)
_ZONE_NAME = re.compile(r';TZID=(?:"([^"\n]*)"|([^;:\n]*))', re.I)
_ANSWERS = ("REPLY", "COUNTER", "DECLINECOUNTER", "REFRESH")
_ANY_EVENT = "BEGIN:VEVENT\nDTSTART:20260101T090000Z\nDTEND:20260101T100000Z\n{}END:VEVENT\n"


@dataclass
class Reading:
    name: str
    events: dict[str, EventData] = field(default_factory=dict)  # by the digest of their UID
    problems: list[str] = field(default_factory=list)
    left_out: int = 0  # whole events

    def warn(self, problem: str) -> None:
        self.problems.append(f"{self.name}: {problem}.")

    def leave_out(self, block: str, cause: object) -> None:
        self.left_out += 1
        self.warn(f"the event {_title(block)} was left out: {str(cause)[:200].rstrip('.')}")


def read_calendar(name: str, text: str) -> Reading:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} is larger than the {MAX_CHARACTERS:,} characters of a calendar.")
    text = unfolded(text.lstrip("\ufeff").replace("\x00", ""))
    method, home_zone = value_of(text, "METHOD").upper(), value_of(text, "X-WR-TIMEZONE")
    if method in _ANSWERS:
        raise InputError(f"{name} is a guest's answer to an invitation, and changes no event.")
    reading, blocks = Reading(name), list(blocks_in(text))
    _name_the_rest(reading, blocks, text)
    zones = {
        text_of(block.text, "TZID"): _NOISE.sub("", block.text)
        for block in blocks
        if block.kind == "VTIMEZONE" and block.whole
    }
    events = []
    for block in (block for block in blocks if block.kind == "VEVENT"):
        if block.whole:
            events.append(_mended(reading, _NOISE.sub("", block.text), method == "CANCEL"))
        else:
            reading.leave_out(block.text, "it is cut off")
    for uid, parts in _by_uid(events).items():
        try:
            custom = _custom_zones(reading, parts, zones)
            for part in parts:
                refuse_endless(part)
            home = home_zone if _is_known(home_zone) else ""
            reading.events[digest(uid)] = event_data(name, parts, custom, home)
        except MALFORMED as error:
            reading.leave_out(parts[0], error)
    reading.problems = list(dict.fromkeys(reading.problems))
    return reading


def _title(block: str) -> str:
    return repr(shortened((text_of(block, "SUMMARY") or value_of(block, "UID"))[:200], 60))


def _name_the_rest(reading: Reading, blocks: list[Block], text: str) -> None:
    others = [block for block in blocks if block.kind not in ("VEVENT", "VTIMEZONE")]
    kept = Counter(TEXT_ONLY[b.kind] for b in others if b.whole and b.kind in TEXT_ONLY)
    if kept:
        reading.warn(f"only events go into the calendar. Not read as events: {counted(kept)}")
    for block in others:
        if not (block.whole and block.kind in TEXT_ONLY):
            cause = "Echo does not read those" if block.whole else "it is cut off"
            reading.warn(f"a {block.kind} was left out: {cause}")
    if re.search(r"^ATTACH[;:]", text, re.M | re.I):
        reading.warn("attachments were left out")


def _mended(reading: Reading, block: str, cancelled: bool) -> str:
    """Without what the libraries would refuse the whole event for."""
    body, _, end = block.rstrip().rpartition("\n")
    own, alarms = without_alarms(f"{body}\n"), list(blocks_in(f"{body}\n", ["VALARM"]))
    sound, mended = [alarm.text for alarm in alarms if _can_ring(alarm.text)], own
    if len(sound) < len(alarms):
        reading.warn(f"an alarm of {_title(own)} was left out: it can't be read, or never ends")
    if value_of(own, "DTEND"):
        mended = re.sub(r"(?im)^DURATION[;:].*\n", "", mended)
    if not value_of(own, "DTSTART"):
        mended = re.sub(r"(?im)^RECURRENCE-ID([;:].*\n)", r"\g<0>DTSTART\1", mended)
    if cancelled:
        mended = re.sub(r"(?im)^STATUS[;:].*\n", "", mended) + "STATUS:CANCELLED\n"
    unchanged = mended == own and len(sound) == len(alarms)
    return block if unchanged else "".join([mended, *sound, end, "\n"])


@lru_cache(maxsize=100)
def _can_ring(alarm: str) -> bool:
    from icalendar import Event

    if re.search(r"^REPEAT\b.*\d{4}", alarm, re.M | re.I):
        return False
    try:
        event: Any = Event.from_ical(_ANY_EVENT.format(alarm))
        return bool([as_local(time.trigger) for time in event.alarms.times])
    except MALFORMED:
        return False


def _by_uid(blocks: list[str]) -> dict[str, list[str]]:
    """An event that has no UID, or another's, is known by its text."""
    series: defaultdict[str, list[str]] = defaultdict(list)
    versions: set[tuple[str, ...]] = set()
    for block in dict.fromkeys(blocks):
        uid = value_of(without_alarms(block), "UID")
        version = (uid, value_of(block, "SEQUENCE"), value_of(block, "LAST-MODIFIED"))
        if not value_of(block, "RECURRENCE-ID"):
            uid = "" if version in versions else uid
            versions.add(version)
        if not uid:
            uid = digest(block)
            block = re.sub(r"(?im)^UID[;:].*\n", "", block).replace("\n", f"\nUID:{uid}\n", 1)
        series[uid].append(block)
    return series


def _custom_zones(reading: Reading, parts: list[str], zones: dict[str, str]) -> list[str]:
    """The file's own definitions of the zones that these parts name."""
    names = {"".join(name) for part in parts for name in _ZONE_NAME.findall(part)}
    custom = []
    for name in sorted(name for name in names if not _is_known(name)):
        if name in zones:
            for change in blocks_in(zones[name], ["STANDARD", "DAYLIGHT"]):
                refuse_endless(change.text, yearly=True)
            custom.append(zones[name])
        elif not _is_guessed(name):
            reading.warn(f"the time zone {name[:60]!r} is unknown, so its times are taken as local")
    return custom


def _is_guessed(zone: str) -> bool:
    """The library also knows Windows' names."""
    from icalendar.timezone import tzp

    return tzp.timezone(zone) is not None


def _is_known(zone: str) -> bool:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(zone)
    except (LookupError, ValueError, OSError):
        return False
    return True
