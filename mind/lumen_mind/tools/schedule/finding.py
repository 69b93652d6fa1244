"""Finds the reminders and events that an order means, and asks where that is unclear."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta

from lumen_common import named
from lumen_common.text import folded, is_pronoun
from lumen_common.times import Clock, When, read_time, rule_parts
from lumen_memory.calendars import Reminder
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order, at_place, best_matches
from lumen_mind.tools.schedule.items import Item, described, on_days, upcoming

# The hours that "this morning" or "tonight" covers, by the part's usual hour.
_HOURS = ((17, range(17, 24)), (13, range(12, 18)), (12, range(11, 14)), (0, range(12)))
_NOON, _EARLIEST = 12 * 60, 7 * 60
Act = Callable[[Order, list[Item]], Answer]


@dataclass(frozen=True)
class Found:
    items: list[Item]
    together: bool = False  # all of them are meant, and not one among them
    unclear: str = ""  # words that could not be used, so nothing may be done


def kind_of(words: str) -> str:
    return named("kind", folded(words))


def find(order: Order, when: When, among: list[Item] | None = None) -> Found:
    titles = [title for title in order.each("title") if not is_pronoun(title)]
    titles = (
        titles if len(titles) > 1 else [title for title in [order.title(when)] if titles and title]
    )
    kind_words, which = order.slot("kind"), order.slot("which")
    items = _candidates(order, when) if among is None else among
    if (
        len(titles) == 1
        and named("kind", folded(titles[0]), whole=True)
        and not _titled(items, titles)
    ):
        kind_words, titles = kind_words or titles[0], []
    items = _at(_titled(items, titles) if titles else items, when)
    kinds = {kind_of(words) for words in order.each("kind") or [kind_words]} - {""}
    of_kind = [item for item in items if item.kind in kinds]
    # People call an alarm a reminder, and the reader takes one for the other.
    if of_kind or not kinds:
        items = of_kind or items
    elif not titles and not when.clocks:
        items = [item for item in items if kinds == {"reminder"} and item.kind != "event"]
    everything = bool(order.each("all", "except"))
    recent = [item for item in items if item.id in order.memory.scheduled]
    several = bool(named("several", folded(kind_words)))
    unnamed = not (titles or when or everything or several)
    if among is None and recent and (unnamed or not (titles or kinds or when)):
        narrowed = not which or len(recent) > 1
        items = recent if narrowed and (not everything or len(recent) > 1) else items
    if which:
        items = at_place(which, items)
    for words in order.each("except"):
        if not (spared := _spared(order, words, items)):
            return Found(items, unclear=words)
        items = [item for item in items if item not in spared]
    whole_day = bool(when.days and not titles and not when.clocks and (several or not kinds))
    together = (
        everything or several or whole_day or bool(which) or len(titles) > 1 or len(when.clocks) > 1
    )
    return Found(items, together, " ".join(when.unread))


def with_chosen(order: Order, found: Found, act: Act) -> Answer:
    """Acts on what was found, after asking which one if there are several."""
    if found.unclear:
        return order.failed("schedule.unclear", words=found.unclear)
    if not found.items:
        return order.failed("schedule.not_found")
    if found.together or len(found.items) == 1:
        return act(order, found.items)

    def choose(reply: Order) -> Answer | None:
        when = reply.when()
        chosen = find(reply, when, found.items)
        if not reply.part.slots and not (when and not when.unread):
            chosen = Found(
                _titled(found.items, [reply.part.text]) or at_place(reply.part.text, found.items)
            )
        return with_chosen(reply, chosen, act) if chosen.items else None

    options = described(found.items, order.now, order.language)
    return order.ask("which", order.say("tools.which", options=options), choose)


def _candidates(order: Order, when: When) -> list[Item]:
    # "Everything before noon" is today's, but "the morning alarm" is any day's.
    today = _is_window(when) and not order.each("title", "kind")
    if when.rule or not (when.days or when.last_day or today):
        return upcoming(order.store, order.now)
    days = when.days or (order.now.date(),)
    items = on_days(order.store, min(days), when.last_day or max(days))
    return items if when.last_day else [item for item in items if _falls_on(item, when)]


def _falls_on(item: Item, when: When) -> bool:
    return len(when.days) <= 1 or item.start.date() in when.days


def _titled(items: list[Item], titles: list[str]) -> list[Item]:
    texts = [item.title for item in items]
    places = {place for title in titles for place in best_matches(title, texts)}
    return [items[place] for place in sorted(places)]


def _at(items: list[Item], when: When) -> list[Item]:
    if when.days and not when.rule and not when.last_day:
        items = [i for i in items if i.one_date or i.start.date() in when.days]
    if when.rule:
        days = rule_parts(when.rule).get("BYDAY")
        items = [replace(item, one_date=False) for item in items if item.repeats]
        same = [
            i
            for i in items
            if isinstance(i.thing, Reminder) and days == rule_parts(i.thing.rule).get("BYDAY")
        ]
        items = same or items
    if _is_window(when):
        return [item for item in items if _overlaps(item, *_window(when))]
    if when.clocks:
        return [
            i for i in items if any(c.matches(i.start.hour, i.start.minute) for c in when.clocks)
        ]
    if length := when.length:
        return [
            i
            for i in items
            if isinstance(i.thing, Reminder) and i.thing.seconds == length.total_seconds()
        ]
    return items


def _is_window(when: When) -> bool:
    return when.part is not None or bool(when.clocks and (when.end or when.direction))


def _window(when: When) -> tuple[int, int]:
    """The minutes of the day that "from two to five" or "after three" covers."""
    if when.part is not None and not when.direction:
        hours = next(hours for least, hours in _HOURS if when.part >= least)
        return hours.start * 60, hours.stop * 60
    clock = when.clocks[0] if when.clocks else Clock((when.part or 0) * 60)
    start = clock.minutes + _NOON * (not clock.exact and clock.minutes < _EARLIEST)
    if when.end:
        return start, start + (when.end.minutes - start) % (_NOON * (1 + when.end.exact))
    return (start, 2 * _NOON) if when.direction > 0 else (0, start)


def _overlaps(item: Item, start: int, end: int) -> bool:
    """Whether it takes up any of these minutes of its day."""
    begins = item.start.hour * 60 + item.start.minute
    lasts = timedelta() if isinstance(item.thing, Reminder) else item.thing.end - item.thing.start
    return begins < end and begins + max(lasts // timedelta(minutes=1), 1) > start


def _spared(order: Order, words: str, items: list[Item]) -> list[Item]:
    if spared := _titled(items, [words]):
        return spared
    if when := read_time(words, order.now):
        return [item for item in items if _at([replace(item, one_date=False)], when)]
    return [item for item in items if item.kind == kind_of(words)] or at_place(words, items)
