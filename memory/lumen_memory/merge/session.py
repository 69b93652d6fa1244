"""One sync, from either end. The laptop calls, and the device answers."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from lumen_common.text import counted
from lumen_memory.browse import report
from lumen_memory.forget import scrub
from lumen_memory.merge import journal, messages
from lumen_memory.merge.batches import is_empty, make_batch, take_batch
from lumen_memory.merge.messages import Message, SyncError, optional_text, texts
from lumen_memory.merge.skills import scan_skills
from lumen_memory.merge.vectors import watch_vectors
from lumen_memory.mirror import refresh_mirror, take_in_edits
from lumen_memory.search import update_index
from lumen_memory.store import Store, take_untold

# Two quiet copies agree within three rounds. One that is being written to never quite does.
MAX_ROUNDS = 10
INDEXED_AT_ONCE = 2000

Call = Callable[[str, Message], Message]
Progress = Callable[[str, int], object]  # "Receiving" or "Sending", and how many changes are left


@dataclass
class Outcome:
    received: Counter[str] = field(default_factory=Counter)
    sent: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)  # in plain words, each given once
    # Where the other copy has read this one's journal to, and this one the other's.
    bookmarks: tuple[str | None, str | None] = (None, None)

    def summary(self) -> str:
        parts = [
            f"{verb} {counted(counts)}"
            for verb, counts in (("Received", self.received), ("Sent", self.sent))
            if counts
        ]
        return ". ".join(parts or ["Up to date"]) + "."


def synchronize(store: Store, call: Call, progress: Progress = lambda *_: None) -> Outcome:
    """Merges both ways until neither end has anything new."""
    outcome = Outcome(problems=_prepare(store))
    hello = call("hello", {"holding": journal.held_bookmarks(store)})
    outcome.problems += texts(hello, "problems")
    theirs = optional_text(hello, "known")  # our bookmark in their journal
    ours = journal.furthest_known(store, texts(hello, "holding"))
    try:
        for _ in range(MAX_ROUNDS):
            moved = False
            while not is_empty(batch := call("pull", {"after": theirs, "held": ours})):
                outcome.received += take_batch(store, batch)
                theirs, moved = batch["bookmark"], moved or bool(batch["changes"])
                progress("Receiving", batch["left"])
                if not batch["left"]:
                    break
            scrub(store)
            while not is_empty(batch := make_batch(store, ours, theirs)):
                receipt = call("push", batch)
                news = messages.field(receipt, "news", dict)
                outcome.problems += texts(receipt, "problems")
                outcome.sent.update({noun: messages.field(news, noun, int) for noun in news})
                ours, moved = batch["bookmark"], moved or bool(batch["changes"])
                progress("Sending", batch["left"])
                if not batch["left"]:
                    break
            if not moved:
                break
    finally:
        scrub(store)
    outcome.bookmarks = ours, theirs
    outcome.problems += refresh_mirror(store)
    outcome.conflicts = [report(store, conflict) for conflict in take_untold(store)]
    return outcome


def answer(store: Store, request: str, message: Message) -> Message:
    if request == "hello":
        return {
            "problems": _prepare(store),
            "known": journal.furthest_known(store, texts(message, "holding")),
            "holding": journal.held_bookmarks(store),
        }
    journal.open_journal(store)
    if request == "pull":
        return make_batch(store, optional_text(message, "after"), optional_text(message, "held"))
    if request == "push":
        news = take_batch(store, message)
        if not message.get("left"):
            scrub(store)
            _index_if_quick(store)
            return {"news": dict(news), "problems": refresh_mirror(store)}
        return {"news": dict(news), "problems": []}
    raise SyncError(f"There is no sync request {request[:40]!r}.")


def _index_if_quick(store: Store) -> None:
    """So that a running Echo finds the news in its next turn. A flood is left to its idle time."""
    if not store.value("select 1 from unindexed limit 1 offset ?", [INDEXED_AT_ONCE]):
        update_index(store, None, limit=INDEXED_AT_ONCE)


def _prepare(store: Store) -> list[str]:
    """Brings into the journal what was changed outside the memory file."""
    journal.open_journal(store)
    watch_vectors(store)
    problems = take_in_edits(store) + scan_skills(store)
    scrub(store)
    return problems
