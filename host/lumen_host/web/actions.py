"""What the page changes. Each function answers one request."""

from pathlib import Path

from lumen_common.errors import InputError, NotFoundError
from lumen_common.text import counted
from lumen_host.link import sync_all
from lumen_host.web.views import Route, existing_fact
from lumen_memory.forget import (
    UNSYNCED_WARNING,
    Plan,
    erase,
    may_miss_unsynced,
    plan_for_entries,
    plan_for_facts,
    plan_for_text,
)
from lumen_memory.merge import Message, SyncError, field, optional_text, texts
from lumen_memory.mirror import refresh_mirror
from lumen_memory.store import (
    INSTRUCTION,
    Store,
    amend_fact,
    edit_card,
    edit_fact,
    get_card,
    get_entry,
    get_record,
    put_record,
    remove_record,
    storable,
)
from lumen_memory.transfer import batches, import_file

MAX_FIELD_CHARACTERS = 1000


def save_fact(store: Store, message: Message) -> Message:
    old = existing_fact(store, message) if message.get("id") else None
    subject, relation, value = (_typed(message, name) for name in ("subject", "relation", "value"))
    if old and (old.subject, old.relation, old.value) == (subject, relation, value):
        return {"id": old.id}
    return {"id": edit_fact(store, subject, relation, value, old).id}


def pin(store: Store, message: Message) -> Message:
    amend_fact(store, existing_fact(store, message), pinned=field(message, "pinned", bool))
    return {}


def save_card(store: Store, message: Message) -> Message:
    if not (card := get_card(store, field(message, "id", str))):
        raise NotFoundError("That card is no longer in the memory.")
    edit_card(store, card, _typed(message, "text"))
    return {}


def save_instruction(store: Store, message: Message) -> Message:
    """An empty text removes it."""
    text, chosen = _typed(message, "text"), optional_text(message, "id")
    old = get_record(store, chosen) if chosen else None
    if chosen and not (old and old.kind == INSTRUCTION):
        raise NotFoundError("That instruction is no longer in the memory.")
    if text:
        put_record(store, INSTRUCTION, {"text": text}, identity=chosen)
    elif old:
        remove_record(store, old)
    return {}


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


def undo_import(store: Store, message: Message) -> Message:
    return {"removed": counted(batches.undo_import(store, field(message, "id", str)).removed)}


def sync(store: Store, _: Message) -> Message:
    lines: list[str] = []
    failed = False
    for device, result in sync_all(store):
        if isinstance(result, SyncError):
            lines, failed = [*lines, f"{device.name}: {result}"], True
        else:
            lines += [f"{device.name}: {result.summary()}", *result.conflicts, *result.problems]
    return {"lines": lines, "failed": failed}


def take_file(store: Store, path: Path, name: str, preview: bool) -> Message:
    report = import_file(store, path, name=storable(name)[-200:], dry_run=preview, temporary=True)
    return {
        "summary": report.summary(preview),
        "adds": bool(report.added.total()),
        "samples": report.samples,
        "problems": report.problems,
        "failure": report.error,
        "notices": refresh_mirror(store),
    }


def _typed(message: Message, name: str) -> str:
    text = field(message, name, str).strip()
    if len(text) > MAX_FIELD_CHARACTERS:
        raise InputError(f"Keep the {name} under {MAX_FIELD_CHARACTERS:,} characters.")
    return storable(text)


def _plan(store: Store, message: Message) -> Plan:
    if "text" in message:
        return plan_for_text(store, _typed(message, "text"))
    if "turn" in message:
        entry = get_entry(store, field(message, "turn", str))
        return plan_for_entries(store, [entry] if entry else [])
    return plan_for_facts(store, [existing_fact(store, message)])


def _mirrored(action: Route) -> Route:
    """Edits in the Markdown files come in first, and the files show the change afterwards."""

    def route(store: Store, message: Message) -> Message:
        notices = refresh_mirror(store)
        return action(store, message) | {"notices": notices + refresh_mirror(store)}

    return route


ROUTES: dict[str, Route] = {
    action.__name__: _mirrored(action)
    for action in (save_fact, pin, save_card, save_instruction, forget, undo_import, sync)
}
