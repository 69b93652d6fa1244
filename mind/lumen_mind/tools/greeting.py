"""A few words at the start of a day, from the calendar, the reminders and the facts."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from lumen_common import Language, say
from lumen_memory._facts import select_facts
from lumen_memory._recall.fact_words import facts_about
from lumen_memory._settings import load_section, save_setting
from lumen_memory._store import Store
from lumen_memory._when import find_periods
from lumen_memory._words import shortened, terms
from lumen_memory.queries import is_secret
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order
from lumen_mind.tools.schedule.items import described, on_days

_YEARLY_WORDS, _YEARLY_AT_MOST = "birthday born anniversary 生日 出生 纪念", 500
_YEARLY_OR_DUE = (
    "facts.id in (select value from json_each(?) union select id from facts "
    "where held between ? and ?) and current and speaker is null"
)
_ASKS_WITHIN = timedelta(days=3)


@dataclass(frozen=True)
class GreetingSettings:
    enabled: bool = True


def greet(store: Store, language: Language) -> str:
    """Empty if the day has had its greeting, or Echo has no past and nothing to tell."""
    now = store.clock.now()
    today, last = now.date(), store.local("greeted", "")
    if (
        last == today.isoformat()
        or not load_section(store.home, "greeting", GreetingSettings).enabled
    ):
        return ""
    midnight = datetime.combine(today, time()).timestamp()
    spoken = "select 1 from entries where kind = 'turn' and role = 'user' and epoch"
    if store.value(f"{spoken} between ? and ? limit 1", [midnight, now.timestamp() - 5]):
        return ""
    since = max(date.fromisoformat(last) if last else date.min, today - _ASKS_WITHIN)
    plans = [item for item in on_days(store, today, today) if item.is_ahead(now) and item.title]
    parts = list(_from_memory(store, today, since, language))[:2]
    if plans:
        parts.insert(0, say(language, "greeting.today", things=described(plans, now, language, 3)))
    if not parts and not store.value(f"{spoken} < ? limit 1", [midnight]):
        return ""
    store.set_local("greeted", today.isoformat())
    part = ("morning", "afternoon", "evening")[(now.hour >= 12) + (now.hour >= 18)]
    return say(language, "when.space").join([say(language, f"greeting.{part}"), *parts])


def switch(order: Order) -> Answer:
    save_setting(order.store.home, "greeting", "enabled", order.part.act == "greeting.on")
    return order.done(order.part.act)


def _from_memory(store: Store, today: date, since: date, language: Language) -> Iterator[str]:
    yearly = [fact.id for fact in facts_about(store, terms(_YEARLY_WORDS), _YEARLY_AT_MOST)]
    wanted = [json.dumps(yearly), min(since, today).isoformat(), today.isoformat()]
    for fact in reversed(select_facts(store, _YEARLY_OR_DUE, wanted)):
        if is_secret(store, fact):
            continue
        if {*terms(_YEARLY_WORDS)} & {
            t for t in terms(f"{fact.relation} {fact.statement}") if len(t) > 1
        }:
            periods = find_periods(fact.quote, fact.said_at)
            days = [period.first for period in periods if period.first == period.last]
            if any((day.month, day.day) == (today.month, today.day) for day in days):
                yield say(language, "greeting.yearly", statement=fact.statement)
        elif fact.held and fact.said_at.date().isoformat() < fact.held:
            quote = shortened(fact.quote, 100)
            if fact.held == today.isoformat():
                yield say(language, "greeting.planned", quote=quote)
            elif since.isoformat() <= fact.held < today.isoformat():
                yield say(language, "greeting.how_was", quote=quote)
