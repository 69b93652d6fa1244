"""How far forgetting reaches into what a paired copy holds and has not synced yet.

A tombstone has no words. So only a copy that shares the erased turn can tell what they were, and
only at the moment when the tombstone arrives.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from lumen_memory.forget.matching import Words
from lumen_memory.forget.plan import Cut, Plan
from lumen_memory.forget.planning import plan_for_facts, plan_for_text
from lumen_memory.store import EVERY_MENTION, MASK, Store, select_facts

UNSYNCED_WARNING = (
    "This may not reach what a paired copy was told since the last sync. "
    "Sync, then forget it again."
)
_MOST_THREADS = 200  # looking for the repeats of more would hold a sync up
_TEXT = "select text from entries where id = ?1 union all select text from documents where id = ?1"


def cuts_for_unseen(
    store: Store, tombstones: Iterable[Mapping[str, Any]], is_unseen: Callable[[Cut], bool]
) -> list[Cut]:
    """What the copy that made the tombstones would have erased too, had it seen it.

    Call it before they are merged.
    """
    words, threads = set(), []
    for row in tombstones:
        if row["span_start"] is None:
            threads.append(row["target"])
        elif row["id"].endswith(EVERY_MENTION):
            text = store.value(_TEXT, [row["target"]]) or ""
            words.add(text[row["span_start"] : row["span_end"]])
    sought = sorted(w for w in words if MASK not in w and len(w) > 1 and any(map(str.isalnum, w)))
    facts = select_facts(store, "thread in (select value from json_each(?))", [json.dumps(threads)])
    plans = [plan_for_text(store, *sought)] if sought else []
    plans += (
        [plan_for_facts(store, facts)]
        if 0 < len({f.thread for f in facts}) <= _MOST_THREADS
        else []
    )
    cuts = [cut for plan in plans for cut in plan.core if is_unseen(cut)]
    going, secrets = {cut.ref for cut in cuts}, Words(w for plan in plans for w in plan.secrets)
    # Nobody saw these in a preview, so a reply that only drew on the same turn is spared.
    return [
        replace(cut, sought=None, with_thread=False)
        for cut in cuts
        if cut.kind != "reply"
        or secrets.are_in(cut.words[0])
        or store.value("select parent from entries where id = ?", [cut.ref]) in going
    ]


def may_miss_unsynced(store: Store, plan: Plan) -> bool:
    """Whether there is a paired copy that may be unable to tell what the plan was about."""
    if not store.value("select 1 from sqlite_master where name = 'sync_links'"):
        return False
    if not (links := store.query("select id, settled from sync_links")):
        return bool(store.value("select 1 from sync_bookmarks"))
    if plan.everything or len({fact.thread for fact in plan.facts}) > _MOST_THREADS:
        return True
    clues = json.dumps([cut.ref for cut in plan.core if cut.sought or cut.with_thread])
    shared = (
        "select 1 from sync_changes where kind in ('entries', 'documents', 'facts') "
        "and ref in (select value from json_each(?)) and (link = ? or place <= ?)"
    )
    return not all(store.value(shared, [clues, *link]) for link in links)
