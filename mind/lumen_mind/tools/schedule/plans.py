"""Plans that the user only mentioned: they join the agenda, and Echo offers a reminder."""

from dataclasses import replace
from datetime import date

from lumen_common.times import moment_name, starts
from lumen_memory.profile import state_of
from lumen_memory.store import Fact, Store, facts_from, facts_held, is_secret
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order, best_matches
from lumen_mind.tools.schedule.adding import Adder, Draft
from lumen_mind.tools.schedule.items import Item, on_days
from lumen_mind.understand import Part


def mentioned(store: Store, first: date, last: date, known: list[Item]) -> list[Fact]:
    """What was said to be coming on these days and is not among `known`, the earliest first."""
    titles = [item.title for item in known]
    plans = {
        fact.quote: fact
        for fact in facts_held(store, first, last)
        if fact.topic != "did"
        and fact.said_at.date().isoformat() <= (fact.held or "")
        and not is_secret(store, fact)
        and all(state_of(told) != "end" for told in facts_from(store, fact.entry))
        and not best_matches(fact.quote, titles)
    }
    return list(plans.values())


def called_off(part: Part) -> Part | None:
    """News that an event of a given day is off, as the order to cancel it on that day."""
    ended = tuple(t.value for t in part.tellings if (t.attribute, t.state) == ("event", "end"))
    dates = tuple(told.value for told in part.tellings if told.attribute == "date")
    if not (ended and dates):
        return None
    odds = {"schedule.cancel": part.confidence}
    return Part("schedule.cancel", part.span, {"title": ended[:1], "time": dates}, odds=odds)


def offer(order: Order, adder: Adder) -> Answer | None:
    """Offers a reminder for a plan that is told with its hour, unless one is set."""
    tellings = [told for told in order.part.tellings if told.state in ("now", "soon")]
    plan = next((told.value for told in tellings if told.attribute in ("plan", "event")), None)
    dates = tuple(told.value for told in tellings if told.attribute == "date")
    if not plan or not dates:
        return None
    when = replace(order, part=replace(order.part, slots={"time": dates})).when()
    if when.unread or when.rule or when.vague or len(when.clocks) != 1:
        return None
    at = starts(when, order.now, "event")[0].at
    titles = [item.title for item in on_days(order.store, at.date(), at.date())]
    if at.astimezone() <= order.now or best_matches(plan.text, titles):
        return None
    clock = replace(when.clocks[0], minutes=at.hour * 60 + at.minute, exact=True)
    draft = Draft(
        "reminder",
        plan.text,
        replace(when, days=(at.date(),), clocks=(clock,), zone=""),
        order.entry,
    )
    words = order.say("schedule.offer", when=moment_name(at, order.now, order.language))
    return order.ask("confirm", words, lambda reply: adder.complete(reply, draft))
