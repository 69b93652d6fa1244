"""Looks again at each turn, for an older fact that it ends without naming it."""

import math
import tomllib
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from lumen_common import Cancelled, never
from lumen_common.dates import made_absolute
from lumen_common.text import content_words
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
    get_entry,
    get_fact,
    graves,
    owners_turns_after,
)
from lumen_mind.learn._adviser import Exam, is_outdated
from lumen_mind.learn._claims import SHORT_TURN
from lumen_mind.learn._learner import Learner, fact_id
from lumen_mind.learn._person import as_sentence, turned
from lumen_models.chat import ChatModel

_MOST_ASKED = 6  # facts for each turn
_LONGEST = 300  # characters
_RELATED, _ALIKE = 0.15, 0.35  # cosines of a turn and a fact that it may end: the least, and usual
ENDING_WEIGHTS: dict[str, float] = tomllib.loads(
    Path(__file__).with_name("endings.toml").read_text("utf-8")
)
_ENDS = -0.5  # log-odds; an ending that was only inferred is said beside the old fact
# More is asked, in log-odds, where a mistake would do harm, and of what was told only today.
_VITAL, _TOLD_TODAY = 1.0, 0.7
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

    def _ended_by(self, entry: Entry, cancelled: Cancelled) -> list[Fact]:
        """The likeliest fact, and any others of its turn that end with it."""
        if len(entry.text) > _LONGEST or entry.shown != entry.text:
            return []
        given = facts_from(self._store, entry.id)
        parts = self._learner.own_words(entry, entry.text)
        tells = any(part.act != "chat" for part in parts)
        if not parts or any(f.how == "corrected" for f in given) or (entry.batch and not tells):
            return []
        suspects = self._suspects(entry, leans_back=not given)
        if adviser := self._adviser:
            ended = (f for f in suspects if is_outdated(adviser, f.quote, entry.text, cancelled))
            return [] if any(fact.version for fact in given) else list(islice(ended, 1))

        def margin(fact: Fact) -> float:
            features = self.features(fact, entry, given, tells, suspects[fact])
            return (
                sum(ENDING_WEIGHTS[name] * value for name, value in features.items())
                - _VITAL * (attribute_of(fact) in _VITAL_ATTRIBUTES)
                - _TOLD_TODAY * (fact.said_at.date() == entry.at.date())
            )

        margins = {fact: margin(fact) for fact in suspects if not _only_adds_to(fact, given)}
        over = sorted((f for f in margins if margins[f] > _ENDS), key=lambda fact: -margins[fact])
        return [fact for fact in over if fact.entry == over[0].entry]

    def features(
        self, fact: Fact, entry: Entry, given: Sequence[Fact], tells: bool, likeness: float
    ) -> dict[str, float]:
        """What speaks for and against the turn ending the fact. `given` are the turn's facts."""
        told = get_entry(self._store, fact.entry)
        is_short = told and told.kind == "turn" and len(told.text) <= SHORT_TURN
        words = told.shown if told and is_short else fact.quote
        chance = self._pairs.ends(fact.value, words, entry.text)
        akin = any(attribute_of(fact) in kindred(attribute_of(new)) for new in given)
        other_news = all(state_of(new) == "now" and new.topic != "did" for new in given)
        return {
            "always": 1,
            "pair_reader": math.log((chance + 1e-6) / (1 - chance + 1e-6)),
            "likeness": likeness - _ALIKE,
            "shared_words": bool({*content_words(fact.value)} & {*content_words(entry.text)}),
            "only_talk": not tells,
            "other_news": bool(given) and other_news and not akin,
            "marks_an_ending": _marks_an_ending(given),
            "has_replaced_one": any(new.version for new in given),
        }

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

    def _supersede(self, ended: Sequence[Fact], entry: Entry) -> None:
        """The new version is the turn's own words."""
        fact = ended[0]
        statement = as_sentence(turned(made_absolute(entry.text, entry.at)))
        claim = Claim(fact.subject, "said", entry.text, statement, "change")
        identity = fact_id(entry, (-1, -1))
        if not (get_fact(self._store, identity) or graves(self._store, identity)):
            with self._store.transaction():
                standing = [f for f in facts_from(self._store, fact.entry) if f.current]
                change = add_fact(self._store, claim, entry, after=fact, identity=identity)
                mark_unsure(self._store, change, standing)
                self._learner.take_along(change, ended)


def _only_adds_to(fact: Fact, given: Sequence[Fact]) -> bool:
    """A newcomer takes nobody's place, unless the turn also says that something has ended."""
    named = (new for new in given if new.topic == "name" and new.subject != fact.subject)
    return attribute_of(fact) in ("pet", "name") and any(named) and not _marks_an_ending(given)


def _marks_an_ending(given: Sequence[Fact]) -> bool:
    return any(state_of(new) in ("end", "past") for new in given)
