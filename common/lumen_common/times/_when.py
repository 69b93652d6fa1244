"""What some words say about time, before any missing piece is assumed."""

from dataclasses import dataclass, field, fields, replace
from datetime import date, timedelta

CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
DAY_MINUTES, HALF_DAY = 1440, 720
Range = tuple[int, int]


@dataclass(frozen=True)
class Clock:
    minutes: int  # since the day began, so the midnight that ends it is 1440
    exact: bool = True  # otherwise it may be morning or evening

    def matches(self, hour: int, minute: int) -> bool:
        return (self.minutes - hour * 60 - minute) % (DAY_MINUTES if self.exact else HALF_DAY) == 0


@dataclass(frozen=True)
class When:
    days: tuple[date, ...] = ()
    last_day: date | None = None  # of a stretch of days, or of a repeat
    vague: bool = False  # "next week" names no one day
    by_weekday: bool = False  # "Tuesday", which may be today
    clocks: tuple[Clock, ...] = ()
    end: Clock | None = None
    part: int | None = None  # the usual hour of "morning" or "evening", where no clock is given
    delay: timedelta | None = None  # from now
    length: timedelta | None = None
    direction: int = 0  # -1 for "earlier" or "before", 1 for "later" or "after"
    rule: str = ""  # an iCalendar RRULE, without its end
    count: int = 0  # of repeats in all
    times_a_day: int = 0
    skipped: tuple[date, ...] = ()
    zone: str = ""
    also: "When | None" = None  # "… and on Friday at six"
    unread: tuple[str, ...] = ()
    spans: tuple[Range, ...] = field(default=(), compare=False)  # the words that were read

    def __bool__(self) -> bool:
        return bool(self.days or self.rule or self.length or self.timed or self.last_day)

    @property
    def timed(self) -> bool:
        return bool(self.clocks or self.delay or self.part is not None)

    def over(self, earlier: "When") -> "When":
        """This answer, with what it leaves open taken from what was said before."""
        if self.delay:
            return self
        given = {f.name: value for f in fields(self) if (value := getattr(self, f.name))}
        kept = replace(earlier, unread=())
        if self.days and not kept.rule:
            kept = replace(kept, last_day=None, vague=False, by_weekday=False)
        if self.clocks and kept.part is not None:
            given["clocks"] = tuple(in_part(clock, kept.part) for clock in self.clocks)
        return replace(kept, **given)


def in_part(clock: Clock, part: int) -> Clock:
    """The hour as it is meant in that part of the day. One at night is after midnight."""
    minutes = clock.minutes % HALF_DAY
    if clock.exact:
        small_hours = part >= 20 and clock.minutes < 300
        return Clock(clock.minutes + DAY_MINUTES * small_hours)
    if part >= 20 and minutes < 300:
        return Clock(minutes + DAY_MINUTES)
    if part >= 18 and minutes < 60:
        return Clock(minutes + DAY_MINUTES)
    if part < 12:
        return Clock(minutes + HALF_DAY * (part > 6 and minutes < 60))
    return Clock(minutes + HALF_DAY * (part > 12 or minutes < 600))
