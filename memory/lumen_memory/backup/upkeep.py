"""Decides when the memory is backed up, and when a large one is rewritten after forgetting."""

import time
from collections.abc import Iterator
from datetime import timedelta

from lumen_common import Cancelled, never
from lumen_common.errors import EchoError, setbacks
from lumen_memory.forget import REWRITE_DUE, rewrite
from lumen_memory.store import Backup, Store, backup_steps, list_backups, mark_of

BACKUP_EVERY = timedelta(hours=1)
REST_BEFORE_REWRITE_S = 300
RETRY_S = 600


class Upkeep:
    """For the owner of a store who has idle time, and calls `step` in it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        store.defers_rewrite = True
        self._steps: Iterator[None] | None = None
        self._newest: Backup | None = None
        self._seen, self._seen_since = "", 0.0
        self._not_before = 0.0

    def step(self, cancelled: Cancelled = never) -> bool:
        """False, with nothing written, if nothing is due. After a failure it waits a while."""
        if time.monotonic() < self._not_before:
            return False
        try:
            return self._rewrite_step(cancelled) or self._backup_step()
        except EchoError:
            self._steps, self._not_before = None, time.monotonic() + RETRY_S
            raise

    def _rewrite_step(self, cancelled: Cancelled) -> bool:
        if not self._store.local(REWRITE_DUE):
            return False
        if (mark := mark_of(self._store)) != self._seen:
            self._seen, self._seen_since = mark, time.monotonic()
        if time.monotonic() - self._seen_since < REST_BEFORE_REWRITE_S:
            return False
        self._seen = ""  # if it is cancelled, the rest starts over
        rewrite(self._store, cancelled)
        return True

    def _backup_step(self) -> bool:
        store = self._store
        if not self._steps:
            # The folder is read again only when what is known of it calls for a backup.
            if not _is_due(store, self._newest):
                return False
            self._newest = _newest(store)
            if not _is_due(store, self._newest):
                return False
            self._steps = backup_steps(store)
        if next(self._steps, True):
            self._steps, self._newest = None, _newest(store)
            if not self._newest:  # switched off
                self._not_before = time.monotonic() + RETRY_S
        return True


def back_up_if_due(store: Store) -> list[str]:
    """All at once, for commands. Returns what kept it from being made, if anything."""
    with setbacks() as failed:
        if _is_due(store, _newest(store)):
            list(backup_steps(store))
    return [f"No backup was made. {error}" for error in failed]


def _newest(store: Store) -> Backup | None:
    return next(iter(list_backups(store.home)), None)


def _is_due(store: Store, newest: Backup | None) -> bool:
    if newest is None or newest.at is None:
        return bool(store.local("seq"))
    # Either way round, since the clock may have been set back.
    return abs(store.clock.now() - newest.at) >= BACKUP_EVERY and newest.mark != mark_of(store)
