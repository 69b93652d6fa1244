"""Sorts the pieces of a time by the work that each does, which the words before it tell."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from lumen_common.times._days import Day
from lumen_common.times._pieces import Length, Repeat, Value, Word
from lumen_common.times._when import Clock, Range

EXCEPT = frozenset("except but not apart excluding skip skipping other besides never".split())
_UNTIL = frozenset({"to", "until", "-"})


@dataclass(frozen=True)
class Linked:
    value: Value
    lead: tuple[str, ...]
    place: Range


@dataclass
class Parts:
    """The pieces, sorted by the work that each does."""

    days: list[Day] = field(default_factory=list)
    last: Day | None = None
    skipped: list[Day] = field(default_factory=list)
    clocks: list[Clock] = field(default_factory=list)
    end: Clock | None = None
    lengths: list[tuple[Length, tuple[str, ...]]] = field(default_factory=list)
    repeats: list[Repeat] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    unused: list[Range] = field(default_factory=list)

    def each(self, kind: str) -> list[int]:
        return [word.number for word in self.words if word.kind == kind]


def with_meaning(pieces: Sequence[Linked], at: int, lengths: bool) -> Linked:
    """The piece at that place. A bare number becomes minutes, a date or an hour."""
    piece = pieces[at]
    if not (isinstance(piece.value, Word) and piece.value.kind == "number"):
        return piece
    number, lead = piece.value.number, {*piece.lead}
    before, after = pieces[at - 1] if at else None, next(iter(pieces[at + 1 :]), None)
    if number and ("in" in piece.lead[-1:] or (lengths and not {"at", "until"} & lead)):
        seconds = before and isinstance(before.value, Length)  # "two minutes thirty"
        return replace(piece, value=Length(timedelta(seconds=number * (1 if seconds else 60))))
    if after and isinstance(last := after.value, Day) and _UNTIL & {*after.lead}:
        repeats = any(isinstance(each.value, Repeat) for each in pieces)
        if last.monthly and not (last.only_number or repeats or "at" in lead or number > 28):
            first = last.first.replace(day=max(number, 1))  # "3 to 10 August"
            return replace(piece, value=Day(first, only_number=True))
    runs_on = before and isinstance(before.value, Clock) and before.place[1] == piece.place[0]
    if number > 24 or runs_on:
        return piece
    return replace(piece, value=Clock(number * 60, not 0 < number <= 12))


def sort_pieces(pieces: Sequence[Linked]) -> Parts:
    parts, excepting, between, ending = Parts(), False, False, False
    repeats = [piece.value for piece in pieces if isinstance(piece.value, Repeat)]
    within_a_day = any(repeat.frequency in ("MINUTELY", "HOURLY") for repeat in repeats)
    for piece in pieces:
        value, lead = piece.value, {*piece.lead}
        between = between or "between" in lead
        ending = ending or bool(lead & _UNTIL) or (between and "and" in lead)
        goes_on = isinstance(value, Day | Repeat) and not lead & {"until", "starting", "from"}
        if excepting := bool(lead & EXCEPT) or (excepting and goes_on):
            _leave_out(parts, piece, ending)
        elif isinstance(value, Day):
            if not (ending and (parts.days or repeats or "until" in lead)):
                parts.days.append(value)
            elif _ends_weekdays(parts, value, "until" in lead):
                parts.days.append(_through(parts.days.pop(), value))
            else:
                parts.last = value
                if parts.clocks and parts.days and not repeats:
                    continue  # the hour that follows is the end's
        elif isinstance(value, Clock):
            if ending and (parts.clocks or within_a_day):
                parts.end = value
            else:
                parts.clocks.append(value)
        elif isinstance(value, Length):
            if "and" in lead and (parts.lengths or parts.clocks):  # two times, not their sum
                parts.unused.append(piece.place)
            parts.lengths.append((value, piece.lead))
        elif isinstance(value, Repeat):
            parts.repeats.append(value)
        elif value.kind in ("impossible", "number"):
            parts.unused.append(piece.place)
        else:
            parts.words.append(value)
            continue  # a part of the day may stand between "to" and its hour
        ending = False
    return parts


def _leave_out(parts: Parts, piece: Linked, ending: bool) -> None:
    if isinstance(value := piece.value, Day):
        stretch = ending and parts.skipped
        parts.skipped.append(_through(parts.skipped.pop(), value) if stretch else value)
    elif not isinstance(value, Repeat):
        parts.unused.append(piece.place)
    elif value.frequency != "WEEKLY":  # the plural of "except Sundays" is no repeat of its own
        parts.repeats.append(value)


def _ends_weekdays(parts: Parts, day: Day, until: bool) -> bool:
    """Whether it is the Friday of "Monday to Friday", not of "Mondays at six until Friday"."""
    pair = bool(parts.days) and len(parts.days[-1].weekdays) == len(day.weekdays) == 1
    return pair and not (until and parts.repeats and (parts.clocks or len(parts.days) > 1))


def _through(first: Day, last: Day) -> Day:
    if not (first.weekdays and last.weekdays):
        return Day(first.first, last.last or last.first)
    count = (last.weekdays[0] - first.weekdays[0]) % 7
    weekdays = tuple((first.weekdays[0] + n) % 7 for n in range(count + 1))
    return Day(first.first, first.first + timedelta(count), weekdays)
