"""Looks again at each turn, for an older fact that it ends without naming it."""

from itertools import islice

from lumen_memory._facts import Claim, Fact, add_fact, get_fact
from lumen_memory._log import Entry, ancestry
from lumen_memory._search import Searcher
from lumen_memory._store import Store
from lumen_memory._when import made_absolute
from lumen_memory.forget.tombstones import graves
from lumen_memory.queries import facts_from, owners_turns_after
from lumen_mind.learn._adviser import Exam, is_outdated
from lumen_mind.learn._attributes import attribute_of, kindred, state_of
from lumen_mind.learn._learner import Learner, fact_id
from lumen_mind.learn._person import as_sentence, turned
from lumen_models._chat import Cancelled, ChatModel, never

_MOST_ASKED = 4  # facts for each turn
_LONGEST = 300  # characters
_RELATED = 0.2  # the cosine of a turn and a fact that it may end
# The chance of an ending that retires a fact, where the turn tells something and where it does not.
_SURE, _SURE_IN_TALK = 0.8, 0.9


def _is_akin(old: Fact, new: Fact) -> bool:
    return old.subject == new.subject and attribute_of(old) in kindred(attribute_of(new))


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
        suspects = self._suspects(entry, {fact.subject for fact in given})
        # A turn that was understood as news of one thing is no news of another.
        if given and all(state_of(fact) == "now" and fact.topic != "did" for fact in given):
            suspects = [old for old in suspects if any(_is_akin(old, new) for new in given)]
        if adviser := self._adviser:
            ended = (f for f in suspects if is_outdated(adviser, f.quote, entry.text, cancelled))
            return next(ended, None)
        chances = [self._pairs.ends(fact.value, fact.quote, entry.text) for fact in suspects]
        least = _SURE if tells else _SURE_IN_TALK
        return suspects[chances.index(max(chances))] if max(chances, default=0) > least else None

    def _suspects(self, entry: Entry, subjects: set[str]) -> list[Fact]:
        """Older facts that the turn is like, or that it may lean on: "that's off, then"."""
        store = self._store
        hits = self._searcher.search(entry.text, limit=2 * _MOST_ASKED, kinds=("fact",))
        alike = (get_fact(store, hit.ref) for hit in hits if hit.similarity > _RELATED)
        just_told = (
            f for e in islice(ancestry(store, entry.parent), 2) for f in facts_from(store, e.id)
        )
        older = {
            fact.id: fact
            for fact in (*filter(None, alike), *(just_told if not subjects else ()))
            if fact.current and fact.said_at < entry.at and not fact.pinned and fact.how != "edited"
            if fact.topic not in ("did", "change") and state_of(fact) in ("now", "soon")
        }
        return list(older.values())[:_MOST_ASKED]

    def _supersede(self, fact: Fact, entry: Entry) -> None:
        """The new version is the turn's own words."""
        statement = as_sentence(turned(made_absolute(entry.text, entry.at)))
        claim = Claim(fact.subject, "said", entry.text, statement, "change")
        identity = fact_id(entry, (-1, -1))
        if not (get_fact(self._store, identity) or graves(self._store, identity)):
            add_fact(self._store, claim, entry, after=fact, identity=identity)
