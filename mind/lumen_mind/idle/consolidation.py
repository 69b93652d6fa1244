"""The work that waits for a quiet moment, in steps small enough to give way to a key."""

import time
from contextlib import suppress

from lumen_common import Cancelled
from lumen_common.errors import EchoError, setbacks
from lumen_memory.backup import Upkeep, back_up_if_due
from lumen_memory.forget import scrub
from lumen_memory.mirror import refresh_mirror, take_in_edits
from lumen_memory.search import Embedder, Searcher, catch_up_index, update_index
from lumen_memory.store import Store, more_unlearned_than, update_next_card
from lumen_mind.learn import Learner, Rereader, Reviewer
from lumen_models import ModelError
from lumen_models.chat import ChatModel

_PASSAGES_A_STEP = 8
_LEARNED_AT_ONCE = 16  # turns; a larger import or sync waits until Echo is idle
# Writing a large memory's editable files takes seconds, in long steps, so it waits for a lull.
_LARGE_BYTES, _QUIET_S = 32 * 2**20, 30
_RETRY_S = 600
_REVIEWED_AT_ONCE = 4


class Consolidator:
    def __init__(
        self,
        store: Store,
        embedder: Embedder,
        learner: Learner,
        searcher: Searcher,
        adviser: ChatModel | None,
    ) -> None:
        self._store, self._embedder, self._learner = store, embedder, learner
        self._upkeep = Upkeep(store)
        self._opinion = adviser and Reviewer(store, searcher, learner, adviser)
        self._reviewer = Reviewer(store, searcher, learner)
        self._rereader = Rereader(learner)
        self._merged_at: int | None = None
        self._mirror_due_at: float | None = None
        self._opinion_due_at = 0.0
        self._problems: list[str] = []

    def close(self) -> None:
        with suppress(EchoError):  # the files are a convenience
            refresh_mirror(self._store)

    def take_in_edits(self) -> list[str]:
        """Returns what the user should be told, of the edits and of the work since."""
        problems, self._problems = self._problems, []
        return problems + take_in_edits(self._store)

    def catch_up(self) -> None:
        """The little that a turn can wait for."""
        if not more_unlearned_than(self._store, _LEARNED_AT_ONCE):
            while self._learner.learn_next(only_short=True):
                pass
        catch_up_index(self._store, self._embedder)

    def review(self) -> None:
        """Before an answer from memory, so that it gives no fact which the last turns ended."""
        with setbacks():
            self._reviewer.catch_up(_REVIEWED_AT_ONCE)

    def step(self) -> bool:
        """What follows each change. False, with nothing written, once all is done."""
        scrub(self._store)
        self._store.keep_reserve()
        self._put_off_mirror()
        return (
            update_index(self._store, self._embedder, limit=_PASSAGES_A_STEP)
            or self._learner.learn_next()
            or self._rereader.step()
            or self._reviewer.step()
            or update_next_card(self._store)
            or self._merge_duplicates()
        )

    def step_at_rest(self, cancelled: Cancelled) -> bool:
        """What falls due with time."""
        if self._mirror_due_at is not None and time.monotonic() >= self._mirror_due_at:
            self._mirror_due_at = None
            self._problems += refresh_mirror(self._store, cancelled)
            if cancelled():
                self._put_off_mirror()
            return True
        return self._ask_opinion(cancelled) or self._upkeep.step(cancelled)

    def _put_off_mirror(self) -> None:
        is_large = self._store.size() > _LARGE_BYTES
        self._mirror_due_at = time.monotonic() + _QUIET_S * is_large

    def _ask_opinion(self, cancelled: Cancelled) -> bool:
        if not self._opinion or time.monotonic() < self._opinion_due_at:
            return False
        try:
            return self._opinion.step(cancelled)
        except ModelError as error:
            self._problems.append(str(error))
            self._opinion_due_at = time.monotonic() + _RETRY_S
            return False

    def _merge_duplicates(self) -> bool:
        """Only another program's writes, such as a sync's, can bring them."""
        if self._merged_at == (changes := self._store.outside_changes()):
            return False
        self._learner.merge_duplicates()
        self._merged_at = changes
        return True


def consolidate(
    store: Store, embedder: Embedder, learner: Learner, adviser: ChatModel | None = None
) -> list[str]:
    """Does it all. Returns what is wrong with the user's edits, the adviser or the backup."""
    problems = refresh_mirror(store)
    scrub(store)
    rereader = Rereader(learner)
    while learner.learn_next() or rereader.step():
        pass
    learner.merge_duplicates()
    update_index(store, embedder)
    for judge in dict.fromkeys([None, adviser]):
        reviewer = Reviewer(store, Searcher(store, embedder), learner, judge)
        try:
            while reviewer.step():
                pass
        except ModelError as error:
            problems.append(str(error))
    while update_next_card(store):
        pass
    update_index(store, embedder)
    return problems + refresh_mirror(store) + back_up_if_due(store)
