"""The turns that an earlier release's rules learned from, and the changes that reading anew makes.

Each copy keeps its own queue. All that it writes has the same id on every copy, so they converge.
"""

import json
from heapq import merge

from lumen_common.text import digest
from lumen_memory.store.connection import Store
from lumen_memory.store.facts import Claim, Fact, amend_fact, history, retire_fact, select_facts
from lumen_memory.store.log import SECRET, Entry, Span

_SORTED_AT_ONCE = 500
# A fact that came before its turn waits for it.
_ARRIVED = (
    "select arrived_facts.id from arrived_facts left join facts using (id) where facts.id is null "
    "or exists (select 1 from entries where entries.id = facts.entry) limit ?"
)


def is_by_rules(fact: Fact) -> bool:
    """The rules made a fact's id from its quote, and from whether it was a name."""
    return fact.id in (digest(f"{fact.entry} {fact.span} {name}") for name in (False, True))


def sort_arrivals(store: Store) -> bool:
    """Looks at some facts from other copies. False if none is left.

    One of the rules' queues its turn, and once only, the other turns of the copy that logged that.
    """
    if not (arrived := [row[0] for row in store.query(_ARRIVED, [_SORTED_AT_ONCE])]):
        return False
    among = "in (select value from json_each(?))"
    with store.transaction():
        facts = select_facts(store, f"facts.id {among}", [json.dumps(arrived)])
        turns = json.dumps([fact.entry for fact in facts if is_by_rules(fact)])
        queue = "into rereading select id, epoch, 0 from entries where kind = 'turn' and role ="
        store.query(f"insert or replace {queue} 'user' and id {among}", [turns])
        store.query(
            f"insert or ignore {queue} 'user' and id not in (select entry from unlearned) "
            f"and origin in (select origin from entries where id {among} and origin != ?)",
            [turns, store.replica],
        )
        store.query(f"delete from arrived_facts where id {among}", [json.dumps(arrived)])
    return True


def next_to_reread(store: Store) -> str | None:
    """The id of the earliest turn that waits."""
    found: str | None = store.value(
        "select entry from rereading where not done order by epoch, rowid limit 1"
    )
    return found


def awaits_rereading(store: Store, entry: str) -> bool:
    return bool(store.value("select 1 from rereading where entry = ? and not done", [entry]))


def mark_reread(store: Store, entry: str) -> None:
    store.query("update rereading set done = 1 where entry = ?", [entry])


def mark_secret(store: Store, entry: Entry) -> None:
    """Its stamp stays, since that is its place in the log. Each copy marks its own."""
    sql = "update entries set data = json_set(data, ?, json('true')) where id = ?"
    if not entry.data.get(SECRET):
        store.query(sql, [f"$.{SECRET}", entry.id])


def was_forgetting_after(store: Store, entry: Entry) -> bool:
    """Whether the user has had anything forgotten since the turn."""
    return bool(
        store.value(
            "select 1 from tombstones where seq > (select seq from entries where id = ?) and not "
            "exists (select 1 from entries where entries.id = target and role = 'assistant')",
            [entry.id],
        )
    )


def refile(store: Store, fact: Fact, claim: Claim, span: Span) -> None:
    """The fact keeps its id and its place, so tombstones and edits on any copy still find it."""
    columns = {name: getattr(claim, name) for name in Claim.__dataclass_fields__}
    if span != fact.span or any(getattr(fact, name) != value for name, value in columns.items()):
        amend_fact(store, fact, **columns, quote_start=span[0], quote_end=span[1])


def retire_unconfirmed(store: Store, fact: Fact, *, alone: bool = False) -> None:
    """With `alone`, it leaves its thread first, so that the version before it stands again."""
    mark = digest(f"unconfirmed {fact.id}")
    with store.transaction():
        if alone:
            amend_fact(store, fact, thread=mark, version=0)
        for filed in select_facts(store, "facts.id = ?", [fact.id]):
            retire_fact(store, filed, identity=mark)


def is_retired_by_the_user(store: Store, fact: Fact) -> bool:
    rows = store.query("select id, entry from facts where thread = ?", [fact.thread])
    marks = {row["id"] for row in rows if not row["entry"]}
    return bool(marks - {digest(f"unconfirmed {row['id']}") for row in rows})


def join_threads(store: Store, one: Fact, other: Fact) -> None:
    """Makes one history of two. The value said last is current, and takes over any pin."""
    earlier, later = sorted((history(store, f) for f in (one, other)), key=lambda h: h[-1].said_at)
    last = later.pop()
    before = list(merge(earlier, later, key=lambda fact: fact.said_at))
    with store.transaction():
        for version, fact in enumerate(before, last.version - len(before)):
            if (fact.thread, fact.version) != (last.thread, version):
                amend_fact(store, fact, thread=last.thread, version=version)
        if earlier[-1].pinned and not last.pinned:
            amend_fact(store, last, pinned=True)


def move_to_its_time(store: Store, fact: Fact) -> None:
    """Moves an earlier version to just after the last one that was said before it."""
    *versions, _ = history(store, fact)
    others = [version for version in versions if version.id != fact.id]
    place = max((n for n, v in enumerate(others, 1) if v.said_at < fact.said_at), default=0)
    with store.transaction():
        for moved, slot in zip([*others[:place], fact, *others[place:]], versions, strict=True):
            if moved.version != slot.version:
                amend_fact(store, moved, version=slot.version)
