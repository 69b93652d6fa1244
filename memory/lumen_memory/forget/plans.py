"""Forgetting: finds every copy of something, and erases them all."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

from lumen_memory._errors import StoreError
from lumen_memory._facts import Fact, history, select_facts
from lumen_memory._log import MASK, Entry, Span, get_entry, speakers
from lumen_memory._records import IDENTITY, records, remove_record
from lumen_memory._store import Store
from lumen_memory._when import find_periods
from lumen_memory._words import HAN, content_words, sentences, shortened
from lumen_memory.forget.scrub import scrub
from lumen_memory.forget.tombstones import ONE_VERSION, SCRUB_DUE, bury

_WEEKDAY = re.compile(
    r"(?:every |on )?\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b"
    r"|每?(?:周|星期)[一二三四五六日天]",
    re.I,
)
_CLAUSE_END = re.compile(r"[,，;；\n]")
_MOST_LIKES = 12  # more take longer than the pattern itself


@dataclass
class Plan:
    """What would go. Making one changes nothing."""

    whole: set[str] = field(default_factory=set)  # ids of entries, documents and records
    spans: set[tuple[str, Span]] = field(default_factory=set)
    facts: dict[str, Fact] = field(default_factory=dict)
    cards: set[str] = field(default_factory=set)  # edited by the user, so not rebuilt
    told: set[str] = field(default_factory=set)  # the user's turns and documents that it touches
    shared: set[str] = field(default_factory=set)  # words that stay, since other facts hold them
    with_history: bool = True  # whether a fact takes its other versions with it
    preview: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.whole or self.spans or self.facts or self.cards)


def plan_for_text(store: Store, text: str) -> Plan:
    """Every clause, reply, fact and record that holds the text."""
    text = text.strip()
    if len(text) < 2 or not re.search(r"\w", text):
        raise StoreError("Name what to forget with at least two characters.")
    plan = Plan()
    _add_mentions(store, plan, [text])
    return plan


def plan_for_facts(store: Store, facts: Iterable[Fact]) -> Plan:
    """The facts with their history, their quotes, and whatever repeats their values."""
    plan = Plan()
    _add_facts(store, plan, facts)
    _add_mentions(store, plan, _telling_words(store, plan))
    return plan


def plan_for_entries(store: Store, entries: Sequence[Entry]) -> Plan:
    """Whole turns with their replies, and whatever repeats their facts."""
    plan = Plan(with_history=False)
    for entry in entries:
        plan.whole.add(entry.id)
        _note_told(store, plan, entry, entry.shown)
        plan.facts |= {fact.id: fact for fact in select_facts(store, "entry = ?", [entry.id])}
        plan.whole |= {record.id for record in records(store) if record.entry == entry.id}
    _add_mentions(store, plan, _telling_words(store, plan))
    return plan


def plan_for_everything(store: Store) -> Plan:
    plan = Plan()
    plan.whole = {
        row[0] for row in store.query("select id from entries union select id from documents")
    }
    plan.whole |= {record.id for record in records(store)}
    plan.told = {row[0] for row in store.query("select id from entries where role = 'user'")}
    plan.cards = {row[0] for row in store.query("select id from cards where edited")}
    return plan


def erase(store: Store, plan: Plan) -> None:
    with store.transaction():
        # A reply that was made from the words can repeat them in any other.
        drawn_on = store.query(
            "select entries.id from entries, json_each(data, '$.recalled') as source "
            "where instr(data, 'recalled') and source.value in (select value from json_each(?))",
            [json.dumps(sorted(plan.told))],
        )
        plan.whole.update(row[0] for row in drawn_on)
        for record in records(store, IDENTITY):  # their ids are fixed, and will be used again
            if record.id in plan.whole:
                remove_record(store, record)
                store.set_local(SCRUB_DUE, True)
        for fact in plan.facts:
            bury(store, fact, None if plan.with_history else ONE_VERSION)
        for target in sorted(plan.whole):
            if not target.startswith(f"{IDENTITY}:"):
                bury(store, target)
        for target, span in sorted(plan.spans):
            if target not in plan.whole:
                bury(store, target, span)
        for card in plan.cards:
            for row in store.query("select * from cards where id = ?", [card]):
                store.put("cards", {**row, "text": ""})
            store.set_local(SCRUB_DUE, True)
    scrub(store)


def _add_facts(store: Store, plan: Plan, facts: Iterable[Fact]) -> None:
    for fact in facts:
        for version in history(store, fact) if fact.id and plan.with_history else [fact]:
            if version.id not in plan.facts and (entry := get_entry(store, version.entry)):
                plan.facts |= {version.id: version} if version.id else {}
                _add_span(store, plan, entry, version.span)


def _add_span(store: Store, plan: Plan, entry: Entry, span: Span) -> None:
    if (entry.id, span) in plan.spans or entry.id in plan.whole:
        return
    plan.spans.add((entry.id, span))
    rest = list(entry.text)
    for target, (start, end) in plan.spans:
        if target == entry.id:
            rest[start:end] = " " * len(rest[start:end])
    if not content_words("".join(rest)):
        plan.whole.add(entry.id)
    _note_told(store, plan, entry, entry.text[slice(*span)])


def _note_told(store: Store, plan: Plan, entry: Entry, words: str) -> None:
    """A reply can repeat what it answers in any words, so it goes with it."""
    plan.told.add(entry.id)
    plan.preview.append(f"{entry.at:%Y-%m-%d} {entry.role}: {shortened(words, 100)}")
    parents = [entry.id]
    while parents:
        rows = store.query(
            "select id from entries where parent = ? and role = 'assistant'", [parents.pop()]
        )
        parents += [row["id"] for row in rows if row["id"] not in plan.whole]
        plan.whole.update(row["id"] for row in rows)


def _telling_words(store: Store, plan: Plan) -> list[str]:
    """The facts' values and their names and numbers, but for those that other facts use too."""
    if not plan.facts:
        return []
    others = (fact for fact in select_facts(store) if fact.id not in plan.facts)
    in_use = "\n".join(f"{f.subject} {f.quote} {f.statement} {f.value}" for f in others).casefold()
    found = set()
    for fact in plan.facts.values():
        value = fact.value
        for period in reversed(find_periods(value, fact.said_at)):  # a date gives nothing away
            value = f"{value[: period.span[0]]},{value[period.span[1] :]}"
        value = _WEEKDAY.sub(",", value)
        found |= {value.strip(" ,"), *re.findall(r"\b[A-Z]\w{2,}|\d{3,}|\b[a-z]{9,}", value)}
    # A short common word or number would take unrelated turns with it.
    telling = {
        word
        for word in found
        if content_words(word) and len(word) > 1 and not re.fullmatch(r"[a-z]{1,4}|\d\d", word)
    }
    plan.shared |= {word for word in telling if word.casefold() in in_use}
    return sorted(telling - plan.shared)


def _pattern(needle: str) -> str:
    """A whole word, with its plural; a long one is also found inside another."""
    body = r"\s+".join(map(re.escape, needle.replace("’", "'").split())).replace("'", "['’]")
    if len(needle) >= 7 or re.search(f"[{HAN}]", needle):
        return body
    return rf"(?<![^\W{HAN}]){body}(?:e?s)?(?![^\W{HAN}])"


def _like(needle: str) -> str:
    """Lets through all that `_pattern` matches, and spares Python the other turns.

    LIKE knows the cases of ASCII alone, where i, k and s have others besides (such as İ).
    """
    words = (re.sub(f"[^a-hjl-rt-zA-HJL-RT-Z0-9{HAN}]", "_", w) for w in needle[:40].split())
    return f"%{'%'.join(words)}%"


def _add_mentions(store: Store, plan: Plan, needles: Sequence[str]) -> None:
    if not needles:
        return
    # An accent can be one character with its letter, or a second after it.
    needles = sorted({normalize(form, needle) for needle in needles for form in ("NFC", "NFD")})
    mention = re.compile("|".join(map(_pattern, needles)), re.IGNORECASE)
    store.connection.create_function("mentions", 1, lambda text: bool(mention.search(text or "")))
    stated = "mentions(statement) or mentions(value) or mentions(subject)"
    for fact in select_facts(store, stated):
        _add_facts(store, plan, [fact])
    likes = [_like(needle) for needle in needles] if len(needles) <= _MOST_LIKES else ["%"]
    likely = " or ".join(["text like ?"] * len(likes))
    for row in store.query(
        f"select * from entries where ({likely}) and mentions(text) "
        "or speaker in (select value from json_each(?))",
        [*likes, json.dumps([name for name in speakers(store) if mention.search(name)])],
    ):
        entry = Entry.from_row(row)
        if entry.role == "assistant":
            plan.whole.add(entry.id)
            if entry.kind == "turn":
                plan.preview.append(f"{entry.at:%Y-%m-%d} Echo: {shortened(entry.shown, 100)}")
        elif mention.search(entry.speaker or ""):
            _add_span(store, plan, entry, (0, len(entry.text)))
        else:
            facts = select_facts(store, "entry = ?", [entry.id])
            for span in _clauses_with(mention, entry.text, [fact.span for fact in facts]):
                _add_span(store, plan, entry, span)
    _add_other_holders(store, plan, mention)


def _add_other_holders(store: Store, plan: Plan, mention: re.Pattern[str]) -> None:
    named = "mentions(name) or mentions(title)"
    for row in store.query(
        f"select *, {named} as named from documents where named or mentions(text)"
    ):
        plan.told.add(row["id"])
        plan.preview.append(f"{'all' if row['named'] else 'part'} of the document {row['name']}")
        if row["named"]:
            plan.whole.add(row["id"])
        plan.spans |= {(row["id"], span) for span in _clauses_with(mention, row["text"], [])}
    for record in records(store):
        if mention.search(text := "\n".join(_strings(record.data))):
            plan.whole.add(record.id)
            plan.preview.append(f"{record.kind}: {shortened(text, 100)}")
    for row in store.query("select id from cards where edited and mentions(text)"):
        plan.cards.add(row["id"])
        plan.preview.append(f"the edited card {row['id']}")


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _strings(part)


def _clauses_with(mention: re.Pattern[str], text: str, quotes: list[Span]) -> Iterator[Span]:
    """A mention takes its clause with it, since the rest would often give it away."""
    edges = {0, len(text), *(edge for span in (*sentences(text), *quotes) for edge in span)}
    edges |= {match.end() for match in _CLAUSE_END.finditer(text)}
    edges |= {edge for match in re.finditer(f"{MASK}+", text) for edge in match.span()}
    for match in mention.finditer(text):
        yield (
            max(edge for edge in edges if edge <= match.start()),
            min(edge for edge in edges if edge >= match.end()),
        )
