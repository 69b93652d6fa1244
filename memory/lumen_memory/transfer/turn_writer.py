"""Files the turns of one file into conversations."""

from collections import Counter
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from lumen_common.text import digest
from lumen_memory.store import (
    TITLE_OF_CHAT,
    Span,
    Store,
    bury,
    entry_id,
    is_buried,
    masked,
    may_be_same,
    next_id,
    put_record,
    without_codes,
)
from lumen_memory.transfer.generations import first_generation, is_taken, standing
from lumen_memory.transfer.holdings import Holdings
from lumen_memory.transfer.items import Chat, Report, Turn

PAUSE = timedelta(minutes=30)  # ends a conversation that the file does not name


class _Leaf(NamedTuple):
    id: str
    conversation: str
    at: datetime


class TurnWriter:
    def __init__(self, store: Store, report: Report, holdings: Holdings, dry_run: bool) -> None:
        self._store, self._report, self._holdings, self._dry_run = store, report, holdings, dry_run
        self._leaves: dict[str | None, _Leaf] = {}
        self._repeats: Counter[str] = Counter()
        self._rows: dict[str, dict[str, Any]] = {}
        self._to_bury: list[tuple[str, Span]] = []
        self._chats: dict[str | None, Chat] = {}  # whose first turn is yet to come

    def expect(self, chat: Chat) -> None:
        self._chats[chat.conversation] = chat

    def write(self, turn: Turn) -> bool:
        """Whether the turn is new. Call it in a transaction, and `flush` before that ends."""
        chat = self._chats.pop(turn.conversation, None)
        found = standing(self._store, turn.entry or self._identify(turn))
        stored = self._store.query(
            "select conversation, parent, batch from entries where id = ?", [found.id]
        )
        known = stored[0][0] if stored else self._rows.get(found.id, {}).get("conversation")
        if stored and stored[0]["batch"] not in (None, self._holdings.batch):
            self._holdings.hold(found.id, stored[0]["parent"])
        leaf = self._leaves.get(turn.conversation)
        if leaf and turn.conversation is None and abs(turn.at - leaf.at) > PAUSE:
            leaf = None
        if known or found.forgotten:
            self._report.forgotten += found.forgotten
            self._report.known += not found.forgotten
            if known:  # a longer version of the conversation goes on from here
                self._leaves[turn.conversation] = _Leaf(found.id, known, turn.at)
            return False
        # Named after its first turn, so that two copies that import the file agree.
        conversation = leaf.conversation if leaf else _conversation_id(found.id)
        self._leaves[turn.conversation] = _Leaf(found.id, conversation, turn.at)
        spans = sorted(found.spans.union(turn.forgotten))
        self._rows[found.id] = {
            "id": found.id,
            "parent": leaf and leaf.id,
            "conversation": conversation,
            "kind": "turn",
            "role": turn.role,
            "text": masked(turn.text, spans),
            "at": turn.at.isoformat(),
            "epoch": turn.at.timestamp(),
            "speaker": turn.speaker,
            "source_id": turn.source_id,
            "batch": self._holdings.batch,
            "data": "{}",
        }
        self._to_bury += [(found.id, span) for span in spans]
        if chat and not spans and not self._dry_run:
            self._keep_title(chat, conversation, found.id)
        return True

    def _keep_title(self, chat: Chat, conversation: str, first_turn: str) -> None:
        """As a record of the first turn, where forgetting finds it. No import brings it back."""
        identity = f"{TITLE_OF_CHAT}:{digest(first_generation(first_turn))}"
        if not is_buried(self._store, identity):
            data = {"id": conversation, "title": chat.title, "origin": chat.assistant}
            put_record(self._store, TITLE_OF_CHAT, data, identity=identity, entry=first_turn)

    def flush(self) -> None:
        rows, to_bury = list(self._rows.values()), self._to_bury
        self._rows, self._to_bury = {}, []
        if self._dry_run or not rows:
            return
        stamp = self._store.stamp()
        self._store.witness(stamp["seq"] + len(rows) - 1)  # takes a stamp for each row
        columns = [*rows[0], "origin", "seq"]
        self._store.connection.executemany(
            f"insert into entries ({', '.join(columns)}) values ({', '.join('?' * len(columns))})",
            ((*row.values(), stamp["origin"], seq) for seq, row in enumerate(rows, stamp["seq"])),
        )
        for identity, span in to_bury:
            bury(self._store, identity, span)

    def next_file(self) -> None:
        self._leaves.clear()
        self._chats.clear()
        self._repeats.clear()

    def _identify(self, turn: Turn) -> str:
        if (text := without_codes(turn.text)) == turn.text:
            return self._numbered(turn, text)
        older, identity = self._numbered(turn, turn.text), self._numbered(turn, text)
        if is_taken(self._store, older):  # earlier releases made ids from the whole text
            return older
        while not may_be_same(self._text_at(identity) or turn.text, turn.text):
            identity = next_id(identity)
        return identity

    def _numbered(self, turn: Turn, text: str) -> str:
        first = entry_id(turn.role, text, turn.at, turn.speaker)
        key = f"{first}{turn.conversation}" if turn.shared else first
        repeat = self._repeats[key]
        self._repeats[key] += 1
        return entry_id(turn.role, text, turn.at, turn.speaker, repeat) if repeat else first

    def _text_at(self, identity: str) -> str | None:
        identity = standing(self._store, identity).id
        waiting: str | None = self._rows.get(identity, {}).get("text")
        return waiting or self._store.value("select text from entries where id = ?", [identity])


def _conversation_id(first_turn: str) -> str:
    return digest(f"conversation {first_turn}")
