"""Takes in what happened while Echo was off or between turns: edits, syncs, a long pause."""

from collections.abc import Callable
from datetime import timedelta

from lumen_common.errors import setbacks
from lumen_memory.forget import scrub
from lumen_memory.merge import place_arrived_skills
from lumen_memory.store import Store, last_forgetting
from lumen_mind.dialogue import Announcement, Conversation, Event, Forgot
from lumen_mind.idle.consolidation import Consolidator


class CatchingUp:
    def __init__(
        self,
        store: Store,
        conversation: Conversation,
        consolidator: Consolidator,
        pause: timedelta,
        *,
        start_afresh: Callable[[], None],
        wipe_caches: Callable[[], None],
    ) -> None:
        self._store, self._conversation, self._consolidator = store, conversation, consolidator
        self._pause, self._start_afresh, self._wipe_caches = pause, start_afresh, wipe_caches
        self._looked_at, self._forgotten = store.changes(), last_forgetting(store)
        self._said_once: set[str] = set()

    def at_waking(self) -> list[Event]:
        return self.despite_the_disk(self._resume)

    def before_a_turn(self) -> list[Event]:
        return self.despite_the_disk(self._catch_up)

    def before_a_draft(self) -> None:
        """The turn then has less to wait for. If the disk fails, the turn will say so."""
        with setbacks():
            self._consolidator.catch_up()

    def take_in_changes(self) -> list[Event]:
        problems = self._consolidator.take_in_edits()
        return [*(said for text in problems for said in self.once(text)), *self.notice_forgetting()]

    def notice_forgetting(self, *, certainly: bool = False) -> list[Event]:
        before = self._forgotten
        if (changes := self._store.changes()) != self._looked_at:
            self._looked_at, self._forgotten = changes, last_forgetting(self._store)
        if self._forgotten == before and not certainly:
            return []
        self._wipe_caches()
        self._start_afresh()
        return [Forgot()]

    def despite_the_disk(self, work: Callable[[], list[Event]]) -> list[Event]:
        """A full disk must not keep Echo from starting, answering an aside or forgetting."""
        with setbacks() as failed:
            return work()
        return self.once(str(failed[0]))

    def once(self, notice: str) -> list[Event]:
        fresh = notice not in self._said_once
        self._said_once.add(notice)
        return [Announcement("notice", notice)] if fresh else []

    def _resume(self) -> list[Event]:
        scrub(self._store)  # first, since it may make the room that the rest needs
        place_arrived_skills(self._store)
        lapsed = self._conversation.has_lapsed(self._pause)
        self._conversation.repair()
        if lapsed:
            self._conversation.end()
        return self._catch_up()

    def _catch_up(self) -> list[Event]:
        said = self.take_in_changes()
        if self._conversation.has_lapsed(self._pause):
            self._conversation.end()
            self._start_afresh()
        self._consolidator.catch_up()
        return said
