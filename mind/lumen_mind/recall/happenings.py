"""What someone did or will do, put together from a fact and the date and amount beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from lumen_common.dates import Period, Tense, find_periods
from lumen_common.text import content_words, has_word_of
from lumen_memory.profile import state_of
from lumen_memory.store import Entry, Fact, Store, facts_from, get_entry, history

TOPICS = ("did", "event", "plan")
_BESIDE = ("date", "amount")
_NEXT_CLAUSE = 3  # characters
_HOLDS = ("now", "past", "soon")


@dataclass(frozen=True)
class Happening:
    fact: Fact  # it has no id if the turn gave none
    entry: Entry
    period: Period | None = None  # None if the user gave no date
    amounts: tuple[str, ...] = ()  # in the user's words
    dated_by: Fact | None = None
    alone: bool = True  # in its clause

    @property
    def first(self) -> date:
        return self.period.first if self.period else self.entry.at.date()

    @property
    def last(self) -> date:
        return self.period.last if self.period else self.entry.at.date()

    @property
    def day(self) -> date:
        """The best guess at one day. What was done was done by the time that it was told."""
        last = min(self.last, self.entry.at.date()) if self.fact.topic == "did" else self.last
        return self.first + (max(last, self.first) - self.first) / 2


def happenings_of(store: Store, facts: Sequence[Fact]) -> list[Happening]:
    """Those that the facts are, date or measure, as they stand now. The earliest first."""
    found: dict[str, Happening] = {}
    threads = {fact.thread for fact in facts}
    sources = (
        v.entry for fact in facts for v in (history(store, fact) if fact.version else [fact])
    )
    for source in dict.fromkeys(sources):
        groups = _groups(facts_from(store, source))
        for head, beside in groups:
            if not threads & {fact.thread for fact in (head, *beside)}:
                continue
            if (happening := _happening(store, head, beside)) and (
                happening.fact.id not in found or beside
            ):
                alone = sum(_apart(head, other) < 0 for other, _ in groups) == 1
                found[happening.fact.id] = replace(happening, alone=alone)
    return sorted(found.values(), key=lambda each: (each.day, each.entry.at, each.fact.span))


def _role(fact: Fact) -> str:
    """The attribute that a relation such as "ran amount" ends in."""
    return fact.relation.rpartition(" ")[2]


def _groups(facts: list[Fact]) -> list[tuple[Fact, list[Fact]]]:
    """Each happening of one turn, with the dates and amounts that are nearer to it than to any."""
    heads = [fact for fact in facts if fact.topic in TOPICS and _role(fact) not in _BESIDE]
    beside: dict[str, list[Fact]] = {head.id: [] for head in heads}
    for fact in (fact for fact in facts if _role(fact) in _BESIDE):
        key = fact.relation.rpartition(" ")[0]
        own = [h for h in heads if h.subject == fact.subject and key.endswith(h.value.lower())]
        if not key:
            own = [
                h for h in heads if h.subject == fact.subject and _apart(h, fact) <= _NEXT_CLAUSE
            ]
        if own:
            beside[min(own, key=lambda head: _apart(head, fact)).id].append(fact)
    groups: list[tuple[Fact, list[Fact]]] = []
    for head in heads:
        last = groups[-1][0] if groups else None
        if (
            last
            and last.span == head.span
            and (whole := _as_one(last.value, head.value, head.quote))
        ):
            groups[-1] = replace(last, value=whole), [*groups[-1][1], head, *beside[head.id]]
        else:
            groups.append((head, beside[head.id]))
    return groups


def sets_apart(gap: str) -> bool:
    """Whether the words between two others make them items of a list."""
    return has_word_of(gap, "joining") or any(mark in gap for mark in ",;，、；")


def _as_one(first: str, second: str, quote: str) -> str:
    """The reader can cut one value in two: "went" to "Lisbon", or "$" and "89"."""
    gap, found, _ = quote.partition(first)[2].partition(second)
    return first + gap + second if found and not (content_words(gap) or sets_apart(gap)) else ""


def _apart(one: Fact, other: Fact) -> int:
    return max(one.span[0] - other.span[1], other.span[0] - one.span[1])


def _standing(store: Store, fact: Fact) -> Fact | None:
    latest = fact if fact.current else history(store, fact)[-1]
    is_finished = (latest.topic, state_of(latest)) == ("did", "end")
    holds = latest.topic != "change" and (state_of(latest) in _HOLDS or is_finished)
    return latest if latest.current and holds else None


def _happening(store: Store, head: Fact, beside: list[Fact]) -> Happening | None:
    fact = _standing(store, head)
    if not fact or not (entry := get_entry(store, fact.entry)):
        return None
    standing = [latest for each in beside if (latest := _standing(store, each))]
    amounts: tuple[str, ...] = ()
    for each in (each for each in standing if _role(each) == "amount"):
        whole = _as_one(amounts[-1], each.value, each.quote) if amounts else ""
        amounts = (*amounts[:-1], whole) if whole else (*amounts, each.value)
    tense: Tense = "past" if fact.topic == "did" else "future"
    dates = [each for each in standing if _role(each) == "date"]
    told = [(p, d) for d in dates for p in find_periods(d.value, d.said_at, prefer=tense)]
    if told:
        period, dated = min(told, key=lambda each: each[0].last - each[0].first)
        return Happening(fact, entry, period, amounts, dated)
    is_outdated = any(_role(each) == "date" and not each.current for each in beside)
    periods = [] if is_outdated else find_periods(head.quote, head.said_at, prefer=tense)
    return Happening(fact, entry, next(iter(periods), None), amounts)
