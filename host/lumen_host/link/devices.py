"""Pairing with devices, and syncing with those that are paired."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from lumen_common.clock import Clock
from lumen_common.errors import EchoError
from lumen_common.settings import SyncSettings
from lumen_host.link.connection import Connection, split_address
from lumen_host.link.discovery import discover, is_loopback, machine_name
from lumen_host.link.keys import Device, pairings, plain_name, save_pairings
from lumen_host.link.pairing import claim_code, read_code
from lumen_memory.backup import back_up_if_due
from lumen_memory.merge import (
    Outcome,
    Progress,
    SyncError,
    UnreachableError,
    field,
    synchronize,
    waiting_changes,
)
from lumen_memory.store import Store


def pair(home: Path, addresses: Iterable[str], typed_code: str) -> Device:
    """At the first of one device's addresses that answers."""
    code = read_code(typed_code)
    others = pairings(home, Device)
    with _first_to_answer(addresses) as connection:
        welcome = claim_code(connection.call, connection.certificate, code, machine_name())
    device = Device(
        connection.certificate,
        plain_name(field(welcome, "name", str)),
        Clock().now().isoformat(timespec="seconds"),
        connection.url,
        field(welcome, "token", str),
    )
    # A new device at an old one's address has taken its place.
    others = [d for d in others if d.fingerprint != device.fingerprint and d.url != device.url]
    save_pairings(home, Device, [*others, device])
    return device


def paired_devices(home: Path) -> list[Device]:
    if devices := pairings(home, Device):
        return devices
    raise SyncError("This laptop is not paired with an Echo. Run `lumen-host pair`.")


def sync_with(store: Store, device: Device, progress: Progress = lambda *_: None) -> Outcome:
    try:
        with _connect(store.home, device) as connection:
            outcome = synchronize(store, connection.call, progress)
    except EchoError as error:
        with suppress(EchoError):  # the cause may be a full disk
            _keep(store, f"sync_failure:{device.id}", str(error))
        raise
    _keep(store, f"sync_failure:{device.id}", None)
    _keep(store, f"bookmarks:{device.id}", list(outcome.bookmarks))
    outcome.problems += back_up_if_due(store)  # a laptop has no idle time in which to do it
    return outcome


def sync_all(
    store: Store, progress: Progress = lambda *_: None
) -> Iterator[tuple[Device, Outcome | SyncError]]:
    """A device that fails does not keep the others from syncing."""
    devices, failed = paired_devices(store.home), set()
    # What the last device brought has yet to reach the others.
    for device in [*devices, *devices[:-1]]:
        if device in failed:
            continue
        try:
            outcome = sync_with(store, device, progress)
        except SyncError as error:
            failed.add(device)
            yield device, error
        else:
            note_sync(store, device)
            yield device, outcome


def note_sync(store: Store, device: Device) -> None:
    store.set_local(f"synced:{device.id}", store.clock.now().isoformat(timespec="seconds"))


def last_sync(store: Store, device: Device) -> str | None:
    time: str | None = store.local(f"synced:{device.id}")
    return time


def last_failure(store: Store, device: Device) -> str | None:
    """Why the last sync failed, if it did."""
    cause: str | None = store.local(f"sync_failure:{device.id}")
    return cause


def waiting_for(store: Store, device: Device) -> Counter[str]:
    """The changes that the device lacks, by noun. None are counted before its first sync."""
    bookmarks = store.local(f"bookmarks:{device.id}")
    return waiting_changes(store, *bookmarks) if bookmarks else Counter()


def _keep(store: Store, key: str, value: object) -> None:
    """A sync that finds nothing new writes nothing."""
    if store.local(key) != value:
        store.set_local(key, value)


def _first_to_answer(addresses: Iterable[str], device: Device | None = None) -> Connection:
    failure = UnreachableError("No Echo answers on this network.")
    for address in addresses:
        try:
            pinned, token = (device.fingerprint, device.token) if device else (None, "")
            return Connection(address, pinned, token)
        except UnreachableError as error:
            failure = error
    raise failure


def _connect(home: Path, device: Device) -> Connection:
    """A router may have given the device another address, so look for it if it is not there."""
    try:
        return _first_to_answer([device.url], device)
    except UnreachableError as failure:
        if is_loopback(split_address(device.url)[0]):
            raise
        found = discover(SyncSettings.load(home).host)
        urls = (url for other in found if other.id == device.id for url in other.urls)
        try:
            connection = _first_to_answer(urls, device)
        except UnreachableError:
            raise failure from None
    moved = dataclasses.replace(device, url=connection.url)
    save_pairings(home, Device, [moved if d == device else d for d in pairings(home, Device)])
    return connection
