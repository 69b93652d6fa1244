"""Cuts iCalendar text into its components, so that each can be parsed, and can fail, alone."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

HEAD = "BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//Project Lumen//Echo//EN\n"
TAIL = "END:VCALENDAR\n"
_OUTER = ("VEVENT", "VTIMEZONE", "VTODO", "VJOURNAL", "VFREEBUSY", "VAVAILABILITY")
_EDGE = re.compile(r"^(BEGIN|END):(\w+)$\n?", re.M | re.I)


class Block(NamedTuple):
    kind: str
    text: str
    start: int
    whole: bool = True


def unfolded(text: str) -> str:
    joined = re.sub(r"\n[ \t]", "", re.sub(r"\r+\n?", "\n", text))
    return "\n".join(line.rstrip() for line in joined.split("\n"))


def blocks_in(text: str, kinds: Collection[str] = _OUTER) -> Iterator[Block]:
    """Of unfolded text. One that is never closed ends where the next begins."""
    opened, start = "", 0
    for edge in _EDGE.finditer(text):
        kind, begins = edge[2].upper(), edge[1].upper() == "BEGIN"
        if kind in kinds and begins:
            if opened:
                yield Block(opened, text[start : edge.start()], start, whole=False)
            opened, start = kind, edge.start()
        elif kind == opened:
            yield Block(opened, text[start : edge.end()].rstrip() + "\n", start)
            opened = ""
    if opened:
        yield Block(opened, text[start:], start, whole=False)


def without_alarms(block: str) -> str:
    parts, reached = [], 0
    for alarm in blocks_in(block, ["VALARM"]):
        parts.append(block[reached : alarm.start])
        reached = alarm.start + len(alarm.text)
    return "".join(parts) + block[reached:]


def value_of(block: str, name: str) -> str:
    """The first property of that name, as it is written."""
    match = re.search(rf'^{name}(?:;(?:[^:"\n]|"[^"\n]*")*+)?:(.*)', block, re.M | re.I)
    return match[1].strip() if match else ""


def text_of(block: str, name: str) -> str:
    """The first property of that name, as a person reads it."""
    return re.sub(r"\\(.)", lambda m: " " if m[1] in "nN" else m[1], value_of(block, name))
