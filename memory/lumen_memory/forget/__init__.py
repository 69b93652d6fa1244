"""Forgetting: make a plan, show it, erase it."""

from lumen_memory.forget.erasing import bury_cuts, erase, keep_as_history
from lumen_memory.forget.matching import Words
from lumen_memory.forget.plan import Cut, Other, Plan
from lumen_memory.forget.planning import (
    plan_for_entries,
    plan_for_everything,
    plan_for_facts,
    plan_for_subject,
    plan_for_text,
    plan_for_words,
)
from lumen_memory.forget.reach import UNSYNCED_WARNING, cuts_for_unseen, may_miss_unsynced
from lumen_memory.forget.scrubbing import REWRITE_DUE, copies_mention, rewrite, scrub
from lumen_memory.forget.visible import visible_text

__all__ = [
    "REWRITE_DUE", "UNSYNCED_WARNING", "Cut", "Other", "Plan", "Words", "bury_cuts",
    "copies_mention", "cuts_for_unseen", "erase", "keep_as_history", "may_miss_unsynced",
    "plan_for_entries", "plan_for_everything", "plan_for_facts", "plan_for_subject",
    "plan_for_text", "plan_for_words", "rewrite", "scrub", "visible_text",
]  # fmt: skip
