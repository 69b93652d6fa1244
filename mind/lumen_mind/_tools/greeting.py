"""A few words at the start of a day, from the calendar, the reminders and the facts."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from lumen_memory._calendars import occurrences
from lumen_memory._facts import select_facts
from lumen_memory._recall.fact_words import facts_about
from lumen_memory._settings import load_section, save_setting
from lumen_memory._store import Store
from lumen_memory._when import find_periods
from lumen_memory._words import shortened, terms
from lumen_mind._request import Outcome, Request
from lumen_mind._tools.agenda import describe
from lumen_mind._tools.dialogue import done, has, pick
from lumen_mind._tools.schedule import pending

_YEARLY = r"birthday|\bborn\b|anniversary|生日|出生|纪念日"
_YEARLY_WORDS, _YEARLY_AT_MOST = "birthday born anniversary 生日 出生 纪念", 500
_YEARLY_OR_DUE = (
    "facts.id in (select value from json_each(?) union select id from facts "
    "where held between ? and ?) and current and speaker is null"
)
_ASKS_WITHIN = timedelta(days=3)


@dataclass(frozen=True)
class GreetingSettings:
    enabled: bool = True


def greet(store: Store, chinese: bool) -> str:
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
    plans = [describe(e, now, chinese) for e in occurrences(store, today, today) if e.end > now]
    plans += [r.text for r in pending(store) if r.text and r.due.date() == today and r.due > now]
    parts = list(_from_memory(store, today, since, chinese))[:2]
    if plans:
        shown = plans[:3] + ["…"] * (len(plans) > 3)
        parts.insert(0, f"今天：{'；'.join(shown)}。" if chinese else f"Today: {'; '.join(shown)}.")
    if not parts and not store.value(f"{spoken} < ? limit 1", [midnight]):
        return ""
    store.set_local("greeted", today.isoformat())
    part = (now.hour >= 12) + (now.hour >= 18)
    if chinese:
        return "".join([("早上好。", "下午好。", "晚上好。")[part], *parts])
    return " ".join([f"Good {('morning', 'afternoon', 'evening')[part]}.", *parts])


def switch(store: Store, request: Request) -> Outcome | None:
    if not has("greet|briefing|good morning|问候|问好|招呼", request.text):
        return None
    enabled = not has(
        r"\b(?:off|stop|no|not|don'?t|disable|quit|skip)\b|[关别不停]|取消", request.text
    )
    save_setting(store.home, "greeting", "enabled", enabled)
    on = pick(request, "I'll greet you each day.", "我每天都会问候你。")
    off = pick(request, "The daily greeting is off.", "每日问候已关闭。")
    return done("greeting", str(enabled), on if enabled else off)


def _from_memory(store: Store, today: date, since: date, chinese: bool) -> Iterator[str]:
    yearly = [fact.id for fact in facts_about(store, terms(_YEARLY_WORDS), _YEARLY_AT_MOST)]
    wanted = [json.dumps(yearly), min(since, today).isoformat(), today.isoformat()]
    for fact in reversed(select_facts(store, _YEARLY_OR_DUE, wanted)):
        if has(_YEARLY, f"{fact.relation} {fact.statement}"):
            periods = find_periods(fact.quote, fact.said_at)
            days = [period.first for period in periods if period.first == period.last]
            if any((day.month, day.day) == (today.month, today.day) for day in days):
                yield f"就是今天：{fact.statement}" if chinese else f"It's today: {fact.statement}"
        elif fact.held and fact.said_at.date().isoformat() < fact.held:
            quote = shortened(fact.quote, 100)
            if fact.held == today.isoformat():
                yield f"你说过的就是今天：“{quote}”" if chinese else f"This is today: “{quote}”"
            elif since.isoformat() <= fact.held < today.isoformat():
                yield (
                    f"你说过“{quote}”，怎么样了？"
                    if chinese
                    else f"You told me “{quote}” How did it go?"
                )
