"""Forgetting: make a plan, show it, erase it."""

from lumen_memory.forget.plans import (
    Plan,
    erase,
    plan_for_entries,
    plan_for_everything,
    plan_for_facts,
    plan_for_text,
)

__all__ = [
    "Plan",
    "erase",
    "plan_for_entries",
    "plan_for_everything",
    "plan_for_facts",
    "plan_for_text",
]
