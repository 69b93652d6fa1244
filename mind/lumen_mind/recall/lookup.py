"""Finds what the user said that answers a question about their life, or that nothing does.

A small chat model makes up an answer when it has none, so this is decided here and not in a prompt.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

from lumen_common.text import (
    content_words,
    folded,
    has_question_mark,
    language_of,
    sentences,
    terms,
)
from lumen_memory.profile import ME, Being, bare, kindred, state_of, topic_of
from lumen_memory.search import Hit, Searcher
from lumen_memory.store import (
    SECRET,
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
from lumen_mind.learn import AT_ONCE, Learner, speaks_of_self, turned
from lumen_mind.recall.evidence import (
    CATCH_ALL,
    OF_ANYTHING,
    Evidence,
    Query,
    Remark,
    mentions,
    weighed,
)
from lumen_mind.understand import PairReader

_WHOLE_TURN = 220  # characters
_MOST_COMPARED, _MOST_SEARCHED = 10, 24
_SEARCHED_FIRST = 4  # so many of search's remarks are compared, however much is filed
_UNLIKELY = -3.0  # log-odds of answering
_SAME_MATTER, _DOUBTS = -2.0, 0.6  # log-odds of answering, and the chance of an ending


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
        hits = self._searcher.search(query.text, limit=_MOST_SEARCHED, kinds=("fact", "turn"))
        likeness: dict[str, float] = {}
        searched = self._searched(query, hits, likeness)
        filed = (remark for fact in self._filed(query) for remark in self._around(fact, query))
        remarks: dict[tuple[str, str], Remark] = {}
        for remark in chain(islice(searched, _SEARCHED_FIRST), filed, searched):
            remarks.setdefault((remark.entry.id, remark.text), remark)
        least = min(likeness.values(), default=0.0)
        compared = list(islice(remarks.values(), _MOST_COMPARED))
        verdicts = self._pairs.answers_each(query.text, (remark.text for remark in compared))
        judged = [
            weighed(query, remark, verdict, likeness.get(remark.entry.id, least))
            for remark, verdict in zip(compared, verdicts, strict=True)
        ]
        judged.sort(key=lambda evidence: -evidence.odds)
        return [each for each in judged if each.odds < _UNLIKELY or self._may_serve(each, query)]

    def in_documents(self, query: Query) -> tuple[Hit, str] | None:
        """The sentence of a document that answers, if one does."""
        hits = self._searcher.search(query.text, limit=3, kinds=("document",))
        found = [(hit, words) for hit in hits for words in _nearest(hit.passage, query.text)]
        odds = [each.odds for each in self._pairs.answers_each(query.text, (w for _, w in found))]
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

    def _searched(
        self, query: Query, hits: Sequence[Hit], likeness: dict[str, float]
    ) -> Iterator[Remark]:
        """Also notes in `likeness` how like the question each of their turns is."""
        for hit in hits:
            remarks: list[Remark] = []
            if hit.kind == "fact" and (found := get_fact(self._store, hit.ref)):
                remarks += self._around(found, query)
            elif hit.role == "user" and (entry := self._own(hit.ref, query)):
                words = entry.shown if len(entry.text) <= AT_ONCE else hit.passage
                said = [words] if len(entry.text) <= _WHOLE_TURN else _nearest(words, query.text)
                remarks += (self._remark(entry, words) for words in said)
            for remark in remarks:
                likeness[remark.entry.id] = max(hit.similarity, likeness.get(remark.entry.id, -1))
                yield remark

    def _filed(self, query: Query) -> list[Fact]:
        """What stands under the question's person and attribute."""
        if query.attribute in OF_ANYTHING and not query.beings:
            return []
        beings = query.beings or ((ME,) if query.is_about_the_user else ())
        subjects = [subject for being in beings for subject in being.subjects] or None
        topics = [topic_of(attribute) for attribute in kindred(query.attribute) if attribute]
        most = 2 if query.attribute in CATCH_ALL and not query.beings else 4
        facts = facts_on(self._store, subjects, topics[:1], newest=most)[::-1]
        if query.beings:
            facts += facts_on(self._store, subjects, None, newest=3)[::-1]
        return [*facts, *facts_on(self._store, subjects, topics[1:], newest=1)[: most // 2]]

    def _own(self, identity: str, query: Query) -> Entry | None:
        """Other named speakers' talk is left out, since its "I" and "you" are other people."""
        entry = get_entry(self._store, identity)
        voices = [query.speaker] if query.is_about_the_user else [query.speaker, None]
        wanted = entry and entry.speaker in voices and entry.id != query.asked_in
        return entry if wanted else None

    def _around(self, fact: Fact, query: Query) -> Iterator[Remark]:
        """Its turn or sentence, and Echo's wording if that alone says whom or what it is about."""
        if not (entry := self._own(fact.entry, query)):
            return
        being = self._learner.people.of(fact.subject)
        hidden = query.who and being in query.beings and not mentions(entry.text, query.who)
        leans_back = folded(fact.quote) != folded(turned(fact.statement)) and fact.version > 0
        if hidden or leans_back or fact.how != "inferred" or len(content_words(entry.text)) < 2:
            language = language_of(fact.statement)
            short, full = (being.label(language, named=named) for named in (False, True))
            statement = fact.statement
            if not (being.name and statement.startswith(being.name)):
                statement = folded(statement[:1]) + statement[1:]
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

    def _may_serve(self, evidence: Evidence, query: Query) -> bool:
        """A date or a figure can be replaced by one that is of something else altogether."""
        if not evidence.facts:
            return self._stands(evidence)
        replaced = (f for f in evidence.facts if not f.current and f.topic in OF_ANYTHING)
        return all(
            self._pairs.answers(query.text, turned(new.statement)).odds > _UNLIKELY
            for new in filter(None, map(self.as_it_stands, replaced))
            if new.topic in OF_ANYTHING and new.how == "inferred" and state_of(new) == "now"
        )

    def _stands(self, evidence: Evidence) -> bool:
        """Words that gave no fact answer too, if they are the user's own and not outdated."""
        entry, words = evidence.remark.entry, folded(evidence.words)
        if _only_asks(evidence.remark.text, evidence.words):
            return False
        parts = self._learner.own_words(entry, evidence.remark.text)
        if not any(words in folded(part.text) or folded(part.text) in words for part in parts):
            return False
        refs = (ref for value, ref in superseded_values(self._store) if folded(value) == words)
        outdated = filter(None, (get_fact(self._store, ref) for ref in refs))
        return not any(history(self._store, fact)[-1].said_at > entry.at for fact in outdated)


def _only_asks(remark: str, words: str) -> bool:
    """Whether the words stand in a question with no "I" in it, which tells nothing of the user."""
    holding = [s for span in sentences(remark) if words in (s := remark[slice(*span)].strip())]
    return bool(holding) and all(has_question_mark(s) and not speaks_of_self(s) for s in holding)


def _nearest(passage: str, question: str) -> list[str]:
    """The two sentences that share the most words with the question, a statement before a query."""
    asked, parts = {*terms(question)}, [passage[slice(*span)] for span in sentences(passage)]
    parts.sort(key=lambda part: has_question_mark(part) - len(asked & {*terms(part)}))
    return parts[:2]
