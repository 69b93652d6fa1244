"""What this copy has changed that another has yet to receive."""

from collections import Counter

from lumen_memory.merge import journal
from lumen_memory.store import CONFLICT, DOUBT, TITLE_OF_CHAT, Store

# Null is what follows from another change, or what Echo keeps for itself.
_NOUN = f"""case sync_changes.kind
    when 'facts' then 'fact' when 'documents' then 'document' when 'tombstones' then 'erasure'
    when '{journal.SKILLS}' then 'skill'
    when 'entries' then (select kind from entries where id = ref and +kind = 'turn')
    when 'cards' then (select 'card' from cards where id = ref and edited)
    when 'records' then (
        select iif(kind = '{DOUBT}', 'review', replace(kind, '_', ' ')) from records where id = ref
        and +kind not in ('{CONFLICT}', '{TITLE_OF_CHAT}', 'import', 'older_event', 'undo'))
    end"""


def waiting_changes(store: Store, ours: str | None, theirs: str | None) -> Counter[str]:
    """By noun, given the `bookmarks` of the last sync with that copy."""
    if not journal.has_table(store, "sync_changes"):
        return Counter()
    link = journal.link_at(store, theirs)
    rows = store.query(
        f"select {_NOUN} as noun, count(*) from sync_changes "
        "where place > ? and link is not ? group by noun having noun is not null",
        [journal.place_of(store, ours), link.id if link else -1],
    )
    return Counter({row[0]: row[1] for row in rows})
