"""Pauses, resumes and stretches timers, and deals with what has just rung."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from lumen_common.times import When
from lumen_memory.calendars import Reminder, pending
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order
from lumen_mind.tools.schedule.adding import Adder, Draft
from lumen_mind.tools.schedule.changing import cancel_chosen
from lumen_mind.tools.schedule.finding import Found, find, with_chosen
from lumen_mind.tools.schedule.items import Item, described
from lumen_mind.tools.schedule.ringing import Ringer

SNOOZE = timedelta(minutes=10)
_STILL_RINGING, _STILL_SNOOZABLE = timedelta(minutes=10), timedelta(hours=1)


def just_rang(order: Order, within: timedelta = _STILL_RINGING) -> Reminder | None:
    at = order.memory.rung_at
    return order.memory.rung if at and order.now - at < within else None


def dismiss(order: Order) -> Answer:
    rung, order.memory.rung = just_rang(order), None
    return order.done("schedule.dismissed" if rung else "schedule.nothing_ringing")


def stop(order: Order) -> Answer:
    """ "Stop", when nothing has rung, may mean a running timer."""
    running = [Item(r.due, r) for r in pending(order.store) if r.kind == "timer"]
    return cancel_chosen(False, order, running) if running else dismiss(order)


class Timers:
    def __init__(self, ringer: Ringer) -> None:
        self._ringer, self._adder = ringer, Adder(ringer)

    def snooze(self, order: Order) -> Answer:
        if not (rung := just_rang(order, _STILL_SNOOZABLE)):
            # "Two more minutes" is then for the timer that was just spoken of.
            timers = [r for r in pending(order.store) if r.kind == "timer"]
            if items := [Item(r.due, r) for r in timers if r.id in order.memory.scheduled]:
                stretch = partial(self._change, "more", order.when(lengths=True))
                return with_chosen(order, Found(items), stretch)
            return order.failed("schedule.nothing_to_snooze")
        when = order.when(lengths=True)
        if not when and not when.unread:
            when = When(delay=SNOOZE)
        order.memory.rung = None
        return self._adder.complete(order, Draft(rung.kind, rung.text, when, rung.entry))

    def change(self, order: Order) -> Answer:
        act = order.part.act.removeprefix("timer.")
        countdowns = [r for r in pending(order.store) if r.kind == "timer" or r.when.tzinfo]
        timers = [r for r in countdowns if r.kind == "timer"] or countdowns
        if act in ("pause", "resume"):
            timers = [r for r in timers if bool(r.paused) == (act == "resume")] or timers
        if act == "more" and just_rang(order) and (not timers or not order.each("title")):
            return self.snooze(order)
        if not timers:
            return order.failed("schedule.no_timer", when="")
        items = [Item(timer.due, timer) for timer in timers]
        found = find(order, When(), items)
        found = found if found.items else Found([item for item in items if not item.title])
        recent = [item for item in found.items if item.id in order.memory.scheduled]
        if len(recent) == 1 and not found.together:
            found = Found(recent)
        return with_chosen(order, found, partial(self._change, act, order.when(lengths=True)))

    def _change(self, act: str, when: When, order: Order, items: list[Item]) -> Answer:
        seconds = (when.length or when.delay or timedelta()).total_seconds()
        if act in ("more", "less") and (when.unread or not seconds):

            def take(reply: Order) -> Answer | None:
                given = reply.when(lengths=True)
                return self._change(act, given, reply, items) if given else None

            return order.ask("when", order.say("schedule.by_how_much"), take)
        step = {"more": seconds, "less": -seconds}.get(act, 0)
        timers = [item.thing for item in items if isinstance(item.thing, Reminder)]
        lefts = [(t.paused or (t.due - order.now).total_seconds()) + step for t in timers]
        if min(lefts) <= 0:
            return order.failed(
                "schedule.too_little_left", things=described(items, order.now, order.language)
            )
        changed = []
        for timer, left in zip(timers, lefts, strict=True):
            paused = act == "pause" or (bool(timer.paused) and act != "resume")
            timer = replace(
                timer,
                when=order.now + timedelta(seconds=left),
                seconds=timer.seconds and timer.seconds + step,
                paused=left if paused else 0,
            )
            changed.append(Item(timer.due, self._ringer.keep(timer)))
        order.memory.scheduled = [item.id for item in changed]
        return order.done("schedule.now", things=described(changed, order.now, order.language))
