"""The memory file, and the turns, facts, cards, documents and records in it."""

from lumen_memory.store import rereading
from lumen_memory.store.addresses import address_of
from lumen_memory.store.backups import (
    SPARE_BYTES,
    Backup,
    backup_paths,
    backup_steps,
    backups_to_keep,
    forget_in_backups,
    list_backups,
    mark_of,
    opened,
    rewrite_backups,
)
from lumen_memory.store.cards import (
    CARD_CHARACTERS,
    Card,
    Level,
    edit_card,
    get_card,
    list_cards,
    previous_card_text,
    update_card,
    update_next_card,
    update_recent_cards,
)
from lumen_memory.store.connection import FILE_NAME, Store, new_id
from lumen_memory.store.documents import (
    CURRENT,
    ID_PREFIX,
    Document,
    current_documents,
    digest_of,
    digests_of,
    is_current,
    version_ids,
    versions_of,
)
from lumen_memory.store.entry_ids import entry_id, may_be_same, next_id, without_codes
from lumen_memory.store.facts import (
    FACT_SOURCES,
    USER,
    Claim,
    Fact,
    How,
    add_fact,
    amend_fact,
    current_facts,
    edit_fact,
    fact_names,
    facts_held,
    get_fact,
    history,
    plain_claim,
    retire_fact,
    select_facts,
    subjects,
    superseded_values,
)
from lumen_memory.store.lexicon import Lexicon, read_lexicon
from lumen_memory.store.lineage import Lineage, Version, lineage_of, set_lineage
from lumen_memory.store.log import (
    MASK,
    MAX_TURN_CHARACTERS,
    SECRET,
    TASK_RESULT,
    Entry,
    Kind,
    Role,
    Span,
    add_entry,
    all_turns,
    ancestry,
    append,
    conversation_entries,
    get_entry,
    latest_replies,
    speakers,
    storable,
    unmasked,
)
from lumen_memory.store.losers import CARD, FACT, conflict_id, keep_loser, losers_of, take_untold
from lumen_memory.store.queries import (
    all_facts,
    core_facts,
    facts_from,
    facts_on,
    facts_said_with,
    facts_with_ids,
    is_secret,
    likely_duplicates,
    mark_learned,
    more_unlearned_than,
    owners_facts_on,
    pinned_facts,
    unlearned,
)
from lumen_memory.store.records import (
    CONFLICT,
    DOUBT,
    IDENTITY,
    IDENTITY_KEYS,
    INSTRUCTION,
    LIST_ITEM,
    NOTE,
    Record,
    get_record,
    identity,
    list_records,
    put_record,
    records_version,
    remove_record,
    set_identity,
)
from lumen_memory.store.rereading import mark_secret
from lumen_memory.store.reserve import free_bytes, reserve_lent
from lumen_memory.store.schema import FORMAT_VERSION, SYNCED
from lumen_memory.store.sharing import alone_in
from lumen_memory.store.summary import choose_sentences
from lumen_memory.store.tombstones import (
    EMPTIED_ENTRY,
    EVERY_MENTION,
    GENERATION_MARK,
    NAME,
    ONE_VERSION,
    SCRUB_DUE,
    TITLE,
    WITHDRAWN,
    blank_card,
    bury,
    bury_losers,
    drop_unspoken,
    enforce,
    graves,
    is_buried,
    is_outdated,
    last_forgetting,
    masked,
    masked_document,
    touches_quote,
)
from lumen_memory.store.transactions import in_bulk
from lumen_memory.store.turns import (
    entries_between,
    entries_starting,
    has_entries,
    last_said_here,
    last_stored_of_user,
    owners_turns_after,
    said_to_echo,
    user_spoke,
    user_turns_on,
)

__all__ = [
    "CARD", "CARD_CHARACTERS", "CONFLICT", "CURRENT", "DOUBT", "EMPTIED_ENTRY", "EVERY_MENTION",
    "FACT", "FACT_SOURCES", "FILE_NAME", "FORMAT_VERSION", "GENERATION_MARK", "IDENTITY",
    "IDENTITY_KEYS", "ID_PREFIX", "INSTRUCTION", "LIST_ITEM", "MASK", "MAX_TURN_CHARACTERS", "NAME",
    "NOTE", "ONE_VERSION", "SCRUB_DUE", "SECRET", "SPARE_BYTES", "SYNCED", "TASK_RESULT", "TITLE",
    "USER", "WITHDRAWN", "Backup", "Card", "Claim", "Document", "Entry", "Fact", "How", "Kind",
    "Level", "Lexicon", "Lineage", "Record", "Role", "Span", "Store", "Version", "add_entry",
    "add_fact", "address_of", "all_facts", "all_turns", "alone_in", "amend_fact", "ancestry",
    "append", "backup_paths", "backup_steps", "backups_to_keep", "blank_card", "bury",
    "bury_losers", "choose_sentences", "conflict_id", "conversation_entries", "core_facts",
    "current_documents", "current_facts", "digest_of", "digests_of", "drop_unspoken", "edit_card",
    "edit_fact", "enforce", "entries_between", "entries_starting", "entry_id", "fact_names",
    "facts_from", "facts_held", "facts_on", "facts_said_with", "facts_with_ids",
    "forget_in_backups", "free_bytes", "get_card", "get_entry", "get_fact", "get_record", "graves",
    "has_entries", "history", "identity", "in_bulk", "is_buried", "is_current", "is_outdated",
    "is_secret", "keep_loser", "last_forgetting", "last_said_here", "last_stored_of_user",
    "latest_replies", "likely_duplicates", "lineage_of", "list_backups", "list_cards",
    "list_records", "losers_of", "mark_learned", "mark_of", "mark_secret", "masked",
    "masked_document", "may_be_same", "more_unlearned_than", "new_id", "next_id", "opened",
    "owners_facts_on", "owners_turns_after", "pinned_facts", "plain_claim", "previous_card_text",
    "put_record", "read_lexicon", "records_version", "remove_record", "rereading", "reserve_lent",
    "retire_fact", "rewrite_backups", "said_to_echo", "select_facts", "set_identity", "set_lineage",
    "speakers", "storable", "subjects", "superseded_values", "take_untold", "touches_quote",
    "unlearned", "unmasked", "update_card", "update_next_card", "update_recent_cards", "user_spoke",
    "user_turns_on", "version_ids", "versions_of", "without_codes",
]  # fmt: skip
