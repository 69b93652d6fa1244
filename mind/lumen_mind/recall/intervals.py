"""Says how far happenings are from today or from each other, and which came first."""

from collections.abc import Sequence
from itertools import pairwise

from lumen_mind.dialogue import Turn
from lumen_mind.learn import as_sentence, joined
from lumen_mind.recall.amounts import CALENDAR, units_in
from lumen_mind.recall.happenings import Happening
from lumen_mind.recall.tallies import name_of, when

_DAYS_IN = {"years": 365.25, "months": 30.4375, "weeks": 7.0, "days": 1.0}
# The fewest days that are said in a unit that nobody asked for.
_LEAST = {"years": 730, "months": 90, "weeks": 14, "days": 0}


def from_today(happenings: Sequence[Happening], question: str, turn: Turn) -> str:
    said = []
    for happening in happenings:
        days = (happening.day - turn.now.date()).days
        key = "until" if days > 0 else "since" if happening.period else "since_told"
        key = (
            "today" if happening.period and happening.first == happening.last and not days else key
        )
        length = _length(abs(days), [happening], question, turn)
        name, day = name_of(happening), when(happening, turn)
        said.append(turn.say(f"events.{key}", length=length, name=name, day=day))
    return joined([as_sentence(each) for each in said])


def between(happenings: Sequence[Happening], question: str, turn: Turn) -> str:
    first, last = sorted(happenings, key=lambda each: each.day)
    length = _length((last.day - first.day).days, happenings, question, turn)
    ends = {"first": _dated(first, turn), "last": _dated(last, turn)}
    return as_sentence(turn.say("events.between", length=length, **ends))


def in_order(happenings: Sequence[Happening], turn: Turn) -> str:
    """It owns up where the dates overlap, and so do not settle the order."""
    ordered = sorted(happenings, key=lambda each: each.day)
    first, *rest = (_dated(each, turn) for each in ordered)
    if any(earlier.last >= later.first for earlier, later in pairwise(ordered)):
        return turn.say("events.unsure_order", things=turn.say("events.comma").join([first, *rest]))
    return turn.say("events.order", first=first, rest=turn.say("events.then").join(rest))


def _dated(happening: Happening, turn: Turn) -> str:
    day = when(happening, turn)
    details = day if happening.period else turn.say("events.told_on", day=day)
    return turn.say("events.thing", name=name_of(happening), details=details)


def _length(days: int, ends: Sequence[Happening], question: str, turn: Turn) -> str:
    sizes = [float(u.unit_size) for u in units_in(question, turn.now) if u.kind == CALENDAR]
    is_dated = all(each.first == each.last for each in ends)
    asked = [name for name, size in _DAYS_IN.items() if size in sizes[:1] and days >= 0.8 * size]
    unit = next(iter(asked), None) or next(
        name for name in _LEAST if days >= _LEAST[name] and not (is_dated and name == "weeks")
    )
    count = round(days / _DAYS_IN[unit])
    length = turn.say(f"events.{unit}", count=count)
    is_exact = abs(count * _DAYS_IN[unit] - days) < 1 and is_dated
    return length if is_exact else turn.say("events.about", length=length)
