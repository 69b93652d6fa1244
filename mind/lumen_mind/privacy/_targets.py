"""Finds what a request to forget is about, and plans its erasure."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from lumen_common.errors import DiskError
from lumen_common.text import content_words, folded, is_pronoun
from lumen_memory.forget import (
    Plan,
    plan_for_entries,
    plan_for_everything,
    plan_for_facts,
    plan_for_subject,
    plan_for_words,
)
from lumen_memory.profile import DEPENDENT, ME, attribute_of, bare, topic_of
from lumen_memory.store import Fact, Store, ancestry, facts_from, facts_on, get_fact
from lumen_mind.dialogue import Turn
from lumen_mind.learn import Learner
from lumen_mind.recall import Answers, Lookup, Query
from lumen_mind.session import Session
from lumen_mind.understand import Part, Span

FORGETTING = ("forget", "forget.last", "forget.all")
_MAY_BE_MEANT = -3.5  # log-odds; Echo names what it found, and asks
# Turns or slices that wait to be learned, and may hold the fact. A larger backlog is searched by
# its words alone.
_LEARNED_FIRST = 60
_PERSONAL = ("name", "age", "birthday", "home", "origin", "allergy", "medicine", "vehicle")


class Targets:
    def __init__(self, store: Store, learner: Learner, lookup: Lookup, answers: Answers) -> None:
        self._store, self._learner, self._lookup, self._answers = store, learner, lookup, answers

    def plan(self, part: Part, turn: Turn, session: Session) -> Plan:
        with suppress(DiskError):  # on a full disk too, their words are searched
            for _ in range(_LEARNED_FIRST):
                if not self._learner.learn_next():
                    break
        act = max(FORGETTING, key=part.chance)
        # "I wish I hadn't told you about the loan. Can you wipe it?" may be read as two parts.
        asking = [part, *(each for each in turn.reading.of(*FORGETTING) if each is not part)]
        named = next((each for each in asking if _what(each) or _who(each)), None)
        if act == "forget.all" and not named:
            return plan_for_everything(self._store)
        if named:
            return self._named(named, turn, session)
        if values := taken_back(part, turn):
            alike = ((f, v) for v in values for f in plan_for_words(self._store, v.text).facts)
            same = [fact for fact, value in alike if folded(fact.value) == folded(value.text)]
            return plan_for_facts(self._store, same)
        if act == "forget" and (plan := self._named(part, turn, session)):
            return plan
        return self._last(session)

    def _last(self, session: Session) -> Plan:
        """What Echo has just recalled, or else what the user has just said."""
        store, reply = self._store, session.last_reply
        if reply and (refs := reply.data.get("facts")):
            return plan_for_facts(store, filter(None, (get_fact(store, ref) for ref in refs)))
        before = islice(ancestry(store, reply.id if reply else None), 12)
        return plan_for_entries(
            store, [e for e in before if (e.kind, e.role) == ("turn", "user")][:1]
        )

    def _named(self, part: Part, turn: Turn, session: Session) -> Plan:
        what, leaf = bare(_what(part)), session.last_reply.id if session.last_reply else None
        query = self._answers.query(
            part, turn, leaf, _what(part) and f"{_who(part)} {_what(part)}".strip()
        )
        if _who(part) and not what and (part.attribute in ("", "name") or not query.beings):
            names = [name for being in query.beings[:1] for name in (*being.subjects, being.name)]
            return plan_for_subject(
                self._store, *filter(None, names or [bare(part.each("who")[-1])])
            )
        if (
            what
            and not query.who
            and (beings := self._learner.people.called(what)) not in ([], [ME])
        ):
            return plan_for_subject(self._store, *beings[0].subjects, what)
        facts = self._filed(query, what)
        if not facts and what and (plan := plan_for_words(self._store, what)).facts:
            facts = [fact for fact in plan.facts if fact.current]
            beside = self._with_their_clauses(facts)
            return plan if len(beside) == len(facts) else plan_for_facts(self._store, beside)
        if facts:
            return plan_for_facts(self._store, self._with_what_depends(facts))
        return self._likeliest(replace(query, text=query.text or part.text), what)

    def _filed(self, query: Query, what: str) -> list[Fact]:
        """The facts of the attribute that is named. Of several, those that the words pick out."""
        if not query.attribute or (query.who and not query.beings):
            return []
        asker = self._learner.people.of(query.speaker)
        subjects = [subject for being in query.beings or [asker] for subject in being.subjects]
        facts = facts_on(self._store, subjects, [topic_of(query.attribute)], newest=50)
        words = {*content_words(what)}
        shared = [len(words & {*content_words(f"{f.relation} {f.value}")}) for f in facts]
        if not any(shared):
            return facts if query.attribute in _PERSONAL else []
        return [fact for fact, count in zip(facts, shared, strict=True) if count == max(shared)]

    def _likeliest(self, query: Query, what: str) -> Plan:
        """The remark that the words are most like, or else the user's sentences that hold them."""
        words = {*content_words(what)}
        found = self._lookup.find(query)
        for evidence in sorted(found, key=lambda e: not words <= {*content_words(e.remark.text)}):
            remark = evidence.remark
            if evidence.odds > _MAY_BE_MEANT or (words and words <= {*content_words(remark.text)}):
                holding = [f for f in remark.facts if words & {*content_words(f.quote)}]
                if facts := holding or evidence.facts:
                    return plan_for_facts(self._store, self._with_their_clauses(facts))
                if folded(remark.text) == folded(remark.entry.text):
                    return plan_for_entries(self._store, [remark.entry])
        return plan_for_words(self._store, what) if what else Plan()

    def _with_their_clauses(self, facts: Iterable[Fact]) -> list[Fact]:
        """A matter is all that its clause told: the interview, and the firm."""
        found = (o for f in facts for o in facts_from(self._store, f.entry) if o.span == f.span)
        return list({fact.id: fact for fact in (*facts, *found)}.values())

    def _with_what_depends(self, facts: list[Fact]) -> list[Fact]:
        """The dose goes with the medicine."""
        if any(attribute_of(fact) not in _PERSONAL for fact in facts):
            return self._with_their_clauses(facts)
        beside = self._with_their_clauses(facts)
        return [fact for fact in beside if fact in facts or attribute_of(fact) in DEPENDENT]


def taken_back(part: Part, turn: Turn) -> list[Span]:
    """The values told earlier in this very turn, if the request names nothing else."""
    named = any(_what(each) or _who(each) for each in (part, *turn.reading.of(*FORGETTING)))
    if named or max(FORGETTING, key=part.chance) == "forget.all":
        return []
    values = (told.value for each in turn.reading.parts for told in each.tellings)
    return [value for value in values if value.start < part.span.start]


def _what(part: Part) -> str:
    return " ".join(words for words in part.each("what") if not is_pronoun(words))


def _who(part: Part) -> str:
    return part.slot("who")
