"""Noticing that the clock is wrong, and being told the right time or zone."""

from datetime import date, datetime, time, timedelta

from lumen_common import Language, machine, say
from lumen_common.text import folded, is_chinese, language_of
from lumen_common.times import When, full_date, read_time, zone_of
from lumen_memory.store import Store, last_said_here
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order

_FIRST_YEAR, _LAST_YEAR = 2026, 2099  # Echo did not exist before the first
_SLACK, _HALF_DAY = timedelta(hours=1), timedelta(hours=12)
_ZONE_STEP_S, _ZONE_SLACK_S = 1800, 300


def set_clock(store: Store, words: str, language: Language | None = None) -> str:
    """Takes what follows `/time`: a time, a date, a zone or `auto`. Returns the reply."""
    language = language or language_of(words)
    words, clock = folded(words).strip().removeprefix("/time").strip(), store.clock
    if words == "auto":
        clock.reset()
    elif zone := _zone(words):
        _set_zone(store, zone)
    elif right := _moment(words, clock.now(), by_24_hours=":" in words):
        _set_time(store, right)
    else:
        return f"{_reading(clock.now(), language)} {say(language, 'clock.how')}"
    return _reading(clock.now(), language)


def tell_clock(order: Order) -> Answer:
    """Sets the clock in conversation. A wrong one rings everything, so any doubt needs a yes."""
    store, words = order.store, order.slot("time")
    zone, right = _zone(folded(order.slot("place"))), _moment(words, order.now, by_24_hours=False)
    if not (zone or right):
        return order.answer(set_clock(store, "", order.language), failed=True)

    def proceed(reply: Order) -> Answer:
        if zone:
            _set_zone(store, zone)
        if moment := _moment(words, store.clock.now(), by_24_hours=False):
            _set_time(store, moment)
        return reply.answer(_reading(store.clock.now(), reply.language))

    if order.sure:
        return proceed(order)
    return order.ask("confirm", order.say("clock.set", words=words or order.slot("place")), proceed)


def doubt_clock(store: Store) -> str | None:
    """Why the clock or the zone is plainly wrong, and how to mend it."""
    clock, now = store.clock, store.clock.now()
    if clock.replaying:
        return None
    last = last_said_here(store)
    chinese = last is not None and is_chinese(last.text)
    trusted = clock.told_since_boot or machine.has_network_time()
    on_pi, zone = machine.is_raspberry_pi(), clock.told_zone or machine.zone_name()
    went_back = last is not None and now + _SLACK < last.at
    if now.year < _FIRST_YEAR or (went_back and not trusted):
        doubt = "clock.went_back"
    elif on_pi and not trusted and not machine.has_battery_time():
        doubt = "clock.stood_still"
    elif on_pi and not clock.told_zone and (zone.endswith("UTC") or (chinese and "London" in zone)):
        doubt = "clock.no_zone"
    else:
        return None
    language: Language = "zh" if chinese else "en"
    return f"{say(language, doubt)} {_reading(now, language)} {say(language, 'clock.how')}"


def _set_zone(store: Store, zone: str) -> None:
    reading = store.clock.now().replace(tzinfo=None)
    store.clock.set_zone(zone)
    if store.clock.told_since_boot:  # that was the time on the user's own wall
        store.clock.set_time(reading.astimezone())


def _set_time(store: Store, right: datetime) -> None:
    if zone := _zone_that_explains(right, store):
        store.clock.set_zone(zone)
    else:
        store.clock.set_time(right)


def _reading(now: datetime, language: Language) -> str:
    day, offset = full_date(now.date(), language), f"{now:%z}"
    zone = f"UTC{offset[:3]}:{offset[3:]}"
    return say(language, "clock.reading", time=f"{now:%H:%M}", day=day, zone=zone)


def _zone(words: str) -> str:
    offset = words.removeprefix("utc").removeprefix("gmt").strip()
    hours, _, minutes = offset[1:].partition(":")
    if offset[:1] in ("+", "-") and len(hours) <= 2 and (hours + minutes).isdecimal() and hours:
        east = int(hours) * 60 + int(minutes[:2] or 0)
        return _fixed_zone(east if offset[0] == "+" else -east) if east <= 14 * 60 else ""
    return zone_of(words)


def _fixed_zone(minutes_east: int) -> str:
    """POSIX counts hours to the west."""
    hours, minutes = divmod(abs(minutes_east), 60)
    east, west = "+-" if minutes_east >= 0 else "-+"
    return f"<{east}{hours:02}{minutes:02}>{west}{hours}:{minutes:02}"


def _moment(words: str, now: datetime, *, by_24_hours: bool) -> datetime | None:
    when = read_time(words, now)
    if when.unread or when.rule or not (when.days or when.clocks):
        return None
    local = now.replace(tzinfo=None)
    options = [
        datetime.combine(day, time()) + since_midnight
        for day in _days(when, words, now)
        for since_midnight in _times(when, local, by_24_hours)
    ]
    options = [option for option in options if _FIRST_YEAR <= option.year <= _LAST_YEAR]
    # A clock that stood still is behind, by however long Echo was off.
    likeliest = min(
        options, key=lambda o: (o < local - timedelta(days=2), abs(o - local)), default=None
    )
    return likeliest.astimezone() if likeliest else None


def _days(when: When, words: str, now: datetime) -> set[date]:
    return {*when.days, *read_time(words, now, past=True).days} or {now.date()}


def _times(when: When, now: datetime, by_24_hours: bool) -> list[timedelta]:
    if not when.clocks:
        return [now - datetime.combine(now.date(), time())]
    clock = when.clocks[0]
    given = timedelta(minutes=clock.minutes)
    return (
        [given]
        if clock.exact or by_24_hours
        else [given % _HALF_DAY, given % _HALF_DAY + _HALF_DAY]
    )


def _zone_that_explains(right: datetime, store: Store) -> str:
    """A clock that the network keeps can be hours out only by being in the wrong zone."""
    now = store.clock.now()
    error_s = (right - now).total_seconds()
    steps = round(error_s / _ZONE_STEP_S)
    east_s = (now.utcoffset() or timedelta()).total_seconds() + steps * _ZONE_STEP_S
    fits = steps and abs(error_s - steps * _ZONE_STEP_S) < _ZONE_SLACK_S
    if fits and -12 <= east_s / 3600 <= 14 and machine.has_network_time():
        return _fixed_zone(round(east_s / 60))
    return ""
