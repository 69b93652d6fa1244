"""The sync corner: what waits, what failed, and what two copies both changed."""

from lumen_common.text import counted
from lumen_host.link import Device, last_failure, last_sync, pairings, sync_all, waiting_for
from lumen_host.web.routes import chosen_record, routes
from lumen_memory.browse import account_of
from lumen_memory.merge import Message, SyncError, restore_loser
from lumen_memory.profile import unsure_facts
from lumen_memory.store import CONFLICT, Record, Store, identity, list_records

_SETTLED = "conflicts_settled"  # the ids of those that the user has looked at on this laptop


def status(store: Store, _: Message) -> Message:
    return {
        "name": identity(store)["name"],
        "unsure": len(unsure_facts(store)),
        "conflicts": len(_unsettled(store)),
        "devices": [_device(store, device) for device in pairings(store.home, Device)],
    }


def conflicts(store: Store, _: Message) -> Message:
    found = reversed(_unsettled(store))
    return {"conflicts": [{"id": each.id} | vars(account_of(store, each)) for each in found]}


def settle(store: Store, message: Message) -> Message:
    """Keeps the version that won, unless asked to `restore` the other."""
    if conflict := chosen_record(store, message, CONFLICT):
        with store.transaction():
            if message.get("restore"):
                restore_loser(store, conflict)
            store.set_local(_SETTLED, [*store.local(_SETTLED, []), conflict.id])
    return {}


def sync(store: Store, _: Message) -> Message:
    """A failure is left to `status`, which gives it until a sync works."""
    lines: list[str] = []
    for device, result in sync_all(store):
        if not isinstance(result, SyncError):
            lines += [f"{device.name}: {result.summary()}", *result.problems]
    return {"lines": lines}


def _device(store: Store, device: Device) -> Message:
    waiting = waiting_for(store, device)
    return {
        "name": device.name,
        "synced_at": last_sync(store, device),
        "waiting": counted(waiting) if waiting else None,
        "failure": last_failure(store, device),
    }


def _unsettled(store: Store) -> list[Record]:
    settled = set(store.local(_SETTLED, []))
    return [record for record in list_records(store, CONFLICT) if record.id not in settled]


ROUTES = routes(reading=(status, conflicts), changing=(settle, sync))
