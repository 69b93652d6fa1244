"""The conversations in the order of time, the newest first."""

from dataclasses import dataclass

from lumen_memory.store import MASK, Store, unmasked, update_card

_TURNS = f"from entries where kind = 'turn' and trim(text, '{MASK}') != ''"
# With min(), SQLite takes the other columns from the earliest turn.
_CONVERSATIONS = (
    f"select conversation, at, text, batch, min(epoch) as began, count(*) as turns {_TURNS} "
    "group by conversation"
)


@dataclass(frozen=True)
class Conversation:
    id: str
    at: str  # ISO, as the clock read where it began
    opening: str
    turns: int
    imported: bool


def conversations_until(store: Store, month: str, skip: int, limit: int) -> list[Conversation]:
    """Those of `month` (YYYY-MM) and before, with their cards brought up to date."""
    rows = store.query(
        f"select * from ({_CONVERSATIONS}) where substr(at, 1, 7) <= ? "
        "order by began desc, conversation limit ? offset ?",
        [month, limit, skip],
    )
    for row in rows:  # a laptop has no idle time in which to make cards
        if store.value("select 1 from uncarded where conversation = ?", [row["conversation"]]):
            update_card(store, row["conversation"])
    return [
        Conversation(name, at, unmasked(opening), turns, batch is not None)
        for name, at, opening, batch, _, turns in rows
    ]


def conversations_by_month(store: Store) -> dict[str, int]:
    sql = f"select substr(at, 1, 7), count(*) from ({_CONVERSATIONS}) group by 1 order by 1 desc"
    return {row[0]: row[1] for row in store.query(sql)}
