"""Forgetting: make a plan, show it, erase it."""

from lumen_memory.forget.erasing import erase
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
from lumen_memory.forget.reach import UNSYNCED_WARNING, may_miss_unsynced

__all__ = [
    "UNSYNCED_WARNING",
    "Cut",
    "Other",
    "Plan",
    "Words",
    "erase",
    "may_miss_unsynced",
    "plan_for_entries",
    "plan_for_everything",
    "plan_for_facts",
    "plan_for_subject",
    "plan_for_text",
    "plan_for_words",
]
