"""Looks again at each turn, for an older fact that it ends without naming it."""

import math
from itertools import islice

from lumen_common import Cancelled, never
from lumen_common.dates import made_absolute
from lumen_memory.profile import attribute_of, kindred, mark_unsure, state_of
from lumen_memory.search import Searcher
from lumen_memory.store import (
    Claim,
    Entry,
    Fact,
    Store,
    add_fact,
    ancestry,
    facts_from,
    get_fact,
    graves,
    owners_turns_after,
)
from lumen_mind.learn._adviser import Exam, is_outdated
from lumen_mind.learn._learner import Learner, fact_id
from lumen_mind.learn._person import as_sentence, turned
from lumen_models.chat import ChatModel

_MOST_ASKED = 4  # facts for each turn
_LONGEST = 300  # characters
_RELATED, _ALIKE = 0.15, 0.35  # cosines of a turn and a fact that it may end: the least, and usual
# In log-odds of an ending. The pair reader hears an ending more surely than what has ended, so
# likeness counts too, and more is asked where a mistake is likelier or would do harm.
_RETIRES, _FOR_LIKENESS = 1.7, 4.0
_ONLY_TALK, _OTHER_NEWS, _VITAL = 0.4, 0.8, 1.2
_VITAL_ATTRIBUTES = ("allergy", "medicine", "dose", "health", "name")


class Reviewer:
    """The pair reader judges, or else `adviser`. Each keeps its own place in the log."""

    def __init__(
        self,
        store: Store,
        searcher: Searcher,
        learner: Learner,
        adviser: ChatModel | None = None,
    ) -> None:
        self._store, self._searcher, self._learner = store, searcher, learner
        self._pairs, self._adviser = learner.pairs, adviser
        self._exam = adviser and Exam(adviser)
        self._place = "reviewed_up_to" if adviser else "compared_up_to"

    def catch_up(self, most: int) -> None:
        """Unless more than so many turns wait."""
        if len(self._waiting(most + 1)) <= most:
            while self.step():
                pass

    def step(self, cancelled: Cancelled = never) -> bool:
        """Looks at one turn. False if none waits. Raises `ModelError` if the adviser can't help."""
        if (self._exam and self._exam.failed) or not (waiting := self._waiting(1)):
            return False
        if self._exam and not self._exam.passed:
            self._exam.ask_one(cancelled)
            return True
        entry = waiting[0]
        ended = self._ended_by(entry, cancelled)
        if not cancelled():
            if ended:
                self._supersede(ended, entry)
            self._store.set_local(self._place, entry.id)
        return True

    def _waiting(self, limit: int) -> list[Entry]:
        return owners_turns_after(self._store, self._store.local(self._place), limit)

    def _ended_by(self, entry: Entry, cancelled: Cancelled) -> Fact | None:
        if len(entry.text) > _LONGEST or entry.shown != entry.text:
            return None
        given = facts_from(self._store, entry.id)
        parts = self._learner.own_words(entry, entry.text)
        tells = any(part.act != "chat" for part in parts)
        if not parts or any(fact.version for fact in given) or (entry.batch and not tells):
            return None
        suspects = self._suspects(entry, leans_back=not given)
        if adviser := self._adviser:
            ended = (f for f in suspects if is_outdated(adviser, f.quote, entry.text, cancelled))
            return next(ended, None)

        def margin(fact: Fact) -> float:
            akin = any(attribute_of(fact) in kindred(attribute_of(new)) for new in given)
            other_news = all(state_of(new) == "now" and new.topic != "did" for new in given)
            chance = self._pairs.ends(fact.value, fact.quote, entry.text)
            return (
                math.log((chance + 1e-6) / (1 - chance + 1e-6))
                + _FOR_LIKENESS * (suspects[fact] - _ALIKE)
                - _ONLY_TALK * (not tells)
                - _OTHER_NEWS * (bool(given) and other_news and not akin)
                - _VITAL * (attribute_of(fact) in _VITAL_ATTRIBUTES)
                - _RETIRES
            )

        margins = {fact: margin(fact) for fact in suspects}
        return (
            max(margins, key=margins.__getitem__) if max(margins.values(), default=0) > 0 else None
        )

    def _suspects(self, entry: Entry, *, leans_back: bool) -> dict[Fact, float]:
        """Older facts that the turn is like, or may lean on ("that's off, then"), and how like."""
        store = self._store
        hits = self._searcher.search(entry.text, limit=3 * _MOST_ASKED, kinds=("fact",))
        hits.sort(key=lambda hit: -hit.similarity)
        near = [(get_fact(store, h.ref), h.similarity) for h in hits if h.similarity > _RELATED]
        for earlier in islice(ancestry(store, entry.parent), 2 * leans_back):
            near[1:1] = [(fact, _ALIKE) for fact in facts_from(store, earlier.id)[:1]]
        older = {
            fact: likeness
            for fact, likeness in reversed(near)
            if fact and fact.current and fact.said_at < entry.at
            if not fact.pinned and fact.how != "edited" and state_of(fact) in ("now", "soon")
            if fact.topic not in ("did", "change")
        }
        return dict(islice(reversed(older.items()), _MOST_ASKED))

    def _supersede(self, fact: Fact, entry: Entry) -> None:
        """The new version is the turn's own words."""
        statement = as_sentence(turned(made_absolute(entry.text, entry.at)))
        claim = Claim(fact.subject, "said", entry.text, statement, "change")
        identity = fact_id(entry, (-1, -1))
        if not (get_fact(self._store, identity) or graves(self._store, identity)):
            with self._store.transaction():
                standing = [f for f in facts_from(self._store, fact.entry) if f.current]
                change = add_fact(self._store, claim, entry, after=fact, identity=identity)
                mark_unsure(self._store, change, standing)
                self._learner.take_along(change, fact)
