"""A few words at the start of a day, from the calendar, the reminders and the facts."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from lumen_common import Language, say
from lumen_common.dates import find_periods
from lumen_common.settings import GreetingSettings, save_setting
from lumen_common.text import shortened, terms
from lumen_memory.search import facts_about
from lumen_memory.store import Store, facts_held, facts_with_ids, is_secret, user_spoke
from lumen_mind.dialogue import Answer
from lumen_mind.recall import TOPICS, happenings_of
from lumen_mind.tools.order import Order
from lumen_mind.tools.schedule.items import described, on_days

_YEARLY_WORDS, _YEARLY_AT_MOST = "birthday born anniversary 生日 出生 纪念", 500
_ASKS_WITHIN = timedelta(days=3)


def greet(store: Store, language: Language) -> str:
    """Empty if the day has had its greeting, or Echo has no past and nothing to tell."""
    now = store.clock.now()
    today, last = now.date(), store.local("greeted", "")
    if last == today.isoformat() or not GreetingSettings.load(store.home).enabled:
        return ""
    midnight = datetime.combine(today, time()).astimezone()
    if user_spoke(store, since=midnight, before=now - timedelta(seconds=5)):
        return ""
    since = max(date.fromisoformat(last) if last else date.min, today - _ASKS_WITHIN)
    plans = [item for item in on_days(store, today, today) if item.is_ahead(now) and item.title]
    told = [*_anniversaries(store, today, language), *_plans(store, today, since, language)]
    parts = list(dict.fromkeys(told))[:2]
    if plans:
        parts.insert(0, say(language, "greeting.today", things=described(plans, now, language, 3)))
    if not parts and not user_spoke(store, before=midnight):
        return ""
    store.set_local("greeted", today.isoformat())
    part = ("morning", "afternoon", "evening")[(now.hour >= 12) + (now.hour >= 18)]
    return say(language, "when.space").join([say(language, f"greeting.{part}"), *parts])


def switch(order: Order) -> Answer:
    save_setting(order.store.home, "greeting", "enabled", order.part.act == "greeting.on")
    return order.done(order.part.act)


def _anniversaries(store: Store, today: date, language: Language) -> Iterator[str]:
    words = {term for term in terms(_YEARLY_WORDS) if len(term) > 1}
    yearly = [fact.id for fact in facts_about(store, terms(_YEARLY_WORDS), _YEARLY_AT_MOST)]
    for fact in reversed(facts_with_ids(store, yearly, owners=True)):
        if words & {*terms(f"{fact.relation} {fact.statement}")} and not is_secret(store, fact):
            periods = find_periods(fact.quote, fact.said_at)
            days = [period.first for period in periods if period.first == period.last]
            is_today = any((day.month, day.day) == (today.month, today.day) for day in days)
            if is_today and fact.topic not in TOPICS:
                yield say(language, "greeting.yearly", statement=fact.statement)


def _plans(store: Store, today: date, since: date, language: Language) -> Iterator[str]:
    """Plans and events that were told ahead for one day: today, or one since the last greeting."""
    since = min(since, today)
    for plan in reversed(happenings_of(store, facts_held(store, since, today))):
        facts = [plan.fact, *filter(None, [plan.dated_by])]
        told = max(facts, key=lambda fact: fact.said_at)  # the latest word on it
        is_due = plan.first == plan.last and since <= plan.first <= today
        if plan.fact.topic == "did" or not is_due or told.said_at.date() >= plan.first:
            continue
        if not any(is_secret(store, fact) for fact in facts):
            key = "greeting.planned" if plan.first == today else "greeting.how_was"
            yield say(language, key, quote=shortened(told.quote, 100))
