"""Finds what the user said that answers a question about their life, or that nothing does.

A small chat model makes up an answer when it has none, so this is decided here and not in a prompt.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from lumen_common.text import content_words, folded, language_of, sentences, terms, units
from lumen_memory.profile import ME, Being, attribute_of, bare, kindred, links, topic_of
from lumen_memory.search import Hit, Searcher
from lumen_memory.store import (
    SECRET,
    USER,
    Entry,
    Fact,
    Store,
    facts_from,
    facts_on,
    get_entry,
    get_fact,
    history,
    superseded_values,
    unmasked,
)
from lumen_mind.learn import Learner, speaks_of_self, turned
from lumen_mind.understand import PairReader

_WHOLE_TURN = 220  # characters
_MOST_COMPARED, _MOST_SEARCHED = 11, 10
# Added to the pair reader's log-odds, for how the turn reader filed the remark.
_FILED_SO = 1.5  # under the person and the attribute that are asked about
_IN_ITS_WORDS = 1.5  # under them or the like, with every word of the question
_FILED_OTHERWISE = -1.5
_SOMEONE_ELSE = -4.0
_SAME_MATTER, _DOUBTS = -2.0, 0.6  # log-odds of answering, and the chance of an ending
_CATCH_ALL = ("event", "plan", "did", "detail", "date", "thing", "routine", "trait")
_WELL_DEFINED = ("age", "birthday", "home", "origin", "allergy", "job", "employer", "vehicle")


@dataclass(frozen=True)
class Query:
    text: str
    attribute: str = ""
    who: str = ""  # the user's words for whom it is about
    beings: tuple[Being, ...] = ()  # whom those mean, if Echo knows them
    speaker: str | None = None
    asked_in: str = ""  # the entry that asks, which can't answer

    @property
    def is_about_the_user(self) -> bool:
        return not self.who and speaks_of_self(self.text)


@dataclass(frozen=True)
class Remark:
    """Some words of a turn, with the facts that they gave."""

    entry: Entry
    text: str
    facts: tuple[Fact, ...] = ()
    restated: bool = False  # the text is Echo's wording of its one fact, in the first person


@dataclass(frozen=True)
class Evidence:
    remark: Remark
    odds: float  # log-odds that it answers
    words: str  # that do
    facts: tuple[Fact, ...]  # that hold those words, or are filed under what was asked
    filed_so: bool

    @property
    def why(self) -> str:
        return f"“{self.words}” answers it, with log-odds of {self.odds:.1f}"


class Lookup:
    def __init__(
        self, store: Store, pairs: PairReader, searcher: Searcher, learner: Learner
    ) -> None:
        self._store, self._pairs, self._searcher, self._learner = store, pairs, searcher, learner

    def find(self, query: Query) -> list[Evidence]:
        """The likeliest first."""
        if query.speaker:
            whose = f"{query.speaker}'s {bare(query.who)}" if query.who else query.speaker
            query = replace(query, beings=(Being((whose,)),))
        remarks = {(r.entry.id, r.text): r for r in self._remarks(query)}
        judged = [self._judged(query, r) for r in islice(remarks.values(), _MOST_COMPARED)]
        judged.sort(key=lambda evidence: -evidence.odds)
        return [each for each in judged if each.facts or each.odds < -2 or self._stands(each)]

    def in_documents(self, query: Query) -> tuple[Hit, str] | None:
        """The sentence of a document that answers, if one does."""
        hits = self._searcher.search(query.text, limit=3, kinds=("document",))
        found = [(hit, words) for hit in hits for words in _nearest(hit.passage, query.text)]
        odds = [self._pairs.answers(query.text, words).odds for _, words in found]
        return found[odds.index(max(odds))] if max(odds, default=0) > 0 else None

    def earlier_versions(self, fact: Fact) -> list[Fact]:
        """What was true before, without what was only misspoken, oldest first."""
        return [old for old, new in pairwise(history(self._store, fact)) if new.how != "corrected"]

    def doubt_on(self, fact: Fact, found: Sequence[Evidence]) -> Remark | None:
        """A later remark on the same matter that may have ended the fact, though it stands."""
        later = [
            each.remark
            for each in found
            if each.odds > _SAME_MATTER and not each.remark.restated
            if each.remark.entry.at > fact.said_at and not each.remark.entry.data.get(SECRET)
        ]
        ending = (
            r for r in later[:2] if self._pairs.ends(fact.value, fact.quote, r.text) > _DOUBTS
        )
        return next(ending, None) if fact.topic not in ("did", "change") else None

    def as_it_stands(self, fact: Fact) -> Fact | None:
        """The current version, unless the fact was retired."""
        latest = fact if fact.current else history(self._store, fact)[-1]
        return latest if latest.current else None

    def _remarks(self, query: Query) -> Iterator[Remark]:
        """First what is filed under the question's person and attribute, then what search finds."""
        for fact in self._filed(query):
            yield from self._around(fact, query)
        kinds = ("fact", "turn")
        for hit in self._searcher.search(query.text, limit=_MOST_SEARCHED, kinds=kinds):
            if hit.kind == "fact" and (found := get_fact(self._store, hit.ref)):
                yield from self._around(found, query)
            elif hit.role == "user" and (entry := self._own(hit.ref, query)):
                short = len(entry.text) <= _WHOLE_TURN
                for words in [entry.shown] if short else _nearest(hit.passage, query.text):
                    yield self._remark(entry, words)

    def _filed(self, query: Query) -> list[Fact]:
        beings = query.beings or ((ME,) if query.is_about_the_user else ())
        subjects = [subject for being in beings for subject in being.subjects] or None
        topics = [topic_of(attribute) for attribute in kindred(query.attribute) if attribute]
        facts = facts_on(self._store, subjects, topics[:1], newest=4)[::-1]
        if query.beings:
            facts += facts_on(self._store, subjects, None, newest=3)[::-1]
        return [*facts, *facts_on(self._store, subjects, topics[1:], newest=1)[:2]]

    def _own(self, identity: str, query: Query) -> Entry | None:
        """Other named speakers' talk is left out, since its "I" and "you" are other people."""
        entry = get_entry(self._store, identity)
        wanted = entry and entry.speaker in (None, query.speaker) and entry.id != query.asked_in
        return entry if wanted else None

    def _around(self, fact: Fact, query: Query) -> Iterator[Remark]:
        """Its turn or sentence, and Echo's wording if that alone says whom or what it is about."""
        if not (entry := self._own(fact.entry, query)):
            return
        being = self._learner.people.of(fact.subject)
        hidden = query.who and being in query.beings and not _mentions(entry.text, query.who)
        leans_back = folded(fact.quote) != folded(turned(fact.statement)) and fact.version > 0
        if hidden or leans_back or fact.how != "inferred" or len(content_words(entry.text)) < 2:
            language = language_of(fact.statement)
            short, full = (being.label(language, named=named) for named in (False, True))
            statement = folded(fact.statement[:1]) + fact.statement[1:]
            # By both tie and name, since the question may use either.
            said = being.name if being.name and short not in statement else short
            statement = statement if fact.topic == "name" else statement.replace(said, full, 1)
            yield Remark(entry, turned(statement), (fact,), restated=True)
        if entry.kind == "turn":
            near = [s for s in sentences(entry.text) if s[0] <= fact.span[0] < s[1]]
            spans = [(0, len(entry.text)), *near]
            span = next((s for s in spans if s[1] - s[0] <= _WHOLE_TURN), fact.span)
            yield self._remark(entry, unmasked(entry.text[slice(*span)]))

    def _remark(self, entry: Entry, words: str) -> Remark:
        facts = facts_from(self._store, entry.id)
        return Remark(entry, words, tuple(fact for fact in facts if fact.quote.strip() in words))

    def _judged(self, query: Query, remark: Remark) -> Evidence:
        verdict = self._pairs.answers(query.text, remark.text)
        words = folded(verdict.span.text)
        theirs = [fact for fact in remark.facts if self._is_theirs(fact, query)]
        filed = [fact for fact in theirs if attribute_of(fact) == query.attribute]
        pointed = [f for f in remark.facts if words in folded(f.value) or folded(f.value) in words]
        shared = {*content_words(words)}
        pointed = pointed or [f for f in remark.facts if shared & {*content_words(f.value)}]
        agreed = [fact for fact in filed if fact in pointed]
        if query.who:
            known = query.beings and any(fact.subject != USER for fact in pointed)
            elsewhere = not (theirs or _mentions(remark.text, query.who, *query.beings))
            elsewhere |= bool(known) and not any(fact in theirs for fact in pointed)
        else:
            elsewhere = query.is_about_the_user and _only_of_others(
                pointed, theirs, query.attribute
            )
        asked = {*content_words(query.text)}
        akin = [fact for fact in theirs if attribute_of(fact) in kindred(query.attribute)]
        covering = [
            f
            for f in akin
            if len(asked) > 1 and asked <= {*content_words(f"{f.quote} {f.statement}")}
        ]
        misfiled = query.attribute in _WELL_DEFINED and pointed and not akin
        odds = (
            verdict.odds
            + _FILED_SO * bool(filed) / (1 + (query.attribute in _CATCH_ALL))
            + _IN_ITS_WORDS * bool(covering)
            + _FILED_OTHERWISE * bool(misfiled)
            + _SOMEONE_ELSE * (elsewhere and not filed)
        )
        agreed = agreed or [fact for fact in covering if fact in pointed or fact in filed]
        facts = agreed or filed or pointed or (remark.facts if remark.restated else ())
        return Evidence(remark, odds, verdict.span.text, tuple(facts), bool(agreed))

    def _is_theirs(self, fact: Fact, query: Query) -> bool:
        if query.beings or query.who:
            return any(fact.subject in being.subjects for being in query.beings)
        return fact.subject == USER or not query.is_about_the_user

    def _stands(self, evidence: Evidence) -> bool:
        """Words that gave no fact answer too, if they are the user's own and not outdated."""
        entry, words = evidence.remark.entry, folded(evidence.words)
        parts = self._learner.own_words(entry, evidence.remark.text)
        if not any(words in folded(part.text) or folded(part.text) in words for part in parts):
            return False
        refs = (ref for value, ref in superseded_values(self._store) if folded(value) == words)
        outdated = filter(None, (get_fact(self._store, ref) for ref in refs))
        return not any(history(self._store, fact)[-1].said_at > entry.at for fact in outdated)


def _only_of_others(pointed: Sequence[Fact], own: Sequence[Fact], attribute: str) -> bool:
    """ "Who do I play squash with?" is about the user, and is answered by someone else's name."""
    others = [fact for fact in pointed if fact not in own]
    return (
        bool(others) and others == list(pointed) and attribute_of(others[0]) == attribute != "name"
    )


def _mentions(text: str, who: str, *beings: Being) -> bool:
    """Whether the text has the words for someone, another word for their tie, or their name."""
    wanted, said = links(bare(who))[-1:], {*terms(text)}
    names = [bare(who), *(name for being in beings for name in (being.name, being.tie) if name)]
    if any((own := {*terms(name)}) and own <= said for name in names):
        return True
    ties = (tie for word in {*units(text), *said} for tie in links(bare(word)))
    return any(tie in wanted or any(w.name in tie.broader for w in wanted) for tie in ties)


def _nearest(passage: str, question: str) -> list[str]:
    """The two sentences that share the most words with the question."""
    asked, parts = {*terms(question)}, [passage[slice(*span)] for span in sentences(passage)]
    return sorted(parts, key=lambda part: -len(asked & {*terms(part)}))[:2]
