"""Keeps copies of one memory alike: the journal of changes, the merge and its conflicts."""

from lumen_memory.merge.journal import SKILLS, open_journal
from lumen_memory.merge.merging import merge_rows
from lumen_memory.merge.messages import (
    MAX_BATCH_BYTES,
    MAX_PAIRING_BYTES,
    PROTOCOL,
    Message,
    SyncError,
    UnreachableError,
    binary,
    field,
    optional_text,
    texts,
    to_text,
)
from lumen_memory.merge.restoring import restore_loser
from lumen_memory.merge.rows import Row, RowChecker, RowError
from lumen_memory.merge.session import Outcome, Progress, answer, synchronize
from lumen_memory.merge.skills import adopt_skill, pack_skill, place_arrived_skills, scan_skills
from lumen_memory.merge.waiting import waiting_changes

__all__ = [
    "MAX_BATCH_BYTES", "MAX_PAIRING_BYTES", "PROTOCOL", "SKILLS", "Message", "Outcome", "Progress",
    "Row", "RowChecker", "RowError", "SyncError", "UnreachableError", "adopt_skill", "answer",
    "binary", "field", "merge_rows", "open_journal", "optional_text", "pack_skill",
    "place_arrived_skills", "restore_loser", "scan_skills", "synchronize", "texts", "to_text",
    "waiting_changes",
]  # fmt: skip
