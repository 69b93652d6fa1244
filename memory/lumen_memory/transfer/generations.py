"""Lets what was withdrawn be imported again, while what was forgotten stays out.

A tombstone is for ever, so an undone row can't come back under its id. It comes back as the next
generation: the same id with one more mark. The tombstone's own id tells the two cases apart.
"""

from dataclasses import dataclass

from lumen_memory.store import GENERATION_MARK, SCRUB_DUE, WITHDRAWN, Span, Store, enforce


@dataclass(frozen=True)
class Standing:
    id: str  # the first generation that was not withdrawn
    forgotten: bool
    spans: frozenset[Span]  # forgotten in any generation


def withdraw(store: Store, target: str) -> None:
    """Erases it on every copy as `bury` does, but leaves it free to be imported again."""
    row = {"id": target + WITHDRAWN, "target": target, "span_start": None, "span_end": None}
    with store.transaction():
        store.put("tombstones", row)
        store.set_local(SCRUB_DUE, True)
        enforce(store, target)


def first_generation(identity: str) -> str:
    return identity.rstrip(GENERATION_MARK)


def is_taken(store: Store, identity: str) -> bool:
    """Whether an entry has this id, or had it and was forgotten in whole or in part."""
    found = standing(store, identity)
    known = store.value("select 1 from entries where id = ?", [found.id])
    return bool(known or found.forgotten or found.spans)


def standing(store: Store, identity: str) -> Standing:
    spans: set[Span] = set()
    while True:
        rows = store.query("select * from tombstones where target = ?", [identity])
        spans |= {(r["span_start"], r["span_end"]) for r in rows if r["span_start"] is not None}
        whole = [row["id"].endswith(WITHDRAWN) for row in rows if row["span_start"] is None]
        if not whole or not all(whole):
            return Standing(identity, bool(whole), frozenset(spans))
        identity += GENERATION_MARK
