"""The place in the log where the next turn goes, and the ways of moving it."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from itertools import islice, takewhile
from typing import Any

from lumen_common.errors import DiskError, InputError
from lumen_memory.store import (
    CARD_CHARACTERS,
    TASK_RESULT,
    Card,
    Entry,
    Kind,
    Role,
    Store,
    ancestry,
    append,
    choose_sentences,
    conversation_entries,
    get_entry,
    list_cards,
    new_id,
    update_card,
    update_recent_cards,
)

_LONGEST_PATH = 600  # entries that a summary is made from, so that its cost is bounded


class Conversation:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.id: str = store.local("conversation") or new_id()
        self.leaf: str | None = store.local("leaf")

    def log(
        self,
        role: Role,
        text: str,
        *,
        kind: Kind = "turn",
        speaker: str | None = None,
        data: Mapping[str, Any] | None = None,
    ) -> Entry:
        with self._store.transaction():
            entry = append(
                self._store, self.id, self.leaf, role, text, kind=kind, speaker=speaker, data=data
            )
            self._save(self.id, entry.id)
        self.leaf = entry.id
        return entry

    def path(self) -> list[Entry]:
        """The latest entries that lead to the leaf, oldest first."""
        return list(islice(ancestry(self._store, self.leaf), _LONGEST_PATH))[::-1]

    def latest_turns(self, role: Role, count: int) -> list[Entry]:
        """The newest first."""
        recent = islice(ancestry(self._store, self.leaf), 8 * count)
        return list(islice((e for e in recent if (e.kind, e.role) == ("turn", role)), count))

    def recent_cards(self, count: int) -> list[Card]:
        """The newest first."""
        with suppress(DiskError):
            update_recent_cards(self._store)
        return list_cards(self._store, limit=count)

    def has_lapsed(self, pause: timedelta) -> bool:
        last = get_entry(self._store, self.leaf)
        return last is not None and self._store.clock.now() - last.at > pause

    def repair(self) -> None:
        """Closes a turn that a power cut left without its reply."""
        last = get_entry(self._store, self.leaf)
        if last and (last.role == "user" or last.kind == "tool") and not last.data.get(TASK_RESULT):
            self.log("assistant", "", data={"interrupted": True})

    def end(self) -> None:
        if self.leaf:
            update_card(self._store, self.id)
            self._move(new_id(), None)

    def rewind(self, turns: int) -> None:
        """Goes back to just before the user's latest `turns` turns."""
        said = self.latest_turns("user", turns)
        if len(said) < turns:
            raise InputError(
                f"This conversation has only {len(said)} of your turns to go back over."
            )
        self.go_to(self.id, said[-1].parent)

    def fork(self) -> None:
        """Goes on from here in a new conversation, and leaves the old one as it is."""
        update_card(self._store, self.id)
        self._move(new_id(), self.leaf)

    def go_to(self, conversation: str, leaf: str | None) -> None:
        """What is left behind stays in the log, and a summary of it comes along."""
        kept = {entry.id for entry in ancestry(self._store, leaf)}
        left = list(takewhile(lambda entry: entry.id not in kept, reversed(self.path())))[::-1]
        summary, sources = choose_sentences(self._store, left, CARD_CHARACTERS // 2)
        self._move(conversation, leaf)
        if summary:
            self.log("assistant", summary, kind="branch_summary", data={"sources": sources})

    def last_entry_of(self, conversation: str) -> str | None:
        return next((e.id for e in reversed(conversation_entries(self._store, conversation))), None)

    def _move(self, conversation: str, leaf: str | None) -> None:
        with self._store.transaction():
            self._save(conversation, leaf)
        self.id, self.leaf = conversation, leaf

    def _save(self, conversation: str, leaf: str | None) -> None:
        self._store.set_local("conversation", conversation)
        self._store.set_local("leaf", leaf)
