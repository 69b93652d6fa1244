"""Carries a plan out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lumen_common.text import content_words, digest
from lumen_memory.forget.plan import Cut, Plan
from lumen_memory.forget.scrubbing import scrub
from lumen_memory.forget.spans import overlap, without
from lumen_memory.forget.telling import value_spans
from lumen_memory.store import (
    EVERY_MENTION,
    IDENTITY,
    ONE_VERSION,
    SCRUB_DUE,
    Fact,
    Span,
    Store,
    bury,
    bury_losers,
    get_entry,
    get_record,
    plain_claim,
    remove_record,
    retire_fact,
    select_facts,
)


def erase(store: Store, plan: Plan) -> None:
    """Erases the plan's core for good, from every copy that Echo keeps."""
    with store.using_reserve():
        bury_cuts(store, plan.core)
        scrub(store)


def bury_cuts(store: Store, cuts: Sequence[Cut]) -> None:
    """Call `scrub` afterwards."""
    with store.transaction():
        going = [(fact, cut.with_thread) for cut in cuts for fact in _as_filed(store, cut.fact)]
        texts = _by_row(cut for cut in cuts if cut.table in ("entries", "documents"))
        doomed = {fact.id for fact, _ in going}
        spared = [row for cut in texts for row in _refiled(store, cut, doomed)]
        # These go first, so that another copy still has the words when it hears of them.
        for cut in cuts:
            if cut.sought:
                bury(store, cut.ref, cut.sought, ending=EVERY_MENTION)
        for thread in dict.fromkeys(fact.thread for fact, whole in going if whole):
            bury(store, thread)
        for fact, _ in going:
            bury(store, fact.id, ONE_VERSION)
        for cut in texts:
            bury(store, cut.ref, *cut.spans)
        for row in spared:
            store.put("facts", row)
        keep_as_history(store, [fact for fact, _ in going])
        for cut in cuts:
            if cut.table == "records":
                _remove_record(store, cut.ref)
            elif cut.table == "cards":
                _empty_card(store, cut.ref)


def keep_as_history(store: Store, erased: Sequence[Fact]) -> None:
    """Forgetting a change does not make the value before it true again."""
    for fact in erased:
        if fact.current:
            where = "thread = ? and current and version < ?"
            for earlier in select_facts(store, where, [fact.thread, fact.version]):
                retire_fact(store, earlier)


def _as_filed(store: Store, fact: Fact | None) -> list[Fact]:
    """The fact now. Since the plan was made, it may have been filed anew under another id."""
    if fact is None:
        return []
    where = "facts.id = ? or (thread = ? and version = ? and entry = ?)"
    return select_facts(store, where, [fact.id, fact.thread, fact.version, fact.entry])


def _by_row(cuts: Iterable[Cut]) -> list[Cut]:
    found: dict[str, Cut] = {}
    for cut in cuts:
        if same := found.get(cut.ref):
            spans = same.spans + cut.spans if same.spans and cut.spans else ()
            cut = replace(cut, spans=spans, spared=same.spared | cut.spared)
        found[cut.ref] = cut
    return list(found.values())


def _refiled(store: Store, cut: Cut, doomed: set[str]) -> list[dict[str, object]]:
    """New rows for the facts that stay, though words go from their quotes.

    On every copy, a tombstone takes each fact whose quote it touches. So such a fact comes back
    under a new id, quoting only what is left.
    """
    entry = get_entry(store, cut.ref) if cut.spared and cut.spans else None
    if entry is None:
        return []
    lost = set(content_words(" ".join(entry.text[start:end] for start, end in cut.spans)))
    rows = []
    for fact in select_facts(store, "entry = ?", [entry.id]):
        touched = any(overlap(fact.span, span) for span in cut.spans)
        if fact.id in doomed or fact.thread not in cut.spared or not touched:
            continue
        start, end = _quote_left(fact, entry.text, cut.spans)
        row = dict(store.query("select * from facts where id = ?", [fact.id])[0])
        row["id"] = digest(f"{fact.id} {start} {end}")
        if lost.intersection(content_words(fact.statement)):
            row["statement"] = plain_claim(fact.subject, fact.relation or "…", fact.value).statement
        rows.append(row | {"quote_start": start, "quote_end": end})
    return rows


def _quote_left(fact: Fact, text: str, spans: Sequence[Span]) -> Span:
    """The stretch of the quote that holds the value, or else the longest."""
    values = value_spans(fact, text)
    return max(
        without([fact.span], spans),
        key=lambda part: (any(overlap(part, value) for value in values), part[1] - part[0]),
        default=(0, 0),
    )


def _remove_record(store: Store, identity: str) -> None:
    if not identity.startswith(f"{IDENTITY}:"):
        bury(store, identity)
    elif record := get_record(store, identity):  # its id is fixed, and will be used again
        bury_losers(store, "records", identity)
        remove_record(store, record)
        store.set_local(SCRUB_DUE, True)


def _empty_card(store: Store, identity: str) -> None:
    for row in store.query("select * from cards where id = ?", [identity]):
        bury_losers(store, "cards", identity)
        store.put("cards", {**row, "text": ""})
        store.set_local(SCRUB_DUE, True)
