"""Forgetting from the page: the whole plan first, and then what was agreed to."""

from lumen_common.errors import InputError
from lumen_host.web.people import existing_being, existing_fact
from lumen_host.web.routes import routes, typed
from lumen_memory.forget import (
    UNSYNCED_WARNING,
    Plan,
    erase,
    may_miss_unsynced,
    plan_for_entries,
    plan_for_facts,
    plan_for_subject,
    plan_for_text,
)
from lumen_memory.merge import Message, field, texts
from lumen_memory.store import Store, get_entry


def forget(store: Store, message: Message) -> Message:
    """Gives the whole plan. Once its digest is `confirmed`, erases it with the `picked` others."""
    plan = _plan(store, message)
    if message.get("confirmed") is None:
        return {
            "digest": plan.digest(),
            "core": plan.lines(),
            "others": [
                {"key": other.key, "lines": other.lines(), "lookalike": other.lookalike}
                for other in plan.others
            ],
            "warning": UNSYNCED_WARNING if may_miss_unsynced(store, plan) else None,
        }
    if message["confirmed"] != plan.digest():
        raise InputError("The memory has changed, so nothing was erased. Cancel, and look again.")
    picked = set(texts(message, "picked"))
    if not (plan := plan.including(other for other in plan.others if other.key in picked)):
        raise InputError("Tick what should go.")
    erase(store, plan)
    return {}


def _plan(store: Store, message: Message) -> Plan:
    if "text" in message:
        return plan_for_text(store, typed(message, "text"))
    if "key" in message:
        return plan_for_subject(store, *existing_being(store, message).subjects)
    if "turn" in message:
        entry = get_entry(store, field(message, "turn", str))
        return plan_for_entries(store, [entry] if entry else [])
    return plan_for_facts(store, [existing_fact(store, message)])


ROUTES = routes(reading=(), changing=(forget,))
